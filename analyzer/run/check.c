// One whole check, from the settings to the report.
#include "run/check.h"

#include "project/schedule.h"

CheckRun check_run(Arena *arena, const Settings *settings)
{
    CheckRun run = {.project = project_open(arena, settings)};
    run.plan = plan_create(run.project);
    if (run.plan) {
        schedule_run(run.project, run.plan);
        run.tally = collect_results(run.project, run.plan);
    }
    return run;
}

void check_apply_baseline(CheckRun *run)
{
    const char *path = collect_baseline_path(run->project);
    Baseline baseline = {0};
    if (path && baseline_read(run->project->report, path, &baseline))
        run->tally.in_baseline = baseline_apply(run->project->report, &baseline);
}
