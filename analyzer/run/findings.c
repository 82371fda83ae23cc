// Choosing the findings that the report shows. Exclusions, settings and comments are applied to each cause by
// itself, before duplicates are merged, so that hiding one leaves the others.
#include "fix/placement.h"
#include "report/duplicates.h"
#include "report/fingerprint.h"
#include "report/suppressions.h"
#include "report/unchecked.h"
#include "run/collect.h"
#include "support/path.h"

typedef struct {
    Project *project;
    Arena *arena;
    Sights sights;
    Suppressions suppressions;
    ResultList shown, suppressed;
} FindingFilter;

// Off for a file that is excluded, or that is not the user's.
static RuleSetting setting_at(FindingFilter *filter, Location location, const char *rule)
{
    Project *project = filter->project;
    if (!location.path || project_excludes(project, location.path))
        return RULE_OFF;
    return project_rule(project, project_config(project, path_folder(filter->arena, location.path)), rule);
}

// A finding in code that is not reported on belongs to the user if a cause does. It then moves to the user's
// last call on the way, or to that cause. Returns false if it is nobody's.
static bool move_to_user(FindingFilter *filter, Finding *finding)
{
    const Remark *cause = NULL;
    FOR_EACH (remark, finding->remarks)
        if (!cause && remark->is_cause && setting_at(filter, remark->location, finding->rule) != RULE_OFF)
            cause = remark;
    if (!cause)
        return false;
    RemarkList *calls = &finding->calls, remarks = {0};
    while (calls->count && setting_at(filter, VECTOR_LAST(*calls).location, finding->rule) == RULE_OFF)
        calls->count--;
    FOR_EACH (remark, finding->remarks)
        VECTOR_PUSH(filter->arena, remarks, *remark);
    if (finding->location.path)
        VECTOR_PUSH(filter->arena, remarks,
                    (Remark){finding->location, "the operation itself is here", false});
    finding->location = calls->count ? calls->items[--calls->count].location : cause->location;
    finding->remarks = remarks;
    finding->function = NULL;
    return true;
}

static void sift(FindingFilter *filter, Result result)
{
    Finding *finding = &result.finding, found = *finding;
    if (setting_at(filter, finding->location, finding->rule) == RULE_OFF && !move_to_user(filter, finding))
        return;
    // A note says that the code is harmless or undecided, which no setting makes worse.
    RuleSetting setting = setting_at(filter, finding->location, finding->rule);
    if (setting <= RULE_AS_ERROR && finding->level != LEVEL_NOTE)
        finding->level = (Level)setting;
    // Checked alone, as by a hook, this file would need the comment; so it counts as used in any case.
    bool is_suppressed = suppressions_cover(&filter->suppressions, &found);
    if (!sights_overrule(filter->arena, &filter->sights, &result.subjects) &&
        (finding->level > LEVEL_NOTE || project_shows_notes(filter->project)))
        VECTOR_PUSH(filter->arena, *(is_suppressed ? &filter->suppressed : &filter->shown), result);
}

const UnitOrigin *job_origin(Arena *arena, const Job *job)
{
    CompilerFlags flags =
        flags_combine(arena, &(CompilerFlags){.folders = job->result.include_folders}, &job->flags);
    UnitOrigin origin = {job->path, flags_for_nvcc(arena, &flags), flags.architecture};
    return arena_copy(arena, &origin, sizeof origin);
}

static void sift_job(FindingFilter *filter, const Job *job)
{
    Report *report = filter->project->report;
    Arena *arena = filter->arena;
    const UnitOrigin *origin = job_origin(arena, job);
    Sights own = {0};
    FOR_EACH (function, job->result.checked_functions)
        sights_add(arena, &own, *function);
    FOR_EACH (finding, job->result.findings)
        sights_add(arena, &own, (CheckedFunction){finding->subject, finding->sight});
    FOR_EACH (finding, job->result.findings) {
        Result result = {.finding = *finding, .origin = origin};
        Sight sight = sights_at(arena, &own, finding->subject);
        if (finding->subject.path)
            VECTOR_PUSH(arena, result.subjects, (CheckedFunction){finding->subject, sight});
        // A kernel's instantiations may all call a specialization, and so say nothing of this helper.
        if (finding->holder.path && sight < SIGHT_LAUNCH &&
            location_compare(finding->holder, finding->subject))
            VECTOR_PUSH(arena, result.subjects, (CheckedFunction){finding->holder, sight});
        if (finding->subject.path && finding->calls.count && finding->sight >= SIGHT_KERNEL)
            VECTOR_PUSH(arena, result.uses, name_at(report, finding->subject));
        sift(filter, result);
    }
    FOR_EACH (launch, job->result.launches)
        VECTOR_PUSH(arena, report->launches, (ReportedLaunch){.replay = *launch, .origin = origin});
}

bool fix_is_permitted(Project *project, const TextFix *fix)
{
    FOR_EACH (replacement, fix->replacements) {
        const char *path = replacement->range.path;
        if (!path_below(path, project->report->root) || project_excludes(project, path))
            return false;
    }
    return true;
}

static void place_fixes(Project *project, Result *result)
{
    FOR_EACH (fix, result->finding.fixes) {
        TextFix placed;
        if (fix_place(&project->report->sources, fix, 0, &placed) && fix_is_permitted(project, &placed))
            VECTOR_PUSH(project->arena, result->fixes, placed);
    }
}

// A comment accepts a site, for --strict too. It still counts as not checked.
static void report_unchecked_sites(FindingFilter *filter)
{
    Report *report = filter->project->report;
    CoveredSiteList sites = coverage_unchecked(report->arena, &report->coverage);
    FOR_EACH (site, sites)
        if (!outcome_fails_strict(site->outcome) ||
            !suppressions_cover(&filter->suppressions,
                                &(Finding){.rule = UNCHECKED_CODE_RULE, .location = site->location}))
            report_notice(report, notice_for_outcome(site->outcome), site->location,
                          site_sentence(report->arena, site));
}

static void report_stale_comments(FindingFilter *filter, const StringList *files)
{
    FOR_EACH (path, *files) {
        StringList running = {0};
        for (const Rule *rule = rules; rule->id; rule++)
            if (setting_at(filter, (Location){.path = *path}, rule->id) != RULE_OFF)
                VECTOR_PUSH(filter->arena, running, rule->id);
        if (running.count)
            suppressions_report_stale(&filter->suppressions, *path, &running);
    }
}

void collect_findings(Project *project, const Plan *plan, Tally *tally)
{
    Report *report = project->report;
    Arena *arena = report->arena;
    FindingFilter filter = {.project = project, .arena = arena, .suppressions = {.report = report}};
    FOR_EACH (function, report->checked_functions)
        sights_add(arena, &filter.sights, *function);
    report_unchecked_sites(&filter);
    FindingList unchecked = project->settings->dumps_ir ? (FindingList){0} : unchecked_findings(report);
    FOR_EACH (finding, unchecked)
        sift(&filter, (Result){.finding = *finding});
    unchecked_join(arena, &filter.shown);
    FOR_EACH (job, plan->jobs)
        sift_job(&filter, job);
    merge_duplicates(arena, &filter.shown);
    merge_duplicates(arena, &filter.suppressed);
    fold_follow_ups(report, &filter.shown);
    fold_follow_ups(report, &filter.suppressed);
    report->results = filter.shown;
    tally->suppressed = filter.suppressed.count;
    fingerprint_results(report);
    FOR_EACH (result, report->results)
        place_fixes(project, result);
    if (project->settings->lists_stale)
        report_stale_comments(&filter, &tally->seen_paths);
}
