// From the results of all translation units to the one report.
#include "project/collect.h"

#include <stdlib.h>
#include <string.h>

#include "report/duplicates.h"
#include "report/fingerprint.h"
#include "report/suppressions.h"
#include "support/path.h"

typedef struct {
    Project *project;
    Report *report;
    Tally tally;
    Sights sights;
    Suppressions suppressions;
    ResultList suppressed;
    StringList files;
    Map said; // the notices so far, since many units read the same header
} Collector;

static bool is_wanted(Collector *collector, Location location)
{
    return location.path && !project_excludes(collector->project, location.path);
}

static void say_once(Collector *collector, NoticeKind kind, Location location, const char *message)
{
    Arena *arena = collector->report->arena;
    const char *key =
        text_format(arena, "%s:%u:%s", location.path ? location.path : "", location.line, message);
    if (!map_get_text(&collector->said, key))
        report_notice(collector->report, kind, location, message);
    map_put_text(arena, &collector->said, key, collector);
}

static void collect_state(Collector *collector, const Job *job, bool is_new_file)
{
    Tally *tally = &collector->tally;
    if (job->state == JOB_FAILED) {
        say_once(collector, NOTICE_NOT_CHECKED, (Location){.path = job->path},
                 text_format(collector->report->arena, "not checked: %s", job->result.error));
    } else if (is_new_file) {
        tally->files++;
        tally->cached_files += job->state == JOB_CACHED;
        tally->covered_files += job->state == JOB_COVERED;
    }
}

static void collect_extent(Collector *collector, const Job *job)
{
    Report *report = collector->report;
    Location file = {.path = job->path};
    FOR_EACH (problem, job->result.problems)
        if (!problem->location.path || is_wanted(collector, problem->location))
            say_once(collector, NOTICE_PARSE_ERROR, problem->location.path ? problem->location : file,
                     problem->message);
    FOR_EACH (limit, job->result.limits)
        say_once(collector, NOTICE_LIMIT, file, *limit);
    FOR_EACH (site, job->result.sites)
        if (is_wanted(collector, site->location))
            coverage_add(report->arena, &report->coverage, *site);
    FOR_EACH (site, job->result.checked_functions)
        if (site->location.path && sights_add(report->arena, &collector->sights, *site))
            VECTOR_PUSH(report->arena, report->checked_functions, *site);
    FOR_EACH (path, job->result.user_files)
        if (!map_get_text(&collector->tally.seen_files, *path)) {
            map_put_text(report->arena, &collector->tally.seen_files, *path, collector);
            VECTOR_PUSH(report->arena, collector->files, *path);
        }
}

static const Origin *origin_of(Arena *arena, const Job *job)
{
    CompilerFlags flags =
        flags_combine(arena, &(CompilerFlags){.folders = job->result.include_folders}, &job->flags);
    Origin origin = {job->path, flags_for_nvcc(arena, &flags), flags.architecture};
    return arena_copy(arena, &origin, sizeof origin);
}

// Returns false if the settings for the finding's file switch its rule off.
static bool apply_level(Project *project, Finding *finding)
{
    const Config *config = project_config(project, path_folder(project->arena, finding->location.path));
    RuleSetting setting = project_rule(project, config, finding->rule);
    // A note says that the code is harmless or undecided, which no setting makes worse.
    if (setting <= RULE_AS_ERROR && finding->level != LEVEL_NOTE)
        finding->level = (Level)setting;
    return setting != RULE_OFF;
}

// Comments are applied before duplicates are merged, so that silencing one cause leaves the others.
static void collect_findings(Collector *collector, const Job *job)
{
    Report *report = collector->report;
    Arena *arena = report->arena;
    const Origin *origin = origin_of(arena, job);
    Sights own = {0};
    FOR_EACH (site, job->result.checked_functions)
        sights_add(arena, &own, *site);
    FOR_EACH (finding, job->result.findings)
        sights_add(arena, &own, (CheckedFunction){finding->subject, finding->sight});
    FOR_EACH (finding, job->result.findings) {
        Result result = {.finding = *finding, .origin = origin};
        if (finding->subject.path)
            VECTOR_PUSH(arena, result.subjects,
                        (CheckedFunction){finding->subject, sights_at(arena, &own, finding->subject)});
        if (!is_wanted(collector, finding->location) || !apply_level(collector->project, &result.finding))
            continue;
        // Checked alone, as by a hook, this file would need the comment; so it counts as used in any case.
        bool is_suppressed = suppressions_cover(&collector->suppressions, finding);
        if (!sights_overrule(arena, &collector->sights, &result.subjects) &&
            (result.finding.level > LEVEL_NOTE || project_shows_notes(collector->project)))
            VECTOR_PUSH(arena, *(is_suppressed ? &collector->suppressed : &report->results), result);
    }
    FOR_EACH (launch, job->result.launches)
        VECTOR_PUSH(arena, report->launches, (ReportedLaunch){.replay = *launch, .origin = origin});
}

static int compare_sites(const void *left, const void *right)
{
    return location_compare(((const CoveredSite *)left)->location, ((const CoveredSite *)right)->location);
}

static void report_unchecked_functions(Report *report)
{
    CoveredSiteList sites = {0};
    FOR_EACH (site, report->coverage.sites)
        if (site->outcome != OUTCOME_CHECKED)
            VECTOR_PUSH(report->arena, sites, *site);
    if (sites.count)
        qsort(sites.items, sites.count, sizeof *sites.items, compare_sites);
    FOR_EACH (site, sites)
        report_notice(report, notice_for_outcome(site->outcome), site->location, site->explanation);
}

static void report_stale_comments(Collector *collector)
{
    Project *project = collector->project;
    FOR_EACH (path, collector->files) {
        const Config *config = project_config(project, path_folder(project->arena, *path));
        StringList running = {0};
        for (const Rule *rule = rules; rule->id; rule++)
            if (project_rule(project, config, rule->id) != RULE_OFF)
                VECTOR_PUSH(project->arena, running, rule->id);
        if (!project_excludes(project, *path))
            suppressions_report_stale(&collector->suppressions, *path, &running);
    }
}

Tally collect_results(Project *project, const Plan *plan)
{
    Report *report = project->report;
    Collector collector = {.project = project, .report = report, .suppressions = {.report = report}};
    FOR_EACH (job, plan->jobs) {
        collect_state(&collector, job, job == plan->jobs.items || job[-1].path != job->path);
        collect_extent(&collector, job);
    }
    FOR_EACH (site, report->checked_functions)
        site->sight = sights_at(report->arena, &collector.sights, site->location);
    FOR_EACH (job, plan->jobs)
        collect_findings(&collector, job);
    merge_duplicates(report->arena, &report->results);
    merge_duplicates(report->arena, &collector.suppressed);
    collector.tally.suppressed = collector.suppressed.count;
    fingerprint_results(report);
    report_unchecked_functions(report);
    if (project->settings->lists_stale)
        report_stale_comments(&collector);
    return collector.tally;
}
