// Showing how far a run has come.
#ifndef TPCHECK_PROJECT_PROGRESS_H
#define TPCHECK_PROJECT_PROGRESS_H

#include <stdbool.h>
#include <time.h>

#include "support/arena.h"

typedef struct {
    Arena *arena;
    bool is_wanted, is_on_terminal, is_shown;
    time_t last_line; // in a log
    size_t done, total;
} Progress;

Progress progress_start(Arena *arena, bool is_wanted, size_t total);
void progress_step(Progress *progress, const char *name);
void progress_clear(Progress *progress);

#endif
