// The state of one run, and which settings apply to which file.
#include "project/project.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "project/cache_folder.h"
#include "project/patterns.h"
#include "project/source_scan.h"
#include "support/files.h"
#include "support/path.h"
#include "support/source_text.h"
#include "support/utf8.h"

static bool encloses(Arena *arena, const char *root, const char *directory, const StringList *paths)
{
    FOR_EACH (path, *paths)
        if (!root || !path_below(path_resolve(arena, directory, *path), root))
            return false;
    return root != NULL;
}

static const char *find_root(Arena *arena, const char *directory, const StringList *paths)
{
    const char *around = path_find_upwards(arena, directory, ".git");
    if (paths->count && !encloses(arena, around, directory, paths)) {
        const char *theirs =
            path_find_upwards(arena, path_resolve(arena, directory, paths->items[0]), ".git");
        if (encloses(arena, theirs, directory, paths))
            return theirs;
    }
    return around ? around : directory;
}

Report *report_for_paths(Arena *arena, const StringList *paths)
{
    Report *report = ARENA_NEW(arena, Report);
    report->arena = report->sources.arena = arena;
    report->working_directory = path_resolve(arena, ".", ".");
    report->root = find_root(arena, report->working_directory, paths);
    for (const Rule *rule = rules; rule->id; rule++)
        VECTOR_PUSH(arena, report->rules,
                    (RuleDescription){rule->id, rule->summary, rule_page(rule), rule->level});
    return report;
}

StringList command_sources(Arena *arena, const StringList *command)
{
    FlagReader reader = {.arena = arena, .directory = path_resolve(arena, ".", ".")};
    flags_read_command(&reader, command);
    StringList sources = {0};
    FOR_EACH (operand, reader.operands)
        if (file_kind(*operand) != FILE_OTHER)
            VECTOR_PUSH(arena, sources, *operand);
    if (!sources.count && reader.is_cuda && reader.operands.count)
        VECTOR_PUSH(arena, sources, VECTOR_LAST(reader.operands));
    return sources;
}

// The paths that show which project is meant. A build folder may lie outside it.
static StringList telling_paths(Arena *arena, const Settings *settings)
{
    return settings->paths.count ? settings->paths : command_sources(arena, &settings->command);
}

static const char *common_folder(Arena *arena, const char *directory, const StringList *names)
{
    const char *folder = names->count ? NULL : directory;
    FOR_EACH (name, *names) {
        const char *path = path_resolve(arena, directory, *name);
        folder = folder ? folder : file_is_folder(path) ? path : path_folder(arena, path);
        while (!path_below(path, folder))
            folder = path_folder(arena, folder);
    }
    return folder;
}

Project *project_open(Arena *arena, const Settings *settings)
{
    Project *project = ARENA_NEW(arena, Project);
    project->arena = project->cache.arena = arena;
    project->settings = settings;
    StringList paths = telling_paths(arena, settings);
    Report *report = project->report = report_for_paths(arena, &paths);
    project->main_folder = common_folder(arena, report->working_directory, &paths);
    FOR_EACH (name, paths)
        VECTOR_PUSH(arena, project->folders,
                    common_folder(arena, report->working_directory, &(StringList){name, 1, 1}));
    if (!paths.count)
        VECTOR_PUSH(arena, project->folders, project->main_folder);
    project->cache.overlays = settings->files;
    report->sources.origin = settings->files;
    report->has_launches = settings->wants_launches;
    report->shard = settings->shard;
    report->shard_count = settings->shard_count;
    if (!settings->no_cache)
        project->cache.folder = cache_folder_open(arena, settings->cache_directory);
    return project;
}

static Config *load_config(Project *project, const char *path)
{
    SourceText text = {.bytes = ""};
    const char *error = NULL;
    if (!source_text_read(project->arena, path, &text, &error)) {
        report_notice(project->report, NOTICE_BAD_INPUT, (Location){.path = path}, error);
        text.bytes = "";
    }
    // YAML takes only UTF-8, and a comment in Latin-1 is no reason to stop.
    const char *repaired = utf8_repair(project->arena, text.bytes);
    return config_parse(project->report, path, repaired, strlen(repaired));
}

