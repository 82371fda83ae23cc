// Finding and reading the compile database.
#include "project/database.h"

#include <errno.h>
#include <string.h>

#include "project/database_syntax.h"
#include "project/source_scan.h"
#include "support/files.h"
#include "support/interrupts.h"
#include "support/path.h"
#include "support/source_text.h"

static const char file_name[] = "compile_commands.json";

static const char *locate(Project *project)
{
    Arena *arena = project->arena;
    const Report *report = project->report;
    if (project->settings->no_database)
        return NULL;
    if (project->settings->database) {
        const char *named = path_resolve(arena, report->working_directory, project->settings->database);
        return file_is_regular(named) || text_ends_with(named, ".json") ? named
                                                                        : path_join(arena, named, file_name);
    }
    // From the first path up to the repository's root, since one repository may hold several projects.
    for (const char *folder = project->main_folder;; folder = path_folder(arena, folder)) {
        const char *places[] = {folder, path_join(arena, folder, "build")};
        for (size_t i = 0; i < COUNT_OF(places); i++)
            if (file_is_regular(path_join(arena, places[i], file_name)))
                return path_join(arena, places[i], file_name);
        const char *rest = path_below(folder, report->root);
        if (!rest || !*rest)
            return NULL;
    }
}

static void record_commands(Record *record, CompileCommands *commands)
{
    RECORD_VECTOR(record, *commands);
    FOR_EACH (command, *commands) {
        record_string(record, &command->directory);
        record_string(record, &command->file);
        record_strings(record, &command->arguments);
    }
}

// libclang takes only a folder with a file of the usual name, so it is given a copy.
static const char *read_with_libclang(Project *project, const char *text, CompileCommands *commands)
{
    Arena *arena = project->arena;
    const Engine *engine = project_engine(project);
    if (!engine)
        return project->engine_error;
    const char *error = NULL;
    sigset_t before = interrupts_hold();
    const char *folder = folder_create_temporary(arena);
    if (!folder || !file_replace(arena, path_join(arena, folder, file_name), text, strlen(text)))
        error = text_format(arena, "cannot copy it to the temporary folder: %s", strerror(errno));
    else if (!engine->read_commands(arena, folder, commands))
        error = "libclang does not take it as a compile database";
    if (folder)
        folder_remove(folder);
    interrupts_release(&before);
    return error;
}

static const char *read_commands(Project *project, Location *location, CompileCommands *commands)
{
    Arena *arena = project->arena;
    SourceText text = {0};
    const char *error = NULL, *bytes = file_read(arena, location->path, &text.size);
    if (!bytes)
        return text_format(arena, "cannot read the compile database: %s", strerror(errno));
    if (text.size > SOURCE_SIZE_LIMIT)
        text.bytes = bytes;
    else if (!source_text_decode(arena, bytes, text.size, &text, &error))
        return error;

    Record question = project_cache_key(project, "database"), stored;
    record_string(&question, &location->path);
    text_append_bytes(&question.written, text.bytes, text.size);
    CacheKey key = {question.written, NULL};
    if (cache_get(&project->cache, &key, &stored)) {
        record_commands(&stored, commands);
        if (!stored.is_damaged)
            return NULL;
        *commands = (CompileCommands){0};
    }

    const char *plain = database_syntax_check(arena, text.bytes, location, &error);
    if (!plain || (error = read_with_libclang(project, plain, commands)))
        return error;
    // libclang expands @FILE, and what those files hold is not in the key.
    if (!strstr(plain, " @") && !strstr(plain, "\"@")) {
        stored = record_writer(arena);
        record_commands(&stored, commands);
        cache_put(&project->cache, &key, stored.written, &(Dependencies){0}, (struct timespec){0});
    }
    return NULL;
}

static void add_entry(Arena *arena, Database *database, CompileCommand command)
{
    DatabaseEntry *entry = ARENA_NEW(arena, DatabaseEntry);
    *entry = (DatabaseEntry){path_resolve(arena, command.directory, command.file), command, NULL};
    VECTOR_PUSH(arena, database->entries, entry);
    void **slot = map_slot(arena, &database->entries_by_path, entry->path, strlen(entry->path));
    if (!*slot)
        *slot = ARENA_NEW(arena, DatabaseEntries);
    VECTOR_PUSH(arena, *(DatabaseEntries *)*slot, entry);
}

Database *database_open(Project *project)
{
    Arena *arena = project->arena;
    Database *database = ARENA_NEW(arena, Database);
    const StringList *command = &project->settings->command;
    if (command->count) {
        const char *directory = project->report->working_directory;
        StringList sources = command_sources(arena, command);
        FOR_EACH (source, sources)
            add_entry(arena, database, (CompileCommand){directory, *source, *command});
        FlagReader reader = {.arena = arena, .directory = directory};
        flags_read_command(&reader, command);
        database->shared_flags = reader.flags;
        return database;
    }
    Location location = {.path = database->path = locate(project)};
    CompileCommands commands = {0};
    const char *error = location.path ? read_commands(project, &location, &commands) : NULL;
    if (error)
        report_notice(project->report, NOTICE_BAD_INPUT, location, error);
    FOR_EACH (each, commands)
        add_entry(arena, database, *each);
    return database;
}

const DatabaseEntries *database_entries(const Database *database, const char *path)
{
    return map_get_text(&database->entries_by_path, path);
}

const FlagReader *database_flags(Project *project, DatabaseEntry *entry)
{
    if (!entry->reader) {
        entry->reader = ARENA_NEW(project->arena, FlagReader);
        *entry->reader = (FlagReader){.arena = project->arena, .directory = entry->command.directory};
        flags_read_command(entry->reader, &entry->command.arguments);
    }
    return entry->reader;
}

bool database_uses_cuda(Project *project, DatabaseEntry *entry)
{
    FileKind kind = file_kind(entry->path);
    if (kind == FILE_CUDA_SOURCE || kind == FILE_CUDA_HEADER || database_flags(project, entry)->is_cuda)
        return true;
    return kind != FILE_OTHER && source_scan(project->arena, &project->scans, entry->path)->mentions_cuda;
}
