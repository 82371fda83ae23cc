// The front end's small files in the cache: named by a hash, and sealed so that damage shows.
#ifndef TPCHECK_FRONTEND_CACHE_ENTRY_H
#define TPCHECK_FRONTEND_CACHE_ENTRY_H

#include "support/record.h"

// 32 hexadecimal digits.
const char *cache_hash(Arena *arena, const void *bytes, size_t size);

// Returns false for an entry that is missing, damaged or of another version. Marks the entry as used.
bool cache_entry_read(Arena *arena, const char *path, Record *reader);

bool cache_entry_write(Arena *arena, const char *path, const Record *writer);

// Keeps a file from being evicted as unused. Only its access time changes, since clang checks the other.
void cache_touch(const char *path);

#endif
