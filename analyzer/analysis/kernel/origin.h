// Tracing a value back to where it starts to differ between threads.
#ifndef TPCHECK_ANALYSIS_KERNEL_ORIGIN_H
#define TPCHECK_ANALYSIS_KERNEL_ORIGIN_H

#include "analysis/kernel/uniformity.h"

typedef struct {
    ValueList steps;      // the named values and the loads on the way, the nearest first
    const Value *source;  // a thread or block index, or the result of an atomic or a collective; may be NULL
    const Effect *update; // instead: the atomic with which other blocks change the last step, a load
} DependenceChain;

DependenceChain trace_origin(Arena *arena, const Graph *graph, const Uniformity *uniformity,
                             const Value *value, Dependence bits);

// The first value that passes the test among those that this one is computed from, itself included.
const Value *find_among_inputs(Arena *arena, const Value *value, bool (*test)(const Value *));

#endif
