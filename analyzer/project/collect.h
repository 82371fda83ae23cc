// From the results of all translation units to the one report.
#ifndef TPCHECK_PROJECT_COLLECT_H
#define TPCHECK_PROJECT_COLLECT_H

#include "project/plan.h"

// What the summary says beyond the report.
typedef struct {
    size_t files, cached_files, covered_files; // the first counts the others too
    size_t suppressed, in_baseline;
    Map seen_files; // every user's file that a checked unit read
} Tally;

// Fills in the project's report, but for the baseline.
Tally collect_results(Project *project, const Plan *plan);

#endif
