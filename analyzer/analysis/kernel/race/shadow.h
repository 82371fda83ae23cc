// Finding the pairs of accesses that collide in a run, with a shadow of the memory that each phase writes.
#ifndef TPCHECK_ANALYSIS_KERNEL_RACE_SHADOW_H
#define TPCHECK_ANALYSIS_KERNEL_RACE_SHADOW_H

#include "analysis/kernel/emulate/emulator.h"
#include "analysis/kernel/race/race.h"
#include "support/integer_map.h"

typedef struct {
    const Access *access;
    int thread;
    int32_t time;
    const Trip *trip;
    bool writes;
} CollisionSide;

// The best example that a run gave for one pair of accesses: in two warps, if there is one.
typedef struct {
    RaceKind kind;
    CollisionSide earlier, later;
    int64_t address;
    bool has_loaded_index;
    const Effect *wait;
    bool has_made_up_address;
} Collision;
typedef VECTOR(Collision *) CollisionList;

// Signs that a run's launch is not one that the kernel was written for.
typedef struct {
    bool is_out_of_bounds;
    bool is_beyond_reach;   // of any buffer in global memory
    bool overwrites_itself; // threads store different values to one place through it
    bool reads_unwritten;
} AccessOddity;

typedef struct {
    Arena *arena;
    const Slice *slice;
    CollisionList collisions;
    IntegerMap by_pair;
    AccessOddity *oddities; // by Access.index
    struct Footprints *footprints;
    struct ProxyHistory *proxy_history;

    // Whether these two ever ran in one phase, in this order and in different threads.
    const Access *watched[2];
    bool have_met;
} Shadow;

// A PhaseObserver, whose context is a Shadow.
void shadow_observe(void *context, const Phase *phase);

void shadow_add(Shadow *shadow, Collision collision);
CollisionSide collision_side(const Touch *touch, int thread);
bool collision_spans_warps(const Collision *collision);

// footprints.c: the bytes of shared memory that a run reads and writes.
void footprints_watch(Shadow *shadow);
void footprints_add(Shadow *shadow, const Touch *touch);
void footprints_finish(Shadow *shadow, const BlockRun *run);

// Whether the thread's address lies outside the object that the access is meant for.
bool touch_strays(const AccessTable *table, const Touch *touch, int thread);

// signals.c
bool may_signal(const Graph *graph, const Effect *effect);
void find_early_signals(Shadow *shadow, const Phase *phase);

// proxy_fences.c
void find_unfenced_copies(Shadow *shadow, const Phase *phase);

#endif
