// The command line.
#ifndef TPCHECK_CLI_OPTIONS_H
#define TPCHECK_CLI_OPTIONS_H

#include <stdio.h>

#include "project/settings.h"

enum { STATUS_CLEAN, STATUS_FINDINGS, STATUS_TROUBLE };

typedef enum { COMMAND_CHECK, COMMAND_EXPLAIN, COMMAND_MERGE, COMMAND_LSP } Command;
typedef enum { FORMAT_TEXT, FORMAT_SARIF, FORMAT_GITHUB, FORMAT_GITLAB } Format;
typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } Color;

typedef struct {
    Command command;
    Settings settings;
    Choice format, color;
    const char *output, *new_baseline;
    bool shows_help, shows_version, shows_stats, is_strict, is_quiet, verifies, fixes, shows_diff;
} Options;

// The words do not include the program's name. Returns the first error, or NULL.
const char *options_parse(Arena *arena, const StringList *words, Options *options);

void options_print_help(FILE *stream);

#endif
