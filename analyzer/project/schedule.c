// Deciding which translation units are checked for the named files. What is done for one file depends on the
// repository alone, never on what else was named, so one file gives what the whole tree gives. Jobs run in
// waves, so that the outcome never depends on which worker happens to end first.
#include "project/schedule.h"

#include <string.h>

#include "project/relevance.h"
#include "project/runner.h"
#include "project/source_scan.h"
#include "project/variants.h"
#include "support/interrupts.h"
#include "support/path.h"

typedef struct {
    Project *project;
    Plan *plan;
    Runner runner;
    Preprocessor preprocessor;
    Map named;      // the paths of the plan's jobs
    Map by_path;    // the first job of each file, under its own flags
    Map supporters; // by the path that they support, to a JobList
    Map consulted;  // the jobs that were asked about a finding, by its subject's file and theirs
    Map variants;   // by their base and flags
    Map varied;     // the files whose disabled code has been seen to
    JobList added, wave;
    Map included; // the files that checked units have read, to the first such job
    Coverage coverage;
} Scheduler;

static Job *add_job(Scheduler *scheduler, Job content)
{
    Job *job = arena_copy(scheduler->project->arena, &content, sizeof content);
    job->is_supporting = true;
    VECTOR_PUSH(scheduler->project->arena, scheduler->added, job);
    scheduler->runner.progress.total++;
    return job;
}

static Job like(const Job *job, Variant variant)
{
    return (Job){.path = job->path,
                 .repository = job->repository,
                 .entry = job->entry,
                 .variant = variant,
                 .supported = job->supported,
                 .base = job};
}

static void queue(Scheduler *scheduler, Job *job)
{
    if (!job->is_queued)
        VECTOR_PUSH(scheduler->project->arena, scheduler->wave, job);
    job->is_queued = true;
}

// Where host code depends on __CUDA_ARCH__, the host's rules get a pass of their own.
static void split_off_host_pass(Scheduler *scheduler, Job *job)
{
    Project *project = scheduler->project;
    if (job->sides != SIDE_BOTH || project->settings->dumps_ir ||
        !index_needs_host_pass(project_index(project, job->repository), job->path))
        return;
    job->sides = SIDE_DEVICE;
    Job *host = add_job(scheduler, like(job, job->variant));
    host->sides = SIDE_HOST;
    host->base = job->base ? job->base : job;
    host->configuration = job->configuration;
    host->variant.focus = (LocationList){0};
    FOR_EACH (lines, job->variant.focus)
        VECTOR_PUSH(project->arena, host->variant.focus, *lines);
    queue(scheduler, host);
}

// A file that nobody named is checked only as far as it bears on the supported one.
static Job *queue_supporter(Scheduler *scheduler, const char *path, const char *repository,
                            const char *supported)
{
    Arena *arena = scheduler->project->arena;
    Job **job = (Job **)map_slot(arena, &scheduler->by_path, path, strlen(path));
    const DatabaseEntries *entries = database_entries(scheduler->plan->database, path);
    if (!*job || ((*job)->is_supporting && (*job)->state != JOB_WAITING))
        *job = add_job(
            scheduler,
            (Job){.path = path, .repository = repository, .entry = entries ? entries->items[0] : NULL});
    if ((*job)->is_supporting)
        VECTOR_PUSH(arena, (*job)->supported, (Location){.path = supported, .end_line = UINT32_MAX});
    queue(scheduler, *job);
    return *job;
}

// Queues the files that include this one, and those that launch its kernels or call its wrappers.
static void support(Scheduler *scheduler, const char *path, const char *repository)
{
    Project *project = scheduler->project;
    if (map_get_text(&scheduler->supporters, path) || project->settings->dumps_ir)
        return;
    JobList *jobs = ARENA_NEW(project->arena, JobList);
    map_put_text(project->arena, &scheduler->supporters, path, jobs);
    SourceIndex *index = project_index(project, repository);
    FileFilter filter = project_file_filter(project);
    Job *own = map_get_text(&scheduler->by_path, path);
    StringList includers = own && own->entry ? (StringList){0} : index_includers(index, path, filter);
    FOR_EACH (includer, includers)
        VECTOR_PUSH(project->arena, *jobs, queue_supporter(scheduler, *includer, repository, path));
    StringList callers = index_callers(index, path, filter);
    FOR_EACH (caller, callers)
        queue_supporter(scheduler, *caller, repository, path);
    if (own && callers.count)
        own->is_imported = true;
}

static void queue_variant(Scheduler *scheduler, const Job *base, Variant variant, JobSides sides)
{
    Arena *arena = scheduler->project->arena;
    const char *description = variant_describe(arena, &variant);
    const char *key = text_format(arena, "%p %d %s", (const void *)base, sides, description);
    Job *job = map_get_text(&scheduler->variants, key);
    if (job) {
        FOR_EACH (lines, variant.focus)
            VECTOR_PUSH(arena, job->variant.focus, *lines);
        FOR_EACH (lines, variant.fragile)
            VECTOR_PUSH(arena, job->variant.fragile, *lines);
        return;
    }
    job = add_job(scheduler, like(base, variant));
    job->configuration = description;
    job->sides = sides;
    map_put_text(arena, &scheduler->variants, key, job);
    queue(scheduler, job);
}

