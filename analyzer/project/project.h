// The state of one run, and which settings apply to which file.
#ifndef TPCHECK_PROJECT_PROJECT_H
#define TPCHECK_PROJECT_PROJECT_H

#include "project/cache.h"
#include "project/config.h"
#include "project/engine.h"

typedef struct {
    Arena *arena;
    const Settings *settings;
    Report *report;
    const char *main_folder; // the deepest that holds all the paths
    StringList folders;      // of the paths, one for each
    Choice notes;            // once it is known
    Cache cache;
    Map configs;        // by folder
    Map exclusions;     // by path
    Map scans, indexes; // by path, and by repository
    Map known_paths;    // for path_resolve_among
    const Engine *engine;
    const char *engine_error;
} Project;

// An empty report, whose repository is the one that encloses the paths, or else the working directory.
Report *report_for_paths(Arena *arena, const StringList *paths);

// The source files that a compiler is given, by a command in the working directory.
StringList command_sources(Arena *arena, const StringList *command);

Project *project_open(Arena *arena, const Settings *settings);

// The nearest .tpcheck.yaml from the folder upwards, or an empty one.
const Config *project_config(Project *project, const char *folder) __attribute__((returns_nonnull));

// The one whose settings for the whole run count: that of the main folder.
const Config *project_main_config(Project *project) __attribute__((returns_nonnull));

bool project_excludes(Project *project, const char *path);
RuleSetting project_rule(const Project *project, const Config *config, const char *rule);
FailOn project_fail_on(Project *project);
bool project_shows_notes(Project *project);

// Loads it on first use. NULL, with engine_error set, if that fails.
const Engine *project_engine(Project *project);

// The start of a key for the cache, with what every result depends on.
Record project_cache_key(Project *project, const char *kind);

#endif
