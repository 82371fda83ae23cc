// From the collisions of a launch's trials to races: one for each barrier that is missing.
#ifndef TPCHECK_ANALYSIS_KERNEL_RACE_GROUPING_H
#define TPCHECK_ANALYSIS_KERNEL_RACE_GROUPING_H

#include "analysis/kernel/launch_analysis.h"
#include "analysis/kernel/race/trials.h"

// Whether any collision might be a race that the unit does not have yet.
bool has_new_collision(LaunchAnalysis *analysis, const BlockRaceSearch *search, RaceTrialList trials);

// Returns false when there were too many to judge.
bool add_races(LaunchAnalysis *analysis, const BlockRaceSearch *search, RaceTrialList trials);

// Those of the copies that no trial has a race for. The trial lends the witness its block.
void add_unwaited_copies(LaunchAnalysis *analysis, const BlockRaceSearch *search, const RaceTrial *trial);

#endif
