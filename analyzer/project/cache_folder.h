// The folder that holds cached results and precompiled headers, and keeping it within bounds.
#ifndef TPCHECK_PROJECT_CACHE_FOLDER_H
#define TPCHECK_PROJECT_CACHE_FOLDER_H

#include <stdint.h>

#include "support/arena.h"

// Returns a folder of tpcheck's own below the one requested, or below the user's cache folder if that is
// NULL. Returns NULL if there is none that the user alone can write to.
const char *cache_folder_open(Arena *arena, const char *requested);

// If the files below the folder exceed the size, removes those that were used longest ago.
void cache_folder_trim(const char *folder, uint64_t size);

#endif
