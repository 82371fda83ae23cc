// What lies on the paths between two effects of a kernel, and so what can order them.
#ifndef TPCHECK_ANALYSIS_KERNEL_ORDERING_H
#define TPCHECK_ANALYSIS_KERNEL_ORDERING_H

#include "ir/graph.h"

typedef struct Ordering Ordering;
typedef bool EffectTest(const Effect *effect);

Ordering *ordering_create(Arena *arena, const Graph *graph);

// Whether some path leads from one effect to the other and passes nothing that is avoided. NULL stands for
// the start, for the end, and for nothing to avoid.
bool ordering_reaches(Ordering *ordering, const Effect *from, const Effect *to, EffectTest *avoided);

// An effect that is wanted on some such path, or NULL.
const Effect *ordering_between(Ordering *ordering, const Effect *from, const Effect *to, EffectTest *wanted,
                               EffectTest *avoided);

// Whether a thread that has passed the effect may have seen the earlier work of others in that scope. These
// hold also for synchronization that is not modelled, and for a procedure whose body is out of sight.
bool may_order_block(const Effect *effect);
bool may_order_cluster(const Effect *effect);

// Whether it makes the thread's earlier writes visible to the whole grid.
bool publishes_to_grid(const Effect *effect);

#endif
