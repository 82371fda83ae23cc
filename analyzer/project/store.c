// Keeps the lowered modules of one run.
#include "project/store.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    size_t offset, size;
    const char *bytes; // when the file in memory could not take them
} StoredPlace;

ModuleStore store_open(Project *project)
{
    return (ModuleStore){.project = project, .descriptor = memfd_create("modules", MFD_CLOEXEC)};
}

void store_close(ModuleStore *store)
{
    if (store->descriptor >= 0)
        close(store->descriptor);
}

void store_put(ModuleStore *store, const CacheKey *key, Text payload)
{
    Arena *arena = store->project->arena;
    StoredPlace place = {store->size, payload.length, NULL};
    if (payload.length && pwrite(store->descriptor, payload.bytes, payload.length, (off_t)store->size) !=
                              (ssize_t)payload.length)
        place.bytes = arena_copy(arena, payload.bytes, payload.length);
    else
        store->size += payload.length;
    map_put(arena, &store->places, key->question.bytes, key->question.length,
            arena_copy(arena, &place, sizeof place));
}

bool store_holds(const ModuleStore *store, const CacheKey *key)
{
    return map_get(&store->places, key->question.bytes, key->question.length);
}

bool store_get(ModuleStore *store, Arena *arena, const CacheKey *key, Record *reader)
{
    const StoredPlace *place = map_get(&store->places, key->question.bytes, key->question.length);
    if (!place)
        return cache_get(&store->project->cache, key, reader);
    char *bytes = place->bytes ? NULL : arena_allocate(arena, place->size);
    bool is_read =
        !bytes || pread(store->descriptor, bytes, place->size, (off_t)place->offset) == (ssize_t)place->size;
    *reader = record_reader(arena, bytes ? bytes : place->bytes, is_read ? place->size : 0);
    reader->root = key->repository;
    return true;
}
