// What a run says on standard error when it is over.
#include "cli/summary.h"

#include <string.h>
#include <unistd.h>

#include "cli/output.h"
#include "report/writers.h"
#include "support/utf8.h"

enum { MOST_NAMED_HEADERS = 3 };

const char *counted(Arena *arena, size_t count, const char *noun)
{
    return text_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void add_item(Text *list, size_t count, const char *item)
{
    if (count)
        text_append(list, "%s%s", list->length ? ", " : "", item);
}

const char *describe_levels(const Report *report, const char *rule)
{
    size_t counts[LEVEL_ERROR + 1] = {0};
    FOR_EACH (result, report->results)
        counts[result->finding.level] += !rule || text_equal(result->finding.rule, rule);
    Text text = {.arena = report->arena};
    for (int level = LEVEL_ERROR; level >= LEVEL_NOTE; level--)
        add_item(&text, counts[level], counted(report->arena, counts[level], level_name(level)));
    return text.length ? text_string(&text) : "no findings";
}

static void print_notice(Report *report, const Options *options, Notice notice)
{
    if (notice.kind == NOTICE_PARSE_ERROR)
        notice.message = text_format(report->arena, "parse error: %s", notice.message);
    fputs(write_notice(report, &notice, wants_color(options, STDERR_FILENO)), stderr);
}

static bool is_shown(NoticeKind kind, const Options *options)
{
    if (kind == NOTICE_STALE_SUPPRESSION)
        return options->format.value != FORMAT_TEXT || has_output_file(options);
    if (options->shows_stats)
        return true;
    // What was lost or cut short has had its finding.
    if (outcome_for_notice(kind) != OUTCOME_CHECKED)
        return options->is_strict && outcome_fails_strict(outcome_for_notice(kind));
    return kind != NOTICE_PARSE_ERROR && (notice_level(kind) > LEVEL_NOTE || !options->is_quiet);
}

// One line for them all. Where headers are missing, the errors mostly follow from that.
static void print_parse_problems(Report *report, const Options *options)
{
    static const char missing[] = " file not found";
    Arena *arena = report->arena;
    StringList headers = {0};
    const Notice *first_error = NULL;
    size_t errors = 0;
    FOR_EACH (notice, report->notices) {
        if (notice->kind != NOTICE_PARSE_ERROR)
            continue;
        const char *end = strstr(notice->message, missing);
        const char *name =
            end ? text_copy_bytes(arena, notice->message, (size_t)(end - notice->message)) : NULL;
        if (name && !string_list_contains(&headers, name))
            VECTOR_PUSH(arena, headers, name);
        if (!name && !errors++)
            first_error = notice;
    }
    if (headers.count) {
        const char *count = counted(arena, headers.count, "header");
        if (headers.count > MOST_NAMED_HEADERS) {
            headers.items[MOST_NAMED_HEADERS] =
                text_format(arena, "%zu more", headers.count - MOST_NAMED_HEADERS);
            headers.count = MOST_NAMED_HEADERS + 1;
        }
        const char *line =
            text_format(arena, "%s not found (%s)%s; -I or -p helps, and --stats lists all", count,
                        text_join(arena, &headers, ", ", " and "),
                        errors ? text_format(arena, ", and %s", counted(arena, errors, "parse error")) : "");
        print_notice(report, options, (Notice){.kind = NOTICE_SETUP, .message = line});
    } else if (first_error) {
        Notice notice = *first_error;
        if (errors > 1)
            notice.message =
                text_format(arena, "%s (and %zu more, which --stats lists)", notice.message, errors - 1);
        print_notice(report, options, notice);
    }
}

void print_notices(Report *report, const Options *options)
{
    if (!options->shows_stats && !options->is_quiet)
        print_parse_problems(report, options);
    // The worst come last, where they are seen.
    for (int kind = NOTICE_KIND_COUNT - 1; kind >= 0; kind--)
        FOR_EACH (notice, report->notices)
            if ((int)notice->kind == kind && is_shown(kind, options))
                print_notice(report, options, *notice);
}

static const char *describe_findings(const Report *report, const Options *options, const Tally *tally)
{
    Arena *arena = report->arena;
    size_t confirmed = 0, fixable = 0;
    FOR_EACH (result, report->results) {
        confirmed += text_equal(result->verdict.status, "confirmed");
        fixable += result->fixes.count && result->finding.level > LEVEL_NOTE && !options->fixes;
    }
    size_t stale = report_count_notices(report, NOTICE_STALE_SUPPRESSION);
    Text aside = {.arena = arena};
    add_item(&aside, tally->fixed, text_format(arena, "%zu fixed", tally->fixed));
    add_item(&aside, fixable, text_format(arena, "%zu that --fix may mend", fixable));
    add_item(&aside, confirmed, text_format(arena, "%zu confirmed on the GPU", confirmed));
    add_item(&aside, tally->suppressed, text_format(arena, "%zu suppressed", tally->suppressed));
    add_item(&aside, tally->in_baseline, text_format(arena, "%zu in the baseline", tally->in_baseline));
    add_item(&aside, stale, counted(arena, stale, "stale suppression"));
    return text_format(arena, aside.length ? "%s (%s)" : "%s%s", describe_levels(report, NULL),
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
    fprintf(stderr, "tpcheck: %s; checked %s%s%s", describe_findings(report, options, tally),
            sites ? sites : "", sites ? " in " : "", counted(arena, tally->files, "file"));
    if (tally->supporting_files)
        fprintf(stderr, ", through %zu more that include or call %s", tally->supporting_files,
                tally->files == 1 ? "it" : "them");
    if (tally->configurations)
        fprintf(stderr, ", and %s", counted(arena, tally->configurations, "more configuration"));
    if (failed)
        fprintf(stderr, "; %s could not be checked", counted(arena, failed, "file"));
    size_t unchecked = coverage->sites.count - coverage_count(coverage, OUTCOME_CHECKED);
    fputs(unchecked && !options->shows_stats ? " (--stats names the rest)\n" : "\n", stderr);
}
