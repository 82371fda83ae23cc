// The kernels of a translation unit, each with the launches of it that are in sight.
#ifndef TPCHECK_ANALYSIS_KERNEL_LAUNCHES_H
#define TPCHECK_ANALYSIS_KERNEL_LAUNCHES_H

#include "analysis/kernel/block_shapes.h"
#include "analysis/kernel/uniformity.h"
#include "analysis/unit_graphs.h"

// One way in which a kernel runs. A kernel with no launch in sight has one with no effect.
typedef struct {
    const Graph *graph;
    const Graph *host;
    const Effect *effect;
    int64_t block[3], grid[3]; // 0 when unknown
    int64_t cluster[3];        // all 0 when unknown
    int64_t most_threads;      // along x
    BlockHints hints;          // where the launch leaves the block open
    const Uniformity *uniformity;
} Launch;

typedef struct {
    const Graph *graph;
    EffectList syncs;
    VECTOR(Launch) launches;
} Kernel;
typedef VECTOR(Kernel) KernelList;

KernelList find_kernels(Arena *arena, UnitGraphs *unit);

// The functions with a barrier that none of the kernels reaches, each with the block of one that uses it.
KernelList find_dropped_arms(Arena *arena, UnitGraphs *unit, KernelList kernels);

bool launch_block_is_open(const Launch *launch);
bool launch_is_one_block(const Launch *launch);
bool launch_may_be_cooperative(const Launch *launch);

// There is none, or it only passes on a grid that a caller out of sight chooses.
bool launch_says_nothing_of_grid(const Launch *launch);

// What the host passes for a field of a parameter, or NULL.
const Value *launch_argument(const Launch *launch, int64_t index, int64_t offset);

// The host's value for a pointer parameter, less a constant offset; NULL when that says nothing of which
// buffer it is. Pointers that the host carves out of one allocation at unknown offsets count as distinct.
const Value *launch_buffer(const Launch *launch, const Value *parameter, int64_t *offset);

// The group that an operation synchronizes; 0 when that is unknown or it is meant to sit in branches.
int64_t sync_group(const Effect *effect);

// Whether it is an early return after which the thread does nothing more: the kernel's own, or that of a
// helper which the kernel calls last.
bool ends_thread(const Effect *effect);

// Whether every thread of the block has to arrive.
bool is_block_barrier(const Effect *effect);

#endif
