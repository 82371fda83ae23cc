// Outlines the files of a repository, and keeps the outlines in the cache.
#include "project/source_scan.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "frontend/cache_entry.h"
#include "support/files.h"
#include "support/path.h"

// With no git repository around it, the working directory may be a home folder or the file system's root.
enum { MOST_ENTRIES = 500000, MOST_ENTRIES_WITHOUT_GIT = 20000 };

// Larger files are tables that a tool wrote. They are still read when they are named, or in a named folder.
enum { LARGEST_INDEXED_FILE = 4 * 1024 * 1024 };

typedef struct {
    const char *name; // below the repository
    uint64_t stamp;
    Outline outline;
} StoredOutline;
typedef VECTOR(StoredOutline) StoredOutlines;

typedef struct {
    const char *path;
    uint64_t stamp;
} ListedSource;
typedef VECTOR(ListedSource) ListedSources;

typedef struct {
    Arena *arena;
    size_t entries_left;
    time_t now;
    ListedSources sources;
} SourceWalk;

FileKind file_kind(const char *path)
{
    static const struct {
        const char *extension;
        FileKind kind;
    } kinds[] = {
        {".cu", FILE_CUDA_SOURCE},  {".cuh", FILE_CUDA_HEADER}, {".c", FILE_HOST_SOURCE},
        {".cc", FILE_HOST_SOURCE},  {".cpp", FILE_HOST_SOURCE}, {".cxx", FILE_HOST_SOURCE},
        {".c++", FILE_HOST_SOURCE}, {".h", FILE_HOST_HEADER},   {".hh", FILE_HOST_HEADER},
        {".hpp", FILE_HOST_HEADER}, {".hxx", FILE_HOST_HEADER}, {".inl", FILE_HOST_HEADER},
        {".inc", FILE_HOST_HEADER}, {".ipp", FILE_HOST_HEADER}, {".tpp", FILE_HOST_HEADER},
    };
    const char *extension = path_extension(path);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcasecmp(extension, kinds[i].extension) == 0)
            return kinds[i].kind;
    return FILE_OTHER;
}

