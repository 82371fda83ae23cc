// The command line. One table drives both the parser and --help.
#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "project/source_scan.h"
#include "support/files.h"
#include "support/path.h"
#include "support/words.h"

enum { DEFAULT_SECONDS = 120, DEFAULT_MEGABYTES = 4096, DEFAULT_CACHE_MEGABYTES = 2048 };
enum { MOST_JOBS = 256, MOST_SHARDS = 4096, LARGEST_NUMBER = 1 << 24 };

typedef enum {
    TAKES_NOTHING, // sets a bool
    TAKES_YES,     // these two set a Choice
    TAKES_NO,
    TAKES_TEXT,
    TAKES_NUMBER,
    TAKES_JOBS,
    TAKES_CHOICE,
    TAKES_RULES,
    TAKES_PATTERNS,
    TAKES_SHARD,
    SHOWN_ONLY, // a heading, or flags that compiler_flags.c reads
} Takes;

typedef struct {
    const char *name, *short_name, *value;
    Takes takes;
    size_t offset;
    const char *help;
    const char *const *choices;
} Option;

static const char *const format_names[] = {"text", "sarif", "github", "gitlab", NULL};
static const char *const color_names[] = {"auto", "always", "never", NULL};

#define OWN(member) offsetof(Options, member)
#define SETTING(member) offsetof(Options, settings.member)
// clang-format off
#define HEADING(text) {NULL, NULL, NULL, SHOWN_ONLY, 0, text, NULL}
#define COMPILER_FLAG(name, value, help) {name, NULL, value, SHOWN_ONLY, 0, help, NULL}
static const Option table[] = {
    HEADING("Inputs"),
    COMPILER_FLAG("-I", "DIR", "look for includes there; also -isystem and -include"),
    COMPILER_FLAG("-D", "NAME[=VALUE]", "define a macro; -U removes one"),
    COMPILER_FLAG("-std", "c++NN", "the language standard (default: c++17)"),
    COMPILER_FLAG("-arch", "sm_NN", "the GPU architecture; also -gencode"),
    {"--build-dir", "-p", "DIR", TAKES_TEXT, SETTING(database),
     "take flags from DIR/compile_commands.json", NULL},
    {"--no-database", NULL, NULL, TAKES_NOTHING, SETTING(no_database), "use no compile_commands.json", NULL},
    {"--exclude", NULL, "PATTERN,...", TAKES_PATTERNS, SETTING(excluded), "leave out these paths", NULL},
    {"--config", NULL, "FILE", TAKES_TEXT, SETTING(config), "use FILE, not the nearest .tpcheck.yaml", NULL},
    {"--cuda-path", NULL, "DIR", TAKES_TEXT, SETTING(cuda_path), "use this CUDA toolkit's headers", NULL},
    {"--no-toolkit", NULL, NULL, TAKES_NOTHING, SETTING(no_toolkit), "use the built-in stand-in headers", NULL},

    HEADING("Findings"),
    {"--select", NULL, "RULE,...", TAKES_RULES, SETTING(selected), "run only these rules", NULL},
    {"--ignore", NULL, "RULE,...", TAKES_RULES, SETTING(ignored), "run all but these rules", NULL},
    {"--notes", NULL, NULL, TAKES_YES, SETTING(notes), "also show harmless and undecided cases", NULL},
    {"--no-notes", NULL, NULL, TAKES_NO, SETTING(notes), "do not, whatever .tpcheck.yaml says", NULL},
    {"--sync-debug-mode", NULL, "MODE", TAKES_CHOICE, SETTING(sync_debug_mode),
     "default, warn or error (or 0, 1, 2): the level\nat which to report every call that blocks the host",
     sync_debug_names},
    {"--baseline", NULL, "FILE", TAKES_TEXT, SETTING(baseline), "hide the findings that FILE lists", NULL},
    {"--no-baseline", NULL, NULL, TAKES_NOTHING, SETTING(no_baseline), "use none, whatever .tpcheck.yaml says", NULL},
    {"--write-baseline", NULL, "FILE", TAKES_TEXT, OWN(new_baseline), "list today's findings in FILE", NULL},
    {"--stale-suppressions", NULL, NULL, TAKES_NOTHING, SETTING(lists_stale),
     "list the NOLINT comments that silence nothing", NULL},
    {"--fix", NULL, NULL, TAKES_NOTHING, OWN(fixes), "apply each fix that a new check bears out", NULL},
    {"--diff", NULL, NULL, TAKES_NOTHING, OWN(shows_diff), "print what --fix would change, and nothing else", NULL},
    {"--verify", NULL, NULL, TAKES_NOTHING, OWN(verifies),
     "confirm findings on a GPU with tpverify; this\ncompiles and RUNS YOUR CODE: kernels, and main()", NULL},
    {"--all-sites", NULL, NULL, TAKES_NOTHING, SETTING(wants_launches),
     "list every launch in the SARIF, for tpverify", NULL},

    HEADING("Output"),
    {"--format", NULL, "FORMAT", TAKES_CHOICE, OWN(format), "text (default), sarif, github or gitlab", format_names},
    {"--output", "-o", "FILE", TAKES_TEXT, OWN(output), "write the findings to FILE", NULL},
    {"--color", NULL, "WHEN", TAKES_CHOICE, OWN(color), "auto (default; heeds NO_COLOR), always or never",
     color_names},
    {"--fail-on", NULL, "LEVEL", TAKES_CHOICE, SETTING(fail_on), "error, warning (default), note or never",
     fail_on_names},
    {"--stats", NULL, NULL, TAKES_NOTHING, OWN(shows_stats), "name all that was not checked; counts and times", NULL},
    {"--strict", NULL, NULL, TAKES_NOTHING, OWN(is_strict),
     "exit with 2 unless all code that is compiled was\nchecked and decided, on no guess", NULL},
    {"--quiet", "-q", NULL, TAKES_NOTHING, OWN(is_quiet), "print no progress, notes on parsing or summary", NULL},
    {"--dump-ir", NULL, NULL, TAKES_NOTHING, SETTING(dumps_ir), "print the lowered code instead of findings", NULL},

    HEADING("Resources"),
    {"--jobs", "-j", "N", TAKES_JOBS, SETTING(limits.jobs), "files at a time (default: one per processor)", NULL},
    {"--shard", NULL, "I/N", TAKES_SHARD, SETTING(shard), "check part I of N; 'tpcheck merge' joins them", NULL},
    {"--cache-dir", NULL, "DIR", TAKES_TEXT, SETTING(cache_directory),
     "keep the cache there (default: ~/.cache/tpcheck)", NULL},
    {"--cache-size", NULL, "MB", TAKES_NUMBER, SETTING(cache_megabytes), "its bound (default: 2048)", NULL},
    {"--no-cache", NULL, NULL, TAKES_NOTHING, SETTING(no_cache), "neither read nor write the cache", NULL},
    {"--time-limit", NULL, "SECONDS", TAKES_NUMBER, SETTING(limits.seconds), "for each file (default: 120)", NULL},
    {"--memory-limit", NULL, "MB", TAKES_NUMBER, SETTING(limits.megabytes), "for each file (default: 4096)", NULL},

    HEADING("Other"),
    {"--help", "-h", NULL, TAKES_NOTHING, OWN(shows_help), "print this", NULL},
    {"--version", "-V", NULL, TAKES_NOTHING, OWN(shows_version), "print the version", NULL},
};
// clang-format on

