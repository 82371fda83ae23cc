// What a run says on standard error when it is over.
#ifndef TPCHECK_CLI_SUMMARY_H
#define TPCHECK_CLI_SUMMARY_H

#include "cli/options.h"
#include "run/collect.h"

// "1 file", "2 files"
const char *counted(Arena *arena, size_t count, const char *noun);

// "2 errors, 1 warning", or "no findings": those of one rule, or all if that is NULL.
const char *describe_levels(const Report *report, const char *rule);

void print_notices(Report *report, const Options *options);
void print_summary(const Report *report, const Options *options, const Tally *tally);

// statistics.c: what --stats adds.
void print_statistics(const Report *report, const Plan *plan, const Tally *tally);

#endif
