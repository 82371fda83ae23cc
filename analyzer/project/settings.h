// What the user asked for on the command line.
#ifndef TPCHECK_PROJECT_SETTINGS_H
#define TPCHECK_PROJECT_SETTINGS_H

#include "project/compiler_flags.h"
#include "project/workers.h"
#include "rules/rules.h"
#include "support/file_source.h"

// The values of each choice, in the order of its enumeration, are a list that ends with NULL.
extern const char *const fail_on_names[];
extern const char *const sync_debug_names[];

typedef enum { FAIL_ON_ERROR, FAIL_ON_WARNING, FAIL_ON_NOTE, FAIL_ON_NEVER } FailOn;

// A setting that both the command line and .tpcheck.yaml can make.
typedef struct {
    bool is_set;
    int value;
} Choice;

typedef struct {
    StringList paths;
    StringList command; // what followed "--"
    const char *database, *config, *cuda_path, *cache_directory, *baseline;
    const FileSource *files; // what stands in for files on disk; may be NULL
    CompilerFlags flags;
    StringList selected, ignored, excluded;
    Choice notes, fail_on, sync_debug_mode;
    WorkerLimits limits;
    unsigned cache_megabytes;
    unsigned shard, shard_count;
    bool no_database, no_toolkit, no_cache, no_baseline, dumps_ir, wants_launches, lists_stale,
        shows_progress;
    bool wants_sources; // the findings may go to tpverify, which needs their source text
} Settings;

// Also takes a name's position as a digit for sync_debug_names, as PyTorch does.
bool choice_read(const char *const *names, const char *word, Choice *choice);

// "error, warning or never"
const char *choice_describe(Arena *arena, const char *const *names);

int choice_first(Choice strongest, Choice next, int otherwise);

// "no rule is named ...; did you mean ...?"
const char *describe_unknown_rule(Arena *arena, const char *name);

#endif
