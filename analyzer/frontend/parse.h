// Parsing one source file with libclang, as the layers above the front end see it.
#ifndef TPCHECK_FRONTEND_PARSE_H
#define TPCHECK_FRONTEND_PARSE_H

#include "support/vector.h"

typedef struct {
    const char *path; // absolute
    StringList flags; // in clang's spelling, with absolute paths: -I, -isystem, -D, -U, -include, -std
    const char *architecture;    // such as "sm_90"; NULL for the default
    const char *toolkit;         // the toolkit's root; NULL for the built-in stand-in headers
    const char *repository;      // where to look for includes that the flags do not find; may be NULL
    const char *cache_directory; // for precompiled headers; NULL for none
} ParseRequest;

typedef struct ParsedUnit ParsedUnit;

// Returns NULL, and sets the error, only when nothing of the file can be checked.
ParsedUnit *parse_unit(Arena *arena, const ParseRequest *request, const char **error);
void parse_release(ParsedUnit *unit);

#endif