// Build output, caches and installed packages are told by what their tools leave in them.
bool folder_is_generated(const StringList *names)
{
    static const char *const marks[] = {"CACHEDIR.TAG", "pyvenv.cfg", "conda-meta", "meson-private"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (string_list_contains(names, marks[i]))
            return true;
    return string_list_contains(names, "CMakeCache.txt") && !string_list_contains(names, "CMakeLists.txt");
}

bool folder_name_is_skipped(const char *name)
{
    return name[0] == '.' || text_equal(name, "CMakeFiles") || text_equal(name, "node_modules") ||
           text_equal(name, "site-packages") || text_starts_with(name, "bazel-");
}

// Asking through the open folder spares the system a walk along each path.
static void add_source(SourceWalk *walk, DIR *folder, const char *path)
{
    struct stat status;
    if (fstatat(dirfd(folder), path_name(path), &status, 0) == 0 && S_ISREG(status.st_mode) &&
        status.st_size <= LARGEST_INDEXED_FILE)
        VECTOR_PUSH(walk->arena, walk->sources, (ListedSource){path, settled_stamp(&status, walk->now)});
}

// Links to folders are not followed, since they may form loops.
static void walk_sources(SourceWalk *walk, const char *folder, bool is_top)
{
    DIR *stream = opendir(folder);
    StringList names = {0}, folders = {0};
    size_t first = walk->sources.count;
    for (struct dirent *entry; stream && walk->entries_left && (entry = readdir(stream));
         walk->entries_left--) {
        if (folder_name_is_skipped(entry->d_name))
            continue;
        const char *path = path_join(walk->arena, folder, entry->d_name);
        bool is_plain = entry->d_type != DT_LNK && (entry->d_type != DT_UNKNOWN ||
                                                    text_equal(path, path_resolve(walk->arena, "/", path)));
        VECTOR_PUSH(walk->arena, names, path_name(path));
        if (is_plain && (entry->d_type == DT_DIR || (entry->d_type == DT_UNKNOWN && file_is_folder(path))))
            VECTOR_PUSH(walk->arena, folders, path);
        else if (is_plain && file_kind(path) != FILE_OTHER)
            add_source(walk, stream, path);
    }
    if (stream)
        closedir(stream);
    if (!is_top && folder_is_generated(&names)) {
        walk->sources.count = first;
        return;
    }
    FOR_EACH (below, folders)
        walk_sources(walk, *below, false);
}

static int compare_sources(const void *left, const void *right)
{
    return strcmp(((const ListedSource *)left)->path, ((const ListedSource *)right)->path);
}

// A part of a folder would depend on the order of its entries. So for one that is too large, the folder of
// the named paths has to do.
static ListedSources list_sources(Arena *arena, const char *repository, const char *named)
{
    bool is_git = access(path_join(arena, repository, ".git"), F_OK) == 0;
    SourceWalk walk = {
        .arena = arena, .entries_left = is_git ? MOST_ENTRIES : MOST_ENTRIES_WITHOUT_GIT, .now = time(NULL)};
    walk_sources(&walk, repository, true);
    const char *below = path_below(named, repository);
    if (!walk.entries_left)
        return below && *below ? list_sources(arena, named, named) : (ListedSources){0};
    if (walk.sources.count)
        qsort(walk.sources.items, walk.sources.count, sizeof *walk.sources.items, compare_sources);
    return walk.sources;
}

const char *repository_of(Project *project, const char *path, const char *folder)
{
    const char *root = project->report->root;
    if (path_below(path, root) && !text_equal(root, "/"))
        return root;
    const char *own = path_find_upwards(project->arena, path_folder(project->arena, path), ".git");
    return own ? own : folder;
}

static Outline read_outline(Project *project, const char *path)
{
    Arena *scratch = arena_create();
    SourceText text = {0};
    const char *error = NULL;
    Outline outline = file_source_read(project->settings->files, scratch, path, &text, &error)
                          ? outline_of_text(project->arena, text.bytes, text.size)
                          : (Outline){.is_unreadable = access(path, R_OK) != 0};
    arena_destroy(scratch);
    return outline;
}

static void record_outlines(Record *record, StoredOutlines *outlines)
{
    RECORD_VECTOR(record, *outlines);
    FOR_EACH (stored, *outlines) {
        record_string(record, &stored->name);
        RECORD_MEMBER(record, stored->stamp, UINT64_MAX);
        record_outline(record, &stored->outline);
    }
}

// The program's own stamp is in the name, since it decides what an outline holds.
static const char *index_path(Project *project, const char *repository)
{
    Arena *arena = project->arena;
    const char *program = path_of_program(arena), *folder = project->cache.folder;
    if (!folder || !program)
        return NULL;
    struct stat status = {0};
    stat(program, &status);
    const char *key = text_format(arena, "%s %lld %lld.%ld", repository, (long long)status.st_size,
                                  (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    return text_format(arena, "%s/results/%s.index", folder, cache_hash(arena, key, strlen(key)));
}

static StoredOutlines load_outlines(Project *project, Arena *scratch, const char *path)
{
    StoredOutlines outlines = {0};
    Record reader;
    if (!path || !cache_entry_read(scratch, path, &reader))
        return outlines;
    reader.written.arena = project->arena;
    record_outlines(&reader, &outlines);
    return reader.is_damaged ? (StoredOutlines){0} : outlines;
}

static OutlinedFiles outline_repository(Project *project, const char *repository)
{
    Arena *arena = project->arena, *scratch = arena_create();
    const char *stored_path = index_path(project, repository);
    StoredOutlines old = load_outlines(project, scratch, stored_path), current = {0};
    ListedSources sources = list_sources(scratch, repository, project->main_folder);
    OutlinedFiles files = {0};
    size_t next = 0, kept = 0;
    FOR_EACH (source, sources) {
        bool is_overlaid = file_source_overlay(project->settings->files, source->path);
        StoredOutline stored = {.name = path_below(source->path, repository),
                                .stamp = is_overlaid ? 0 : source->stamp};
        while (next < old.count && strcmp(old.items[next].name, stored.name) < 0)
            next++;
        bool is_listed = next < old.count && text_equal(old.items[next].name, stored.name);
        bool is_same = is_listed && old.items[next].stamp == stored.stamp;
        stored.outline =
            is_same && stored.stamp ? old.items[next].outline : read_outline(project, source->path);
        // A file that is being edited is read anew by each run, and is no reason to write all the rest.
        kept += is_same || (is_listed && !stored.stamp);
        VECTOR_PUSH(scratch, current, stored);
        FileKind kind = file_kind(source->path);
        VECTOR_PUSH(arena, files,
                    (OutlinedFile){text_copy(arena, source->path),
                                   kind == FILE_CUDA_SOURCE || kind == FILE_HOST_SOURCE, stored.outline});
    }
    if (stored_path && kept != current.count) {
        Record writer = record_writer(scratch);
        record_outlines(&writer, &current);
        cache_write(scratch, stored_path, &writer);
    }
    arena_destroy(scratch);
    return files;
}

SourceIndex *project_index(Project *project, const char *repository)
{
    void **slot = map_slot(project->arena, &project->indexes, repository, strlen(repository));
    if (*slot)
        return *slot;
    OutlinedFiles files = outline_repository(project, repository);
    FOR_EACH (file, files)
        map_put_text(project->arena, &project->scans, file->path, &file->outline);
    return *slot = index_create(project->arena, files);
}

const Outline *source_scan(Project *project, const char *path)
{
    void **slot = map_slot(project->arena, &project->scans, path, strlen(path));
    if (!*slot) {
        Outline outline = read_outline(project, path);
        *slot = arena_copy(project->arena, &outline, sizeof outline);
    }
    return *slot;
}

static bool is_not_excluded(void *project, const char *path)
{
    return !project_excludes(project, path);
}

FileFilter project_file_filter(Project *project)
{
    return (FileFilter){is_not_excluded, project};
}

bool source_uses_cuda(Project *project, const char *path, const char *repository)
{
    SourceIndex *index = project_index(project, repository);
    return source_scan(project, path)->mentions_cuda ||
           index_calls_wrapper(index, path, DOES_COPY | DOES_ORDER);
}
