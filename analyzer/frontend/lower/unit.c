// Lowering a whole translation unit, one function at a time.
#include <string.h>

#include "frontend/lower.h"
#include "frontend/lower/lowering.h"

// A file that defines the macro itself is checked as its author means it to run.
static bool asks_for_per_thread_streams(CXTranslationUnit unit)
{
    static const char directive[] = "#define CUDA_API_PER_THREAD_DEFAULT_STREAM";
    CXString path = clang_getTranslationUnitSpelling(unit);
    CXFile file = clang_getFile(unit, clang_getCString(path));
    clang_disposeString(path);
    size_t size = 0;
    const char *text = file ? clang_getFileContents(unit, file, &size) : NULL;
    const char *found = text ? memmem(text, size, directive, sizeof directive - 1) : NULL;
    return found && (found == text || found[-1] == '\n');
}

Module *lower_unit(Arena *arena, ParsedUnit *unit, const ProjectCalls *project_calls)
{
    static const ProjectCalls none = {0};
    Lowering lowering = {
        .arena = arena, .unit = unit, .project_calls = project_calls ? project_calls : &none};
    lowering.module = ARENA_NEW(arena, Module);
    lowering.module->per_thread_default_stream =
        parsed_has_per_thread_default_stream(unit) || asks_for_per_thread_streams(parsed_clang_unit(unit));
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
