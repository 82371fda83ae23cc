// What a run says on standard error when it is over.
#ifndef TPCHECK_CLI_SUMMARY_H
#define TPCHECK_CLI_SUMMARY_H

#include "cli/options.h"
#include "project/collect.h"

// "1 file", "2 files"
const char *counted(Arena *arena, size_t count, const char *noun);

// "2 errors, 1 warning", or "no findings". There is one count for each Level.
const char *describe_levels(Arena *arena, const size_t *counts);

void print_notices(Report *report, const Options *options);
void print_statistics(const Report *report, const Plan *plan, const Tally *tally);
void print_summary(const Report *report, const Options *options, const Tally *tally);

#endif
