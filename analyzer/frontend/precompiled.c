// Builds precompiled headers, and checks before each use that one is whole and that its inputs are unchanged.
//
// KEY.pch is clang's file. KEY.inputs, written after it, has its hash and lists what was read. Both are
// renamed into place, so a kill leaves nothing half written; KEY.lock only saves workers from doing the same
// work at once.
#include "frontend/precompiled.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "frontend/cache_entry.h"
#include "frontend/clang_text.h"
#include "frontend/diagnostics.h"
#include "frontend/libclang.h"
#include "frontend/parse.h"

typedef struct {
    Arena *arena;
    Precompiled header;
    const char *inputs_path;
    const char *inputs_key; // of the sizes and times of the header's files
    bool is_extension;
    CXTranslationUnit unit; // while it is saved
} Entry;

static const char *key_for(Arena *arena, const PrecompiledStore *store, const Precompiled *base,
                           const char *text)
{
    Record record = record_writer(arena);
    StringList parts = {0};
    VECTOR_PUSH(arena, parts, parse_library_version(arena));
    VECTOR_PUSH(arena, parts, store->folder); // an extension names its base by its path
    VECTOR_PUSH(arena, parts, base ? base->content_key : "");
    VECTOR_PUSH(arena, parts, text);
    FOR_EACH (argument, store->arguments)
        VECTOR_PUSH(arena, parts, *argument);
    FOR_EACH (file, *store->built_in) {
        VECTOR_PUSH(arena, parts, file->Filename);
        VECTOR_PUSH(arena, parts, cache_hash(arena, file->Contents, file->Length));
    }
    record_strings(&record, &parts);
    return cache_hash(arena, record.written.bytes, record.written.length);
}

static const char *hash_of_file(Arena *arena, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct stat status;
    void *bytes = MAP_FAILED;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0);
    close(descriptor);
    if (bytes == MAP_FAILED)
        return NULL;
    // An extension records when its base was written, and clang refuses any other.
    const char *hash = text_format(arena, "%s-%lld", cache_hash(arena, bytes, (size_t)status.st_size),
                                   (long long)status.st_mtim.tv_sec);
    munmap(bytes, (size_t)status.st_size);
    return hash;
}

static const char *hash_of_stamps(Arena *arena, const StringList *files)
{
    int64_t *stamps = ARENA_ARRAY(arena, int64_t, files->count * 3 + 1), *next = stamps;
    FOR_EACH (path, *files) {
        struct stat status = {0};
        *next++ = stat(*path, &status) == 0 ? status.st_size : -1;
        *next++ = status.st_mtim.tv_sec;
        *next++ = status.st_mtim.tv_nsec;
    }
    return cache_hash(arena, stamps, files->count * 3 * sizeof *stamps);
}

static void describe(Record *record, Entry *entry)
{
    record_string(record, &entry->header.content_key);
    record_string(record, &entry->inputs_key);
    record_strings(record, &entry->header.files);
    record_strings(record, &entry->header.names);
    record_optional_string(record, &entry->header.missing_name);
}

static bool load(Entry *entry)
{
    Record reader;
    if (!cache_entry_read(entry->arena, entry->inputs_path, &reader))
        return false;
    describe(&reader, entry);
    if (reader.is_damaged ||
        !text_equal(entry->inputs_key, hash_of_stamps(entry->arena, &entry->header.files)) ||
        !text_equal(entry->header.content_key, hash_of_file(entry->arena, entry->header.path)))
        return false;
    cache_touch(entry->header.path);
    return true;
}

// The location is that of the name in an #include.
static void note_name(Entry *entry, CXSourceLocation location)
{
    CXFile includer = NULL;
    unsigned offset = 0;
    size_t size = 0;
    clang_getFileLocation(location, &includer, NULL, NULL, &offset);
    const char *text = includer ? clang_getFileContents(entry->unit, includer, &size) : NULL;
    const char *end =
        text && offset < size && text[offset] == '<' ? memchr(text + offset, '>', size - offset) : NULL;
    if (end)
        VECTOR_PUSH(entry->arena, entry->header.names,
                    text_copy_bytes(entry->arena, text + offset + 1, (size_t)(end - text) - offset - 1));
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    Entry *entry = data;
    if (depth)
        note_name(entry, stack[0]);
    const char *path = clang_text(entry->arena, clang_getFileName(file));
    if (!text_starts_with(path, BUILT_IN_ROOT) && !string_list_contains(&entry->header.files, path))
        VECTOR_PUSH(entry->arena, entry->header.files, path);
}

