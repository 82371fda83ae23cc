// Follows the paths that lead on from one step, visiting only the steps that the caller lists.
#ifndef TPCHECK_ANALYSIS_HOST_PATHS_H
#define TPCHECK_ANALYSIS_HOST_PATHS_H

#include "analysis/host/evaluate.h"

enum { ANY_TRIP = -1, MOST_WAYS = 4, MOST_LISTS = 9 };

typedef struct {
    const Flow *flow;
    int position; // the id of the last effect passed
    const History *history;
    const Condition *known;
    const void *state; // the caller's
    int rank;          // paths of different rank are not taken for one another
    int careful_steps; // how many blocks to take one by one, because their tests matter
} Path;

typedef struct Walk Walk;
struct Walk {
    Evaluator evaluator;
    const StepList *lists[MOST_LISTS]; // may have NULLs
    bool avoids_waits;                 // when a doubtful test guards a wait; otherwise it is taken

    int trips_wanted; // after the first step, if the usual number is too few

    bool (*visit)(Walk *walk, Path *path, const Step *step); // false ends the path
    // The rest may be NULL.
    void (*pass_by)(Walk *walk, Path *path, const Step *wait);         // a test led away from the wait
    bool (*must_stay)(Walk *walk, const Path *path, const Loop *loop); // unless it is known to end
    void (*finish)(Walk *walk, const Path *path);                      // at a return or an exit
    void *context;

    bool has_distrusted_test; // left a side of a doubtful test out
    bool is_stopped;          // set by a callback

    const Step *start;
    VECTOR(Path) waiting;
    Map visits;
    int64_t serial;
    int64_t effort;
    bool is_coarse; // one path through each join, and fewer trips
};

// The path just after a step, on the given trip of every loop around it. `way` counts through the
// alternatives of the tests above the step. False if it is not reached like that.
bool path_start(Walk *walk, const Step *step, int trip, int way, Path *path);

void walk_from(Walk *walk, Path path);

// A value as it is on the path.
const LinearForm *path_form(Walk *walk, const Path *path, const Value *value);
const LinearForm *path_stream(Walk *walk, const Path *path, const Step *step); // NULL if unknown

#endif
