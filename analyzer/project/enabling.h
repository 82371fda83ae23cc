// Finding the macros that make an #if take a given branch.
#ifndef TPCHECK_PROJECT_ENABLING_H
#define TPCHECK_PROJECT_ENABLING_H

#include "project/preprocessor.h"

// The fewest -D flags, or none if there are no such. It leaves alone the macros that the fixed flags name,
// that the source defines with no default, and that tell of another system, compiler or vendor.
StringList flags_that_enable(Arena *arena, MacroState *macros, const Directive *branch,
                             const StringList *fixed);

// Where the branch's condition reads a macro that the project defines in some other branch, the alternative
// to that one; or NULL.
const Directive *branch_that_avoids_definition(const MacroState *macros, const Directive *branch);

#endif
