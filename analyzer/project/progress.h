// The line on a terminal that shows how far a run has come.
#ifndef TPCHECK_PROJECT_PROGRESS_H
#define TPCHECK_PROJECT_PROGRESS_H

#include <stdbool.h>

#include "support/arena.h"

typedef struct {
    Arena *arena;
    bool is_wanted, is_shown;
    size_t done, total;
} Progress;

Progress progress_start(Arena *arena, bool is_wanted, size_t total);
void progress_step(Progress *progress, const char *name);
void progress_clear(Progress *progress);

#endif
