// Running tasks in processes of their own, so that a crash, a hang or a blow-up costs only that task.
#ifndef TPCHECK_PROJECT_WORKERS_H
#define TPCHECK_PROJECT_WORKERS_H

#include "support/text.h"

typedef struct {
    unsigned jobs; // 0 for one per processor
    unsigned seconds, megabytes;
} WorkerLimits;

typedef struct {
    const char *failure; // why there is no answer, or NULL
    Text answer;
    Text messages; // what the process printed
} WorkerOutcome;

typedef struct {
    size_t count;
    void *context;
    Text (*work)(void *context, size_t task); // runs in the worker, on a large stack
    // Runs in the caller's process, in the order in which tasks end. The outcome lasts only for the call.
    void (*finish)(void *context, size_t task, const WorkerOutcome *outcome);
} Tasks;

// Interrupts must be held. When one is pending, this ends the workers and returns early.
void workers_run(const Tasks *tasks, WorkerLimits limits);

#endif
