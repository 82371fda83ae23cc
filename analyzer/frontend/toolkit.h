// Finding the CUDA toolkit, and what the parse needs from this machine besides.
#ifndef TPCHECK_FRONTEND_TOOLKIT_H
#define TPCHECK_FRONTEND_TOOLKIT_H

#include "support/vector.h"

// The root to give to ParseRequest.toolkit. It is `requested` (--cuda-path) if that is not NULL; else the
// first that is usable of CUDA_PATH, CUDA_HOME, the nvcc on PATH and the usual places.
// Returns NULL when the stand-in headers must serve. The error is set only when `requested` is no toolkit.
// The notice is set when a toolkit was found but cannot be used, such as with no host C++ headers.
const char *toolkit_find(Arena *arena, const char *requested, const char **error, const char **notice);

// The folder that holds the toolkit's cuda_runtime.h, or NULL.
const char *toolkit_include_folder(Arena *arena, const char *root);

// As CUDA_VERSION counts: 12040 for 12.4. Zero when the headers do not say.
int toolkit_version(Arena *arena, const char *root);

// Where this machine keeps its C and C++ headers.
StringList toolkit_host_folders(Arena *arena);

#endif
