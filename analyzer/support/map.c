// Open-addressing hash maps.
#include "support/map.h"

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

typedef struct MapEntry {
    void *value;
    uint32_t hash, size;
    char key[];
} MapEntry;

static MapEntry **find(const Map *map, const void *key, size_t size, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        MapEntry **place = &map->entries[at & (map->capacity - 1)];
        const MapEntry *entry = *place;
        if (!entry || (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0))
            return place;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 16;
    map->entries = ARENA_ARRAY(arena, MapEntry *, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        MapEntry *entry = old.entries[i];
        if (entry)
            *find(map, entry->key, entry->size, entry->hash) = entry;
    }
}

void *map_get(const Map *map, const void *key, size_t size)
{
    if (!map->count)
        return NULL;
    const MapEntry *entry = *find(map, key, size, (uint32_t)XXH3_64bits(key, size));
    return entry ? entry->value : NULL;
}

void **map_slot(Arena *arena, Map *map, const void *key, size_t size)
{
    if (map->count * 2 >= map->capacity)
        grow(arena, map);
    uint32_t hash = (uint32_t)XXH3_64bits(key, size);
    MapEntry **place = find(map, key, size, hash);
    if (!*place) {
        MapEntry *entry = arena_allocate(arena, sizeof(MapEntry) + size);
        entry->hash = hash;
        entry->size = (uint32_t)size;
        memcpy(entry->key, key, size);
        *place = entry;
        map->count++;
    }
    return &(*place)->value;
}

void map_put(Arena *arena, Map *map, const void *key, size_t size, void *value)
{
    *map_slot(arena, map, key, size) = value;
}

void *map_get_text(const Map *map, const char *key)
{
    return map_get(map, key, strlen(key));
}

void map_put_text(Arena *arena, Map *map, const char *key, void *value)
{
    map_put(arena, map, key, strlen(key), value);
}

void *map_get_pair(const Map *map, const void *first, const void *second)
{
    const void *key[] = {first, second};
    return map_get(map, key, sizeof key);
}

void **map_pair_slot(Arena *arena, Map *map, const void *first, const void *second)
{
    const void *key[] = {first, second};
    return map_slot(arena, map, key, sizeof key);
}

void **map_location_slot(Arena *arena, Map *map, Location location)
{
    const char *path = location.path ? location.path : "";
    void **file = map_slot(arena, map, path, strlen(path));
    if (!*file)
        *file = ARENA_NEW(arena, Map);
    unsigned start[] = {location.line, location.column};
    return map_slot(arena, *file, start, sizeof start);
}
