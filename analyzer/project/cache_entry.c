// The form in which the cache keeps one result: a line with the version and a checksum, then a record of the
// dependencies, then the payload.
#include "project/cache_entry.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static const char *heading_for(Arena *arena, const char *body, size_t size)
{
    return text_format(arena, "tpcheck cache 1 %016" PRIx64 "\n", (uint64_t)XXH3_64bits(body, size));
}

static void record_states(Record *record, CacheEntry *entry)
{
    RECORD_VECTOR(record, entry->files);
    FOR_EACH (file, entry->files) {
        record_string(record, &file->path);
        RECORD_MEMBER(record, file->stamp, UINT64_MAX);
        RECORD_MEMBER(record, file->content, UINT64_MAX);
    }
    RECORD_VECTOR(record, entry->searches);
    FOR_EACH (search, entry->searches) {
        record_string(record, &search->name);
        RECORD_MEMBER(record, search->candidates, UINT64_MAX);
    }
}

Text cache_entry_encode(Arena *arena, CacheEntry *entry)
{
    Record body = record_writer(arena);
    record_states(&body, entry);
    text_append_bytes(&body.written, entry->payload, entry->payload_size);
    Text text = {.arena = arena};
    text_append(&text, "%s", heading_for(arena, body.written.bytes, body.written.length));
    text_append_bytes(&text, body.written.bytes, body.written.length);
    return text;
}

bool cache_entry_decode(Arena *arena, const char *bytes, size_t size, CacheEntry *entry)
{
    size_t start = strlen(heading_for(arena, "", 0));
    if (size < start || memcmp(bytes, heading_for(arena, bytes + start, size - start), start) != 0)
        return false;
    Record body = record_reader(arena, bytes + start, size - start);
    *entry = (CacheEntry){0};
    record_states(&body, entry);
    entry->payload = body.next;
    entry->payload_size = (size_t)(body.end - body.next);
    return !body.is_damaged;
}
