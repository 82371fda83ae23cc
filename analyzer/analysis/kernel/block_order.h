// What stands between two accesses to global memory, as far as the order of blocks goes.
#ifndef TPCHECK_ANALYSIS_KERNEL_BLOCK_ORDER_H
#define TPCHECK_ANALYSIS_KERNEL_BLOCK_ORDER_H

#include "analysis/kernel/launch_analysis.h"

typedef struct BlockOrder BlockOrder;

BlockOrder *block_order_create(Arena *arena, const Graph *graph);

// A block barrier on some path from one access to the other that has nothing stronger on it, or NULL.
const Effect *barrier_between(BlockOrder *order, const Effect *first, const Effect *second);

// The atomic on global memory whose result decides whether the access happens, or NULL.
const Effect *ticket_guarding(const BlockOrder *order, const Effect *access);

bool has_fence_between(const BlockOrder *order, const Effect *first, const Effect *second);

#endif
