// Searches outwards from the including file, so that a header nearby costs no walk of a large repository.
#include "frontend/repository.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "support/path.h"
#include "support/text.h"

// For when the "repository" is a home folder or the file system's root.
enum { MOST_ENTRIES = 500000 };

static const char *lower_case(Arena *arena, const char *name)
{
    char *copy = text_copy(arena, name);
    for (char *at = copy; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return copy;
}

static void add_file(Repository *repository, const char *path)
{
    const char *name = lower_case(repository->arena, path_name(path));
    void **slot = map_slot(repository->arena, &repository->paths_by_name, name, strlen(name));
    if (!*slot)
        *slot = ARENA_NEW(repository->arena, StringList);
    VECTOR_PUSH(repository->arena, *(StringList *)*slot, path);
}

// Hidden folders and installed packages are not the project's. Links to folders may form loops.
static void read_folder(Repository *repository, const char *folder)
{
    Arena *arena = repository->arena;
    if (map_get_text(&repository->folders_read, folder))
        return;
    map_put_text(arena, &repository->folders_read, folder, repository);
    DIR *stream = opendir(folder);
    if (!stream)
        return;
    StringList below = {0};
    for (struct dirent *entry; repository->entry_count++ < MOST_ENTRIES && (entry = readdir(stream));) {
        const char *name = entry->d_name;
        if (name[0] == '.' || text_equal(name, "site-packages") || text_equal(name, "node_modules"))
            continue;
        const char *path = path_join(arena, folder, name);
        bool is_folder = entry->d_type == DT_DIR;
        if (entry->d_type == DT_UNKNOWN)
            is_folder = file_is_folder(path) && text_equal(path, path_resolve(arena, "/", path));
        if (is_folder)
            VECTOR_PUSH(arena, below, path);
        else
            add_file(repository, path);
    }
    closedir(stream);
    FOR_EACH (path, below)
        read_folder(repository, *path);
}

// "../../common/util.h" is looked for as "common/util.h", and so is "common\util.h".
static const char *ending_of(Arena *arena, const char *name)
{
    Text ending = {.arena = arena};
    char *rest = text_copy(arena, name);
    for (const char *part; (part = strsep(&rest, "/\\"));) {
        if (text_equal(part, ".."))
            ending = (Text){.arena = arena};
        else if (*part && !text_equal(part, "."))
            text_append(&ending, "/%s", part);
    }
    return text_string(&ending);
}

static int compare_by_depth(const void *left, const void *right)
{
    const char *first = *(const char *const *)left, *second = *(const char *const *)right;
    int difference = 0;
    for (const char *at = first; *at; at++)
        difference += *at == '/';
    for (const char *at = second; *at; at++)
        difference -= *at == '/';
    return difference ? difference : strcmp(first, second);
}

static bool has_ending(const char *path, const char *ending, bool ignores_case)
{
    size_t length = strlen(path), wanted = strlen(ending);
    return length >= wanted && (ignores_case ? strcasecmp : strcmp)(path + length - wanted, ending) == 0;
}

static StringList candidates_below(Repository *repository, const char *folder, const char *ending,
                                   bool ignores_case)
{
    read_folder(repository, folder);
    StringList found = {0};
    const StringList *paths =
        map_get_text(&repository->paths_by_name, lower_case(repository->arena, path_name(ending)));
    if (!paths)
        return found;
    FOR_EACH (path, *paths)
        if (has_ending(*path, ending, ignores_case) && path_below(*path, folder) && file_is_regular(*path))
            VECTOR_PUSH(repository->arena, found, *path);
    if (found.count)
        qsort((void *)found.items, found.count, sizeof *found.items, compare_by_depth);
    return found;
}

static const char *find_nearest(Repository *repository, const char *folder, const char *ending,
                                bool ignores_case)
{
    for (;; folder = path_folder(repository->arena, folder)) {
        StringList found = candidates_below(repository, folder, ending, ignores_case);
        if (found.count)
            return found.items[0];
        if (!*path_below(folder, repository->root))
            return NULL;
    }
}

// Code that was written on Windows or macOS may have a name in the wrong case.
const char *repository_find(Repository *repository, const char *folder, const char *name)
{
    if (!repository->root)
        return NULL;
    if (!path_below(folder, repository->root))
        folder = repository->root;
    const char *ending = ending_of(repository->arena, name),
               *exact = find_nearest(repository, folder, ending, false);
    return exact ? exact : find_nearest(repository, folder, ending, true);
}

StringList repository_candidates(Repository *repository, const char *name)
{
    if (!repository->root)
        return (StringList){0};
    return candidates_below(repository, repository->root, ending_of(repository->arena, name), true);
}
