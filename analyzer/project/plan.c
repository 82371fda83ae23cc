// The translation units of a run, each with what its worker is to be asked.
#include "project/plan.h"

#include <stdlib.h>
#include <string.h>

#include "frontend/toolkit.h"
#include "project/borrowed_flags.h"
#include "project/inputs.h"
#include "project/source_scan.h"
#include "support/path.h"

static bool choose_toolkit(Project *project, Plan *plan)
{
    const Settings *settings = project->settings;
    const char *error = NULL, *notice = NULL;
    if (!settings->no_toolkit)
        plan->toolkit = toolkit_find(project->arena, settings->cuda_path, &error, &notice);
    if (error || notice)
        report_notice(project->report, error ? NOTICE_BAD_INPUT : NOTICE_SETUP, (Location){0},
                      error ? error : notice);
    return !error;
}

// The build's own toolkit is better than whichever the machine offers first.
static const char *toolkit_for(Project *project, Plan *plan, const char *named)
{
    if (!named || project->settings->no_toolkit || project->settings->cuda_path)
        return plan->toolkit;
    void **slot = map_slot(project->arena, &plan->toolkits, named, strlen(named));
    if (!*slot) {
        const char *error = NULL, *notice = NULL;
        const char *found = toolkit_find(project->arena, named, &error, &notice);
        *slot = (void *)(found ? found : "");
    }
    return *(const char *)*slot ? *slot : plan->toolkit;
}

static const char *repository_of(Project *project, const Input *input)
{
    const char *root = project->report->root;
    if (path_below(input->path, root) && !text_equal(root, "/"))
        return root;
    const char *own = path_find_upwards(project->arena, path_folder(project->arena, input->path), ".git");
    return own ? own : input->folder;
}

static int compare_inputs(const void *left, const void *right)
{
    return strcmp(((const Input *)left)->path, ((const Input *)right)->path);
}

static Inputs gather_inputs(Project *project, const Database *database)
{
    const Settings *settings = project->settings;
    Inputs inputs = {0};
    StringList folders = {0};
    FOR_EACH (path, settings->paths) {
        inputs_add(project, &inputs, *path);
        VECTOR_PUSH(project->arena, folders,
                    path_resolve(project->arena, project->report->working_directory, *path));
    }
    FOR_EACH (entry, database->entries) {
        // Below a named folder, the database adds the files that only their command shows to be CUDA.
        bool is_wanted = !settings->paths.count;
        if (!is_wanted && file_kind((*entry)->path) != FILE_CUDA_SOURCE &&
            map_get_text(&project->scans, (*entry)->path))
            FOR_EACH (folder, folders)
                is_wanted |= path_below((*entry)->path, *folder) != NULL;
        if (is_wanted && database_uses_cuda(project, *entry))
            inputs_add(project, &inputs, (*entry)->path);
    }
    if (inputs.files.count)
        qsort(inputs.files.items, inputs.files.count, sizeof(Input), compare_inputs);
    return inputs;
}

static const char *flags_as_text(Project *project, DatabaseEntry *entry)
{
    const CompilerFlags *flags = &database_flags(project, entry)->flags;
    StringList words = flags_for_clang(project->arena, flags);
    Text text = {.arena = project->arena};
    text_append(&text, "%s", flags->architecture ? flags->architecture : "");
    FOR_EACH (word, words)
        text_append(&text, "\n%s", *word);
    return text_string(&text);
}

// A file that the build compiles in several ways is checked in each.
static void add_jobs(Project *project, Plan *plan, const Input *input)
{
    Job job = {.path = input->path, .repository = repository_of(project, input)};
    const DatabaseEntries *entries = database_entries(plan->database, input->path);
    if (!entries) {
        VECTOR_PUSH(project->arena, plan->jobs, job);
        return;
    }
    StringList ways = {0};
    FOR_EACH (entry, *entries) {
        const char *way = flags_as_text(project, *entry), *error = database_flags(project, *entry)->error;
        if (string_list_contains(&ways, way))
            continue;
        if (error)
            report_notice(project->report, NOTICE_BAD_INPUT, (Location){.path = input->path},
                          text_format(project->arena, "checked without some of its flags: %s", error));
        VECTOR_PUSH(project->arena, ways, way);
        job.entry = *entry;
        VECTOR_PUSH(project->arena, plan->jobs, job);
    }
}

// A program's own main() is usually compiled out when another file includes it.
static void mark_included(Project *project, Plan *plan)
{
    Map included = {0};
    if (plan->jobs.count < 2)
        return;
    FOR_EACH (job, plan->jobs) {
        const SourceScan *scan = source_scan(project->arena, &project->scans, job->path);
        FOR_EACH (name, scan->includes)
            map_put_text(project->arena, &included, path_name(*name), job);
    }
    FOR_EACH (job, plan->jobs) {
        FileKind kind = file_kind(job->path);
        job->may_be_covered = !job->entry &&
                              !source_scan(project->arena, &project->scans, job->path)->has_main &&
                              (kind == FILE_CUDA_HEADER || kind == FILE_HOST_HEADER ||
                               map_get_text(&included, path_name(job->path)));
    }
}

Plan *plan_create(Project *project)
{
    const Settings *settings = project->settings;
    Plan *plan = ARENA_NEW(project->arena, Plan);
    if (!choose_toolkit(project, plan))
        return NULL;
    plan->database = database_open(project);
    if (!settings->paths.count && !plan->database->path && !plan->database->entries.count) {
        report_notice(project->report, NOTICE_BAD_INPUT, (Location){0},
                      settings->command.count
                          ? "the command after '--' names no source file; files to check go before '--'"
                          : "nothing to check: name files or folders, as in 'tpcheck .', or a build with -p");
        return NULL;
    }
    Inputs inputs = gather_inputs(project, plan->database);
    for (size_t i = 0; i < inputs.files.count; i++)
        if (!settings->shard_count || i % settings->shard_count + 1 == settings->shard)
            add_jobs(project, plan, &inputs.files.items[i]);
    mark_included(project, plan);
    return plan;
}

void plan_prepare(Project *project, Plan *plan, Job *job)
{
    Arena *arena = project->arena;
    const Settings *settings = project->settings;
    const Config *config = project_config(project, path_folder(arena, job->path));
    DatabaseEntry *entry = job->entry ? job->entry : find_lender(project, plan->database, job->path);
    if (entry)
        job->flags = database_flags(project, entry)->flags;
    else
        job->flags = plan->database->shared_flags;
    job->flags = flags_combine(arena, &job->flags, &config->flags);
    job->flags = flags_combine(arena, &job->flags, &settings->flags);
    job->request = (UnitRequest){
        .parse = {.path = job->path,
                  .flags = flags_for_clang(arena, &job->flags),
                  .architecture = job->flags.architecture,
                  .toolkit = toolkit_for(project, plan, job->flags.toolkit),
                  .repository = job->repository},
        .project_calls = config->calls,
        .sync_debug_mode =
            choice_first(settings->sync_debug_mode, config->sync_debug_mode, SYNC_DEBUG_DEFAULT),
        // A comment that silences only a note is not stale.
        .wants_notes = project_shows_notes(project) || settings->lists_stale,
        .wants_launches = settings->wants_launches,
        .wants_ir = settings->dumps_ir,
    };
    for (const Rule *rule = rules; rule->id; rule++)
        if (project_rule(project, config, rule->id) == RULE_OFF)
            VECTOR_PUSH(arena, job->request.skipped_rules, rule->id);
}
