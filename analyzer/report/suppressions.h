// NOLINT comments, as clang-tidy has them.
#ifndef TPCHECK_REPORT_SUPPRESSIONS_H
#define TPCHECK_REPORT_SUPPRESSIONS_H

#include "report/report.h"

// Start with `Suppressions suppressions = {.report = report}`. Files are read when first asked about, and
// the report gets a notice for each comment that is malformed.
typedef struct {
    Report *report;
    Map files;
} Suppressions;

// Whether a comment at the finding, at one of its causes or at a call on the way silences it.
bool suppressions_cover(Suppressions *suppressions, const Finding *finding);

// Adds a notice for each comment in the file that names one of these rules and has covered nothing.
void suppressions_report_stale(Suppressions *suppressions, const char *path, const StringList *rules);

#endif