void options_print_help(FILE *stream)
{
    enum { HELP_COLUMN = 28 };
    fputs("usage: tpcheck [OPTION...] PATH...\n"
          "       tpcheck [OPTION...] -p BUILD_DIR [PATH...]\n"
          "       tpcheck [OPTION...] [PATH...] -- COMPILER ARGUMENT...\n"
          "       tpcheck explain [RULE|CALL]\n"
          "       tpcheck lsp [OPTION...]\n"
          "       tpcheck merge [--format FORMAT] [-o FILE] FILE.sarif...\n\n"
          "Finds synchronization bugs in CUDA code. A PATH is a file or a folder.\n",
          stream);
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!option->name) {
            fprintf(stream, "\n%s:\n", option->help);
            continue;
        }
        int column =
            fprintf(stream, "  %s%s%s %s", option->short_name ? option->short_name : "",
                    option->short_name ? ", " : "", option->name, option->value ? option->value : "");
        for (const char *line = option->help; *line; column = 0) {
            int length = (int)strcspn(line, "\n");
            fprintf(stream, "%*s%.*s\n", HELP_COLUMN - column, "", length, line);
            line += length + (line[length] == '\n');
        }
    }
    fputs("\nExit status: 0 clean; 1 findings at or above --fail-on; 2 bad usage, or an input\n"
          "that could not be checked. 'tpcheck explain' lists the rules.\n",
          stream);
}

