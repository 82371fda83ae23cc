// Running one block of a kernel on paper: every thread, with numbers for the launch and made-up data.
//
// Threads that are at the same place move together, and the group that is furthest behind goes first, so the
// run is one legal schedule. Vector clocks record what would hold in every other.
#ifndef TPCHECK_ANALYSIS_KERNEL_EMULATE_EMULATOR_H
#define TPCHECK_ANALYSIS_KERNEL_EMULATE_EMULATOR_H

#include "analysis/kernel/emulate/lanes.h"
#include "analysis/kernel/emulate/places.h"
#include "analysis/kernel/emulate/slice.h"

// What memory holds, and how comparisons of floats come out. DATA_ROUND is mixed too, but what the block
// agrees on is its own size.
typedef enum { DATA_MIXED, DATA_ONES, DATA_ZEROS, DATA_ROUND } DataPattern;

typedef struct {
    int64_t block[3], grid[3], block_index[3];
    const int64_t
        *inputs; // by the Value.id of a parameter or an unknown constant; for a pointer, 0 if it is null
    DataPattern data;
    const signed char
        *detours; // by Block.id, or NULL: 1 more than the side that a branch is made to take at first
} RunSetting;

// A trip of one loop, counted from 0, within a trip of each loop around it.
typedef struct Trip {
    const struct Trip *outer;
    const Loop *loop;
    int64_t number;
} Trip;

// What one thread knows of the others.
typedef struct {
    // For each thread, then for each mbarrier, the time up to which its work is known to be done. NULL when
    // nothing is known since the last block barrier.
    const int32_t *clock;
    // Changes at synchronization that is not modelled. Accesses are only compared within one era.
    uint32_t era;
} ThreadOrder;

enum { STILL_IN_FLIGHT = INT32_MAX };

// One execution of an access by some threads.
typedef struct {
    const Access *access;
    int32_t time;
    ThreadSet threads;
    Lanes addresses;
    const Lanes *values; // what a store writes, if the slice follows values
    int64_t size;
    bool writes;
    bool is_shared_work;      // the threads divide the bytes among them in an unstated way
    const ThreadOrder *order; // by thread
    const Trip *trip;

    // A copy is done for a thread when that thread has waited for it, or when its mbarrier has been waited
    // on.
    int32_t *waited_at; // by thread; NULL for other accesses
    int barrier_clock;  // the mbarrier's index in clocks, or 0
    const Effect *wait; // the latest one that its threads passed since, or NULL
} Touch;
typedef VECTOR(Touch *) TouchList;

// Whether the first thread's part of an earlier touch is over, in every schedule, when the second starts its
// part of a later one. Also true when synchronization that is not modelled may have seen to that.
bool touch_precedes(const Touch *earlier, int first, const Touch *later, int second);

// One execution of a fence, or of synchronization that is not modelled and may hold one.
typedef struct {
    const Effect *effect;
    int32_t time;
    ThreadSet threads;
} Fence;

// What happened between two block barriers, in the order of time. Copies in flight are in each that they
// span.
typedef struct {
    TouchList touches;
    VECTOR(Fence) fences;
} Phase;

typedef struct {
    bool is_reached, is_taken[2];
    Lineage decided_by; // all that its condition ever rested on
    int thread;         // the first to reach it
    const Trip *trip;
    bool fails_assertion, splits_barrier;
    int detour_count;
} BlockVisit;

typedef struct {
    int64_t most_trips;
    bool is_cut; // it was left early, to bound the work
} LoopVisit;

// Threads that came to a named barrier or an mbarrier together.
typedef struct {
    const Effect *effect;
    int64_t barrier;           // its id or address
    int64_t count, arrivals;   // the operand, and what they added in all; warps arrive whole at a named one
    int64_t expected, arrived; // the barrier's state before
    bool is_stuck;             // this only records that nothing could end their wait
    bool is_exact;             // until then no synchronization was unknown, forced or cut short
} BarrierUse;

typedef struct {
    VECTOR(BarrierUse) barrier_uses;
    BlockVisit *blocks;
    LoopVisit *loops;
    const Effect *unknown_sync; // the first that was passed, or NULL
    const Effect *deadlock;     // a wait that nothing could end, or NULL
    bool has_passed_barrier, is_unfinished;
    bool has_left_course; // a branch went against its condition
    uint64_t work;
} BlockRun;

// The phase lasts only for the call.
typedef void PhaseObserver(void *context, const Phase *phase);

BlockRun emulate(Arena *arena, const Slice *slice, const RunSetting *setting, PhaseObserver *observer,
                 void *context);

#endif