// libclang aborts when a write fails, as on a full disk. The process has no other thread that is running.
static bool save_in_child(CXTranslationUnit unit, const char *path)
{
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        // After an interrupt it must not write into a folder that is being removed.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(1);
        close(STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        _exit(clang_saveTranslationUnit(unit, path, CXSaveTranslationUnit_None) != CXSaveError_None);
    }
    int status = 0;
    pid_t ended = child;
    while (child > 0 && (ended = waitpid(child, &status, 0)) < 0 && errno == EINTR)
        continue;
    if (ended > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    // Clang writes to a file of a longer name first.
    glob_t leftovers;
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s-*", path);
    if (!strpbrk(path, "*?[\\") && glob(pattern, 0, NULL, &leftovers) == 0) {
        for (size_t i = 0; i < leftovers.gl_pathc; i++)
            unlink(leftovers.gl_pathv[i]);
        globfree(&leftovers);
    }
    return false;
}

static bool save(Entry *entry, CXTranslationUnit unit)
{
    Arena *arena = entry->arena;
    Precompiled *header = &entry->header;
    *header = (Precompiled){.path = header->path};
    entry->unit = unit;
    clang_getInclusions(unit, note_file, entry);
    Diagnostics errors = diagnostics_read(arena, unit);
    FOR_EACH (error, errors)
        if (!header->missing_name && !entry->is_extension)
            header->missing_name = diagnostic_missing_include(arena, error);
    if (!save_in_child(unit, header->path))
        return false;
    header->content_key = hash_of_file(arena, header->path);
    if (!header->content_key)
        return false;
    entry->inputs_key = hash_of_stamps(arena, &header->files);
    Record writer = record_writer(arena);
    describe(&writer, entry);
    cache_entry_write(arena, entry->inputs_path, &writer);
    return true;
}

static bool build(Entry *entry, const PrecompiledStore *store, const Precompiled *base, const char *text)
{
    Arena *arena = entry->arena;
    const char *path =
        text_format(arena, BUILT_IN_ROOT "/precompiled-%s.h", cache_hash(arena, text, strlen(text)));
    MemoryFiles files = {0};
    FOR_EACH (file, *store->built_in)
        VECTOR_PUSH(arena, files, *file);
    VECTOR_PUSH(arena, files, memory_file(path, text));
    StringList arguments = {0};
    FOR_EACH (argument, store->arguments)
        VECTOR_PUSH(arena, arguments, *argument);
    VECTOR_PUSH(arena, arguments, "-Xclang");
    VECTOR_PUSH(arena, arguments, "-fpch-instantiate-templates");
    if (base) {
        VECTOR_PUSH(arena, arguments, "-include-pch");
        VECTOR_PUSH(arena, arguments, base->path);
    }
    unsigned options = CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization |
                       (store->skips_bodies ? CXTranslationUnit_SkipFunctionBodies : 0);
    CXIndex index = clang_createIndex(1, 0);
    CXTranslationUnit unit = libclang_parse(index, path, &arguments, &files, options);
    bool is_saved = unit && save(entry, unit);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return is_saved;
}

const Precompiled *precompiled_obtain(Arena *arena, const PrecompiledStore *store, const Precompiled *base,
                                      const char *text)
{
    const char *stem = text_format(arena, "%s/%s", store->folder, key_for(arena, store, base, text));
    Entry *entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){.arena = arena,
                     .header = {.path = text_format(arena, "%s.pch", stem)},
                     .inputs_path = text_format(arena, "%s.inputs", stem),
                     .is_extension = base != NULL};
    if (!load(entry)) {
        const char *lock_path = text_format(arena, "%s.lock", stem);
        int lock = open(lock_path, O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0600);
        if (lock < 0)
            return NULL;
        flock(lock, LOCK_EX);
        bool is_ready = load(entry) || build(entry, store, base, text);
        unlink(lock_path);
        close(lock);
        if (!is_ready)
            return NULL;
    }
    for (size_t i = 0; base && i < base->files.count; i++)
        VECTOR_PUSH(arena, entry->header.files, base->files.items[i]);
    for (size_t i = 0; base && i < base->names.count; i++)
        VECTOR_PUSH(arena, entry->header.names, base->names.items[i]);
    return &entry->header;
}
