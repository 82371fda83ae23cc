// Looking for a model by changing one value at a time.
#ifndef TPCHECK_ANALYSIS_KERNEL_SOLVER_CLIMB_H
#define TPCHECK_ANALYSIS_KERNEL_SOLVER_CLIMB_H

#include "analysis/kernel/solver/model.h"

// Returns NULL if it finds none, which proves nothing. Its work, in terms evaluated, is taken from `*effort`.
const Model *climb_to_model(Arena *arena, const Term *formula, uint64_t *effort);

#endif
