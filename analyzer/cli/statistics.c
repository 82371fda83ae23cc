// The table that --stats prints.
#include <inttypes.h>
#include <stdlib.h>

#include "cli/summary.h"
#include "support/utf8.h"

static void print_setup(const Report *report, const Plan *plan, const Tally *tally)
{
    Arena *arena = report->arena;
    StringList toolkits = {0};
    FOR_EACH (job, plan->jobs) {
        const char *toolkit = job->request.parse.toolkit ? job->request.parse.toolkit : "built-in stand-ins";
        if (job->state != JOB_COVERED && !string_list_contains(&toolkits, toolkit))
            VECTOR_PUSH(arena, toolkits, toolkit);
    }
    FOR_EACH (toolkit, toolkits)
        fprintf(stderr, "headers:   %s\n", utf8_visible(arena, *toolkit));
    const char *database = plan->database->path;
    fprintf(stderr, "database:  %s\n",
            database ? utf8_visible(arena, report_display_path(report, database)) : "none");
    fprintf(stderr, "files:     %zu parsed, %zu from the cache, %zu checked where they are included\n",
            tally->files - tally->cached_files - tally->covered_files, tally->cached_files,
            tally->covered_files);
}

static void print_row(Arena *arena, const char *label, const StringList *items)
{
    if (items->count)
        fprintf(stderr, "%-10s %s\n", text_format(arena, "%s:", label),
                utf8_visible(arena, text_join(arena, items, ", ", ", ")));
}

static void print_coverage(const Report *report)
{
    static const char *const phrases[OUTCOME_COUNT] = {
        [OUTCOME_DISABLED] = "disabled by the preprocessor",
        [OUTCOME_UNUSED] = "never used",
        [OUTCOME_DROPPED] = "in a dropped arm",
        [OUTCOME_LOST] = "lost to an error",
        [OUTCOME_GUESSED] = "resting on a guess",
        [OUTCOME_UNDECIDED] = "undecided",
        [OUTCOME_CUT_SHORT] = "cut short by a limit",
    };
    Arena *arena = report->arena;
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++) {
        const size_t *counts = report->coverage.counts[kind];
        StringList items = {0};
        if (kind != SITE_OTHER && coverage_total(&report->coverage, kind))
            VECTOR_PUSH(arena, items,
                        text_format(arena, "%zu checked%s", counts[OUTCOME_CHECKED],
                                    kind == SITE_KERNEL ? " for races" : ""));
        for (SiteOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            if (counts[outcome] && phrases[outcome])
                VECTOR_PUSH(arena, items, text_format(arena, "%zu %s", counts[outcome], phrases[outcome]));
        print_row(arena, site_noun(kind, 0), &items);
    }
}

static void print_work(Arena *arena, const StatisticList *statistics)
{
    static const char *const labels[] = {
        [STATISTIC_TIME] = "CPU time", [STATISTIC_PRESUMPTION] = "presumed", [STATISTIC_COUNT] = "work"};
    for (StatisticKind kind = 0; kind < COUNT_OF(labels); kind++) {
        StringList items = {0};
        FOR_EACH (each, *statistics)
            if (each->kind == kind)
                VECTOR_PUSH(arena, items,
                            kind == STATISTIC_TIME
                                ? text_format(arena, "%s %.2f s", each->name, (double)each->amount / 1e6)
                                : text_format(arena, "%s %" PRIu64, each->name, each->amount));
        print_row(arena, labels[kind], &items);
    }
}

static uint64_t time_of(const Job *job)
{
    uint64_t total = 0;
    FOR_EACH (each, job->result.statistics)
        total += job->state == JOB_CHECKED && each->kind == STATISTIC_TIME ? each->amount : 0;
    return total;
}

static int compare_times(const void *left, const void *right)
{
    uint64_t first = time_of(left), second = time_of(right);
    return (first < second) - (first > second);
}

static void print_slowest(const Report *report, const Plan *plan)
{
    enum { MOST_FILES = 5, SECOND = 1000000 };
    Arena *arena = report->arena;
    Job *jobs = arena_copy(arena, plan->jobs.items, plan->jobs.count * sizeof(Job));
    qsort(jobs, plan->jobs.count, sizeof(Job), compare_times);
    StringList items = {0};
    for (size_t i = 0; i < plan->jobs.count && i < MOST_FILES && time_of(&jobs[i]) >= SECOND; i++)
        VECTOR_PUSH(arena, items,
                    text_format(arena, "%s %.1f s", report_display_path(report, jobs[i].path),
                                (double)time_of(&jobs[i]) / SECOND));
    print_row(arena, "slowest", &items);
}

void print_statistics(const Report *report, const Plan *plan, const Tally *tally)
{
    print_setup(report, plan, tally);
    print_coverage(report);
    print_work(report->arena, &tally->statistics);
    print_slowest(report, plan);
    FOR_EACH (rule, report->rules) {
        const char *levels = describe_levels(report, rule->id);
        if (!text_equal(levels, "no findings"))
            fprintf(stderr, "%s: %s\n", rule->id, levels);
    }
}
