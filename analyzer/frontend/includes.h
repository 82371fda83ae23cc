// Following a file's includes before it is parsed: which to precompile, and which the flags do not find.
#ifndef TPCHECK_FRONTEND_INCLUDES_H
#define TPCHECK_FRONTEND_INCLUDES_H

#include "frontend/built_in_headers.h"
#include "frontend/conditions.h"
#include "frontend/repository.h"
#include "frontend/settings.h"
#include "frontend/sources.h"

// The folder of the headers that forward to those found in the repository.
#define FOUND_FOLDER BUILT_IN_ROOT "/found"
// The same for those that are named like one of the system's, which only a quoted include may find.
#define QUOTED_FOLDER BUILT_IN_ROOT "/quoted"

typedef struct {
    Arena *arena;
    ParseSettings *settings; // gains the folder of a library that is found in the repository
    Sources *sources;
    ParseReport *report;
    Repository repository;
    StringList system_folders;
    Map built_in, visited, forwarded, namesakes, absent;
    MacroTable macros;
    const char *folder, *main_folder; // of the file being read, and of the one being checked
    int depth;

    MemoryFiles forwarders;
    StringList library_headers; // well-known ones, which are safe to include ahead of the user's code
    StringList cutlass_headers;
    StringList library_macros; // the user's directives that may configure those
    TokenPointers pending_macros;
    TokenPointers presumed_macros; // the definitions that an #error asked for
    bool wants_newer_standard, has_missing_header;
} Includes;

// The caller has set the members up to `repository`.
void includes_follow(Includes *includes, const MemoryFiles *built_in, Source *main_source);

// For an include that clang did not find. Returns whether the next parse will.
bool includes_find_missing(Includes *includes, const char *includer, const char *name);

// Whether the name leads to a header of the project's.
bool includes_is_projects(Includes *includes, const char *name);

#endif
