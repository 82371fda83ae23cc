// Making one finding of the many that instantiations and translation units give for one cause.
#ifndef TPCHECK_REPORT_DUPLICATES_H
#define TPCHECK_REPORT_DUPLICATES_H

#include "report/report.h"

// The best sight with which each function was checked. A zeroed one is empty.
typedef struct {
    Map best;
} Sights;

// Returns whether the location is new.
bool sights_add(Arena *arena, Sights *sights, CheckedFunction site);
Sight sights_at(Arena *arena, Sights *sights, Location location);

// Whether a finding has subjects, and each was checked elsewhere with better sight.
bool sights_overrule(Arena *arena, Sights *sights, const CheckedFunctionList *subjects);

// Sorts by place, rule and cause, and keeps one result of each: that with the best sight, then the highest
// level, then the first unit. It gains the related locations and the uses of the others.
void merge_duplicates(Arena *arena, ResultList *results);

// Removes each follow-up that another result tells of, which gains it as a use.
void fold_follow_ups(Report *report, ResultList *results);

#endif
