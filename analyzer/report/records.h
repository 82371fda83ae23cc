// The form in which findings and coverage pass between processes and through the cache.
#ifndef TPCHECK_REPORT_RECORDS_H
#define TPCHECK_REPORT_RECORDS_H

#include "report/coverage.h"
#include "report/finding.h"
#include "support/record.h"

void record_remarks(Record *record, RemarkList *remarks);
void record_findings(Record *record, FindingList *findings);
void record_checked_functions(Record *record, CheckedFunctionList *functions);
void record_covered_sites(Record *record, CoveredSiteList *sites);

#endif
