// --verify: asking tpverify what the GPU makes of each finding.
#ifndef TPCHECK_CLI_VERIFY_H
#define TPCHECK_CLI_VERIFY_H

#include "project/settings.h"
#include "report/report.h"

// Gives every result and launch a verdict, which is "not-run" with the reason if tpverify gave none.
void verify_report(Report *report, const Settings *settings);

#endif
