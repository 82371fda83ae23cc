// A supporting job speaks only of the named files, a guessed configuration only of the code that it
// enables, and a single instantiation only of what it adds.
#include "project/relevance.h"

typedef struct {
    const Map *named;
    Map own; // the files that a named job has read
    const Job *job;
} Relevance;

typedef bool LocationTest(const Relevance *relevance, Location location);

static bool is_of_interest(const Relevance *relevance, Location location)
{
    return location.path &&
           (map_get_text(relevance->named, location.path) || map_get_text(&relevance->own, location.path));
}

static bool is_newly_included(const Job *job, Location location)
{
    return location.path && !string_list_contains(&job->base->result.user_files, location.path);
}

static bool is_in_focus(const Relevance *relevance, Location location)
{
    const Job *job = relevance->job;
    return locations_hold(job->variant.focus, location) || is_newly_included(job, location);
}

static bool has_error_at(const Job *job, Location location)
{
    FOR_EACH (error, job->result.errors)
        if (location_same_line(*error, location))
            return true;
    return false;
}

// An error that the unit's own flags do not give shows that the guess is not how that function is built.
// Whole functions that are enabled are like any others, and may lack headers.
static bool is_misbuilt(const Job *job, Location lines)
{
    bool is_fragile = false;
    FOR_EACH (fragile, job->variant.fragile)
        is_fragile |= location_compare(*fragile, lines) == 0 && fragile->end_line == lines.end_line;
    FOR_EACH (error, job->result.errors)
        if (is_fragile && locations_hold((LocationList){&lines, 1, 1}, *error) &&
            !has_error_at(job->base, *error))
            return true;
    return false;
}

static bool shows(const Relevance *relevance, const Finding *finding, LocationTest *test)
{
    FOR_EACH (remark, finding->remarks)
        if (test(relevance, remark->location))
            return true;
    FOR_EACH (call, finding->calls)
        if (test(relevance, call->location))
            return true;
    return test(relevance, finding->location);
}

#define KEEP_IF(vector, item, condition)                                                                     \
    do {                                                                                                     \
        size_t kept = 0;                                                                                     \
        FOR_EACH (item, vector)                                                                              \
            if (condition)                                                                                   \
                (vector).items[kept++] = *(item);                                                            \
        (vector).count = kept;                                                                               \
    } while (0)

// What a guessed configuration fails to check stays as the unit's own flags left it: disabled.
static void keep_what_a_guess_shows(const Relevance *relevance, Job *job)
{
    UnitResult *result = &job->result;
    KEEP_IF(job->variant.focus, lines, !is_misbuilt(job, *lines));
    KEEP_IF(result->findings, finding, shows(relevance, finding, is_in_focus));
    KEEP_IF(result->sites, site, site->outcome == OUTCOME_CHECKED && is_in_focus(relevance, site->location));
    // No other unit has read this code, however well it saw the rest of the kernel.
    FOR_EACH (finding, result->findings)
        if (locations_hold(job->variant.focus, finding->location))
            finding->sight = SIGHT_LAUNCH;
    // A launch that a guess enables must not clear what the unit's own flags show.
    KEEP_IF(result->checked_functions, function, is_newly_included(job, function->location));
    result->problems.count = result->limits.count = 0;
}

// The one instantiation that clang made answers for the races of those that were searched in vain. For all
// other sites, the base saw more.
static void answer_for_base(Arena *arena, Job *job)
{
    UnitResult *result = &job->result;
    KEEP_IF(result->sites, site, site->kind == SITE_KERNEL && site->outcome == OUTCOME_CHECKED);
    FOR_EACH (checked, result->sites)
        FOR_EACH (site, job->base->result.sites)
            if (site->kind == SITE_KERNEL && location_compare(site->location, checked->location) == 0)
                *site = *checked;
    statistics_add(arena, &result->statistics,
                   (Statistic){STATISTIC_PRESUMPTION, "instantiations-alike", result->sites.count});
    result->problems.count = result->limits.count = result->launches.count = 0;
}

bool keep_what_is_relevant(Arena *arena, const Map *named, Job *job)
{
    UnitResult *result = &job->result;
    Relevance relevance = {.named = named, .job = job};
    bool is_guess = job->variant.focus.count, is_named = map_get_text(named, job->path);
    if (result->error || job->state == JOB_WAITING)
        return is_named && !is_guess && !job->variant.narrows_switches;
    if (job->variant.narrows_switches)
        answer_for_base(arena, job);
    for (size_t i = 0; is_named && i < result->user_files.count; i++)
        map_put_text(arena, &relevance.own, result->user_files.items[i], job);
    if (is_guess)
        keep_what_a_guess_shows(&relevance, job);
    // A kernel of another file is checked only because this one launches it.
    KEEP_IF(result->findings, finding,
            (is_named && finding->subject.path) || shows(&relevance, finding, is_of_interest));
    KEEP_IF(result->sites, site, is_of_interest(&relevance, site->location));
    FOR_EACH (finding, result->findings)
        finding->configuration = job->configuration;
    if (job->is_supporting) {
        KEEP_IF(result->problems, problem, is_of_interest(&relevance, problem->location));
        KEEP_IF(result->user_files, path, is_of_interest(&relevance, (Location){.path = *path}));
        result->launches.count = 0;
        result->ir = NULL;
    }
    return true;
}
