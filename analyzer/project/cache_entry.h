// The form in which the cache keeps one result, with all that must be unchanged for it to hold.
#ifndef TPCHECK_PROJECT_CACHE_ENTRY_H
#define TPCHECK_PROJECT_CACHE_ENTRY_H

#include "support/record.h"

typedef struct {
    const char *path;
    uint64_t stamp;   // a hash of the inode, size and times; while it holds, the content need not be read
    uint64_t content; // a hash; 0 when there is no such file
} FileState;

typedef struct {
    const char *name;
    uint64_t candidates; // a hash of the repository's files whose paths end with the name
} SearchState;

typedef struct {
    VECTOR(FileState) files;
    VECTOR(SearchState) searches;
    const char *payload;
    size_t payload_size;
} CacheEntry;

Text cache_entry_encode(Arena *arena, CacheEntry *entry);

// Returns false for damaged bytes and for another version's. The payload points into the bytes.
bool cache_entry_decode(Arena *arena, const char *bytes, size_t size, CacheEntry *entry);

#endif
