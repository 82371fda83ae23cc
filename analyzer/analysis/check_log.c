// What the analyses of one translation unit say about their own work.
#include "analysis/check_log.h"

static void add_entry(CheckLog *log, CheckLogEntry entry)
{
    entry.reason = entry.reason ? text_copy(log->arena, entry.reason) : NULL;
    VECTOR_PUSH(log->arena, log->entries, entry);
}

void check_log_effect(CheckLog *log, const Effect *effect, SiteOutcome outcome, const char *reason)
{
    add_entry(log, (CheckLogEntry){.effect = effect, .outcome = outcome, .reason = reason});
}

void check_log_graph(CheckLog *log, const Graph *graph, SiteOutcome outcome, const char *reason)
{
    add_entry(log, (CheckLogEntry){.graph = graph, .outcome = outcome, .reason = reason});
}

void check_log_races(CheckLog *log, const Graph *kernel, SiteOutcome outcome, const char *reason)
{
    add_entry(log,
              (CheckLogEntry){.graph = kernel, .is_about_races = true, .outcome = outcome, .reason = reason});
}

void check_log_presumption(CheckLog *log, const char *name)
{
    statistics_add(log->arena, &log->statistics, (Statistic){STATISTIC_PRESUMPTION, name, 1});
}

void check_log_count(CheckLog *log, const char *name, uint64_t amount)
{
    statistics_add(log->arena, &log->statistics, (Statistic){STATISTIC_COUNT, name, amount});
}

uint64_t check_log_time(CheckLog *log, const char *stage, uint64_t start)
{
    return statistics_time(log->arena, &log->statistics, stage, start);
}
