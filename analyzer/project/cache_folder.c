// The folder that holds cached results and precompiled headers, and keeping it within bounds.
#include "project/cache_folder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/files.h"
#include "support/path.h"
#include "support/text.h"

typedef struct {
    const char *path;
    uint64_t size;
    struct timespec used;
} CachedFile;
typedef VECTOR(CachedFile) CachedFiles;

static const char *default_folder(Arena *arena)
{
    const char *own = getenv("TPCHECK_CACHE_DIR"), *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (own && *own)
        return own;
    if (caches && *caches == '/')
        return path_join(arena, caches, "tpcheck");
    return home && *home == '/' ? path_join(arena, home, ".cache/tpcheck") : NULL;
}

static void add_marker(Arena *arena, const char *folder, const char *name, const char *text)
{
    const char *path = path_join(arena, folder, name);
    if (!file_is_regular(path))
        file_replace(arena, path, text, strlen(text));
}

const char *cache_folder_open(Arena *arena, const char *requested)
{
    const char *parent = requested ? requested : default_folder(arena);
    if (!parent || !folder_create(arena, parent, 0700))
        return NULL;
    // Trimming must never reach the user's own files, whatever folder they name.
    const char *folder = path_join(arena, path_resolve(arena, ".", parent), "cache-v1");
    struct stat status;
    mkdir(folder, 0700);
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        ((status.st_mode & 077) && chmod(folder, status.st_mode & 0700) != 0) || access(folder, W_OK) != 0)
        return NULL;
    // These keep it out of backups, of git and of tpcheck's own walk.
    add_marker(arena, folder, "CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");
    add_marker(arena, folder, ".gitignore", "*\n");
    return folder;
}

static int compare_times(struct timespec left, struct timespec right)
{
    if (left.tv_sec != right.tv_sec)
        return left.tv_sec < right.tv_sec ? -1 : 1;
    return (left.tv_nsec > right.tv_nsec) - (left.tv_nsec < right.tv_nsec);
}

// The markers at the top are not listed.
static void list_files(Arena *arena, const char *folder, bool is_top, CachedFiles *files)
{
    StringList names;
    folder_list(arena, folder, &names);
    FOR_EACH (name, names) {
        const char *path = path_join(arena, folder, *name);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        bool is_read_later = compare_times(status.st_atim, status.st_mtim) > 0;
        if (S_ISDIR(status.st_mode))
            list_files(arena, path, false, files);
        else if (!is_top)
            VECTOR_PUSH(arena, *files,
                        (CachedFile){path, (uint64_t)status.st_size / (status.st_nlink ? status.st_nlink : 1),
                                     is_read_later ? status.st_atim : status.st_mtim});
    }
}

static int compare_by_use(const void *left, const void *right)
{
    return compare_times(((const CachedFile *)left)->used, ((const CachedFile *)right)->used);
}

void cache_folder_trim(const char *folder, uint64_t size)
{
    Arena *arena = arena_create();
    CachedFiles files = {0};
    list_files(arena, folder, true, &files);
    uint64_t total = 0;
    FOR_EACH (file, files)
        total += file->size;
    if (files.count && total > size)
        qsort(files.items, files.count, sizeof *files.items, compare_by_use);
    for (size_t i = 0; i < files.count && total > size; i++) {
        unlink(files.items[i].path);
        total -= files.items[i].size;
    }
    arena_destroy(arena);
}
