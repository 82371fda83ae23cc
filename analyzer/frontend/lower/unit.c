// Lowering a whole translation unit, one function at a time.
#include "frontend/lower.h"
#include "frontend/lower/templates/templates.h"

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

static void lower_wanted(Lowering *lowering, size_t *done)
{
    for (; *done < lowering->wanted.count; ++*done) {
        lower_function(lowering, lowering->pending.items[lowering->wanted.items[*done]]);
        lowering->body = (Body){0};
        lowering->templates->earlier_steps += lowering->templates->steps;
        lowering->templates->steps = 0;
        arena_destroy(lowering->scratch);
        lowering->scratch = arena_create();
    }
}

// A launch gives one value for each field of each parameter.
static bool have_same_fields(const Function *left, const Function *right)
{
    bool are_same = left->parameters.count == right->parameters.count;
    for (size_t i = 0; are_same && i < left->parameters.count; i++)
        are_same = left->parameters.items[i].fields.count == right->parameters.items[i].fields.count;
    return are_same;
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
    lowering.templates = ARENA_NEW(arena, TemplateState);
    lowering.templates->values = (ValueTable){.arena = arena, .scratch = arena};
    lowering.scratch = arena_create();
    request_functions_within(&lowering, clang_getTranslationUnitCursor(parsed_clang_unit(unit)));
    find_idle_functions(&lowering);
    size_t done = 0;
    lower_wanted(&lowering, &done);
    // Callers mostly come after what they call, and give that its arguments.
    for (size_t first = 0, end = 0; (first = end) < lowering.pending.count;)
        for (size_t i = end = lowering.pending.count; i > first; i--) {
            request_open_template(&lowering, (int)i - 1);
            lower_wanted(&lowering, &done);
        }
    for (size_t i = lowering.pending.count; i > 0; i--) {
        request_untaken_arms(&lowering, (int)i - 1);
        lower_wanted(&lowering, &done);
    }
    FOR_EACH (function, lowering.module->functions)
        if ((*function)->variant_of && !have_same_fields(*function, (*function)->variant_of))
            (*function)->variant_of = NULL;
    arena_destroy(lowering.scratch);
    return lowering.module;
}
