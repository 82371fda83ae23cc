// Lowered modules, on their way from the worker that made one to the workers that link it.
#ifndef TPCHECK_PROJECT_STORE_H
#define TPCHECK_PROJECT_STORE_H

#include "project/project.h"

// The modules of this run wait in a file in memory, which every worker inherits and none is charged for. The
// cache keeps them for later runs.
typedef struct {
    Project *project;
    int descriptor;
    size_t size;
    Map places; // by key
} ModuleStore;

ModuleStore store_open(Project *project);
void store_close(ModuleStore *store);

// An empty payload says that the file cannot be lowered.
void store_put(ModuleStore *store, const CacheKey *key, Text payload);

// Whether this run has put it, or has failed to make it.
bool store_holds(const ModuleStore *store, const CacheKey *key);

// From this run, or else from the cache. A file that cannot be lowered gives an empty record.
bool store_get(ModuleStore *store, Arena *arena, const CacheKey *key, Record *reader);

#endif
