// Estimating the value of an #if before any parse.
#ifndef TPCHECK_FRONTEND_CONDITIONS_H
#define TPCHECK_FRONTEND_CONDITIONS_H

#include "support/map.h"
#include "support/tokens.h"

typedef struct {
    Map macros; // from a name to the first token of its #define, or to NULL once it is undefined
    bool (*has_include)(void *context, const Token *header_name);
    void *context;
} MacroTable;

// The #define of the macro that the token names, or NULL.
const Token *macro_definition(const MacroTable *table, const Token *name);

// A call of a function-like macro counts as zero. Clang has the last word: a wrong guess costs only time.
bool condition_holds(const MacroTable *table, const Token *expression);

#endif