// Where clang could not afford every instantiation, one is enough to follow accesses through CuTe.
static void queue_one_instantiation(Scheduler *scheduler, const Job *base)
{
    bool has_unchecked_kernel = false;
    FOR_EACH (site, base->result.sites)
        has_unchecked_kernel |= site->kind == SITE_KERNEL && site->outcome != OUTCOME_CHECKED;
    if (!base->result.has_too_many_switches || !has_unchecked_kernel)
        return;
    Job *job = add_job(scheduler, like(base, (Variant){.narrows_switches = true}));
    job->sides = SIDE_DEVICE;
    queue(scheduler, job);
}

static void run_wave(Scheduler *scheduler)
{
    Arena *arena = scheduler->project->arena;
    for (size_t i = 0; i < scheduler->wave.count; i++)
        split_off_host_pass(scheduler, scheduler->wave.items[i]);
    JobList wave = scheduler->wave;
    scheduler->wave = (JobList){0};
    runner_run(&scheduler->runner, wave);
    FOR_EACH (each, wave) {
        Job *job = *each;
        FOR_EACH (site, job->result.sites)
            if (!job->variant.focus.count || site->outcome == OUTCOME_CHECKED)
                coverage_add(arena, &scheduler->coverage, *site);
        if (job->base || job->result.error || job->state == JOB_WAITING ||
            scheduler->project->settings->dumps_ir)
            continue;
        FOR_EACH (path, job->result.user_files)
            if (!map_get_text(&scheduler->included, *path))
                map_put_text(arena, &scheduler->included, *path, job);
        Variants variants = variants_for_architectures(&scheduler->preprocessor, job);
        FOR_EACH (variant, variants)
            queue_variant(scheduler, job, *variant, SIDE_DEVICE);
        queue_one_instantiation(scheduler, job);
    }
}

static bool has_read(const Job *job, const char *path)
{
    return string_list_contains(&job->result.user_files, path);
}

static void vary(Scheduler *scheduler, Job *job, const char *path)
{
    Variants variants = variants_for_disabled_code(&scheduler->preprocessor, job, path);
    FOR_EACH (variant, variants)
        queue_variant(scheduler, job, *variant, SIDE_BOTH);
}

static bool has_only_disabled_sites(const Job *job, const char *path)
{
    bool has_site = false;
    FOR_EACH (site, job->result.sites) {
        if (site->kind == SITE_KERNEL || !site->location.path || !text_equal(site->location.path, path))
            continue;
        if (site->outcome != OUTCOME_DISABLED)
            return false;
        has_site = true;
    }
    return has_site;
}

// A file's disabled code is enabled in its first includer that reads it, or else in its own job. An includer
// that does not read it has disabled the #include. A header that is for another configuration altogether is
// varied in all its includers, since each instantiates it in its own way.
static void vary_file(Scheduler *scheduler, const char *path, Job *fallback)
{
    if (map_get_text(&scheduler->varied, path) || project_excludes(scheduler->project, path))
        return;
    const JobList *supporters = map_get_text(&scheduler->supporters, path);
    Job *host = NULL;
    for (size_t i = 0; supporters && i < supporters->count && !host; i++)
        host = has_read(supporters->items[i], path) ? supporters->items[i] : NULL;
    if (!host && supporters && supporters->count && !supporters->items[0]->result.error)
        vary(scheduler, supporters->items[0], supporters->items[0]->path);
    host = host ? host : fallback;
    if (!host || !has_read(host, path))
        return;
    map_put_text(scheduler->project->arena, &scheduler->varied, path, host);
    vary(scheduler, host, path);
    for (size_t i = 0; supporters && i < supporters->count; i++)
        if (supporters->items[i] != host && has_only_disabled_sites(supporters->items[i], path))
            vary(scheduler, supporters->items[i], path);
}

// A build's database names no headers, though they are part of what it builds.
static void vary_named_files(Scheduler *scheduler)
{
    if (scheduler->project->settings->dumps_ir || interrupts_pending())
        return;
    FOR_EACH (job, scheduler->plan->jobs) {
        vary_file(scheduler, job->path, job->is_queued ? job : map_get_text(&scheduler->included, job->path));
        for (size_t i = 0; !scheduler->project->settings->paths.count && i < job->result.user_files.count;
             i++)
            vary_file(scheduler, job->result.user_files.items[i], job);
    }
}

