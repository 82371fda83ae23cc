// The output formats. Each writer returns the whole text.
#ifndef TPCHECK_REPORT_WRITERS_H
#define TPCHECK_REPORT_WRITERS_H

#include "report/report.h"

const char *write_text(Report *report, bool in_color);
const char *write_sarif(Report *report);
const char *write_github(Report *report);
const char *write_gitlab(Report *report);

// One line for a terminal, with its ending.
const char *write_notice(Report *report, const Notice *notice, bool in_color);

// "confirmed on the GPU: ...", or NULL for a result that tpverify was not asked about.
const char *verdict_sentence(Arena *arena, const Verdict *verdict);

// "when compiled with -DFAST", or NULL for a finding that the file's own flags give.
const char *configuration_sentence(Arena *arena, const Finding *finding);

// What every format says after the related locations, a line each: the witness, those two, and the help.
StringList result_details(Arena *arena, const Result *result);

#endif
