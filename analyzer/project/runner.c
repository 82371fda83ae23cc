// Runs jobs, then the jobs that lower what those turned out to need, then the first again.
#include "project/runner.h"

#include <string.h>

#include "project/cache_folder.h"
#include "support/files.h"
#include "support/interrupts.h"
#include "support/utf8.h"

// A long run on an empty cache must not fill the disk before it ends.
enum { JOBS_BETWEEN_TRIMS = 16 };

Runner runner_open(Project *project, Plan *plan)
{
    return (Runner){.workshop = {project, plan, store_open(project), NULL},
                    .progress =
                        progress_start(project->arena, project->settings->shows_progress, plan->jobs.count)};
}

static void trim(const Runner *runner)
{
    if (runner->workshop.headers)
        cache_folder_trim(runner->workshop.headers,
                          (uint64_t)runner->workshop.project->settings->cache_megabytes << 20);
}

void runner_close(Runner *runner)
{
    progress_clear(&runner->progress);
    store_close(&runner->workshop.store);
    if (runner->are_headers_temporary && runner->workshop.headers)
        folder_remove(runner->workshop.headers);
    else
        trim(runner);
}

static void settle(Runner *runner, Job *job, JobState state)
{
    job->state = job->result.error ? JOB_FAILED : state;
    progress_step(&runner->progress, report_display_path(runner->workshop.project->report, job->path));
}

static bool take_from_cache(Runner *runner, Job *job)
{
    Project *project = runner->workshop.project;
    CacheKey key = result_key(project, job);
    Record stored;
    UnitResult result = {0};
    if (!cache_get(&project->cache, &key, &stored))
        return false;
    record_unit_result(&stored, &result);
    if (stored.is_damaged || (result.lacks_sources && job->request.wants_sources) ||
        !lookups_hold(project, job, &result))
        return false;
    job->result = result;
    settle(runner, job, JOB_CACHED);
    return true;
}

static Text work(void *context, size_t task)
{
    Runner *runner = context;
    Arena *arena = arena_create();
    WorkerAnswer answer = work_on(arena, &runner->workshop, runner->tasks.items[task]);
    Record writer = record_writer(arena);
    record_worker_answer(&writer, &answer);
    return writer.written;
}

// A worker prints only when something is wrong, and may quote the user's source as it does.
static void pass_on_messages(Runner *runner, const Text *messages)
{
    if (messages->length)
        progress_clear(&runner->progress);
    char *rest = messages->length ? text_copy(messages->arena, messages->bytes) : NULL;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line)
            fprintf(stderr, "%s\n", utf8_visible(messages->arena, line));
}

static void keep_module(Runner *runner, Job *job, const WorkerAnswer *answer)
{
    Project *project = runner->workshop.project;
    if (!answer->lowered.length && !job->only_lowers)
        return;
    CacheKey key = module_key(project, job);
    Record stored;
    // Another run may have put it in the cache since the worker that wanted it looked.
    Text payload = answer->lowered;
    if (!payload.length && cache_get(&project->cache, &key, &stored))
        payload = (Text){.bytes = (char *)stored.next, .length = (size_t)(stored.end - stored.next)};
    store_put(&runner->workshop.store, &key, payload);
    if (answer->lowered.length)
        cache_put(&project->cache, &key, payload, &answer->lowered_from, runner->started);
}

static void stall(Runner *runner, Job *job, StringList missing)
{
    Arena *arena = runner->workshop.project->arena;
    VECTOR_PUSH(arena, runner->stalled, job);
    FOR_EACH (path, missing) {
        Job import = job_for_import(&runner->workshop, job, text_copy(arena, *path));
        VECTOR_PUSH(arena, runner->wanted, (Job *)arena_copy(arena, &import, sizeof import));
    }
}

