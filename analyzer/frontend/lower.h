// Lowering a parsed file to IR.
#ifndef TPCHECK_FRONTEND_LOWER_H
#define TPCHECK_FRONTEND_LOWER_H

#include "cuda/project_calls.h"
#include "frontend/parse.h"
#include "ir/code.h"

// Lowers every function of the user's files, and each instantiation that they use. The module does not
// refer to the parsed unit.
Module *lower_unit(Arena *arena, ParsedUnit *unit, const ProjectCalls *project_calls);

#endif
