// Hash maps from bytes to pointers, in an arena. A zeroed map is empty and ready to use.
#ifndef TPCHECK_SUPPORT_MAP_H
#define TPCHECK_SUPPORT_MAP_H

#include "support/arena.h"
#include "support/location.h"

typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

// Keys are copied and compared byte by byte, so a struct used as a key must have no padding.
void *map_get(const Map *map, const void *key, size_t size);
void map_put(Arena *arena, Map *map, const void *key, size_t size, void *value);

// The place of a key's value, which starts as NULL and never moves.
void **map_slot(Arena *arena, Map *map, const void *key, size_t size) __attribute__((returns_nonnull));

void *map_get_text(const Map *map, const char *key);
void map_put_text(Arena *arena, Map *map, const char *key, void *value);

// Keyed by identity: the pointers are never followed.
void *map_get_pair(const Map *map, const void *first, const void *second);
void **map_pair_slot(Arena *arena, Map *map, const void *first, const void *second)
    __attribute__((returns_nonnull));

// Keyed by where locations start. Such a map holds no other kind of key.
void **map_location_slot(Arena *arena, Map *map, Location location) __attribute__((returns_nonnull));

#endif
