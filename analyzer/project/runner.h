// Getting the results of a list of jobs, from the cache or from workers.
#ifndef TPCHECK_PROJECT_RUNNER_H
#define TPCHECK_PROJECT_RUNNER_H

#include "project/progress.h"
#include "project/work.h"

typedef VECTOR(Job *) JobList;

typedef struct {
    Workshop workshop;
    Progress progress;
    bool are_headers_temporary;
    struct timespec started; // when the first worker did; a file that changed since then is not to be trusted
    size_t worked_count;
    StatisticList statistics;       // of the work that no job's result accounts for yet
    JobList tasks, stalled, wanted; // of the workers now; those that wait for modules; those that make them
} Runner;

// Interrupts must be held from here to runner_close().
Runner runner_open(Project *project, Plan *plan);
void runner_close(Runner *runner);

// Leaves jobs waiting only when an interrupt is pending.
void runner_run(Runner *runner, JobList jobs);

#endif
