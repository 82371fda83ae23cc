// Getting each job's result. Jobs run in waves, includers first, so that the outcome never depends on which
// worker happens to end first.
#include "project/schedule.h"

#include <string.h>

#include "project/cache_folder.h"
#include "project/progress.h"
#include "project/source_scan.h"
#include "support/files.h"
#include "support/interrupts.h"
#include "support/path.h"
#include "support/utf8.h"

// A long run on an empty cache must not fill the disk before it ends.
enum { JOBS_BETWEEN_TRIMS = 16 };

typedef VECTOR(Job *) JobList;

typedef struct {
    Project *project;
    Plan *plan;
    JobList misses;
    const char *headers; // where workers keep precompiled headers
    bool are_headers_temporary;
    size_t worked_count;
    Map included; // the files that checked units have read
    Coverage coverage;
    Progress progress;
} Scheduler;

static CacheKey key_of(Project *project, Job *job)
{
    Record question = project_cache_key(project, "unit");
    record_unit_request(&question, &job->request);
    return (CacheKey){question.written, job->repository};
}

static void settle(Scheduler *scheduler, Job *job, JobState state)
{
    Arena *arena = scheduler->project->arena;
    job->state = job->result.error ? JOB_FAILED : state;
    FOR_EACH (path, job->result.user_files)
        map_put_text(arena, &scheduler->included, *path, job);
    FOR_EACH (site, job->result.sites)
        coverage_add(arena, &scheduler->coverage, *site);
    progress_step(&scheduler->progress, report_display_path(scheduler->project->report, job->path));
}

static bool take_from_cache(Scheduler *scheduler, Job *job)
{
    CacheKey key = key_of(scheduler->project, job);
    Record stored;
    UnitResult result = {0};
    if (!cache_get(&scheduler->project->cache, &key, &stored))
        return false;
    record_unit_result(&stored, &result);
    if (stored.is_damaged)
        return false;
    job->result = result;
    settle(scheduler, job, JOB_CACHED);
    return true;
}

static Text work(void *context, size_t task)
{
    const Scheduler *scheduler = context;
    UnitRequest request = scheduler->misses.items[task]->request;
    request.parse.cache_directory = scheduler->headers;
    Arena *arena = arena_create();
    UnitResult result = {0};
    Dependencies dependencies = {0};
    scheduler->project->engine->check_unit(arena, &request, &result, &dependencies);
    Record answer = record_writer(arena);
    record_unit_result(&answer, &result);
    record_dependencies(&answer, &dependencies);
    return answer.written;
}

static void trim(const Scheduler *scheduler)
{
    if (scheduler->headers)
        cache_folder_trim(scheduler->headers, (uint64_t)scheduler->project->settings->cache_megabytes << 20);
}

// A worker prints only when something is wrong, and may quote the user's source as it does.
static void pass_on_messages(Scheduler *scheduler, const Text *messages)
{
    if (messages->length)
        progress_clear(&scheduler->progress);
    char *rest = messages->length ? text_copy(messages->arena, messages->bytes) : NULL;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line)
            fprintf(stderr, "%s\n", utf8_visible(messages->arena, line));
}

static void finish(void *context, size_t task, const WorkerOutcome *outcome)
{
    Scheduler *scheduler = context;
    Project *project = scheduler->project;
    Job *job = scheduler->misses.items[task];
    pass_on_messages(scheduler, &outcome->messages);
    const char *failure = outcome->failure;
    if (!failure) {
        Record answer = record_reader(project->arena, outcome->answer.bytes, outcome->answer.length);
        record_unit_result(&answer, &job->result);
        Text payload = {.bytes = outcome->answer.bytes,
                        .length = (size_t)(answer.next - outcome->answer.bytes)};
        // The thousand paths of a unit's dependencies need not outlast this call.
        answer.written.arena = outcome->answer.arena;
        Dependencies dependencies = {0};
        record_dependencies(&answer, &dependencies);
        CacheKey key = key_of(project, job);
        if (answer.is_damaged)
            failure = "the checker stopped without an answer";
        else if (!job->result.error)
            cache_put(&project->cache, &key, payload, &dependencies, outcome->started);
    }
    if (failure)
        job->result = (UnitResult){.error = text_copy(project->arena, failure)};
    settle(scheduler, job, JOB_CHECKED);
    if (++scheduler->worked_count % JOBS_BETWEEN_TRIMS == 0)
        trim(scheduler);
}

