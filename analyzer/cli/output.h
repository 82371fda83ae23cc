// Where the findings and the errors go.
#ifndef TPCHECK_CLI_OUTPUT_H
#define TPCHECK_CLI_OUTPUT_H

#include "cli/options.h"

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

// Whether a finding at this level makes the exit status 1.
bool level_fails(Level level, FailOn fail_on);

#endif
