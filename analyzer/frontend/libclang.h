// The loaded libclang: its version, its own headers, and one run of its parser.
#ifndef TPCHECK_FRONTEND_LIBCLANG_H
#define TPCHECK_FRONTEND_LIBCLANG_H

#include "frontend/built_in_headers.h"

// Changes whenever the front end is rebuilt.
const char *libclang_build_stamp(Arena *arena);

// The folder whose include/ has libclang's own headers, or NULL.
const char *libclang_resource_folder(Arena *arena);

// Errors do not stop the parse. Returns NULL if the arguments are refused or libclang crashes.
CXTranslationUnit libclang_parse(CXIndex index, const char *path, const StringList *arguments,
                                 const MemoryFiles *files, unsigned options);

#endif
