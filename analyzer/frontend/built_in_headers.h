// The headers compiled into the program, as files that exist only in libclang's memory.
#ifndef TPCHECK_FRONTEND_BUILT_IN_HEADERS_H
#define TPCHECK_FRONTEND_BUILT_IN_HEADERS_H

#include <clang-c/Index.h>

#include "support/vector.h"

// No such folder is on the disk. Below it are those of analyzer/cuda/headers, and what a parse generates.
#define BUILT_IN_ROOT "/tpcheck-built-in"
#define INVENTED_HEADER BUILT_IN_ROOT "/invented.h"

typedef VECTOR(struct CXUnsavedFile) MemoryFiles;

// With a toolkit, the stand-ins for it and for the standard library are left out.
MemoryFiles built_in_headers(Arena *arena, bool has_toolkit);

struct CXUnsavedFile memory_file(const char *path, const char *text);

#endif
