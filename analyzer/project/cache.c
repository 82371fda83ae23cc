// Results kept between runs. A failure of any kind here is a miss.
#include "project/cache.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "frontend/cache_entry.h"
#include "frontend/repository.h"
#include "project/cache_entry.h"
#include "support/files.h"
#include "support/path.h"
#include "support/source_text.h"

// Some file systems keep times no finer than this, so a newer file could change again under the same stamp.
enum { SETTLING_SECONDS = 2 };

typedef struct {
    uint64_t stamp, content;
    bool has_content;
    struct stat status; // zeroed when there is no such file
} KnownFile;

static uint64_t hash_numbers(uint64_t first, uint64_t second, struct timespec time)
{
    uint64_t numbers[] = {first, second, (uint64_t)time.tv_sec, (uint64_t)time.tv_nsec};
    return XXH3_64bits(numbers, sizeof numbers) | 1;
}

static KnownFile *known_file(Cache *cache, const char *path, bool looks_again)
{
    void **slot = map_slot(cache->arena, &cache->files, path, strlen(path));
    if (*slot && !looks_again)
        return *slot;
    if (!*slot)
        *slot = ARENA_NEW(cache->arena, KnownFile);
    KnownFile now = {0}, *known = *slot;
    const struct stat *status = &now.status;
    if (stat(path, &now.status) == 0)
        now.stamp = hash_numbers(hash_numbers(status->st_ino, (uint64_t)status->st_size, status->st_mtim),
                                 status->st_dev, status->st_ctim);
    else
        now = (KnownFile){.has_content = true};
    if (!now.stamp || now.stamp != known->stamp)
        *known = now;
    return known;
}

static uint64_t content_of(KnownFile *file, const char *path)
{
    if (file->has_content)
        return file->content;
    Arena *arena = arena_create();
    size_t size = 0;
    // Only the checker's own libraries are this large; their size and date identify them well enough.
    if (file->status.st_size > SOURCE_SIZE_LIMIT / 4 && strstr(path_name(path), ".so")) {
        file->content = hash_numbers(0, (uint64_t)file->status.st_size, file->status.st_mtim);
    } else {
        const char *bytes = file_read(arena, path, &size);
        file->content = bytes ? XXH3_64bits(bytes, size) | 1 : 2;
    }
    arena_destroy(arena);
    file->has_content = true;
    return file->content;
}

static uint64_t hash_candidates(Cache *cache, const char *root, const char *name)
{
    if (!root)
        return 0;
    void **slot = map_slot(cache->arena, &cache->repositories, root, strlen(root));
    if (!*slot)
        *slot =
            arena_copy(cache->arena, &(Repository){.arena = cache->arena, .root = root}, sizeof(Repository));
    uint64_t hash = 0;
    StringList candidates = repository_candidates(*slot, name);
    FOR_EACH (path, candidates)
        hash = XXH3_64bits_withSeed(*path, strlen(*path), hash);
    return hash;
}

static const char *entry_path(Cache *cache, const CacheKey *key)
{
    return text_format(cache->arena, "%s/results/%s", cache->folder,
                       cache_hash(cache->arena, key->question.bytes, key->question.length));
}

static bool is_current(Cache *cache, const CacheKey *key, const CacheEntry *entry)
{
    // Going on after a change teaches the hashes of the unchanged files, which the new entry will need.
    bool is_unchanged = true;
    FOR_EACH (state, entry->files) {
        KnownFile *file = known_file(cache, state->path, false);
        if (state->stamp && state->stamp == file->stamp && !file->has_content) {
            file->content = state->content;
            file->has_content = true;
        }
        is_unchanged = is_unchanged && content_of(file, state->path) == state->content;
    }
    FOR_EACH (search, entry->searches)
        is_unchanged =
            is_unchanged && hash_candidates(cache, key->repository, search->name) == search->candidates;
    return is_unchanged;
}

bool cache_get(Cache *cache, const CacheKey *key, Record *reader)
{
    if (!cache->folder)
        return false;
    Arena *scratch = arena_create();
    const char *path = entry_path(cache, key);
    size_t size = 0;
    const char *bytes = file_read(scratch, path, &size);
    CacheEntry entry;
    bool is_hit = bytes && cache_entry_decode(scratch, bytes, size, &entry) && is_current(cache, key, &entry);
    if (is_hit) {
        *reader = record_reader(cache->arena, arena_copy(cache->arena, entry.payload, entry.payload_size),
                                entry.payload_size);
        utimensat(AT_FDCWD, path, NULL, 0); // trimming goes by the last use
    }
    arena_destroy(scratch);
    return is_hit;
}

static bool is_before(struct timespec left, struct timespec right)
{
    return left.tv_sec < right.tv_sec || (left.tv_sec == right.tv_sec && left.tv_nsec < right.tv_nsec);
}

static bool describe_files(Cache *cache, Arena *arena, const StringList *paths, struct timespec started,
                           CacheEntry *entry)
{
    FOR_EACH (path, *paths) {
        bool was_there = known_file(cache, *path, false)->stamp != 0;
        KnownFile *file = known_file(cache, *path, true);
        uint64_t content = content_of(file, *path);
        struct timespec changed = file->status.st_ctim;
        if ((was_there && !file->stamp) || (S_ISREG(file->status.st_mode) && !is_before(changed, started)))
            return false;
        bool is_settled = changed.tv_sec + SETTLING_SECONDS < started.tv_sec;
        VECTOR_PUSH(arena, entry->files, (FileState){*path, is_settled ? file->stamp : 0, content});
    }
    return true;
}

void cache_put(Cache *cache, const CacheKey *key, Text payload, const Dependencies *dependencies,
               struct timespec started)
{
    if (!cache->folder)
        return;
    Arena *scratch = arena_create();
    CacheEntry entry = {.payload = payload.bytes, .payload_size = payload.length};
    FOR_EACH (name, dependencies->searched_names)
        VECTOR_PUSH(scratch, entry.searches,
                    (SearchState){*name, hash_candidates(cache, key->repository, *name)});
    const char *path = entry_path(cache, key);
    if (describe_files(cache, scratch, &dependencies->paths, started, &entry) &&
        folder_create(scratch, path_folder(scratch, path), 0700)) {
        Text text = cache_entry_encode(scratch, &entry);
        mode_t mask = umask(077);
        file_replace(scratch, path, text.bytes, text.length);
        umask(mask);
    }
    arena_destroy(scratch);
}