// On its own, a file may show a site that its includer lost, or disabled by a macro of its own.
static void settle_covered(Scheduler *scheduler)
{
    Arena *arena = scheduler->project->arena;
    Map incomplete = {0};
    FOR_EACH (site, scheduler->coverage.sites) {
        const char *path = site->location.path;
        Job *job = path ? map_get_text(&scheduler->by_path, path) : NULL;
        if (!job || job->is_queued || job->state != JOB_WAITING || map_get_text(&incomplete, path) ||
            (site->outcome != OUTCOME_LOST && site->outcome != OUTCOME_DISABLED))
            continue;
        plan_prepare(scheduler->project, scheduler->plan, job);
        if (site->outcome == OUTCOME_LOST ||
            is_enabled_alone(&scheduler->preprocessor, job, site->location.line))
            map_put_text(arena, &incomplete, path, site);
    }
    FOR_EACH (job, scheduler->plan->jobs)
        if (!job->is_queued && job->state == JOB_WAITING && map_get_text(&scheduler->included, job->path) &&
            !map_get_text(&incomplete, job->path)) {
            job->state = JOB_COVERED;
            progress_step(&scheduler->runner.progress,
                          report_display_path(scheduler->project->report, job->path));
        }
}

// Of the files that are left, those that no other includes; or, in a cycle, all.
static void queue_outermost(Scheduler *scheduler)
{
    Project *project = scheduler->project;
    JobList waiting = {0};
    Map included = {0};
    FOR_EACH (job, scheduler->plan->jobs)
        if (!job->is_queued && job->state == JOB_WAITING) {
            VECTOR_PUSH(project->arena, waiting, job);
            FOR_EACH (name, source_scan(project, job->path)->includes)
                map_put_text(project->arena, &included, path_name(*name), job);
        }
    for (int pass = 0; pass < 2 && !scheduler->wave.count; pass++)
        FOR_EACH (job, waiting)
            if (pass || !map_get_text(&included, path_name((*job)->path)))
                queue(scheduler, *job);
}

static void consult(Scheduler *scheduler, const Job *asker, const char *path, const char *subject)
{
    Arena *arena = scheduler->project->arena;
    const char *key = text_format(arena, "%s\n%s", subject, path);
    if (!text_equal(path, asker->path) && !map_get_text(&scheduler->consulted, key))
        map_put_text(arena, &scheduler->consulted, key,
                     queue_supporter(scheduler, path, asker->repository, subject));
}

// A finding about a function of a file that nobody named may rest on no more than its launch being out of
// sight.
static void seek_better_sight(Scheduler *scheduler, const Job *job)
{
    Project *project = scheduler->project;
    SourceIndex *index = project_index(project, job->repository);
    FOR_EACH (finding, job->result.findings) {
        const char *subject = finding->subject.path;
        if (finding->sight == SIGHT_LAUNCH || finding->level == LEVEL_NOTE || !subject ||
            !finding->function || map_get_text(&scheduler->named, subject) || project->settings->dumps_ir)
            continue;
        const char *includer =
            index_includer_using(index, subject, project_file_filter(project), finding->function);
        if (includer)
            consult(scheduler, job, includer, subject);
        StringList callers = index_callers(index, subject, project_file_filter(project));
        FOR_EACH (caller, callers)
            consult(scheduler, job, *caller, subject);
    }
}

static void run_waves(Scheduler *scheduler)
{
    FOR_EACH (job, scheduler->plan->jobs) {
        if (!job->may_be_covered)
            queue(scheduler, job);
        support(scheduler, job->path, job->repository);
    }
    do {
        run_wave(scheduler);
        vary_named_files(scheduler);
        if (scheduler->wave.count)
            continue;
        settle_covered(scheduler);
        queue_outermost(scheduler);
        if (scheduler->wave.count)
            continue;
        FOR_EACH (job, scheduler->plan->jobs)
            seek_better_sight(scheduler, job);
        for (size_t i = 0; i < scheduler->added.count; i++)
            seek_better_sight(scheduler, scheduler->added.items[i]);
    } while (scheduler->wave.count && !interrupts_pending());
}

void schedule_run(Project *project, Plan *plan)
{
    sigset_t before = interrupts_hold();
    Scheduler scheduler = {.project = project,
                           .plan = plan,
                           .runner = runner_open(project, plan),
                           .preprocessor = {.project = project}};
    FOR_EACH (job, plan->jobs)
        if (!map_get_text(&scheduler.named, job->path)) {
            map_put_text(project->arena, &scheduler.named, job->path, job);
            map_put_text(project->arena, &scheduler.by_path, job->path, job);
        }
    run_waves(&scheduler);
    runner_close(&scheduler.runner);
    interrupts_release(&before);
    // Backwards, since a configuration is compared with its base, which came before it.
    for (size_t i = scheduler.added.count; i > 0; i--)
        if (!keep_what_is_relevant(project->arena, &scheduler.named, scheduler.added.items[i - 1]))
            scheduler.added.items[i - 1] = NULL;
    FOR_EACH (job, plan->jobs)
        keep_what_is_relevant(project->arena, &scheduler.named, job);
    FOR_EACH (job, scheduler.added)
        if (*job)
            VECTOR_PUSH(project->arena, plan->jobs, **job);
}
