// Where the lines of the host findings are in the running program.
#include "runtime-verify/inject/watched_code.h"

#include <link.h>

enum { SCOPE_END_LINES = 8 };

typedef struct {
    const char *name;
    uintptr_t base;
} LoadedObject;

typedef struct {
    Arena *arena;
    bool is_started;
    VECTOR(LoadedObject) fresh;
} Listing;

static Map known_objects;
static unsigned long long known_loads;

// Only lists: the loader's lock is held here.
static int list_object(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    Listing *listing = argument;
    if (!listing->is_started && object->dlpi_adds == known_loads)
        return 1;
    listing->is_started = true;
    known_loads = object->dlpi_adds;
    if (!map_get_text(&known_objects, object->dlpi_name)) {
        char *name = text_copy(listing->arena, object->dlpi_name);
        map_put_text(listing->arena, &known_objects, name, name);
        VECTOR_PUSH(listing->arena, listing->fresh, (LoadedObject){name, object->dlpi_addr});
    }
    return 0;
}

static void add_lines(Arena *arena, const DebugFile *file, uintptr_t base, Watch *watch, WatchedCode *code)
{
    for (const WatchedLine *line = watch->lines; line < watch->lines + watch->line_count; line++) {
        CodeRanges ranges = debug_file_find_line(arena, file, line);
        for (WatchedLine later = *line;
             line->ends_scope && !ranges.count && ++later.line < line->line + SCOPE_END_LINES;)
            ranges = debug_file_find_line(arena, file, &later);
        FOR_EACH (range, ranges) {
            if (line->role != LINE_USE)
                VECTOR_PUSH(arena, *(line->role == LINE_CALL ? &code->calls : &code->later_calls),
                            (CodeRange){base + range->start, base + range->end, false});
            else if (range->starts_statement && range->end > range->start)
                VECTOR_PUSH(arena, code->uses, (UseAddress){base + range->start, line->line});
        }
    }
    bool needs_second = watch->kind == FINDING_PENDING_COPY || watch->kind == FINDING_STREAM_RACE;
    if (code->calls.count && (code->uses.count || code->later_calls.count || !needs_second))
        watch->seen.has_code = true;
}

void watched_code_update(Arena *arena, Session *session, WatchedCode *codes)
{
    Listing listing = {.arena = arena};
    dl_iterate_phdr(list_object, &listing);
    FOR_EACH (object, listing.fresh) {
        Arena *scratch = arena_create();
        const char *path = loaded_object_path(scratch, object->name);
        DebugFile *file =
            *object->name && loaded_object_is_system(path) ? NULL : debug_file_open(scratch, path);
        for (size_t i = 0; file && i < session->watch_count; i++)
            add_lines(arena, file, object->base, &session->watches[i], &codes[i]);
        if (file)
            debug_file_close(file);
        arena_destroy(scratch);
    }
}

bool ranges_hold_call(const CodeRanges *ranges, const CallStack *stack)
{
    FOR_EACH (range, *ranges)
        for (size_t i = 0; i < stack->count; i++)
            if (stack->addresses[i] >= range->start && stack->addresses[i] < range->end)
                return true;
    return false;
}
