// Growth of arena-backed arrays.
#include "support/vector.h"

#include <string.h>

void *vector_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (items && count < *capacity)
        return items;
    // Most vectors of a graph keep one or two items.
    *capacity = count ? count * 2 : 2;
    void *grown = arena_allocate(arena, *capacity * item_size);
    if (items)
        memcpy(grown, items, count * item_size);
    return grown;
}

bool string_list_contains(const StringList *list, const char *text)
{
    FOR_EACH (item, *list)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}
