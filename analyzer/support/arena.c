// Region allocation over a list of chunks.
#include "support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer only sees overruns between separate allocations.
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 64 * 1024 };
#endif

typedef struct Chunk {
    struct Chunk *next;
    alignas(max_align_t) char bytes[];
} Chunk;

struct Arena {
    Chunk *chunks;
    char *next;
    size_t left, chunk_size;
};

static void *allocate_or_exit(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory) {
        fputs("error: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

static char *add_chunk(Arena *arena, size_t size)
{
    Chunk *chunk = allocate_or_exit(sizeof(Chunk) + size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

Arena *arena_create(void)
{
    return allocate_or_exit(sizeof(Arena));
}

void arena_destroy(Arena *arena)
{
    if (!arena)
        return;
    while (arena->chunks) {
        Chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    free(arena);
}

void *arena_allocate(Arena *arena, size_t size)
{
    if (size >= CHUNK_SIZE / 4 + 1 || size == 0)
        return add_chunk(arena, size);
    // Nothing that tpcheck stores needs more.
    size = (size + alignof(int64_t) - 1) & ~(alignof(int64_t) - 1);
    if (size > arena->left) {
        // Most scratch arenas stay small, and a chunk has to be cleared whole.
        do
            arena->chunk_size = arena->chunk_size ? arena->chunk_size * 4 : CHUNK_SIZE / 16;
        while (arena->chunk_size < size);
        arena->chunk_size = arena->chunk_size < CHUNK_SIZE ? arena->chunk_size : CHUNK_SIZE;
        arena->next = add_chunk(arena, arena->chunk_size);
        arena->left = arena->chunk_size;
    }
    char *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, size);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}
