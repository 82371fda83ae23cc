// Fuzzes the PTX parser, and the instrumenter on whatever it accepts.
#include <stdint.h>

#include "runtime-verify/ptx/arguments.h"
#include "runtime-verify/ptx/instrument.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena *arena = arena_create();
    PtxModule module;
    if (!ptx_parse(arena, text_copy_bytes(arena, (const char *)bytes, size), &module)) {
        ProbePlan plan = {
            .toolkit = "/toolkit", .folder = "/nonexistent", .is_everything = true, .limits_waits = true};
        for (unsigned line = 1; line < 16; line++)
            VECTOR_PUSH(arena, plan.counted, (SourceLine){"caf\303\251.cu", line});
        VECTOR_PUSH(arena, plan.races, (Channel){.writes = plan.counted});
        FOR_EACH (function, module.functions)
            ptx_find_inputs(arena, function);
        ptx_instrument(arena, &module, &plan, "");
    }
    Record table = record_reader(arena, (const char *)bytes, size);
    sites_record(&table, &(ProbeSiteList){0});
    arena_destroy(arena);
    return 0;
}
