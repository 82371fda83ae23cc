// The file of findings that a project has accepted for now.
#ifndef TPCHECK_REPORT_BASELINE_H
#define TPCHECK_REPORT_BASELINE_H

#include "report/fingerprint.h"

typedef struct {
    Signature signature;
    bool has_level; // an entry without one says nothing of uses either, and holds for any of both
    Level level;
    StringList uses;
    const char *unit, *macros; // as baseline_unit() and baseline_macros() give them
    bool is_out_of_sight;      // the run could not have found it, so rewriting the file keeps it
} BaselineEntry;
typedef VECTOR(BaselineEntry) Baseline;

// Returns false, with a notice that says why, for a file that is no baseline.
bool baseline_read(Report *report, const char *path, Baseline *baseline);

// Removes the results that the baseline holds, one for each entry, and returns their number. One whose level
// has risen or that has gained a use stays, and says so.
size_t baseline_apply(Report *report, const Baseline *baseline);

// The file's text, for the report's results and the old entries that are out of sight. Counts those that no
// result stands for.
const char *baseline_write(Report *report, const Baseline *old, size_t *kept_count);

// How an entry names the translation unit that gave it, and the flags that choose that unit's code.
const char *baseline_unit(Report *report, const UnitOrigin *origin);
const char *baseline_macros(Arena *arena, const UnitOrigin *origin);

#endif