// Returns where the number ends, or NULL if there is none within the bounds.
static const char *read_number(const char *text, unsigned long least, unsigned long most, unsigned *number)
{
    char *end = NULL;
    unsigned long value = strtoul(text, &end, 10);
    *number = (unsigned)value;
    return *text >= '0' && *text <= '9' && value >= least && value <= most ? end : NULL;
}

static const char *read_list(Arena *arena, const Option *option, const char *value, StringList *list)
{
    StringList items = words_split_list(arena, value);
    FOR_EACH (item, items) {
        const char *name = *item + strspn(*item, " ");
        if (option->takes == TAKES_RULES && !rule_named(name))
            return describe_unknown_rule(arena, name);
        VECTOR_PUSH(arena, *list, name);
    }
    return items.count ? NULL : text_format(arena, "the option '%s' needs a value", option->name);
}

// Returns what the option takes, if the value is not that.
static const char *read_value(Arena *arena, const Option *option, const char *value, Options *options)
{
    void *target = (char *)options + option->offset;
    Settings *settings = &options->settings;
    const char *end = NULL;
    switch (option->takes) {
    case TAKES_CHOICE:
        return choice_read(option->choices, value, target) ? NULL : choice_describe(arena, option->choices);
    case TAKES_NUMBER:
        return text_equal(read_number(value, 1, LARGEST_NUMBER, target), "") ? NULL
                                                                             : "a whole number above 0";
    case TAKES_JOBS:
        end = read_number(value, 0, LARGEST_NUMBER, target);
        settings->limits.jobs = settings->limits.jobs < MOST_JOBS ? settings->limits.jobs : MOST_JOBS;
        return text_equal(end, "") ? NULL : "a whole number";
    case TAKES_SHARD:
        end = read_number(value, 1, MOST_SHARDS, &settings->shard);
        end = end && *end == '/' ? read_number(end + 1, settings->shard, MOST_SHARDS, &settings->shard_count)
                                 : NULL;
        return text_equal(end, "") ? NULL : "I/N with I from 1 to N, such as 2/4";
    default:
        *(const char **)target = value;
        return NULL;
    }
}

static const Option *find_option(const char *word, const char **value)
{
    size_t length = strcspn(word, "=");
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (option->takes == SHOWN_ONLY)
            continue;
        if (strlen(option->name) == length && memcmp(option->name, word, length) == 0) {
            *value = word[length] ? word + length + 1 : NULL;
            return option;
        }
        if (option->short_name && text_starts_with(word, option->short_name) && (option->value || !word[2])) {
            *value = word[2] ? word + 2 + (word[2] == '=') : NULL;
            return option;
        }
    }
    return NULL;
}

static const char *describe_unknown(Arena *arena, const char *word)
{
    StringList names = {0};
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (option->name)
            VECTOR_PUSH(arena, names, option->name);
    const char *name = text_copy_bytes(arena, word, strcspn(word, "="));
    const char *nearest = words_nearest(arena, name, &names);
    if (text_starts_with(nearest, name) || text_distance(arena, name, nearest) <= strlen(name) / 3)
        return text_format(arena, "unknown option '%s'; did you mean '%s'?", name, nearest);
    return text_format(arena, "unknown option '%s'; 'tpcheck --help' lists the options", name);
}

