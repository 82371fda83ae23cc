// `tpcheck explain CALL`: whether a call blocks the host, and what it waits for.
#ifndef TPCHECK_CLI_EXPLAIN_CALL_H
#define TPCHECK_CLI_EXPLAIN_CALL_H

#include <stdio.h>

#include "support/arena.h"

// Returns the exit status: 0, or 2 after writing the nearest names of calls and rules to `errors`.
int explain_call(Arena *arena, const char *name, FILE *out, FILE *errors);

// Writes docs/blocking-calls.md.
void write_blocking_calls_page(Arena *arena, FILE *out);

#endif
