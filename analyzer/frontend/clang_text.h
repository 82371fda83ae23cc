// libclang's strings as strings in an arena.
#ifndef TPCHECK_FRONTEND_CLANG_TEXT_H
#define TPCHECK_FRONTEND_CLANG_TEXT_H

#include <clang-c/Index.h>

#include "support/text.h"

// Disposes of the string.
static inline const char *clang_text(Arena *arena, CXString string)
{
    const char *bytes = clang_getCString(string);
    const char *copy = text_copy(arena, bytes ? bytes : "");
    clang_disposeString(string);
    return copy;
}

#endif
