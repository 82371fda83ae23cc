// Hash maps from integers to pointers, for where a Map is too slow. A zeroed map is empty and ready to use.
#ifndef TPCHECK_SUPPORT_INTEGER_MAP_H
#define TPCHECK_SUPPORT_INTEGER_MAP_H

#include <stdint.h>

#include "support/arena.h"

typedef struct {
    struct IntegerMapEntry *entries;
    size_t count, capacity;
} IntegerMap;

void *integer_map_get(const IntegerMap *map, int64_t key);

// The place of a key's value, which starts as NULL. Fill it before the next call, which may move it.
void **integer_map_slot(Arena *arena, IntegerMap *map, int64_t key) __attribute__((returns_nonnull));

#endif
