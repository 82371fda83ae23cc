// Loops in which a thread waits for another to change memory: flags, locks and tickets.
#ifndef TPCHECK_ANALYSIS_KERNEL_EMULATE_POLLS_H
#define TPCHECK_ANALYSIS_KERNEL_EMULATE_POLLS_H

#include "ir/graph.h"

// The volatile load or the atomic, in any memory, whose result ends the loop; or NULL.
const Effect *find_poll(const Graph *graph, const Loop *loop);

// Whether the input is within a few operations of the value.
bool value_rests_on(const Value *value, const Value *input);

#endif
