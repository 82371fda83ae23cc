// The file of findings that a project has accepted for now.
#ifndef TPCHECK_REPORT_BASELINE_H
#define TPCHECK_REPORT_BASELINE_H

#include "report/fingerprint.h"

typedef VECTOR(Signature) Baseline;

// Returns false, with a notice that says why, for a file that is no baseline.
bool baseline_read(Report *report, const char *path, Baseline *baseline);

// Removes the results that the baseline holds, one for each entry, and returns their number.
size_t baseline_apply(Report *report, const Baseline *baseline);

// The file's text, for the report's results and these entries as well.
const char *baseline_write(Report *report, const Baseline *kept);

#endif
