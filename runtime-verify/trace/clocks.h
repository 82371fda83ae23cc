// Which events of a trace happen before which, by the barriers between them and not by their timing.
//
// A block's barrier starts a new epoch. Within an epoch, __syncwarp is followed lane by lane, and all else
// that orders threads is taken to order their whole warps: that may hide a race, and never invents one.
#ifndef TPVERIFY_TRACE_CLOCKS_H
#define TPVERIFY_TRACE_CLOCKS_H

#include "runtime-verify/ptx/records.h"

typedef struct Clocks Clocks;

// One traced block of one launch.
typedef struct {
    unsigned epoch;       // the barriers that it has passed
    uint32_t epoch_start; // the first event of that epoch
} TracedBlock;

Clocks *clocks_create(Arena *arena, const Records *records);

// Takes each event in turn. Returns its block, or NULL if the event belongs to no instruction.
const TracedBlock *clocks_advance(Clocks *clocks, uint32_t event);

// Whether an event of the same block happens before the one that was taken last.
bool clocks_is_before(const Clocks *clocks, uint32_t earlier);

// Whether the event is an asynchronous copy that its thread has not waited for.
bool clocks_is_pending(const Clocks *clocks, uint32_t event);

#endif