const Config *project_config(Project *project, const char *folder)
{
    Arena *arena = project->arena;
    const char *named = project->settings->config;
    folder = named ? "/" : folder;
    void **slot = map_slot(arena, &project->configs, folder, strlen(folder));
    if (*slot)
        return *slot;
    const char *above = path_folder(arena, folder);
    const char *path = named ? path_resolve(arena, project->report->working_directory, named)
                             : path_join(arena, folder, ".tpcheck.yaml");
    const char *other = path_join(arena, folder, ".tpcheck.yml");
    if (!named && access(other, F_OK) == 0 && access(path, F_OK) == 0)
        report_notice(project->report, NOTICE_BAD_INPUT, (Location){.path = other},
                      "not read, since .tpcheck.yaml is beside it; keep one");
    else if (!named && access(other, F_OK) == 0)
        path = other;
    const Config *parent =
        text_equal(above, folder) ? ARENA_NEW(arena, Config) : project_config(project, above);
    if (!named && access(path, F_OK) != 0)
        return *slot = (void *)parent;
    Config *config = load_config(project, path);
    config->parent = parent;
    return *slot = config;
}

const Config *project_main_config(Project *project)
{
    return project_config(project, project->main_folder);
}

static bool is_excluded(Project *project, const char *path)
{
    Arena *arena = project->arena;
    if (patterns_match(arena, &project->settings->excluded, project->report->working_directory, path))
        return true;
    for (const Config *config = project_config(project, path_folder(arena, path)); config;
         config = config->parent)
        if (patterns_match(arena, &config->excluded, config->folder, path))
            return true;
    return false;
}

bool project_excludes(Project *project, const char *path)
{
    void **slot = map_slot(project->arena, &project->exclusions, path, strlen(path));
    if (!*slot)
        *slot = arena_copy(project->arena, &(bool){is_excluded(project, path)}, sizeof(bool));
    return *(bool *)*slot;
}

RuleSetting project_rule(const Project *project, const Config *config, const char *rule)
{
    const Settings *settings = project->settings;
    RuleSetting setting = config_rule(config, rule);
    if (string_list_contains(&settings->ignored, rule))
        return RULE_OFF;
    if (!settings->selected.count)
        return setting;
    if (!string_list_contains(&settings->selected, rule))
        return RULE_OFF;
    return setting == RULE_OFF ? RULE_ON : setting;
}

// Where the paths' settings differ, the strictest counts, whatever their order.
FailOn project_fail_on(Project *project)
{
    FailOn strictest = FAIL_ON_NEVER;
    FOR_EACH (folder, project->folders) {
        FailOn own = choice_first(project->settings->fail_on, project_config(project, *folder)->fail_on,
                                  FAIL_ON_WARNING);
        if (own != FAIL_ON_NEVER && (strictest == FAIL_ON_NEVER || own > strictest))
            strictest = own;
    }
    return strictest;
}

bool project_shows_notes(Project *project)
{
    if (project->notes.is_set)
        return project->notes.value;
    bool fails_on_notes = project_fail_on(project) == FAIL_ON_NOTE;
    project->notes.is_set = true;
    FOR_EACH (folder, project->folders)
        project->notes.value |=
            choice_first(project->settings->notes, project_config(project, *folder)->notes, fails_on_notes);
    return project->notes.value;
}

const Engine *project_engine(Project *project)
{
    if (!project->engine && !project->engine_error)
        project->engine = engine_load(project->arena, &project->engine_error);
    return project->engine;
}

Record project_cache_key(Project *project, const char *kind)
{
    // The content of the engine is among each result's dependencies. Its place keeps installations apart.
    const char *parts[] = {kind, TPCHECK_VERSION, engine_path(project->arena), getenv("CPATH"),
                           getenv("CPLUS_INCLUDE_PATH")};
    Record key = record_writer(project->arena);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        record_optional_string(&key, &parts[i]);
    return key;
}
