// What the files that include a header make of it.
#include <stdlib.h>
#include <string.h>

#include "link/index_tables.h"
#include "support/path.h"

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

// Those that use CUDA, or else all other functions.
static OutlinedDefinitions definitions_of(SourceIndex *index, Arena *arena, IndexedFile *header,
                                          bool use_cuda)
{
    OutlinedDefinitions found = {0};
    FOR_EACH (definition, header->outline->definitions) {
        NamedEntry entry = {.file = header, .definition = definition};
        CodeTraits traits = traits_of_entry(index, &entry, DEEPEST_WRAPPER);
        if (use_cuda ? traits != 0 : !traits && definition->name && !definition->is_macro)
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

static void remove_reached(SourceIndex *index, IndexedFile *file, OutlinedDefinitions *left)
{
    size_t kept = 0;
    FOR_EACH (definition, *left)
        if (!map_get_pair(definitions_reached(index, file), *definition, NULL))
            left->items[kept++] = *definition;
    left->count = kept;
}

static void take(SourceIndex *index, Includer *includer, StringList *chosen)
{
    includer->is_taken = true;
    VECTOR_PUSH(index->arena, *chosen, includer->file->path);
}

bool index_is_included(SourceIndex *index, const char *path)
{
    IndexedFile *file = map_get_text(&index->by_path, path);
    return file && files_including(index, file).count;
}

StringList index_headers_around_fragment(SourceIndex *index, const char *path)
{
    enum { FOLDERS = 3 };
    StringList headers = {0};
    IndexedFile *file = map_get_text(&index->by_path, path);
    if (!file || file->outline->includes.count || files_including(index, file).count)
        return headers;
    const char *folder = path;
    for (int step = 0; step < FOLDERS; step++) {
        folder = path_folder(index->arena, folder);
        for (const IndexedFile *other = index->files; other < index->files + index->count; other++) {
            const char *name =
                other->is_source || other->outline->includes.count ? NULL : path_below(other->path, folder);
            if (name && other != file && !strchr(name, '/'))
                VECTOR_PUSH(index->arena, headers, other->path);
        }
    }
    return headers;
}

// Takes the includer that reaches most of what is left, again and again.
static void cover(SourceIndex *index, Includers candidates, OutlinedDefinitions left, size_t most_chosen,
                  StringList *chosen)
{
    FOR_EACH (candidate, candidates)
        if (candidate->is_taken)
            remove_reached(index, candidate->file, &left);
    while (chosen->count < most_chosen) {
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
            return;
        take(index, best, chosen);
        remove_reached(index, best->file, &left);
    }
}

// A helper that only loads and stores shows no sign of CUDA, and may still be where a barrier is missing.
static void cover_helpers(SourceIndex *index, Arena *scratch, IndexedFile *header, Includers candidates,
                          StringList *chosen)
{
    Includers with_cuda = {0};
    FOR_EACH (candidate, candidates)
        if (candidate->file->is_source && candidate->file->outline->mentions_cuda)
            VECTOR_PUSH(scratch, with_cuda, *candidate);
    cover(index, with_cuda, definitions_of(index, scratch, header, false), USUAL_INCLUDERS, chosen);
    FOR_EACH (candidate, candidates)
        candidate->is_taken = string_list_contains(chosen, candidate->file->path);
}

static bool only_instantiates(const IndexedFile *file)
{
    FOR_EACH (definition, file->outline->definitions)
        if (definition->name && !definition->is_macro)
            return false;
    return file->is_source;
}

// Such files are generated, one for each size or type, and neighbours differ least. So more are taken from
// all along the list.
static void take_instantiators(SourceIndex *index, Arena *scratch, Includers candidates,
                               OutlinedDefinitions definitions, StringList *chosen)
{
    VECTOR(Includer *) found = {0};
    FOR_EACH (candidate, candidates)
        if (!candidate->is_taken && only_instantiates(candidate->file) &&
            count_reached(index, candidate->file, definitions))
            VECTOR_PUSH(scratch, found, candidate);
    size_t count = found.count < USUAL_INCLUDERS ? found.count : USUAL_INCLUDERS;
    for (size_t i = 1; i <= count && chosen->count < MOST_INCLUDERS; i++)
        take(index, found.items[i * found.count / (count + 1)], chosen);
}

StringList index_includers(SourceIndex *index, const char *path, FileFilter filter)
{
    StringList chosen = {0};
    IndexedFile *header = map_get_text(&index->by_path, path);
    if (!header || header->outline->has_main || !files_including(index, header).count)
        return chosen;
    Arena *scratch = arena_create();
    Includers candidates = candidates_for(index, scratch, header, filter);
    cover(index, candidates, definitions_of(index, scratch, header, true), MOST_INCLUDERS, &chosen);
    cover_helpers(index, scratch, header, candidates, &chosen);
    OutlinedDefinitions all = definitions_of(index, scratch, header, true);
    FOR_EACH (candidate, candidates)
        if (chosen.count < USUAL_INCLUDERS && !candidate->is_taken && candidate->file->is_source &&
            count_reached(index, candidate->file, all))
            take(index, candidate, &chosen);
    take_instantiators(index, scratch, candidates, all, &chosen);
    // Even one that uses none of it gives it the macros and types that it expects.
    if (!chosen.count && all.count && candidates.count)
        take(index, candidates.items, &chosen);
    arena_destroy(scratch);
    return chosen;
}

const char *index_includer_using(SourceIndex *index, const char *path, FileFilter filter,
                                 const char *function)
{
    StringList includers = index_includers(index, path, filter);
    FOR_EACH (includer, includers) {
        const Map *reached = definitions_reached(index, map_get_text(&index->by_path, *includer));
        for (NamedEntry *entry = entry_named(index, hash_of_function(function)); entry;
             entry = entry_after(entry))
            if (entry->definition && map_get_pair(reached, entry->definition, NULL))
                return *includer;
    }
    return NULL;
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
