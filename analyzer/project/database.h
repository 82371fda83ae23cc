// The compile database: which files a build compiles, and with what flags.
#ifndef TPCHECK_PROJECT_DATABASE_H
#define TPCHECK_PROJECT_DATABASE_H

#include "project/compile_commands.h"
#include "project/project.h"

typedef struct {
    const char *path;
    CompileCommand command;
    FlagReader *reader; // the command's flags, read on first use
} DatabaseEntry;
typedef VECTOR(DatabaseEntry *) DatabaseEntries;

typedef struct {
    const char *path; // NULL if there is none, or if the command line gave the one command
    DatabaseEntries entries;
    Map entries_by_path;
    CompilerFlags shared_flags; // those after "--", which may name no file
} Database;

// The command after "--", else the database that -p names, else one in the usual places. The report gets a
// notice for one that is broken, which then has no entries.
Database *database_open(Project *project);

// The file's own entries, or NULL.
const DatabaseEntries *database_entries(const Database *database, const char *path);

const FlagReader *database_flags(Project *project, DatabaseEntry *entry);
bool database_uses_cuda(Project *project, DatabaseEntry *entry);

#endif
