// An entry is a line with the format's version and the hash of the rest, and then a record.
#include "frontend/cache_entry.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "support/files.h"

const char *cache_hash(Arena *arena, const void *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return text_format(arena, "%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64, (uint64_t)hash.low64);
}

static const char *seal(Arena *arena, const char *bytes, size_t size)
{
    return text_format(arena, "tpcheck headers 1 %s\n", cache_hash(arena, bytes, size));
}

void cache_touch(const char *path)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
    utimensat(AT_FDCWD, path, times, 0);
}

bool cache_entry_read(Arena *arena, const char *path, Record *reader)
{
    size_t size = 0, start = strlen(seal(arena, "", 0));
    const char *bytes = file_read(arena, path, &size);
    if (!bytes || size < start || !text_starts_with(bytes, seal(arena, bytes + start, size - start)))
        return false;
    cache_touch(path);
    *reader = record_reader(arena, bytes + start, size - start);
    return true;
}

bool cache_entry_write(Arena *arena, const char *path, const Record *writer)
{
    const char *bytes = text_string(&writer->written);
    Text entry = {.arena = arena};
    text_append(&entry, "%s", seal(arena, bytes, writer->written.length));
    text_append_bytes(&entry, bytes, writer->written.length);
    return file_replace(arena, path, entry.bytes, entry.length);
}
