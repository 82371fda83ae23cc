// What a run says on standard error when it is over.
#include "cli/summary.h"

#include <unistd.h>

#include "cli/output.h"
#include "report/writers.h"
#include "support/utf8.h"

// Of the notices that come by the hundred in a tree with no flags; --stats shows them all.
enum { MOST_OF_A_KIND = 5 };

const char *counted(Arena *arena, size_t count, const char *noun)
{
    return text_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void add_item(Text *list, size_t count, const char *item)
{
    if (count)
        text_append(list, "%s%s", list->length ? ", " : "", item);
}

const char *describe_levels(Arena *arena, const size_t *counts)
{
    Text text = {.arena = arena};
    for (int level = LEVEL_ERROR; level >= LEVEL_NOTE; level--)
        add_item(&text, counts[level], counted(arena, counts[level], level_name(level)));
    return text.length ? text_string(&text) : "no findings";
}

static size_t most_shown(NoticeKind kind, const Options *options)
{
    if (kind == NOTICE_STALE_SUPPRESSION)
        return options->format.value == FORMAT_TEXT && !has_output_file(options) ? 0 : SIZE_MAX;
    if (options->shows_stats || notice_level(kind) == LEVEL_ERROR)
        return SIZE_MAX;
    if (notice_level(kind) == LEVEL_WARNING)
        return options->is_strict || kind == NOTICE_BAD_SUPPRESSION ? SIZE_MAX : MOST_OF_A_KIND;
    return options->is_quiet || kind == NOTICE_DISABLED_SITE || kind == NOTICE_UNUSED_SITE ? 0
                                                                                           : MOST_OF_A_KIND;
}

static void print_notices_of(Report *report, const Options *options, NoticeKind kind)
{
    size_t most = most_shown(kind, options), shown = 0;
    const char *last_path = NULL;
    FOR_EACH (notice, report->notices) {
        if (notice->kind != kind || shown == most)
            continue;
        Notice worded = *notice;
        if (kind == NOTICE_PARSE_ERROR) {
            // A file's later errors mostly follow from its first.
            if (!options->shows_stats && text_equal(notice->location.path, last_path))
                continue;
            last_path = notice->location.path;
            worded.message = text_format(report->arena, "parse error: %s", notice->message);
        }
        fputs(write_notice(report, &worded, wants_color(options, STDERR_FILENO)), stderr);
        shown++;
    }
    size_t count = report_count_notices(report, kind);
    if (shown && count > shown)
        fprintf(stderr, "   and %zu more of these, which --stats lists\n", count - shown);
}

void print_notices(Report *report, const Options *options)
{
    // The worst come last, where they are seen.
    for (int kind = NOTICE_KIND_COUNT - 1; kind >= 0; kind--)
        print_notices_of(report, options, kind);
}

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

void print_statistics(const Report *report, const Plan *plan, const Tally *tally)
{
    static const char *const labels[SITE_KIND_COUNT] = {
        "barriers:", "warp:", "waits:", "copies:", "kernels:", "other:"};
    print_setup(report, plan, tally);
    for (int kind = 0; kind < SITE_KIND_COUNT; kind++) {
        const size_t *counts = report->coverage.counts[kind];
        fprintf(stderr,
                "%-11s%zu checked, %zu disabled by the preprocessor, %zu never used, %zu lost to an error\n",
                labels[kind], counts[OUTCOME_CHECKED], counts[OUTCOME_DISABLED], counts[OUTCOME_UNUSED],
                counts[OUTCOME_LOST]);
    }
    FOR_EACH (rule, report->rules) {
        size_t counts[LEVEL_ERROR + 1] = {0}, total = 0;
        FOR_EACH (result, report->results)
            if (text_equal(result->finding.rule, rule->id)) {
                counts[result->finding.level]++;
                total++;
            }
        if (total)
            fprintf(stderr, "%s: %s\n", rule->id, describe_levels(report->arena, counts));
    }
}

static const char *describe_findings(const Report *report, const Tally *tally)
{
    Arena *arena = report->arena;
    size_t counts[LEVEL_ERROR + 1] = {0}, confirmed = 0;
    FOR_EACH (result, report->results) {
        counts[result->finding.level]++;
        confirmed += text_equal(result->verdict.status, "confirmed");
    }
    size_t stale = report_count_notices(report, NOTICE_STALE_SUPPRESSION);
    Text aside = {.arena = arena};
    add_item(&aside, confirmed, text_format(arena, "%zu confirmed on the GPU", confirmed));
    add_item(&aside, tally->suppressed, text_format(arena, "%zu suppressed", tally->suppressed));
    add_item(&aside, tally->in_baseline, text_format(arena, "%zu in the baseline", tally->in_baseline));
    add_item(&aside, stale, counted(arena, stale, "stale suppression"));
    return text_format(arena, aside.length ? "%s (%s)" : "%s%s", describe_levels(arena, counts),
                       text_string(&aside));
}

static void print_launches(const Report *report)
{
    size_t run = 0, asked = 0, confirmed = 0;
    FOR_EACH (launch, report->launches) {
        const Verdict *verdict = &launch->verdict;
        asked += verdict->status != NULL;
        run += verdict->status && !text_equal(verdict->status, "not-run");
        if (text_equal(verdict->status, "confirmed")) {
            confirmed++;
            fprintf(stderr, "%s: warning: a launch failed on the GPU: %s\n",
                    utf8_visible(report->arena, report_display_path(report, launch->origin->path)),
                    utf8_visible(report->arena, verdict->evidence));
        }
    }
    if (asked)
        fprintf(stderr, "tpcheck: ran %zu of %zu launches on the GPU, and %zu showed a bug\n", run, asked,
                confirmed);
}

void print_summary(const Report *report, const Options *options, const Tally *tally)
{
    Arena *arena = report->arena;
    size_t failed = report_count_notices(report, NOTICE_NOT_CHECKED);
    if (!tally->files) {
        if (!report_has_failed(report))
            fputs("tpcheck: no CUDA files to check\n", stderr);
        return;
    }
    print_launches(report);
    const Coverage *coverage = &report->coverage;
    const char *sites = coverage_phrase(arena, coverage);
    fprintf(stderr, "tpcheck: %s; checked %s%s%s", describe_findings(report, tally), sites ? sites : "",
            sites ? " in " : "", counted(arena, tally->files, "file"));
    if (failed)
        fprintf(stderr, "; %s could not be checked", counted(arena, failed, "file"));
    size_t unchecked = coverage->sites.count - coverage_count(coverage, OUTCOME_CHECKED);
    fputs(unchecked && !options->shows_stats ? " (--stats names the rest)\n" : "\n", stderr);
}
