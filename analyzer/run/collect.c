// From the results of all translation units to the one report: files, notices and coverage.
#include "run/collect.h"

#include "report/duplicates.h"

typedef struct {
    Project *project;
    Report *report;
    Tally tally;
    Sights sights;
    Map counted;
    Map said; // the notices so far, since many units read the same header
} ResultCollector;

static bool is_new(ResultCollector *collector, Map *seen, const char *key)
{
    bool was_seen = map_get_text(seen, key);
    map_put_text(collector->report->arena, seen, key, collector);
    return !was_seen;
}

static bool is_wanted(ResultCollector *collector, Location location)
{
    return location.path && !project_excludes(collector->project, location.path);
}

static void say_once(ResultCollector *collector, NoticeKind kind, Location location, const char *message)
{
    if (is_new(collector, &collector->said,
               text_format(collector->report->arena, "%s:%u:%s", location.path, location.line, message)))
        report_notice(collector->report, kind, location, message);
}

static void collect_state(ResultCollector *collector, const Job *job)
{
    Tally *tally = &collector->tally;
    Arena *arena = collector->report->arena;
    if (job->state == JOB_FAILED) {
        say_once(collector, NOTICE_NOT_CHECKED, (Location){.path = job->path},
                 text_format(arena, "not checked: %s", job->result.error));
    } else if (is_new(collector, &collector->counted, job->path)) {
        tally->supporting_files += job->is_supporting;
        tally->files += !job->is_supporting;
        tally->cached_files += !job->is_supporting && job->state == JOB_CACHED;
        tally->covered_files += !job->is_supporting && job->state == JOB_COVERED;
    }
    tally->configurations += job->configuration && job->state != JOB_FAILED;
    FOR_EACH (statistic, job->result.statistics)
        if (statistic->kind != STATISTIC_TIME || job->state != JOB_CACHED)
            statistics_add(arena, &tally->statistics, *statistic);
}

static void collect_extent(ResultCollector *collector, const Job *job)
{
    Report *report = collector->report;
    FOR_EACH (problem, job->result.problems)
        if (!problem->location.path || is_wanted(collector, problem->location))
            say_once(collector, NOTICE_PARSE_ERROR,
                     problem->location.path ? problem->location : (Location){.path = job->path},
                     problem->message);
    FOR_EACH (site, job->result.sites)
        if (is_wanted(collector, site->location))
            coverage_add(report->arena, &report->coverage, *site);
    if (job->result.limits.count)
        coverage_add(report->arena, &report->coverage,
                     (CoveredSite){.location = {job->path, 1, 1, 1, 1},
                                   .kind = SITE_OTHER,
                                   .outcome = OUTCOME_CUT_SHORT,
                                   .reason = text_join(report->arena, &job->result.limits, "; ", "; "),
                                   .name = "this file"});
    FOR_EACH (function, job->result.checked_functions)
        if (function->location.path && sights_add(report->arena, &collector->sights, *function))
            VECTOR_PUSH(report->arena, report->checked_functions, *function);
    FOR_EACH (path, job->result.user_files)
        if (is_new(collector, &collector->tally.seen_files, *path))
            VECTOR_PUSH(report->arena, collector->tally.seen_paths, *path);
}

Tally collect_results(Project *project, const Plan *plan)
{
    Report *report = project->report;
    ResultCollector collector = {.project = project, .report = report};
    FOR_EACH (job, plan->jobs) {
        collect_state(&collector, job);
        collect_extent(&collector, job);
    }
    FOR_EACH (function, report->checked_functions)
        function->sight = sights_at(report->arena, &collector.sights, function->location);
    collect_findings(project, plan, &collector.tally);
    return collector.tally;
}
