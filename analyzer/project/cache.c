// Results kept between runs. A failure of any kind here is a miss.
//
// An entry is a record of its dependencies and then the payload, with paths relative to the repository. It
// has two names: one for the checkout that made it, and one under which any other checkout may try it.
#include "project/cache.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "frontend/cache_entry.h"
#include "frontend/repository.h"
#include "support/files.h"
#include "support/path.h"

// Some file systems keep times no finer than this, so a newer file could change again under the same stamp.
enum { SETTLING_SECONDS = 2 };

typedef struct {
    const char *path;
    uint64_t stamp;   // while it holds, the content need not be read
    uint64_t content; // a hash; 0 when there is no such file
} FileState;

typedef struct {
    const char *name;
    uint64_t candidates; // a hash of the repository's files whose paths end with the name
} SearchState;

typedef struct {
    VECTOR(FileState) files;
    VECTOR(SearchState) searches;
} EntryStates;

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

static uint64_t stamp_of(const struct stat *status)
{
    return hash_numbers(hash_numbers(status->st_ino, (uint64_t)status->st_size, status->st_mtim),
                        status->st_dev, status->st_ctim);
}

uint64_t settled_stamp(const struct stat *status, time_t now)
{
    return status->st_ctim.tv_sec && status->st_ctim.tv_sec + SETTLING_SECONDS < now ? stamp_of(status) : 0;
}

static KnownFile *known_file(Cache *cache, const char *path, bool looks_again)
{
    void **slot = map_slot(cache->arena, &cache->files, path, strlen(path));
    if (*slot && !looks_again)
        return *slot;
    if (!*slot)
        *slot = ARENA_NEW(cache->arena, KnownFile);
    KnownFile now = {0}, *known = *slot;
    const SourceText *overlay = file_source_overlay(cache->overlays, path);
    if (overlay)
        now = (KnownFile){.content = XXH3_64bits(overlay->bytes, overlay->size) | 1, .has_content = true};
    else if (stat(path, &now.status) == 0)
        now.stamp = stamp_of(&now.status);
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
        hash = XXH3_64bits_withSeed(*path + strlen(root), strlen(*path + strlen(root)), hash);
    return hash;
}

static const char *entry_path(Arena *arena, const Cache *cache, const CacheKey *key, bool is_shared)
{
    const char *root = key->repository && !is_shared ? key->repository : "";
    return text_format(arena, "%s/results/%s-%.8s", cache->folder,
                       cache_hash(arena, key->question.bytes, key->question.length),
                       cache_hash(arena, root, strlen(root)));
}

static void record_states(Record *record, EntryStates *states)
{
    RECORD_VECTOR(record, states->files);
    FOR_EACH (file, states->files) {
        record_string(record, &file->path);
        RECORD_MEMBER(record, file->stamp, UINT64_MAX);
        RECORD_MEMBER(record, file->content, UINT64_MAX);
    }
    RECORD_VECTOR(record, states->searches);
    FOR_EACH (search, states->searches) {
        record_string(record, &search->name);
        RECORD_MEMBER(record, search->candidates, UINT64_MAX);
    }
}

static bool is_current(Cache *cache, const CacheKey *key, const EntryStates *states)
{
    // Going on after a change teaches the hashes of the unchanged files, which the new entry will need.
    bool is_unchanged = true;
    FOR_EACH (state, states->files) {
        KnownFile *file = known_file(cache, state->path, false);
        if (state->stamp && state->stamp == file->stamp && !file->has_content) {
            file->content = state->content;
            file->has_content = true;
        }
        is_unchanged = is_unchanged && content_of(file, state->path) == state->content;
    }
    FOR_EACH (search, states->searches)
        is_unchanged =
            is_unchanged && hash_candidates(cache, key->repository, search->name) == search->candidates;
    return is_unchanged;
}

bool cache_get(Cache *cache, const CacheKey *key, Record *reader)
{
    if (!cache->folder)
        return false;
    Arena *scratch = arena_create();
    Record entry = {0};
    EntryStates states = {0};
    bool is_hit =
        cache_entry_read(scratch, entry_path(scratch, cache, key, false), &entry) ||
        (key->repository && cache_entry_read(scratch, entry_path(scratch, cache, key, true), &entry));
    entry.root = key->repository;
    if (is_hit)
        record_states(&entry, &states);
    is_hit = is_hit && !entry.is_damaged && is_current(cache, key, &states);
    if (is_hit) {
        size_t size = (size_t)(entry.end - entry.next);
        *reader = record_reader(cache->arena, arena_copy(cache->arena, entry.next, size), size);
        reader->root = key->repository;
    }
    arena_destroy(scratch);
    return is_hit;
}

static bool is_before(struct timespec left, struct timespec right)
{
    return left.tv_sec < right.tv_sec || (left.tv_sec == right.tv_sec && left.tv_nsec < right.tv_nsec);
}

static bool describe_files(Cache *cache, Arena *arena, const StringList *paths, struct timespec started,
                           EntryStates *states)
{
    FOR_EACH (path, *paths) {
        bool was_there = known_file(cache, *path, false)->stamp != 0;
        KnownFile *file = known_file(cache, *path, true);
        uint64_t content = content_of(file, *path);
        if (file_source_overlay(cache->overlays, *path) || (was_there && !file->stamp) ||
            (S_ISREG(file->status.st_mode) && !is_before(file->status.st_ctim, started)))
            return false;
        VECTOR_PUSH(arena, states->files,
                    (FileState){*path, settled_stamp(&file->status, started.tv_sec), content});
    }
    return true;
}

bool cache_write(Arena *arena, const char *path, const Record *writer)
{
    mode_t mask = umask(077);
    bool is_written =
        folder_create(arena, path_folder(arena, path), 0700) && cache_entry_write(arena, path, writer);
    umask(mask);
    return is_written;
}

void cache_put(Cache *cache, const CacheKey *key, Text payload, const Dependencies *dependencies,
               struct timespec started)
{
    if (!cache->folder)
        return;
    Arena *scratch = arena_create();
    EntryStates states = {0};
    FOR_EACH (name, dependencies->searched_names)
        VECTOR_PUSH(scratch, states.searches,
                    (SearchState){*name, hash_candidates(cache, key->repository, *name)});
    if (describe_files(cache, scratch, &dependencies->paths, started, &states)) {
        Record entry = {.written = {.arena = scratch}, .root = key->repository};
        record_states(&entry, &states);
        text_append_bytes(&entry.written, text_string(&payload), payload.length);
        const char *own = entry_path(scratch, cache, key, false),
                   *shared = entry_path(scratch, cache, key, true);
        if (cache_write(scratch, own, &entry) && key->repository) {
            unlink(shared);
            linkat(AT_FDCWD, own, AT_FDCWD, shared, 0);
        }
    }
    arena_destroy(scratch);
}
