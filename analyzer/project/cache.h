// Results kept between runs, each valid while everything that it was made from is unchanged.
#ifndef TPCHECK_PROJECT_CACHE_H
#define TPCHECK_PROJECT_CACHE_H

#include <sys/stat.h>
#include <time.h>

#include "project/unit.h"

// Start with `Cache cache = {.arena = arena, .folder = folder}`. With no folder, it holds nothing.
typedef struct {
    Arena *arena;
    const char *folder;
    const FileSource *overlays; // nothing that was made from one is kept
    Map files;                  // what this run has learnt of each, since many results share their headers
    Map repositories;           // by root
} Cache;

typedef struct {
    Text question;
    const char
        *repository; // where searched names are looked up, and the root of the payload's record; or NULL
} CacheKey;

// On success, the reader is at the start of the payload. What it reads lives in the cache's arena.
bool cache_get(Cache *cache, const CacheKey *key, Record *reader);

// Keeps nothing if a dependency has changed since the work started, as the payload may be of either state.
void cache_put(Cache *cache, const CacheKey *key, Text payload, const Dependencies *dependencies,
               struct timespec started);

// Writes a file of the cache that only the user can read.
bool cache_write(Arena *arena, const char *path, const Record *writer);

// A hash of a file's inode, size and times; or 0 if it changed so lately that it may again under the same
// ones.
uint64_t settled_stamp(const struct stat *status, time_t now);

#endif
