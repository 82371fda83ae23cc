// What the files that include a header make of it.
#include <stdlib.h>

#include "link/index_tables.h"

// Includers that reach nothing new still instantiate and launch in ways of their own.
enum { USUAL_INCLUDERS = 3, MOST_CANDIDATES = 128 };

typedef struct {
    IndexedFile *file;
    int nearness;
    bool is_taken;
} Includer;
typedef VECTOR(Includer) Includers;

typedef VECTOR(const OutlinedDefinition *) OutlinedDefinitions;

// A file that is checked in any case costs a whole tree's run nothing more.
static int preference(const IndexedFile *file)
{
    return 2 * file->is_source + file->outline->mentions_cuda;
}

static int compare_includers(const void *left_item, const void *right_item)
{
    const Includer *left = left_item, *right = right_item;
    if (left->file->is_source != right->file->is_source || left->nearness == right->nearness) {
        int order = preference(right->file) - preference(left->file);
        return order ? order : (left->file > right->file) - (left->file < right->file);
    }
    return left->nearness > right->nearness ? -1 : 1;
}

// Sources, and the headers that nothing includes.
static Includers candidates_for(SourceIndex *index, Arena *arena, IndexedFile *header, FileFilter filter)
{
    Includers candidates = {0};
    IndexedFiles seeing = files_seeing(index, arena, header);
    FOR_EACH (each, seeing) {
        IndexedFile *file = *each;
        bool is_outermost = file->outline->has_main || !files_including(index, file).count;
        if (file != header && is_outermost && filter.allows(filter.context, file->path))
            VECTOR_PUSH(arena, candidates, (Includer){file, path_nearness(header->path, file->path), false});
    }
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof(Includer), compare_includers);
    candidates.count = candidates.count < MOST_CANDIDATES ? candidates.count : MOST_CANDIDATES;
    return candidates;
}

static OutlinedDefinitions definitions_at_stake(SourceIndex *index, Arena *arena, IndexedFile *header)
{
    OutlinedDefinitions found = {0};
    FOR_EACH (definition, header->outline->definitions) {
        NamedEntry entry = {.file = header, .definition = definition};
        if (traits_of_entry(index, &entry, DEEPEST_WRAPPER))
            VECTOR_PUSH(arena, found, definition);
    }
    return found;
}

static size_t count_reached(SourceIndex *index, IndexedFile *file, OutlinedDefinitions definitions)
{
    size_t count = 0;
    FOR_EACH (definition, definitions)
        count += map_get_pair(definitions_reached(index, file), *definition, NULL) != NULL;
    return count;
}

static void take(SourceIndex *index, Includer *includer, OutlinedDefinitions *left, StringList *chosen)
{
    size_t kept = 0;
    FOR_EACH (definition, *left)
        if (!map_get_pair(definitions_reached(index, includer->file), *definition, NULL))
            left->items[kept++] = *definition;
    left->count = kept;
    includer->is_taken = true;
    VECTOR_PUSH(index->arena, *chosen, includer->file->path);
}

bool index_is_included(SourceIndex *index, const char *path)
{
    IndexedFile *file = map_get_text(&index->by_path, path);
    return file && files_including(index, file).count;
}

StringList index_includers(SourceIndex *index, const char *path, FileFilter filter)
{
    StringList chosen = {0};
    IndexedFile *header = map_get_text(&index->by_path, path);
    if (!header || header->outline->has_main || !files_including(index, header).count)
        return chosen;
    Arena *scratch = arena_create();
    OutlinedDefinitions all = definitions_at_stake(index, scratch, header), left = all;
    left.items = all.count ? arena_copy(scratch, all.items, all.count * sizeof *all.items) : NULL;
    Includers candidates = all.count ? candidates_for(index, scratch, header, filter) : (Includers){0};
    while (chosen.count < MOST_INCLUDERS) {
        Includer *best = NULL;
        size_t most = 0;
        FOR_EACH (candidate, candidates) {
            size_t count = most < left.count ? count_reached(index, candidate->file, left) : 0;
            if (count > most && (!best || candidate->file->is_source)) {
                best = candidate;
                most = count;
            }
        }
        if (!best)
            break;
        take(index, best, &left, &chosen);
    }
    FOR_EACH (candidate, candidates)
        if (chosen.count < USUAL_INCLUDERS && !candidate->is_taken && candidate->file->is_source &&
            count_reached(index, candidate->file, all))
            take(index, candidate, &left, &chosen);
    // Even one that uses none of it gives it the macros and types that it expects.
    if (!chosen.count && candidates.count)
        take(index, candidates.items, &left, &chosen);
    arena_destroy(scratch);
    return chosen;
}

static bool is_given_runtime_call(SourceIndex *index, IndexedFile *file, NameHash name)
{
    for (size_t i = 0; i < index->count; i++)
        if (file_sees(index, file, &index->files[i]))
            FOR_EACH (wrapper, index->files[i].outline->wrappers)
                if (*wrapper == name)
                    return true;
    return false;
}

bool index_needs_host_pass(SourceIndex *index, const char *path)
{
    IndexedFile *file = map_get_text(&index->by_path, path);
    for (size_t i = 0; file && i < index->count; i++) {
        if (!file_sees(index, file, &index->files[i]))
            continue;
        FOR_EACH (definition, index->files[i].outline->definitions)
            if (definition->depends_on_pass && !(definition->traits & DOES_DEVICE) &&
                ((definition->traits & DOES_HOST_WORK) ||
                 (definition->is_macro && is_given_runtime_call(index, file, definition->name))) &&
                map_get_pair(definitions_reached(index, file), definition, NULL))
                return true;
    }
    return false;
}
