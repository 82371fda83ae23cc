// What the rest of the front end may ask of a parsed file.
#ifndef TPCHECK_FRONTEND_PARSED_UNIT_H
#define TPCHECK_FRONTEND_PARSED_UNIT_H

#include <clang-c/Index.h>

#include "frontend/parse.h"

CXTranslationUnit parsed_clang_unit(const ParsedUnit *unit);

// The file's absolute path with links resolved, or NULL for a system, toolkit, stand-in or generated header.
const char *parsed_user_path(ParsedUnit *unit, CXFile file);

// Whether the declaration was made up by repair, so that its type and value mean nothing.
bool parsed_is_invented(ParsedUnit *unit, CXCursor declaration);

bool parsed_has_per_thread_default_stream(const ParsedUnit *unit);

#endif
