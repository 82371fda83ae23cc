// What the parts of following one copy share. A walk's context is the Pursuit, and a path's state is Pending.
#ifndef TPCHECK_ANALYSIS_HOST_PURSUIT_H
#define TPCHECK_ANALYSIS_HOST_PURSUIT_H

#include "analysis/host/host_facts.h"
#include "analysis/host/stream_order.h"

typedef struct {
    const Follower *followers;
    bool has_callback; // a host function behind the copy may tell the host that it is done
    bool is_elsewhere; // the current device is known not to be the copy's
    const Step *incidental_wait;
    Miss miss;
} Pending;

typedef struct {
    HostGraph *host;
    Origins *origins;
    AsyncCopy *copy;
    bool is_download;
    bool is_staged;             // a pageable upload, whose source only matters when it ends
    bool is_survey;             // a quick look at the likeliest waits alone, which stops at the first hazard
    bool is_awaited, can_end;   // on some path
    const Value *chosen_device; // if the copy is known to run on the device that was chosen before it
    const Form *device;
    Span span;
} Pursuit;

static inline Moment moment_of(Walk *walk, const Path *path)
{
    return (Moment){walk, path, ((const Pursuit *)walk->context)->origins};
}

// pending_waits.c
void set_pending(Walk *walk, Path *path, Pending state);
void note_miss(Walk *walk, Path *path, Miss miss);
bool apply_order(Walk *walk, Path *path, const Step *step); // false once the host has waited for the copy

// pending_accesses.c
bool conflicts(Walk *walk, const Path *path, const Step *step, const Access *access);

#endif
