// The rule unchecked-code, whose findings come from the coverage of the whole run.
#ifndef TPCHECK_REPORT_UNCHECKED_H
#define TPCHECK_REPORT_UNCHECKED_H

#include "report/report.h"

#define UNCHECKED_CODE_RULE "unchecked-code"

// One for each site that was lost or cut short, in the order of their places.
FindingList unchecked_findings(Report *report);

// Makes one result of the neighbours that one error or limit left unchecked.
void unchecked_join(Arena *arena, ResultList *results);

// Whether the coverage still bears a finding out. Another shard may have checked its sites.
bool unchecked_holds(Report *report, const Finding *finding);

#endif
