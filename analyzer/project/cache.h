// Results kept between runs, each valid while everything that it was made from is unchanged.
#ifndef TPCHECK_PROJECT_CACHE_H
#define TPCHECK_PROJECT_CACHE_H

#include <time.h>

#include "project/unit.h"

// Start with `Cache cache = {.arena = arena, .folder = folder}`. With no folder, it holds nothing.
typedef struct {
    Arena *arena;
    const char *folder;
    Map files;        // what this run has learnt of each, since many results share their headers
    Map repositories; // by root
} Cache;

typedef struct {
    Text question;
    const char *repository; // in which Dependencies.searched_names are looked up; may be NULL
} CacheKey;

// On success, the reader is at the start of the payload. What it reads lives in the cache's arena.
bool cache_get(Cache *cache, const CacheKey *key, Record *reader);

// Keeps nothing if a dependency has changed since the work started, as the payload may be of either state.
void cache_put(Cache *cache, const CacheKey *key, Text payload, const Dependencies *dependencies,
               struct timespec started);

#endif
