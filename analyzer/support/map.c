// Open-addressing hash maps.
#include "support/map.h"

#include <stdint.h>
#include <string.h>
// Most keys are two pointers, for which the inlined hash is a few instructions.
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    void *value;
    char key[];
} MapItem;

typedef struct MapEntry {
    MapItem *item;
    uint32_t hash, size;
} MapEntry;

static inline MapEntry *find(const Map *map, const void *key, size_t size, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->item ||
            (entry->hash == hash && entry->size == size && memcmp(entry->item->key, key, size) == 0))
            return entry;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 8;
    map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
    for (const MapEntry *entry = old.entries; old.count; entry++)
        if (entry->item) {
            *find(map, entry->item->key, entry->size, entry->hash) = *entry;
            old.count--;
        }
}

static inline void *get(const Map *map, const void *key, size_t size)
{
    const MapItem *item = map->count ? find(map, key, size, (uint32_t)XXH3_64bits(key, size))->item : NULL;
    return item ? item->value : NULL;
}

static inline void **slot(Arena *arena, Map *map, const void *key, size_t size)
{
    if (map->count * 4 >= map->capacity * 3)
        grow(arena, map);
    uint32_t hash = (uint32_t)XXH3_64bits(key, size);
    MapEntry *entry = find(map, key, size, hash);
    if (!entry->item) {
        *entry = (MapEntry){arena_allocate(arena, sizeof(MapItem) + size), hash, (uint32_t)size};
        memcpy(entry->item->key, key, size);
        map->count++;
    }
    return &entry->item->value;
}

void *map_get(const Map *map, const void *key, size_t size)
{
    return get(map, key, size);
}

void **map_slot(Arena *arena, Map *map, const void *key, size_t size)
{
    return slot(arena, map, key, size);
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
    return get(map, key, sizeof key);
}

void **map_pair_slot(Arena *arena, Map *map, const void *first, const void *second)
{
    const void *key[] = {first, second};
    return slot(arena, map, key, sizeof key);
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
