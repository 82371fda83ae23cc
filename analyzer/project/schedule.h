// Getting each job's result: from the cache, from a worker, or from a file that includes it.
#ifndef TPCHECK_PROJECT_SCHEDULE_H
#define TPCHECK_PROJECT_SCHEDULE_H

#include "project/plan.h"

// Ctrl-C ends the process here, once the workers and the temporary files are gone.
void schedule_run(Project *project, Plan *plan);

#endif
