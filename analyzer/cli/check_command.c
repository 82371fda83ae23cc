// Checking files, from the options to the exit status.
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/summary.h"
#include "cli/verify.h"
#include "project/schedule.h"
#include "report/baseline.h"
#include "report/writers.h"
#include "support/files.h"
#include "support/path.h"
#include "support/utf8.h"

// With --write-baseline, this is the file about to be replaced, whose other entries are kept.
static bool load_baseline(Project *project, const Options *options, Baseline *baseline)
{
    const Settings *settings = project->settings;
    const char *name = settings->baseline ? settings->baseline : project_main_config(project)->baseline;
    if (options->new_baseline) {
        size_t size = 0;
        name = file_read(project->arena, options->new_baseline, &size) && size ? options->new_baseline : NULL;
    } else if (settings->no_baseline) {
        name = NULL;
    }
    Report *report = project->report;
    return !name ||
           baseline_read(report, path_resolve(project->arena, report->working_directory, name), baseline);
}

// Writing a baseline from some of the files or rules must not forget the findings of the others.
static Baseline entries_out_of_sight(Project *project, const Tally *tally, const Baseline *baseline)
{
    Baseline kept = {0};
    FOR_EACH (entry, *baseline) {
        const char *path = path_join(project->arena, project->report->root, entry->path);
        bool has_run = project_rule(project, &(Config){0}, entry->rule) != RULE_OFF;
        if (file_is_regular(path) && !(has_run && map_get_text(&tally->seen_files, path)))
            VECTOR_PUSH(project->arena, kept, *entry);
    }
    return kept;
}

static bool replace_baseline(Project *project, const Options *options, const Tally *tally, Baseline *baseline)
{
    Arena *arena = project->arena;
    Report *report = project->report;
    Baseline kept = entries_out_of_sight(project, tally, baseline);
    if (!write_file(arena, options->new_baseline, baseline_write(report, &kept)))
        return false;
    if (!options->is_quiet)
        fprintf(stderr, "tpcheck: wrote %s to %s%s\n", counted(arena, report->results.count, "finding"),
                utf8_visible(arena, options->new_baseline),
                kept.count ? text_format(arena, ", and kept %zu that this run did not look for", kept.count)
                           : "");
    return true;
}

static const char *write_ir(const Report *report, const Plan *plan)
{
    Text text = {.arena = report->arena};
    FOR_EACH (job, plan->jobs) {
        if (job->result.ir && plan->jobs.count > 1)
            text_append(&text, "; %s\n", utf8_visible(text.arena, report_display_path(report, job->path)));
        char *rest = job->result.ir ? text_copy(text.arena, job->result.ir) : NULL;
        for (const char *line; (line = strsep(&rest, "\n"));)
            text_append(&text, "%s%s", utf8_visible(text.arena, line), rest ? "\n" : "");
    }
    return text_string(&text);
}

static const char *write_findings(Report *report, const Options *options)
{
    switch (options->format.value) {
    case FORMAT_SARIF:
        return write_sarif(report);
    case FORMAT_GITHUB:
        return write_github(report);
    case FORMAT_GITLAB:
        return write_gitlab(report);
    default:
        return write_text(report, wants_color(options, STDOUT_FILENO));
    }
}

static int exit_status(Project *project, const Options *options)
{
    const Report *report = project->report;
    FailOn fail_on = project_fail_on(project);
    if (report_has_failed(report) || (options->is_strict && (report_count_notices(report, NOTICE_LOST_SITE) ||
                                                             report_count_notices(report, NOTICE_LIMIT))))
        return STATUS_TROUBLE;
    FOR_EACH (result, report->results)
        if (level_fails(result->finding.level, fail_on))
            return STATUS_FINDINGS;
    return report_count_notices(report, NOTICE_STALE_SUPPRESSION) && level_fails(LEVEL_WARNING, fail_on)
               ? STATUS_FINDINGS
               : STATUS_CLEAN;
}

int command_check(Arena *arena, Options *options)
{
    if (options->new_baseline && !check_writable(arena, options->new_baseline))
        return STATUS_TROUBLE;
    options->settings.shows_progress = is_terminal(STDERR_FILENO) && !options->is_quiet;
    Project *project = project_open(arena, &options->settings);
    Report *report = project->report;
    Baseline baseline = {0};
    // A file that is no baseline is not overwritten with one.
    bool may_run = load_baseline(project, options, &baseline) || !options->new_baseline;
    Plan *plan = may_run ? plan_create(project) : NULL;
    if (!plan) {
        print_notices(report, options);
        return STATUS_TROUBLE;
    }
    schedule_run(project, plan);
    Tally tally = collect_results(project, plan);
    bool is_written = true;
    if (options->new_baseline) {
        is_written = replace_baseline(project, options, &tally, &baseline);
        tally.in_baseline = is_written ? report->results.count : 0;
        report->results.count -= tally.in_baseline;
    } else {
        tally.in_baseline = baseline_apply(report, &baseline);
    }
    if (options->verifies)
        verify_report(report, &options->settings);
    is_written &=
        write_output(arena, options,
                     options->settings.dumps_ir ? write_ir(report, plan) : write_findings(report, options));
    print_notices(report, options);
    if (options->shows_stats)
        print_statistics(report, plan, &tally);
    if (!options->is_quiet && !options->settings.dumps_ir)
        print_summary(report, options, &tally);
    return is_written ? exit_status(project, options) : STATUS_TROUBLE;
}
