// The streams and events that are ordered behind one piece of work, as CUDA orders them.
#ifndef TPCHECK_ANALYSIS_HOST_STREAM_ORDER_H
#define TPCHECK_ANALYSIS_HOST_STREAM_ORDER_H

#include "analysis/host/paths.h"
#include "analysis/host/provenance.h"

// A list that paths share. Waiting for any member waits for the work.
typedef struct Follower {
    const struct Follower *next;
    const LinearForm *handle;
    const Family *family;
    bool is_event;
} Follower;

// Where the questions are asked.
typedef struct {
    Walk *walk;
    const Path *path;
    ProvenanceTable *provenances;
} PathPoint;

const Follower *first_follower(PathPoint point, const Step *step);

// The followers once the step has queued its work, recorded its event or made its stream wait.
const Follower *followers_after(PathPoint point, const Follower *followers, const Step *step);

// Whether the step's event, or else its stream, is one of the followers.
Truth names_follower(PathPoint point, const Follower *followers, const Step *step);

// The same, or the step uses the legacy stream, which waits for one of them.
Truth reaches_follower(PathPoint point, const Follower *followers, const Step *step);

// Whether any stream but the first is among them.
bool has_other_stream(const Follower *followers);

// Whether a function out of sight gets a follower, or an object that holds one.
bool is_given_follower(PathPoint point, const Follower *followers, const Step *step);

// Goes on from a query as if the work had not finished. False if the path knows otherwise.
bool assume_not_ready(Walk *walk, Path *path, const Step *query);

// Whether a loop goes through an array that holds a follower.
bool sweeps_followers(HostGraph *host, const Follower *followers, const Loop *loop);

#endif
