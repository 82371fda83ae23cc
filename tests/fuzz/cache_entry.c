// Fuzzes the readers of cache entries and of workers' answers.
#include <inttypes.h>
#include <xxhash.h>

#include "project/cache_entry.h"
#include "project/unit.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena *arena = arena_create();
    // With a true checksum in front, so that the bytes get past it.
    Text text = {.arena = arena};
    text_append(&text, "tpcheck cache 1 %016" PRIx64 "\n", (uint64_t)XXH3_64bits(bytes, size));
    text_append_bytes(&text, (const char *)bytes, size);
    CacheEntry entry;
    if (cache_entry_decode(arena, arena_copy(arena, text.bytes, text.length), text.length, &entry)) {
        Record payload = record_reader(arena, entry.payload, entry.payload_size);
        record_unit_result(&payload, &(UnitResult){0});
        record_dependencies(&payload, &(Dependencies){0});
    }
    arena_destroy(arena);
    return 0;
}
