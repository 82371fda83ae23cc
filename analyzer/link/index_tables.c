// The tables of the index: includes in both directions, and definitions by name.
#include "link/index_tables.h"

#include <string.h>

#include "support/path.h"

// A name with more definitions than this, such as `get`, says nothing of which is meant.
enum { MOST_NAMESAKES = 256 };

static void add_under(SourceIndex *index, Map *map, const char *name, IndexedFile *file)
{
    IndexedFiles **files = (IndexedFiles **)map_slot(index->arena, map, name, strlen(name));
    if (!*files)
        *files = ARENA_NEW(index->arena, IndexedFiles);
    if (!(*files)->count || VECTOR_LAST(**files) != file)
        VECTOR_PUSH(index->arena, **files, file);
}

SourceIndex *index_create(Arena *arena, OutlinedFiles files)
{
    SourceIndex *index = ARENA_NEW(arena, SourceIndex);
    *index = (SourceIndex){.arena = arena, .files = ARENA_ARRAY(arena, IndexedFile, files.count)};
    FOR_EACH (given, files) {
        IndexedFile *file = &index->files[index->count];
        *file = (IndexedFile){.path = given->path,
                              .is_source = given->is_source,
                              .outline = &given->outline,
                              .number = index->count++};
        map_put_text(arena, &index->by_path, file->path, file);
        add_under(index, &index->by_file_name, path_name(file->path), file);
    }
    return index;
}

const Outline *index_outline(const SourceIndex *index, const char *path)
{
    const IndexedFile *file = map_get_text(&index->by_path, path);
    return file ? file->outline : NULL;
}

NameHashes uses_of(const IndexedFile *file, const OutlinedDefinition *definition)
{
    return definition->use_count ? (NameHashes){.items = file->outline->uses.items + definition->first_use,
                                                .count = definition->use_count}
                                 : (NameHashes){0};
}

int path_nearness(const char *origin, const char *path)
{
    enum { DEEPEST_FOLDER = 4096 };
    int nearness = 0;
    for (; *origin && *origin == *path; origin++, path++)
        nearness += *path == '/' ? DEEPEST_FOLDER : 0;
    for (; *path; path++)
        nearness -= *path == '/';
    return nearness;
}

// As the front end finds a header that the flags do not: by how its path ends, and nearest first.
static IndexedFile *included_file(SourceIndex *index, const char *includer, const char *name)
{
    const IndexedFiles *candidates = map_get_text(&index->by_file_name, path_name(name));
    if (!candidates)
        return NULL;
    const char *ending = name;
    for (const char *dots; (dots = strstr(ending, "./"));)
        ending = dots + strlen("./");
    if (ending != name) {
        const char *path = path_resolve(index->arena, path_folder(index->arena, includer), name);
        IndexedFile *exact = map_get_text(&index->by_path, path);
        if (exact)
            return exact;
    }
    IndexedFile *best = NULL;
    FOR_EACH (candidate, *candidates) {
        const char *path = (*candidate)->path;
        if (text_ends_with(path, ending) && strlen(path) > strlen(ending) &&
            path[strlen(path) - strlen(ending) - 1] == '/' && !text_equal(path, includer) &&
            (!best || path_nearness(includer, path) > path_nearness(includer, best->path)))
            best = *candidate;
    }
    return best;
}

const char *index_included_file(SourceIndex *index, const char *includer, const char *name)
{
    const IndexedFile *file = included_file(index, includer, name);
    return file ? file->path : NULL;
}

static IndexedFiles files_included(SourceIndex *index, IndexedFile *file)
{
    for (size_t i = 0; !file->knows_included && i < file->outline->includes.count; i++) {
        IndexedFile *included = included_file(index, file->path, file->outline->includes.items[i]);
        if (included)
            VECTOR_PUSH(index->arena, file->included, included);
    }
    file->knows_included = true;
    return file->included;
}

