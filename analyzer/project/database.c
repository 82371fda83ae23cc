// Finding and reading the compile database.
#include "project/database.h"

#include <errno.h>
#include <string.h>

#include "project/source_scan.h"
#include "support/files.h"
#include "support/path.h"
#include "support/source_text.h"

static const char file_name[] = "compile_commands.json";

// By name, so that the order of the paths does not count.
static const char *first_folder(const Project *project)
{
    const char *first = project->main_folder;
    FOR_EACH (folder, project->folders)
        first = folder == project->folders.items || strcmp(*folder, first) < 0 ? *folder : first;
    return first;
}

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
    // From a path up to the repository's root, since one repository may hold several projects.
    for (const char *folder = first_folder(project);; folder = path_folder(arena, folder)) {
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

    if ((error = compile_commands_read(arena, text.bytes, location, commands)))
        return error;
    stored = record_writer(arena);
    record_commands(&stored, commands);
    cache_put(&project->cache, &key, stored.written, &(Dependencies){0}, (struct timespec){0});
    return NULL;
}

static void add_entry(Project *project, Database *database, CompileCommand command)
{
    Arena *arena = project->arena;
    DatabaseEntry *entry = ARENA_NEW(arena, DatabaseEntry);
    *entry = (DatabaseEntry){
        path_resolve_among(arena, &project->known_paths, command.directory, command.file), command, NULL};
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
            add_entry(project, database, (CompileCommand){directory, *source, *command});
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
        add_entry(project, database, *each);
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
        *entry->reader = (FlagReader){.arena = project->arena,
                                      .known_paths = &project->known_paths,
                                      .directory = entry->command.directory};
        flags_read_command(entry->reader, &entry->command.arguments);
    }
    return entry->reader;
}

bool database_uses_cuda(Project *project, DatabaseEntry *entry)
{
    FileKind kind = file_kind(entry->path);
    if (kind == FILE_CUDA_SOURCE || kind == FILE_CUDA_HEADER || database_flags(project, entry)->is_cuda)
        return true;
    return kind != FILE_OTHER &&
           source_uses_cuda(project, entry->path,
                            repository_of(project, entry->path, path_folder(project->arena, entry->path)));
}