static void run_misses(Scheduler *scheduler)
{
    Project *project = scheduler->project;
    if (!project_engine(project)) {
        for (size_t i = 0; i < scheduler->misses.count; i++)
            finish(scheduler, i, &(WorkerOutcome){.failure = project->engine_error});
        return;
    }
    // Even with no cache, the files of one run share their headers.
    if (!scheduler->headers) {
        scheduler->are_headers_temporary = !project->cache.folder;
        scheduler->headers =
            project->cache.folder ? project->cache.folder : folder_create_temporary(project->arena);
    }
    workers_run(&(Tasks){scheduler->misses.count, scheduler, work, finish}, project->settings->limits);
}

static void run_wave(Scheduler *scheduler, JobList wave)
{
    scheduler->misses = (JobList){0};
    FOR_EACH (job, wave) {
        if (interrupts_pending())
            return;
        plan_prepare(scheduler->project, scheduler->plan, *job);
        if (!take_from_cache(scheduler, *job))
            VECTOR_PUSH(scheduler->project->arena, scheduler->misses, *job);
    }
    if (scheduler->misses.count)
        run_misses(scheduler);
}

// On its own, a file may show a site that its includer disabled or lost.
static void settle_covered(Scheduler *scheduler)
{
    Arena *arena = scheduler->project->arena;
    Map incomplete = {0};
    FOR_EACH (site, scheduler->coverage.sites)
        if (site->location.path && (site->outcome == OUTCOME_DISABLED || site->outcome == OUTCOME_LOST))
            map_put_text(arena, &incomplete, site->location.path, site);
    FOR_EACH (job, scheduler->plan->jobs)
        if (job->state == JOB_WAITING && job->may_be_covered &&
            map_get_text(&scheduler->included, job->path) && !map_get_text(&incomplete, job->path))
            settle(scheduler, job, JOB_COVERED);
}

// The files that nothing covers; then those that no waiting file includes; then, in a cycle, all the rest.
static JobList next_wave(Scheduler *scheduler)
{
    Project *project = scheduler->project;
    JobList sure = {0}, outermost = {0}, waiting = {0};
    Map included = {0};
    FOR_EACH (job, scheduler->plan->jobs)
        if (job->state == JOB_WAITING)
            VECTOR_PUSH(project->arena, *(job->may_be_covered ? &waiting : &sure), job);
    if (sure.count)
        return sure;
    FOR_EACH (job, waiting) {
        const SourceScan *scan = source_scan(project->arena, &project->scans, (*job)->path);
        FOR_EACH (name, scan->includes)
            map_put_text(project->arena, &included, path_name(*name), *job);
    }
    FOR_EACH (job, waiting)
        if (!map_get_text(&included, path_name((*job)->path)))
            VECTOR_PUSH(project->arena, outermost, *job);
    return outermost.count ? outermost : waiting;
}

void schedule_run(Project *project, Plan *plan)
{
    Scheduler scheduler = {.project = project, .plan = plan};
    scheduler.progress = progress_start(project->arena, project->settings->shows_progress, plan->jobs.count);
    sigset_t before = interrupts_hold();
    for (JobList wave = next_wave(&scheduler); wave.count && !interrupts_pending();
         wave = next_wave(&scheduler)) {
        run_wave(&scheduler, wave);
        settle_covered(&scheduler);
    }
    progress_clear(&scheduler.progress);
    if (scheduler.are_headers_temporary && scheduler.headers)
        folder_remove(scheduler.headers);
    else
        trim(&scheduler);
    interrupts_release(&before);
}
