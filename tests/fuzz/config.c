// Fuzzes the reader of .tpcheck.yaml, and its patterns for paths.
#include <stdint.h>

#include "project/config.h"
#include "project/patterns.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena *arena = arena_create();
    Report report = {.arena = arena};
    const Config *config = config_parse(&report, "/project/.tpcheck.yaml", (const char *)bytes, size);
    patterns_match(arena, &config->excluded, config->folder, "/project/third_party/a/b.cu");
    arena_destroy(arena);
    return 0;
}
