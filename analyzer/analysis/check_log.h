// What the analyses of one translation unit say about their own work: what they left open, and what they
// took for granted.
//
// A synchronizing operation or a copy in a graph counts as decided unless the log says otherwise. A kernel
// counts as checked for races only if the log says so. A reason completes "it was not checked: ...", and is
// copied.
#ifndef TPCHECK_ANALYSIS_CHECK_LOG_H
#define TPCHECK_ANALYSIS_CHECK_LOG_H

#include "ir/graph.h"
#include "support/site.h"
#include "support/statistics.h"

typedef struct {
    const Graph *graph;   // NULL for an effect's entry
    const Effect *effect; // NULL for a graph's entry
    bool is_about_races;
    SiteOutcome outcome;
    const char *reason;
} CheckLogEntry;

// Start with `CheckLog log = {.arena = arena}`.
typedef struct {
    Arena *arena;
    VECTOR(CheckLogEntry) entries;
    StatisticList statistics;
} CheckLog;

// The outcome is OUTCOME_UNDECIDED, OUTCOME_CUT_SHORT or OUTCOME_GUESSED. Any effect will do.
void check_log_effect(CheckLog *log, const Effect *effect, SiteOutcome outcome, const char *reason);

// The same for a function as a whole, when no single effect is to blame.
void check_log_graph(CheckLog *log, const Graph *graph, SiteOutcome outcome, const char *reason);

// How the search for races ended in one launch of a kernel. OUTCOME_CHECKED needs no reason.
void check_log_races(CheckLog *log, const Graph *kernel, SiteOutcome outcome, const char *reason);

// The names are literals, such as "stop-flag" and "solver queries".
void check_log_presumption(CheckLog *log, const char *name);
void check_log_count(CheckLog *log, const char *name, uint64_t amount);

// As statistics_time().
uint64_t check_log_time(CheckLog *log, const char *stage, uint64_t start);

#endif
