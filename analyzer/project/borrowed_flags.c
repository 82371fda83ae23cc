// Flags for a file that the compile database does not list. Includes are followed by their text alone.
#include "project/borrowed_flags.h"

#include <stdlib.h>
#include <string.h>

#include "project/source_scan.h"
#include "support/files.h"
#include "support/path.h"

// The search for an includer gives up after this many entries, the farthest being the least likely.
enum { MOST_LENDERS_TRIED = 256 };

typedef struct {
    DatabaseEntry *entry;
    bool is_cuda;
    size_t shared_folders, order;
} Lender;

static const char *resolve_include(Project *project, Arena *arena, const CompilerFlags *flags,
                                   const char *includer, const char *name)
{
    const char *path = path_join(arena, path_folder(arena, includer), name);
    for (size_t i = 0; !file_is_regular(path); i++) {
        if (i == flags->folders.count)
            return NULL;
        path = path_join(arena, flags->folders.items[i], name);
    }
    return path_resolve_among(project->arena, &project->known_paths, "/", path);
}

// What an earlier entry reached did not lead to the wanted file, so `visited` is shared between them.
static bool includes(Project *project, Arena *scratch, DatabaseEntry *entry, const char *wanted, Map *visited)
{
    const CompilerFlags *flags = &database_flags(project, entry)->flags;
    StringList pending = {0};
    VECTOR_PUSH(scratch, pending, entry->path);
    while (pending.count) {
        const char *includer = pending.items[--pending.count];
        const Outline *scan = source_scan(project, includer);
        FOR_EACH (name, scan->includes) {
            const char *path = resolve_include(project, scratch, flags, includer, *name);
            if (text_equal(path, wanted))
                return true;
            if (path && !map_get_text(visited, path)) {
                map_put_text(scratch, visited, path, entry);
                VECTOR_PUSH(scratch, pending, path);
            }
        }
    }
    return false;
}

static int compare_lenders(const void *left_item, const void *right_item)
{
    const Lender *left = left_item, *right = right_item;
    if (left->is_cuda != right->is_cuda)
        return left->is_cuda ? -1 : 1;
    if (left->shared_folders != right->shared_folders)
        return left->shared_folders > right->shared_folders ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

DatabaseEntry *find_lender(Project *project, const Database *database, const char *path)
{
    Arena *scratch = arena_create();
    size_t count = database->entries.count;
    Lender *lenders = ARENA_ARRAY(scratch, Lender, count);
    for (size_t i = 0; i < count; i++) {
        DatabaseEntry *entry = database->entries.items[i];
        lenders[i] = (Lender){entry, file_kind(entry->path) == FILE_CUDA_SOURCE, 0, i};
        for (size_t at = 0; path[at] && path[at] == entry->path[at]; at++)
            lenders[i].shared_folders += path[at] == '/';
    }
    qsort(lenders, count, sizeof *lenders, compare_lenders);
    count = count < MOST_LENDERS_TRIED ? count : MOST_LENDERS_TRIED;
    DatabaseEntry *found = NULL;
    Map visited = {0};
    for (size_t i = 0; i < count && !found; i++)
        if (file_kind(lenders[i].entry->path) != FILE_OTHER &&
            includes(project, scratch, lenders[i].entry, path, &visited))
            found = lenders[i].entry;
    for (size_t i = 0; i < count && !found; i++)
        if (database_uses_cuda(project, lenders[i].entry))
            found = lenders[i].entry;
    arena_destroy(scratch);
    return found;
}
