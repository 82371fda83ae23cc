// Which values of a kernel can differ between threads, and between which of them.
#ifndef TPCHECK_ANALYSIS_KERNEL_UNIFORMITY_H
#define TPCHECK_ANALYSIS_KERNEL_UNIFORMITY_H

#include "ir/graph.h"

// A bit for each bit of the thread's rank in its block that a value may depend on, and one for the block.
// So a value without the lowest five is the same across a warp, and one without the lowest three across a
// tile of eight.
typedef unsigned Dependence;
enum { ON_LANE = 0x1f, ON_THREAD = 0x3ff, ON_BLOCK = 0x400 };

typedef struct {
    Dependence *values; // by Value.id
    bool *is_reduced;   // by Value.id: a step of an all-reduce, which is more uniform than its operands
    Dependence *trips;  // by Loop.id: what the number of trips depends on
    // As find_racing_updates() gives it. Warps load such a counter at different times, and so may differ.
    const Effect **racing_updates;
} Uniformity;

// An extent of 0 is unknown; whole warps then lie along x.
const Uniformity *uniformity_of(Arena *arena, const Graph *graph, const int64_t block[3]);
// The same for a kernel that may run as several blocks.
const Uniformity *uniformity_in_grid(Arena *arena, const Graph *graph, const int64_t block[3]);

// The bits in which the members of a group differ.
Dependence group_dependence(int64_t group);

// The branches that decide by which edge a block is entered.
BlockList deciding_branches(Arena *arena, const Block *join);

#endif
