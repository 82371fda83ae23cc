// A worker takes each module that it needs from the store. If one is not there yet, it hands in its own and
// says which, so that no worker parses more than one file.
#include "project/work.h"

#include <string.h>

#include "link/link.h"
#include "link/module_record.h"
#include "project/source_scan.h"

// Wrappers that call wrappers in a third file are common; longer chains are not.
enum { LINK_ROUNDS = 3 };

typedef struct {
    Arena *arena;
    Workshop *workshop;
    Job *job;
    LoweredUnit own;
    StringList imports;
    Map modules; // of the imports, by path
    Map dependencies, asked;
    WorkerAnswer answer;
} Work;

static CacheKey key_for(Project *project, const Job *job, const char *kind, UnitRequest *request)
{
    Record question = project_cache_key(project, kind);
    question.root = job->repository;
    record_unit_request(&question, request);
    return (CacheKey){question.written, job->repository};
}

CacheKey result_key(Project *project, Job *job)
{
    return key_for(project, job, "result", &job->request);
}

CacheKey module_key(Project *project, Job *job)
{
    UnitRequest request = {.parse = job->request.parse, .project_calls = job->request.project_calls};
    return key_for(project, job, "module", &request);
}

Job job_for_import(Workshop *workshop, const Job *importer, const char *path)
{
    const DatabaseEntries *entries = database_entries(workshop->plan->database, path);
    Job job = {
        .path = path,
        .repository = importer->repository,
        .entry = entries ? entries->items[0] : NULL,
        .variant = {.macros = importer->variant.macros, .architecture = importer->variant.architecture},
        .sides = importer->sides,
        .only_lowers = true};
    plan_prepare(workshop->project, workshop->plan, &job);
    return job;
}

// What is stored ahead of the module.
static void record_lowered_unit(Record *record, LoweredUnit *unit)
{
    record_unit_result(record, &unit->result);
    record_dependencies(record, &unit->dependencies);
}

// Fills in all but the unit's module. A file that cannot be lowered is stored as nothing.
static StoredModule *load(Work *work, const CacheKey *key, LoweredUnit *unit)
{
    Record stored;
    if (!store_get(&work->workshop->store, work->arena, key, &stored))
        return NULL;
    record_lowered_unit(&stored, unit);
    unit->result.statistics = (StatisticList){0};
    return stored_module_open(&stored);
}

static Record writer_for(const Work *work)
{
    Record writer = record_writer(work->arena);
    writer.root = work->job->repository;
    return writer;
}

// The module must be unlinked. Storing a large one costs a fifth of its parse, so only those are stored that
// will be needed again.
static void hand_in_module(Work *work)
{
    if (!work->own.parsed || work->answer.lowered.length)
        return;
    Record writer = writer_for(work);
    record_lowered_unit(&writer, &work->own);
    module_store(&writer, work->own.module);
    work->answer.lowered = writer.written;
    work->answer.lowered_from = work->own.dependencies;
}

static void add_new(Work *work, StringList *list, StringList additions)
{
    FOR_EACH (item, additions)
        if (!map_get_text(&work->dependencies, *item)) {
            map_put_text(work->arena, &work->dependencies, *item, list);
            VECTOR_PUSH(work->arena, *list, *item);
        }
}

static void depend_on(Work *work, const Dependencies *dependencies)
{
    add_new(work, &work->answer.result_from.paths, dependencies->paths);
    FOR_EACH (name, dependencies->searched_names)
        if (!string_list_contains(&work->answer.result_from.searched_names, *name))
            VECTOR_PUSH(work->arena, work->answer.result_from.searched_names, *name);
}

static void load_import(Work *work, const char *path)
{
    Job job = job_for_import(work->workshop, work->job, path);
    LoweredUnit unit = {0};
    CacheKey key = module_key(work->workshop->project, &job);
    StoredModule *module = load(work, &key, &unit);
    if (!module && !store_holds(&work->workshop->store, &key))
        VECTOR_PUSH(work->arena, work->answer.missing, path);
    map_put_text(work->arena, &work->modules, path, module);
    if (module)
        depend_on(work, &unit.dependencies);
    else
        add_new(work, &work->answer.result_from.paths, (StringList){&path, 1, 1});
}

