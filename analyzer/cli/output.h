// Where the findings and the errors go.
#ifndef TPCHECK_CLI_OUTPUT_H
#define TPCHECK_CLI_OUTPUT_H

#include "cli/options.h"
#include "report/report.h"

// Prints one line to standard error, and returns STATUS_TROUBLE.
int print_error(Arena *arena, const char *message);

bool is_terminal(int descriptor);
bool wants_color(const Options *options, int descriptor);

// Whether the findings go to a file that -o names.
bool has_output_file(const Options *options);

// So that a long run does not end in vain. These three say why they return false.
bool check_writable(Arena *arena, const char *path);
bool write_file(Arena *arena, const char *path, const char *text);
bool write_output(Arena *arena, const Options *options, const char *text);

// Says so, and returns true, if -o or --write-baseline names the same file. The path may be NULL.
bool would_overwrite(Arena *arena, const Options *options, const char *input);

// The findings, in the format that the options ask for.
const char *format_report(Report *report, const Options *options);

int exit_status(const Report *report, const Options *options, FailOn fail_on);

#endif
