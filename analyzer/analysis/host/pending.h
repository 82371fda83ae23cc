// What the parts of following one copy share. A walk's context is the CopySearch, and a path's state is
// PendingCopy.
#ifndef TPCHECK_ANALYSIS_HOST_PENDING_H
#define TPCHECK_ANALYSIS_HOST_PENDING_H

#include "analysis/host/host_facts.h"
#include "analysis/host/stream_order.h"

typedef struct {
    const Follower *followers;
    bool has_callback; // a host function behind the copy may tell the host that it is done
    bool is_elsewhere; // the current device is known not to be the copy's
    const Step *incidental_wait;
    Miss miss;
} PendingCopy;

typedef struct {
    HostGraph *host;
    ProvenanceTable *provenances;
    AsyncCopy *copy;
    bool is_download;
    bool is_staged;             // a pageable upload, whose source only matters when it ends
    bool is_first_pass;         // a quick look at the likeliest waits alone, which stops at the first hazard
    bool is_awaited, can_end;   // on some path
    const Value *chosen_device; // if the copy is known to run on the device that was chosen before it
    const LinearForm *device;
    ByteSpan span;
} CopySearch;

static inline PathPoint point_of(Walk *walk, const Path *path)
{
    return (PathPoint){walk, path, ((const CopySearch *)walk->context)->provenances};
}

// pending_waits.c
void set_pending(Walk *walk, Path *path, PendingCopy state);
void note_miss(Walk *walk, Path *path, Miss miss);
bool apply_order(Walk *walk, Path *path, const Step *step); // false once the host has waited for the copy

// pending_accesses.c
bool conflicts(Walk *walk, const Path *path, const Step *step, const BufferAccess *access);

#endif