IndexedFiles files_including(SourceIndex *index, IndexedFile *file)
{
    if (file->knows_includers)
        return file->includers;
    file->knows_includers = true;
    for (size_t i = index->by_included_name.count ? index->count : 0; i < index->count; i++)
        FOR_EACH (name, index->files[i].outline->includes)
            add_under(index, &index->by_included_name, path_name(*name), &index->files[i]);
    const IndexedFiles *candidates = map_get_text(&index->by_included_name, path_name(file->path));
    for (size_t i = 0; candidates && i < candidates->count; i++) {
        IndexedFiles included = files_included(index, candidates->items[i]);
        bool includes_it = false;
        FOR_EACH (each, included)
            includes_it |= *each == file;
        if (includes_it)
            VECTOR_PUSH(index->arena, file->includers, candidates->items[i]);
    }
    return file->includers;
}

static bool has_bit(const uint8_t *bits, const IndexedFile *file)
{
    return bits[file->number / 8] >> file->number % 8 & 1;
}

static IndexedFiles closure(SourceIndex *index, Arena *arena, IndexedFile *file, uint8_t *bits,
                            IndexedFiles (*step)(SourceIndex *, IndexedFile *))
{
    IndexedFiles found = {0};
    for (size_t next = 0; next <= found.count; next++) {
        IndexedFiles more = next ? step(index, found.items[next - 1]) : (IndexedFiles){&file, 1, 1};
        FOR_EACH (each, more)
            if (!has_bit(bits, *each)) {
                bits[(*each)->number / 8] |= (uint8_t)(1 << (*each)->number % 8);
                VECTOR_PUSH(arena, found, *each);
            }
    }
    return found;
}

IndexedFiles files_seeing(SourceIndex *index, Arena *arena, IndexedFile *file)
{
    return closure(index, arena, file, arena_allocate(arena, index->count / 8 + 1), files_including);
}

bool file_sees(SourceIndex *index, IndexedFile *file, const IndexedFile *other)
{
    if (!file->sees) {
        file->sees = arena_allocate(index->arena, index->count / 8 + 1);
        closure(index, index->arena, file, file->sees, files_included);
    }
    return has_bit(file->sees, other);
}

static void add_entry(SourceIndex *index, NamedEntry *entry, NamedEntry content)
{
    NamedEntry **bucket = &index->buckets[content.name / 2 % index->bucket_count];
    *entry = content;
    entry->next = *bucket;
    *bucket = entry;
}

static void fill_buckets(SourceIndex *index)
{
    size_t count = 1;
    for (size_t i = 0; i < index->count; i++)
        count += index->files[i].outline->definitions.count + index->files[i].outline->declarations.count;
    index->bucket_count = count;
    index->buckets = ARENA_ARRAY(index->arena, NamedEntry *, count);
    NamedEntry *entry = ARENA_ARRAY(index->arena, NamedEntry, count);
    for (size_t i = index->count; i > 0; i--) {
        IndexedFile *file = &index->files[i - 1];
        FOR_EACH (definition, file->outline->definitions)
            if (definition->name)
                add_entry(index, entry++,
                          (NamedEntry){.name = definition->name, .file = file, .definition = definition});
        FOR_EACH (name, file->outline->declarations)
            add_entry(index, entry++, (NamedEntry){.name = *name, .file = file});
    }
}

static NamedEntry *first_named(NamedEntry *entry, NameHash name)
{
    while (entry && entry->name != name)
        entry = entry->next;
    return entry;
}

NamedEntry *entry_named(SourceIndex *index, NameHash name)
{
    if (!index->buckets)
        fill_buckets(index);
    name &= ~(NameHash)USE_IS_CALL;
    return first_named(index->buckets[name / 2 % index->bucket_count], name);
}

NamedEntry *entry_after(const NamedEntry *entry)
{
    return first_named(entry->next, entry->name);
}