static ImportChoice look_up(Work *work, WantedFunction wanted, Lookups *lookups)
{
    const Job *job = work->job;
    ImportChoice choice =
        index_definer(project_index(work->workshop->project, job->repository), job->path, wanted);
    const char *key =
        text_format(work->arena, "%d%d%s", wanted.is_on_device, wanted.may_overlap, wanted.name);
    if (!map_get_text(&work->asked, key))
        VECTOR_PUSH(work->arena, *lookups, (Lookup){wanted, choice});
    map_put_text(work->arena, &work->asked, key, work);
    return choice;
}

// Returns whether the module grew.
static bool link_round(Work *work, Linker *linker, Lookups *lookups)
{
    WantedFunctions wanted = linker_wanted(linker);
    ImportChoices choices = {0};
    FOR_EACH (function, wanted)
        VECTOR_PUSH(work->arena, choices, look_up(work, *function, lookups));
    size_t loaded = work->imports.count, size = work->own.module->functions.count;
    index_choose_imports(work->arena, work->job->path, choices, &work->imports);
    if (work->imports.count && work->job->is_supporting)
        hand_in_module(work);
    for (; loaded < work->imports.count; loaded++)
        load_import(work, work->imports.items[loaded]);
    for (size_t i = 0; i < choices.count && !work->answer.missing.count; i++) {
        StoredModule *stored =
            choices.items[i].path ? map_get_text(&work->modules, choices.items[i].path) : NULL;
        Module *other = stored ? stored_module_part(stored, wanted.items[i].name) : NULL;
        if (other)
            linker_import(linker, wanted.items[i].name, other);
    }
    return work->own.module->functions.count > size;
}

static void link_imports(Work *work)
{
    uint64_t start = statistics_clock();
    Linker *linker = linker_create(work->arena, work->own.module, &work->job->request.project_calls);
    Lookups lookups = {0};
    for (int round = 0; round < LINK_ROUNDS && link_round(work, linker, &lookups);)
        round++;
    if (work->answer.missing.count) {
        linker_undo(linker);
        hand_in_module(work);
    }
    work->own.result.lookups = lookups;
    statistics_time(work->arena, &work->own.result.statistics, "link", start);
    if (work->imports.count)
        statistics_add(work->arena, &work->own.result.statistics,
                       (Statistic){STATISTIC_COUNT, "files linked", work->imports.count});
}

WorkerAnswer work_on(Arena *arena, Workshop *workshop, Job *job)
{
    Work work = {.arena = arena, .workshop = workshop, .job = job};
    const Engine *engine = workshop->project->engine;
    UnitRequest request = job->request;
    request.parse.cache_directory = workshop->headers;
    CacheKey key = module_key(workshop->project, job);
    StoredModule *stored = load(&work, &key, &work.own);
    work.own.module = stored ? stored_module_whole(stored) : NULL;
    if (!work.own.module)
        work.own = engine->lower(arena, &request);
    if (work.own.module && (job->only_lowers || job->is_imported))
        hand_in_module(&work);
    depend_on(&work, &work.own.dependencies);
    if (work.own.module && !job->only_lowers)
        link_imports(&work);
    if (job->only_lowers || work.answer.missing.count) {
        work.answer.statistics = work.own.result.statistics;
        return work.answer;
    }
    if (work.own.module)
        engine->analyse(arena, &request, &work.own);
    Record writer = writer_for(&work);
    record_unit_result(&writer, &work.own.result);
    work.answer.result = writer.written;
    return work.answer;
}

static void record_text(Record *record, Text *text)
{
    RECORD_MEMBER(record, text->length, record->is_reading ? (size_t)(record->end - record->next) : SIZE_MAX);
    if (!record->is_reading) {
        text_append_bytes(&record->written, text_string(text), text->length);
    } else if (text->length <= (size_t)(record->end - record->next)) {
        text->bytes = (char *)record->next;
        record->next += text->length;
    } else {
        record->is_damaged = true;
    }
}

void record_worker_answer(Record *record, WorkerAnswer *answer)
{
    record_text(record, &answer->lowered);
    record_dependencies(record, &answer->lowered_from);
    record_strings(record, &answer->missing);
    record_text(record, &answer->result);
    record_dependencies(record, &answer->result_from);
    record_statistics(record, &answer->statistics);
}

bool lookups_hold(Project *project, const Job *job, const UnitResult *result)
{
    FOR_EACH (lookup, result->lookups) {
        ImportChoice now = index_definer(project_index(project, job->repository), job->path, lookup->wanted);
        if (now.reason != lookup->choice.reason || !text_equal(now.path, lookup->choice.path))
            return false;
    }
    return true;
}
