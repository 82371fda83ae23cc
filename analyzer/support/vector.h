// Growable arrays in an arena. A zeroed vector is empty and ready to use.
#ifndef TPCHECK_SUPPORT_VECTOR_H
#define TPCHECK_SUPPORT_VECTOR_H

#include <stdbool.h>

#include "support/arena.h"

// clang-format off
#define VECTOR(type) struct { type *items; size_t count, capacity; } // NOLINT(bugprone-macro-parentheses)
// clang-format on

// Returns storage with room for one more item.
void *vector_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

// The item is evaluated first, so it may itself push to the vector.
#define VECTOR_PUSH(arena, vector, ...)                                                                      \
    do {                                                                                                     \
        __typeof__(*(vector).items) pushed_item = (__VA_ARGS__);                                             \
        (vector).items = vector_grow(arena, (vector).items, (vector).count, &(vector).capacity,              \
                                     sizeof(__typeof__(pushed_item)));                                       \
        (vector).items[(vector).count++] = pushed_item;                                                      \
    } while (0)

#define VECTOR_LAST(vector) ((vector).items[(vector).count - 1])

// Points `item` at each element in turn. The body must not push to the vector.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH(item, vector)                                                                               \
    for (__typeof__(&*(vector).items) item = (vector).items;                                                 \
         item && item != (vector).items + (vector).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__((array)[0])))

typedef VECTOR(const char *) StringList;

bool string_list_contains(const StringList *list, const char *text);

#endif
