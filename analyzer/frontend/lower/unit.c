// Lowering a whole translation unit, one function at a time.
#include "frontend/lower.h"
#include "frontend/lower/lowering.h"

Module *lower_unit(Arena *arena, ParsedUnit *unit, const ProjectCalls *project_calls)
{
    static const ProjectCalls none = {0};
    Lowering lowering = {
        .arena = arena, .unit = unit, .project_calls = project_calls ? project_calls : &none};
    lowering.module = ARENA_NEW(arena, Module);
    lowering.module->per_thread_default_stream = parsed_has_per_thread_default_stream(unit);
    lowering.integer =
        arena_copy(arena, &(Layout){.scalar = INT_SCALAR, .size = 4, .name = ""}, sizeof(Layout));
    lowering.boolean =
        arena_copy(arena, &(Layout){.scalar = BOOL_SCALAR, .size = 1, .name = ""}, sizeof(Layout));
    lowering.scratch = arena_create();
    request_functions_within(&lowering, clang_getTranslationUnitCursor(parsed_clang_unit(unit)));
    for (size_t i = 0; i < lowering.pending.count; i++) {
        lower_function(&lowering, lowering.pending.items[i]);
        arena_destroy(lowering.scratch);
        lowering.scratch = arena_create();
    }
    arena_destroy(lowering.scratch);
    return lowering.module;
}
