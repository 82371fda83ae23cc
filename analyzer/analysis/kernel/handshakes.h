// The ways in which blocks order each other through global memory: tickets, locks and flags.
#ifndef TPCHECK_ANALYSIS_KERNEL_HANDSHAKES_H
#define TPCHECK_ANALYSIS_KERNEL_HANDSHAKES_H

#include "ir/graph.h"

typedef struct {
    EffectList waits;       // what each spin loop polls
    const Effect **tickets; // by Block.id: the atomic whose result decides whether the block runs, or NULL
} Handshakes;

Handshakes handshakes_of(Arena *arena, const Graph *graph);

// The volatile load or atomic on global memory that a loop does nothing but wait on, or NULL.
const Effect *polled_in(const Graph *graph, const Loop *loop);

// The branch that leaves the loop on what the poll gave, or NULL.
const Block *exit_fed_by(const Graph *graph, const Loop *loop, const Effect *poll);

// By the Value.id of each load: an atomic with which other blocks may be changing that counter meanwhile,
// with no handshake to order them. NULL if the kernel has no such load.
const Effect **find_racing_updates(Arena *arena, const Graph *graph);

bool is_global_access(const Effect *effect);

// Whether it is a volatile load, or an atomic that changes nothing.
bool only_reads(const Effect *effect);

// Whether a few steps of arithmetic lead from the input to the value.
bool is_fed_by(const Value *value, const Value *input);

#endif
