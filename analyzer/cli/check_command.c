// Checking files, from the options to the exit status.
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/fix_command.h"
#include "cli/output.h"
#include "cli/summary.h"
#include "cli/verify.h"
#include "project/schedule.h"
#include "support/files.h"
#include "support/path.h"
#include "support/utf8.h"

// With --write-baseline, this is the file about to be replaced, some of whose entries are kept.
static bool load_baseline(Project *project, const Options *options, Baseline *baseline)
{
    Report *report = project->report;
    const char *path = collect_baseline_path(project);
    if (options->new_baseline) {
        size_t size = 0;
        path = path_resolve(project->arena, report->working_directory, options->new_baseline);
        path = file_read(project->arena, path, &size) && size ? path : NULL;
    }
    return !path || baseline_read(report, path, baseline);
}

static bool replace_baseline(Project *project, const Options *options, const Plan *plan, Tally *tally,
                             Baseline *baseline)
{
    Arena *arena = project->arena;
    Report *report = project->report;
    collect_baseline_sight(project, plan, tally, baseline);
    size_t kept = 0;
    if (!write_file(arena, options->new_baseline, baseline_write(report, baseline, &kept)))
        return false;
    if (!options->is_quiet)
        fprintf(stderr, "tpcheck: wrote %s to %s%s\n", counted(arena, report->results.count, "finding"),
                utf8_visible(arena, options->new_baseline),
                kept ? text_format(arena, ", and kept %zu that this run could not see", kept) : "");
    tally->in_baseline = report->results.count;
    report->results.count = 0;
    return true;
}

// A baseline may replace the one in use, but nothing else may replace anything that is read.
static bool overwrites_settings(Project *project, const Options *options, const Plan *plan)
{
    Arena *arena = project->arena;
    const Options findings_only = {.output = options->output};
    bool overwrites = would_overwrite(arena, &findings_only, options->settings.baseline) ||
                      would_overwrite(arena, &findings_only, project_main_config(project)->baseline) ||
                      would_overwrite(arena, &findings_only, options->new_baseline) ||
                      would_overwrite(arena, options, options->settings.config) ||
                      would_overwrite(arena, options, plan->database->path);
    FOR_EACH (path, options->settings.paths)
        overwrites = overwrites || would_overwrite(arena, options, *path);
    return overwrites;
}

static bool overwrites_source(Arena *arena, const Options *options, const Tally *tally)
{
    FOR_EACH (path, tally->seen_paths)
        if (would_overwrite(arena, options, *path))
            return true;
    return false;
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

static int finish(const CheckRun *run, const Options *options, bool is_written)
{
    Report *report = run->project->report;
    bool dumps_ir = options->settings.dumps_ir;
    if (options->verifies)
        verify_report(report, &options->settings);
    is_written &= write_output(report->arena, options,
                               dumps_ir ? write_ir(report, run->plan) : format_report(report, options));
    print_notices(report, options);
    if (options->shows_stats)
        print_statistics(report, run->plan, &run->tally);
    if (!options->is_quiet && !dumps_ir)
        print_summary(report, options, &run->tally);
    return is_written ? exit_status(report, options, project_fail_on(run->project)) : STATUS_TROUBLE;
}

int command_check(Arena *arena, Options *options)
{
    if (options->new_baseline && !check_writable(arena, options->new_baseline))
        return STATUS_TROUBLE;
    options->settings.shows_progress = !options->is_quiet;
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
    if (overwrites_settings(project, options, plan))
        return STATUS_TROUBLE;
    schedule_run(project, plan);
    CheckRun run = {project, plan, collect_results(project, plan)};
    if (overwrites_source(arena, options, &run.tally))
        return STATUS_TROUBLE;
    if (options->new_baseline)
        return finish(&run, options, replace_baseline(project, options, plan, &run.tally, &baseline));
    run.tally.in_baseline = baseline_apply(report, &baseline);
    if (options->shows_diff)
        return print_fixes(&run, options);
    return finish(&run, options, !options->fixes || fix_files(&run));
}
