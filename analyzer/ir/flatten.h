// Flattening: a function and all that it calls become one graph in SSA form.
#ifndef TPCHECK_IR_FLATTEN_H
#define TPCHECK_IR_FLATTEN_H

#include "ir/graph.h"
#include "ir/shape.h"

// What the flattening of every function in a module shares. The arrays are indexed by Function.index.
typedef struct {
    Arena *arena;
    const bool *matters_on_host; // inlined on the host whatever its size
    const bool *shuffles;        // contains a shuffle, so that a short loop around it is worth unrolling
    const bool *launches;        // itself or through its callees
    const Shape **shapes;        // filled in on first use
} FlattenContext;

const Graph *flatten(FlattenContext *context, const Function *function, bool on_device);

// For device code that constants turn off. Only small functions are entered.
const Graph *flatten_every_arm(FlattenContext *context, const Function *function);

#endif