static const char *keep_result(Runner *runner, Job *job, const WorkerAnswer *answer)
{
    Project *project = runner->workshop.project;
    Record reader = record_reader(project->arena, text_string(&answer->result), answer->result.length);
    reader.root = job->repository;
    record_unit_result(&reader, &job->result);
    if (reader.is_damaged)
        return "the checker stopped without an answer";
    CacheKey key = result_key(project, job);
    if (!job->result.error)
        cache_put(&project->cache, &key, answer->result, &answer->result_from, runner->started);
    return NULL;
}

static void finish(void *context, size_t task, const WorkerOutcome *outcome)
{
    Runner *runner = context;
    Arena *arena = runner->workshop.project->arena;
    Job *job = runner->tasks.items[task];
    pass_on_messages(runner, &outcome->messages);
    WorkerAnswer answer = {0};
    if (!outcome->failure) {
        Record reader = record_reader(outcome->answer.arena, outcome->answer.bytes, outcome->answer.length);
        record_worker_answer(&reader, &answer);
        answer = reader.is_damaged ? (WorkerAnswer){0} : answer;
    }
    keep_module(runner, job, &answer);
    FOR_EACH (statistic, answer.statistics)
        statistics_add(arena, &runner->statistics,
                       (Statistic){statistic->kind, text_copy(arena, statistic->name), statistic->amount});
    if (answer.missing.count) {
        stall(runner, job, answer.missing);
    } else if (!job->only_lowers) {
        const char *failure = outcome->failure ? outcome->failure : keep_result(runner, job, &answer);
        if (failure)
            job->result = (UnitResult){.error = text_copy(arena, failure)};
        FOR_EACH (statistic, runner->statistics)
            statistics_add(arena, &job->result.statistics, *statistic);
        runner->statistics.count = 0;
        settle(runner, job, JOB_CHECKED);
    }
    if (++runner->worked_count % JOBS_BETWEEN_TRIMS == 0)
        trim(runner);
}

static void run_workers(Runner *runner, JobList tasks)
{
    Project *project = runner->workshop.project;
    runner->tasks = tasks;
    if (!tasks.count || interrupts_pending())
        return;
    if (!project_engine(project)) {
        for (size_t i = 0; i < tasks.count; i++)
            finish(runner, i, &(WorkerOutcome){.failure = project->engine_error});
        return;
    }
    // Even with no cache, the files of one run share their headers.
    if (!runner->started.tv_sec) {
        clock_gettime(CLOCK_REALTIME_COARSE, &runner->started);
        runner->are_headers_temporary = !project->cache.folder;
        runner->workshop.headers =
            project->cache.folder ? project->cache.folder : folder_create_temporary(project->arena);
    }
    workers_run(&(Tasks){tasks.count, runner, work, finish}, project->settings->limits);
}

// Each once, but for those that the store has got in the meantime.
static JobList modules_to_make(Runner *runner)
{
    Project *project = runner->workshop.project;
    JobList jobs = {0};
    Map seen = {0};
    FOR_EACH (job, runner->wanted) {
        CacheKey key = module_key(project, *job);
        void **was_seen = map_slot(project->arena, &seen, key.question.bytes, key.question.length);
        if (!*was_seen && !store_holds(&runner->workshop.store, &key))
            VECTOR_PUSH(project->arena, jobs, *job);
        *was_seen = *job;
    }
    return jobs;
}

void runner_run(Runner *runner, JobList jobs)
{
    Project *project = runner->workshop.project;
    JobList misses = {0};
    for (size_t i = 0; i < jobs.count && !interrupts_pending(); i++) {
        plan_prepare(project, runner->workshop.plan, jobs.items[i]);
        if (!take_from_cache(runner, jobs.items[i]))
            VECTOR_PUSH(project->arena, misses, jobs.items[i]);
    }
    for (; misses.count && !interrupts_pending(); misses = runner->stalled) {
        runner->stalled = runner->wanted = (JobList){0};
        run_workers(runner, misses);
        run_workers(runner, modules_to_make(runner));
    }
}
