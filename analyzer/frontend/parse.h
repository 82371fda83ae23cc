// Parsing one source file with libclang, as the layers above the front end see it.
#ifndef TPCHECK_FRONTEND_PARSE_H
#define TPCHECK_FRONTEND_PARSE_H

#include "support/file_source.h"
#include "support/location.h"
#include "support/statistics.h"
#include "support/vector.h"

typedef struct {
    const char *path; // absolute
    StringList flags; // in clang's spelling, with absolute paths: -I, -isystem, -D, -U, -include, -std
    const char *architecture;    // such as "sm_90"; NULL for the default
    const char *toolkit;         // the toolkit's root; NULL for the built-in stand-in headers
    const char *repository;      // where to look for includes that the flags do not find; may be NULL
    const char *cache_directory; // for precompiled headers; NULL for none
    const FileSource *files;     // overlays, such as an editor's unsaved buffers; may be NULL
    bool is_host_pass;           // the user's code sees no __CUDA_ARCH__, as in nvcc's pass for the host
    bool narrows_switches;       // each switch macro keeps only its last arm; see switches.h
} ParseRequest;

typedef struct ParsedUnit ParsedUnit;

// Returns NULL, and sets the error, only when nothing of the file can be checked.
ParsedUnit *parse_unit(Arena *arena, const ParseRequest *request, const char **error);
void parse_release(ParsedUnit *unit);

// Names the loaded libclang, for --version and for the keys of caches.
const char *parse_library_version(Arena *arena);

typedef enum { PROBLEM_MISSING_INCLUDE, PROBLEM_ERROR } ProblemKind;

typedef struct {
    ProblemKind kind;
    Location location; // in a user's file; the path is NULL for a fault in the flags or a system header
    const char *message;
} ParseProblem;

// Everything here lives in the arena, and outlasts parse_release().
typedef struct {
    VECTOR(ParseProblem) problems; // missing includes, and the errors that are left after repair
    StringList invented_names;     // what repair declared
    StringList user_files;         // the file and the user's headers that it includes, with links resolved
    StringList system_files;       // the other paths on disk that were read: hundreds, which seldom change
    StringList absent_paths;       // the result may change if one of these comes to exist
    StringList searched_names;     // or if a file whose path ends so is added to the repository or leaves it
    StringList include_folders;    // found in the repository: what a compiler would need as -I
    int parse_count;               // more than one when the file needed repair
    bool has_too_many_switches;    // for clang to instantiate, so a library's templates stay opaque
    StatisticList statistics;      // where the time went
} ParseReport;

const ParseReport *parse_report(const ParsedUnit *unit);

#endif
