// Guessing what an unknown name is from its uses.
#ifndef TPCHECK_FRONTEND_REPAIR_GUESS_H
#define TPCHECK_FRONTEND_REPAIR_GUESS_H

#include "frontend/repair/inventions.h"

// What clang's message says of the name.
typedef enum { HINT_NONE, HINT_TYPE, HINT_CLASS, HINT_NAMESPACE } Hint;

// Invents the name, and whatever the files look up inside it. Returns whether anything is new.
bool guess_declaration(Inventions *inventions, Usage *usage, const char *scope, const char *name, Hint hint);

// Invents a macro if the token stands where no declaration of the name could make sense of it.
bool guess_macro(Inventions *inventions, Usage *usage, const Token *name);

#endif
