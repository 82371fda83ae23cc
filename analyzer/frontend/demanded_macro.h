// The macro that an #error asks for. Every build of the file sets it.
#ifndef TPCHECK_FRONTEND_DEMANDED_MACRO_H
#define TPCHECK_FRONTEND_DEMANDED_MACRO_H

#include "support/tokens.h"

// For the word of an #error, the test that says which macro it wants: `#ifndef NAME` or `#if !...` straight
// before it, or `#if NAME == 1` before its `#else`. Otherwise NULL.
const Token *guard_of_error(const Tokens *tokens, const Token *word);

typedef struct {
    const char *name;   // NULL if the test names no single macro that a build would set
    const char *number; // NULL if any value will do
} DemandedMacro;
DemandedMacro demanded_macro(Arena *arena, const Token *guard);

#endif