static const char *read_option(Arena *arena, const StringList *words, size_t *index, Options *options)
{
    const char *word = words->items[(*index)++], *value = NULL;
    const Option *option = find_option(word, &value);
    if (!option)
        return describe_unknown(arena, word);
    void *target = (char *)options + option->offset;
    if (!option->value) {
        if (option->takes == TAKES_NOTHING)
            *(bool *)target = true;
        else
            *(Choice *)target = (Choice){true, option->takes == TAKES_YES};
        return value ? text_format(arena, "the option '%s' takes no value", option->name) : NULL;
    }
    const char *name = word[1] == '-' ? option->name : option->short_name;
    if (!value && *index < words->count && !text_starts_with(words->items[*index], "--"))
        value = words->items[(*index)++];
    if (!value || !*value)
        return text_format(arena, "the option '%s' needs a value", name);
    if (option->takes == TAKES_RULES || option->takes == TAKES_PATTERNS)
        return read_list(arena, option, value, target);
    const char *wanted = read_value(arena, option, value, options);
    return wanted ? text_format(arena, "%s takes %s, not '%s'", name, wanted, value) : NULL;
}

static const char *find_conflict(const Options *options)
{
    const Settings *settings = &options->settings;
    if (settings->no_toolkit && settings->cuda_path)
        return "--no-toolkit and --cuda-path contradict each other";
    if (settings->database && settings->no_database)
        return "-p and --no-database contradict each other";
    if (settings->database && settings->command.count)
        return "-p and a command after '--' both give the flags; use one";
    if (settings->shard_count && (options->new_baseline || settings->lists_stale))
        return "--write-baseline and --stale-suppressions need to see every file, so they take no --shard";
    if (settings->dumps_ir && (options->new_baseline || settings->lists_stale))
        return "--dump-ir runs no rules, which --write-baseline and --stale-suppressions need";
    if ((options->fixes || options->shows_diff) &&
        (settings->dumps_ir || options->new_baseline || options->command != COMMAND_CHECK))
        return "--fix and --diff go with a check, not with --dump-ir, --write-baseline or another command";
    if (options->command == COMMAND_LSP && (settings->paths.count || settings->shard_count ||
                                            settings->dumps_ir || options->new_baseline || options->output))
        return "'tpcheck lsp' checks what the editor opens, and takes no paths, --shard or output";
    if (options->shows_diff && options->format.value != FORMAT_TEXT)
        return "--diff prints a patch, and takes no --format";
    return NULL;
}

// After "--" comes a compiler's command or its flags; or, by the older custom, only the names of sources.
static void read_rest(Arena *arena, const StringList *words, size_t index, Options *options)
{
    bool are_paths = true;
    for (size_t i = index; i < words->count; i++)
        are_paths &= file_kind(words->items[i]) != FILE_OTHER || file_is_folder(words->items[i]);
    are_paths |= options->command != COMMAND_CHECK;
    for (; index < words->count; index++)
        VECTOR_PUSH(arena, *(are_paths ? &options->settings.paths : &options->settings.command),
                    words->items[index]);
}

const char *options_parse(Arena *arena, const StringList *words, Options *options)
{
    *options = (Options){.settings = {.limits = {0, DEFAULT_SECONDS, DEFAULT_MEGABYTES},
                                      .cache_megabytes = DEFAULT_CACHE_MEGABYTES}};
    const char *first = words->count ? words->items[0] : "";
    static const char *const commands[] = {
        [COMMAND_EXPLAIN] = "explain", [COMMAND_MERGE] = "merge", [COMMAND_LSP] = "lsp"};
    for (Command command = COMMAND_EXPLAIN; command < COUNT_OF(commands); command++)
        if (text_equal(first, commands[command]))
            options->command = command;
    FlagReader flags = {.arena = arena, .directory = path_resolve(arena, ".", ".")};
    const char *error = NULL;
    for (size_t index = options->command != COMMAND_CHECK; !error && index < words->count;) {
        const char *word = words->items[index];
        if (text_equal(word, "--")) {
            read_rest(arena, words, index + 1, options);
            break;
        }
        // Some editors add this to any server's command.
        if (options->command == COMMAND_LSP && text_equal(word, "--stdio"))
            index++;
        else if (word[0] != '-')
            VECTOR_PUSH(arena, options->settings.paths, words->items[index++]);
        else if (flags_read_option(&flags, words, &index))
            error = flags.error;
        else
            error = read_option(arena, words, &index, options);
    }
    options->settings.flags = flags.flags;
    if (options->command == COMMAND_MERGE && !options->format.is_set)
        options->format.value = FORMAT_SARIF;
    options->settings.wants_sources = options->verifies || options->format.value == FORMAT_SARIF;
    return error ? error : find_conflict(options);
}
