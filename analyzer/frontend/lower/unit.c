// Lowering a whole translation unit, one function at a time.
#include "frontend/lower.h"
#include "frontend/lower/lowering.h"

// The macro works where it comes before the runtime's header, which nvcc includes ahead of its own files.
static bool asks_for_per_thread_streams(Lowering *lowering)
{
    const Source *source = parsed_main_source(lowering->unit);
    if (text_ends_with(source->path, ".cu") || text_ends_with(source->path, ".cuh"))
        return false;
    for (const Token *directive = NULL; (directive = tokens_next_directive(&source->tokens, directive));)
        if (token_is(directive, "define") && token_is(directive + 1, "CUDA_API_PER_THREAD_DEFAULT_STREAM"))
            return true;
    return false;
}

Module *lower_unit(Arena *arena, ParsedUnit *unit, const ProjectCalls *project_calls)
{
    static const ProjectCalls none = {0};
    Lowering lowering = {
        .arena = arena, .unit = unit, .project_calls = project_calls ? project_calls : &none};
    lowering.module = ARENA_NEW(arena, Module);
    lowering.module->per_thread_default_stream =
        parsed_has_per_thread_default_stream(unit) || asks_for_per_thread_streams(&lowering);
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
