// Which baseline a run uses, and which of its entries the run can tell to be fixed.
#include "project/source_scan.h"
#include "run/collect.h"
#include "support/files.h"
#include "support/path.h"

const char *collect_baseline_path(Project *project)
{
    const Settings *settings = project->settings;
    const char *name = settings->baseline ? settings->baseline : project_main_config(project)->baseline;
    return name && !settings->no_baseline
               ? path_resolve(project->arena, project->report->working_directory, name)
               : NULL;
}

static const char *way_key(Arena *arena, const char *unit, const char *macros)
{
    return text_format(arena, "%s\n%s", unit, macros);
}

// A header's findings come from its includers, of which a run on a few files may see only some.
static bool has_all_includers(Project *project, const char *path)
{
    FileKind kind = file_kind(path);
    bool is_covered = kind == FILE_CUDA_SOURCE || kind == FILE_HOST_SOURCE ||
                      (!project->settings->paths.count && !project->settings->command.count);
    FOR_EACH (named, project->settings->paths) {
        const char *rest =
            path_below(path, path_resolve(project->arena, project->report->working_directory, *named));
        is_covered |= rest && *rest;
    }
    return is_covered;
}

static bool is_in_sight(Project *project, const Map *ways, const Map *gaps, const BaselineEntry *entry,
                        const char *path)
{
    Arena *arena = project->arena;
    if (project_rule(project, &(Config){0}, entry->signature.rule) == RULE_OFF ||
        !has_all_includers(project, path))
        return false;
    // A finding that an error or a limit hides is not fixed; nor is one that the preprocessor may hide, if
    // the entry does not say which flags gave it.
    const CoveredSite *gap = map_get_text(gaps, path);
    if (!entry->has_level || (gap && gap->outcome != OUTCOME_DISABLED))
        return !gap;
    if (entry->level == LEVEL_NOTE && !project_shows_notes(project))
        return false;
    return map_get_text(ways, way_key(arena, entry->unit, entry->macros)) ||
           (text_equal(entry->unit, entry->signature.path) && !map_get_text(ways, entry->unit)) ||
           !file_is_regular(path_join(arena, project->report->root, entry->unit));
}

void collect_baseline_sight(Project *project, const Plan *plan, const Tally *tally, Baseline *baseline)
{
    Arena *arena = project->arena;
    Report *report = project->report;
    Map ways = {0}, gaps = {0};
    FOR_EACH (job, plan->jobs)
        if (job->state == JOB_CHECKED || job->state == JOB_CACHED) {
            const UnitOrigin *origin = job_origin(arena, job);
            const char *unit = baseline_unit(report, origin);
            map_put_text(arena, &ways, unit, job);
            map_put_text(arena, &ways, way_key(arena, unit, baseline_macros(arena, origin)), job);
        }
    FOR_EACH (site, report->coverage.sites)
        if (site->outcome == OUTCOME_LOST || site->outcome == OUTCOME_CUT_SHORT ||
            (site->outcome == OUTCOME_DISABLED && !map_get_text(&gaps, site->location.path)))
            map_put_text(arena, &gaps, site->location.path, site);
    FOR_EACH (entry, *baseline) {
        const char *path = path_join(arena, report->root, entry->signature.path);
        if (!file_is_regular(path) || !signature_may_occur(report, &entry->signature, path))
            continue;
        entry->is_out_of_sight =
            !map_get_text(&tally->seen_files, path) || !is_in_sight(project, &ways, &gaps, entry, path);
    }
}
