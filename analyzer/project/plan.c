// The translation units of a run, each with what its worker is to be asked.
#include "project/plan.h"

#include <stdlib.h>
#include <string.h>

#include "frontend/toolkit.h"
#include "project/borrowed_flags.h"
#include "project/implied_header.h"
#include "project/inputs.h"
#include "project/source_scan.h"
#include "support/files.h"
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
        inputs_add(project, &inputs, *path, database);
        VECTOR_PUSH(project->arena, folders,
                    path_resolve(project->arena, project->report->working_directory, *path));
    }
    FOR_EACH (entry, database->entries) {
        // Below a named folder, the database adds the files that only their command shows to be CUDA.
        bool is_wanted = !settings->paths.count;
        if (!is_wanted && map_get_text(&inputs.passed_over, (*entry)->path))
            FOR_EACH (folder, folders)
                is_wanted |= path_below((*entry)->path, *folder) != NULL;
        if (is_wanted && database_uses_cuda(project, *entry))
            inputs_add(project, &inputs, (*entry)->path, database);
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
    FOR_EACH (architecture, flags->architectures)
        text_append(&text, "%s ", *architecture);
    FOR_EACH (word, words)
        text_append(&text, "\n%s", *word);
    return text_string(&text);
}

// A file that the build compiles in several ways is checked in each.
static void add_jobs(Project *project, Plan *plan, const Input *input)
{
    Job job = {.path = input->path, .repository = repository_of(project, input->path, input->folder)};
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
static bool may_be_covered(Project *project, const Job *job)
{
    FileKind kind = file_kind(job->path);
    SourceIndex *index = project_index(project, job->repository);
    return !job->entry && !source_scan(project, job->path)->has_main &&
           (kind == FILE_CUDA_HEADER || kind == FILE_HOST_HEADER || index_is_included(index, job->path));
}

// An included file goes with its first includer, which its shard would otherwise check as well.
static bool is_in_shard(Project *project, const Inputs *inputs, const Input *input)
{
    const Settings *settings = project->settings;
    if (!settings->shard_count)
        return true;
    SourceIndex *index = project_index(project, repository_of(project, input->path, input->folder));
    StringList includers = index_includers(index, input->path, project_file_filter(project));
    const Input *leader = includers.count ? bsearch(&(Input){.path = includers.items[0]}, inputs->files.items,
                                                    inputs->files.count, sizeof(Input), compare_inputs)
                                          : NULL;
    return (size_t)((leader ? leader : input) - inputs->files.items) % settings->shard_count + 1 ==
           settings->shard;
}

// A hook names files that may be excluded or hold no CUDA. A folder or a build with none is a mistake.
static void complain_of_nothing(Project *project, const Database *database, const Inputs *inputs)
{
    const Settings *settings = project->settings;
    Report *report = project->report;
    if (inputs->files.count || inputs->has_excluded || report_has_failed(report))
        return;
    if (!settings->paths.count && database->path)
        report_notice(report, NOTICE_BAD_INPUT, (Location){.path = database->path},
                      database->entries.count ? "nothing to check: no entry of the compile database uses CUDA"
                                              : "nothing to check: the compile database has no entries");
    FOR_EACH (name, settings->paths) {
        const char *path = path_resolve(project->arena, report->working_directory, *name);
        if (file_is_folder(path))
            report_notice(report, NOTICE_BAD_INPUT, (Location){.path = path},
                          "nothing to check: the folder holds no CUDA code");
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
    complain_of_nothing(project, plan->database, &inputs);
    FOR_EACH (input, inputs.files)
        if (is_in_shard(project, &inputs, input))
            add_jobs(project, plan, input);
    FOR_EACH (job, plan->jobs)
        job->may_be_covered = may_be_covered(project, job);
    return plan;
}

#define RULE_ID(id, check, level, summary) id,

static bool is_on_other_side(const Job *job, const char *rule)
{
    static const char *host[] = {HOST_RULE_LIST(RULE_ID)}, *device[] = {KERNEL_RULE_LIST(RULE_ID)};
    StringList others = job->sides == SIDE_HOST ? (StringList){device, COUNT_OF(device), 0}
                                                : (StringList){host, COUNT_OF(host), 0};
    return job->sides != SIDE_BOTH && string_list_contains(&others, rule);
}

// Code that is only for GPUs before Volta may rightly count on a warp's threads running in step.
static bool is_too_old_for(const Job *job, const char *rule)
{
    enum { VOLTA = 70 };
    return job->variant.focus.count && job->variant.architecture &&
           strtol(job->variant.architecture + strlen("sm_"), NULL, 10) < VOLTA &&
           (text_equal(rule, "missing-barrier") || text_equal(rule, "divergent-warp-sync"));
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
    CompilerFlags added = {.macros = job->variant.macros, .architecture = job->variant.architecture};
    const char *header = job->entry || job->flags.forced_includes.count
                             ? NULL
                             : implied_header(project, job->repository, job->path, job->flags.macros);
    if (header)
        VECTOR_PUSH(arena, added.forced_includes, header);
    job->flags = flags_combine(arena, &job->flags, &added);
    job->request = (UnitRequest){
        .parse = {.path = job->path,
                  .flags = flags_for_clang(arena, &job->flags),
                  .architecture = job->flags.architecture,
                  .toolkit = toolkit_for(project, plan, job->flags.toolkit),
                  .repository = job->repository,
                  .files = settings->files,
                  .is_host_pass = job->sides == SIDE_HOST,
                  .narrows_switches = job->variant.narrows_switches},
        .called_elsewhere = index_called_elsewhere(project_index(project, job->repository), job->path),
        .focus = job->variant.focus.count ? job->variant.focus : job->supported,
        .project_calls = config->calls,
        .sync_debug_mode =
            choice_first(settings->sync_debug_mode, config->sync_debug_mode, SYNC_DEBUG_DEFAULT),
        // A comment that silences only a note is not stale.
        .wants_notes = project_shows_notes(project) || settings->lists_stale,
        .wants_launches = settings->wants_launches,
        .wants_ir = settings->dumps_ir,
        .wants_sources = settings->wants_sources,
    };
    for (const Rule *rule = rules; rule->id; rule++)
        if (project_rule(project, config, rule->id) == RULE_OFF || is_on_other_side(job, rule->id) ||
            is_too_old_for(job, rule->id))
            VECTOR_PUSH(arena, job->request.skipped_rules, rule->id);
}
