// A race between two threads of one block, as the rules get it.
#ifndef TPCHECK_ANALYSIS_KERNEL_RACE_RACE_H
#define TPCHECK_ANALYSIS_KERNEL_RACE_RACE_H

#include "analysis/kernel/accesses.h"
#include "analysis/kernel/witness.h"

typedef enum {
    RACE_UNORDERED,      // no barrier lies between two accesses
    RACE_EARLY_SIGNAL,   // the later access tells others that work is done, before the earlier one is
    RACE_COPY_IN_FLIGHT, // the earlier access is a copy that no wait has covered
    RACE_COPY_UNSHARED,  // the copy's own thread has waited, but no barrier follows
    RACE_COPY_UNFENCED,  // the later access is a bulk copy, with no proxy fence since the earlier one
    RACE_COPY_ANNOUNCED, // the later effect tells others that a bulk store is done, and no wait has covered
                         // it
} RaceKind;

typedef struct {
    const Effect *effect;
    AccessKind kind;
    bool writes;
    int64_t trip; // of the loop in Race.loop, from 1; 0 without one
} RaceAccess;

typedef struct {
    RaceKind kind;
    RaceAccess earlier, later; // by the witness's first and second thread
    const Loop *loop;          // the outermost one between whose trips it happens, or NULL
    const char *object;        // NULL when it has no name
    AddressSpace space;
    int64_t offset, size; // in bytes; the offset is negative when it is not known
    bool is_scalar;
    bool is_one_place;     // the threads of one statement all update the same bytes
    bool stays_in_warp;    // no two warps were seen to race
    bool has_loaded_index; // any index meets the other access
    const Effect *wait;    // the latest one that the copy's thread passed, or NULL
    EffectList others;     // accesses that race across the same place
    bool assumes_block;    // the block's shape is not in sight

    // Where a barrier can go: before the statement at `place`, which all the threads that matter reach. NULL
    // when no such place lies between the accesses.
    const Location *place;
    Witness witness;
} Race;

#endif
