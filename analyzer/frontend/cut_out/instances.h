// How to name a function from its own namespace, with arguments if it is a template.
#ifndef TPCHECK_FRONTEND_CUT_OUT_INSTANCES_H
#define TPCHECK_FRONTEND_CUT_OUT_INSTANCES_H

#include <jansson.h>

#include "frontend/cut_out/pieces.h"

// The instantiations of the user's templates that the unit's code uses.
PieceCursors instances_find(const Pieces *pieces);

// Whether it is a template, or a member of one.
bool instance_is_open(CXCursor function);

// For a function that is no template, or an instantiation.
const char *instance_name(Arena *arena, CXCursor function);

// Ways to instantiate an open template, the likeliest first. `constants` has the witness's values by name.
StringList instance_guesses(Arena *arena, CXCursor function, const json_t *constants);

// As the user's code could spell it.
const char *instance_type_text(Arena *arena, CXType type);

#endif
