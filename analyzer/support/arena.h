// Region allocation: memory comes zeroed and is released all at once.
#ifndef TPCHECK_SUPPORT_ARENA_H
#define TPCHECK_SUPPORT_ARENA_H

#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_create(void);
void arena_destroy(Arena *arena);

// Never fails: running out of memory ends the process with exit status 2.
void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));

#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

#endif
