// Fuzzes the readers of what the cache holds, and of workers' answers.
#include "project/work.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena *arena = arena_create();
    Record payload = record_reader(arena, (const char *)bytes, size), answer = payload, outline = payload;
    payload.root = "/project";
    record_unit_result(&payload, &(UnitResult){0});
    record_dependencies(&payload, &(Dependencies){0});
    record_worker_answer(&answer, &(WorkerAnswer){0});
    record_outline(&outline, &(Outline){0});
    arena_destroy(arena);
    return 0;
}
