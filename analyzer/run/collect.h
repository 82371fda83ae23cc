// From the results of all translation units to the one report.
#ifndef TPCHECK_RUN_COLLECT_H
#define TPCHECK_RUN_COLLECT_H

#include "project/plan.h"
#include "report/baseline.h"

// What the summary says beyond the report.
typedef struct {
    size_t files, cached_files, covered_files; // the first counts the others too
    size_t supporting_files, configurations;
    size_t suppressed, in_baseline, fixed;
    Map seen_files;           // every user's file that a checked unit read
    StringList seen_paths;    // the same
    StatisticList statistics; // the times are those of this run's work, not of the cached
} Tally;

// Fills in the project's report, but for the baseline.
Tally collect_results(Project *project, const Plan *plan);

// findings.c: adds the results, once the coverage and the checked functions are in.
void collect_findings(Project *project, const Plan *plan, Tally *tally);
const UnitOrigin *job_origin(Arena *arena, const Job *job);

// Whether it changes only files of the repository that are not excluded.
bool fix_is_permitted(Project *project, const TextFix *fix);

// baseline_sight.c: the baseline that the settings name, or NULL.
const char *collect_baseline_path(Project *project);

// Marks the entries whose findings this run could not have seen.
void collect_baseline_sight(Project *project, const Plan *plan, const Tally *tally, Baseline *baseline);

#endif