// Two programs never share a main().
static bool may_link(const IndexedFile *file, const NamedEntry *entry, NameHash owner)
{
    const OutlinedDefinition *definition = entry->definition;
    return definition && definition->is_exported && entry->file->is_source && entry->file != file &&
           !(owner && definition->owner && definition->owner != owner) &&
           !(file->outline->has_main && entry->file->outline->has_main);
}

// Of a version for the CPU and one for the GPU that are equally near, the second is what is checked.
static int rank_of(const IndexedFile *file, const NamedEntry *entry)
{
    return 2 * path_nearness(file->path, entry->file->path) + entry->file->outline->mentions_cuda;
}

NamedEntry *linked_definition(SourceIndex *index, IndexedFile *file, NameHash name, NameHash owner)
{
    NamedEntry *best = NULL;
    bool is_tied = false;
    int seen = 0;
    for (NamedEntry *entry = entry_named(index, name); entry; entry = entry_after(entry)) {
        if (!may_link(file, entry, owner))
            continue;
        if (++seen > MOST_NAMESAKES)
            return NULL;
        int lead = best ? rank_of(file, entry) - rank_of(file, best) : 1;
        is_tied = lead == 0 ? is_tied || entry->file != best->file : lead < 0 && is_tied;
        best = lead > 0 ? entry : best;
    }
    return is_tied ? NULL : best;
}

NamedEntry *declared_definition(SourceIndex *index, IndexedFile *file, NameHash name)
{
    bool is_declared = false;
    for (NamedEntry *entry = entry_named(index, name); entry; entry = entry_after(entry)) {
        if (entry->definition && entry->file == file)
            return NULL;
        is_declared = is_declared || (!entry->definition && file_sees(index, file, entry->file));
    }
    return is_declared ? linked_definition(index, file, name, 0) : NULL;
}

CodeTraits traits_of_entry(SourceIndex *index, NamedEntry *entry, int depth)
{
    if (!(entry->known_depths >> depth & 1)) {
        CodeTraits traits = entry->definition->traits;
        NameHashes uses = depth ? uses_of(entry->file, entry->definition) : (NameHashes){0};
        FOR_EACH (use, uses)
            if (*use & USE_IS_CALL)
                traits |= traits_of_use(index, entry->file, *use, depth - 1);
        entry->traits[depth] = (uint8_t)traits;
        entry->known_depths |= (uint8_t)(1 << depth);
    }
    return entry->traits[depth];
}

CodeTraits traits_of_use(SourceIndex *index, IndexedFile *file, NameHash name, int depth)
{
    const NamedEntry *linked = declared_definition(index, file, name);
    CodeTraits traits = 0;
    for (NamedEntry *entry = entry_named(index, name); entry; entry = entry_after(entry))
        if (entry->definition &&
            ((linked && entry->file == linked->file) || file_sees(index, file, entry->file)))
            traits |= traits_of_entry(index, entry, depth);
    return traits;
}

const Map *definitions_reached(SourceIndex *index, IndexedFile *file)
{
    if (file->reached)
        return file->reached;
    Arena *scratch = arena_create();
    Map *reached = ARENA_NEW(index->arena, Map), names = {0};
    VECTOR(NameHashes) work = {0};
    VECTOR_PUSH(scratch, work, file->outline->uses);
    FOR_EACH (definition, file->outline->definitions)
        *map_pair_slot(index->arena, reached, definition, NULL) = file;
    while (work.count) {
        NameHashes uses = work.items[--work.count];
        FOR_EACH (use, uses) {
            NamedEntry *first = entry_named(index, *use);
            if (!first || map_get_pair(&names, first, NULL))
                continue;
            *map_pair_slot(scratch, &names, first, NULL) = first;
            for (NamedEntry *entry = first; entry; entry = entry_after(entry))
                if (entry->definition && entry->file != file && file_sees(index, file, entry->file)) {
                    *map_pair_slot(index->arena, reached, entry->definition, NULL) = entry->file;
                    VECTOR_PUSH(scratch, work, uses_of(entry->file, entry->definition));
                }
        }
    }
    arena_destroy(scratch);
    return file->reached = reached;
}
