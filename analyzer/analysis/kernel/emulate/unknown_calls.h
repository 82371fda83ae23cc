// Which calls out of sight may hold a barrier. Their names say nothing; their arguments and results do.
#ifndef TPCHECK_ANALYSIS_KERNEL_EMULATE_UNKNOWN_CALLS_H
#define TPCHECK_ANALYSIS_KERNEL_EMULATE_UNKNOWN_CALLS_H

#include "analysis/kernel/launches.h"

// By Effect.id.
const bool *find_synchronizing_calls(Arena *arena, const Launch *launch);

#endif
