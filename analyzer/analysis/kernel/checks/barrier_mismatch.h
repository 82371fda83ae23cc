// A named barrier, an mbarrier or a cluster's shared memory is used against its protocol.
#ifndef TPCHECK_ANALYSIS_KERNEL_CHECKS_BARRIER_MISMATCH_H
#define TPCHECK_ANALYSIS_KERNEL_CHECKS_BARRIER_MISMATCH_H

#include "analysis/kernel/witness.h"

typedef enum {
    MISMATCH_TOO_FEW,      // `actual` arrivals come, of `expected`, so the site waits for ever
    MISMATCH_TOO_MANY,     // `actual` arrivals come at once
    MISMATCH_COUNTS,       // the site gives `actual`, where the other gave `expected`
    MISMATCH_NO_WAITER,    // those who only arrive make up the whole count
    MISMATCH_ID,           // `actual` is no barrier's id
    MISMATCH_PARTIAL_WARP, // the count `actual` is not a whole number of warps
    MISMATCH_ALIGNED,      // other warps meet this aligned barrier at another instruction
    MISMATCH_BEFORE_INIT,
    MISMATCH_PEER_NOT_STARTED,
    MISMATCH_PEER_EXITED,
} MismatchKind;

typedef struct {
    MismatchKind kind;
    const Effect *site;
    const Effect *other; // the initialization, or the barrier's other use; may be NULL
    int64_t expected, actual;
    Witness witness; // with no threads in its block where the mismatch needs none
} BarrierMismatch;

#endif
