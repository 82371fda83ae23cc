// Open addressing with linear probing. An entry with no value is free.
#include "support/integer_map.h"

struct IntegerMapEntry {
    int64_t key;
    void *value;
};

static struct IntegerMapEntry *find(const IntegerMap *map, int64_t key)
{
    size_t at = (uint64_t)key * 0x9e3779b97f4a7c15U >> (__builtin_clzll(map->capacity) + 1);
    while (map->entries[at].value && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

void *integer_map_get(const IntegerMap *map, int64_t key)
{
    return map->capacity ? find(map, key)->value : NULL;
}

void **integer_map_slot(Arena *arena, IntegerMap *map, int64_t key)
{
    enum { FIRST_CAPACITY = 256, GROWTH = 4 };
    if (2 * map->count >= map->capacity) {
        IntegerMap grown = {.count = map->count,
                            .capacity = map->capacity ? map->capacity * GROWTH : FIRST_CAPACITY};
        grown.entries = ARENA_ARRAY(arena, struct IntegerMapEntry, grown.capacity);
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].value)
                *find(&grown, map->entries[i].key) = map->entries[i];
        *map = grown;
    }
    struct IntegerMapEntry *entry = find(map, key);
    map->count += !entry->value;
    entry->key = key;
    return &entry->value;
}
