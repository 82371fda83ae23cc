// One whole check, from the settings to the report.
#ifndef TPCHECK_RUN_CHECK_H
#define TPCHECK_RUN_CHECK_H

#include "run/collect.h"

typedef struct {
    Project *project;
    Plan *plan; // NULL if the settings allow no run; a notice says why
    Tally tally;
} CheckRun;

// With no baseline applied. All of it lives in the arena, but for the settings, which must last as long.
CheckRun check_run(Arena *arena, const Settings *settings);

// Takes the findings of the baseline that the settings name out of the report.
void check_apply_baseline(CheckRun *run);

#endif
