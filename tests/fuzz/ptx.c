// Fuzzes the PTX parser, and the instrumenter on whatever it accepts.
#include <stdint.h>

#include "runtime-verify/ptx/instrument.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena *arena = arena_create();
    PtxModule module;
    if (!ptx_parse(arena, text_copy_bytes(arena, (const char *)bytes, size), &module)) {
        ProbePlan plan = {.toolkit = "/toolkit", .folder = "/nonexistent", .is_everything = true};
        ptx_instrument(arena, &module, &plan, "");
    }
    Record table = record_reader(arena, (const char *)bytes, size);
    sites_record(&table, &(SiteList){0});
    arena_destroy(arena);
    return 0;
}
