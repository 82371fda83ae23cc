// What the rest of the front end may ask of a parsed file.
#ifndef TPCHECK_FRONTEND_PARSED_UNIT_H
#define TPCHECK_FRONTEND_PARSED_UNIT_H

#include <clang-c/Index.h>

#include "frontend/parse.h"
#include "frontend/sources.h"

CXTranslationUnit parsed_clang_unit(const ParsedUnit *unit);

// The file's absolute path with links resolved, or NULL for a system, toolkit, stand-in or generated header.
const char *parsed_user_path(ParsedUnit *unit, CXFile file);

// Whether the file belongs to a library in an -isystem folder, uses CUDA, and is not known by its names
// alone.
bool parsed_is_readable_library(ParsedUnit *unit, CXFile file);

// Whether clang was shown something else in the token's place.
bool parsed_is_patched(const ParsedUnit *unit, const Token *token);

// Whether the declaration was made up by repair, so that its type and value mean nothing.
bool parsed_is_invented(ParsedUnit *unit, CXCursor declaration);
bool parsed_has_inventions(const ParsedUnit *unit);
bool parsed_is_whole(const ParsedUnit *unit); // clang met no error, and instantiated all that is used

const Sources *parsed_sources(const ParsedUnit *unit);
const Source *parsed_main_source(const ParsedUnit *unit);

// For the place and the word of an #error, what guard_of_error gives.
const Token *parsed_guard_of_error(ParsedUnit *unit, CXSourceLocation place, const Token *word);

// The token that is spelt at the place, or NULL outside the user's files.
const Token *parsed_token_at(ParsedUnit *unit, CXSourceLocation place, int byte_offset);

// The #define of the user's macro that the token names, or NULL.
const Token *parsed_macro_definition(const ParsedUnit *unit, const Token *name);

bool parsed_defines(const ParsedUnit *unit, const char *macro); // by a flag or in the user's files
bool parsed_has_per_thread_default_stream(const ParsedUnit *unit);

#endif
