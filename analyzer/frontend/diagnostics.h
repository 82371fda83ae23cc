// The errors of one parse. libclang gives no identifiers for them, so they are known by their wording.
#ifndef TPCHECK_FRONTEND_DIAGNOSTICS_H
#define TPCHECK_FRONTEND_DIAGNOSTICS_H

#include <clang-c/Index.h>

#include "support/tokens.h"

typedef struct {
    const char *message;
    CXSourceLocation location;
} DiagnosticNote;

typedef struct {
    const char *message;
    CXSourceLocation location;
    VECTOR(DiagnosticNote) notes;
    const Token *token; // where it is spelt in a user's file, once the caller has looked; or NULL
    const Token *guard; // likewise, the test that leads to an #error
} Diagnostic;

typedef VECTOR(Diagnostic) Diagnostics;

// The locations last as long as the translation unit.
Diagnostics diagnostics_read(Arena *arena, CXTranslationUnit unit);

// The text between the message's first pair of single quotes, its second, and so on from 0; or NULL.
const char *diagnostic_quoted(Arena *arena, const char *message, int index);

// The header's name if this says that one was not found, or else NULL.
const char *diagnostic_missing_include(Arena *arena, const Diagnostic *diagnostic);

// The first of the message and its notes that holds the text, or NULL.
const char *diagnostic_mention(const Diagnostic *diagnostic, const char *text);

// The name in a quoted type: "const struct Cell *" gives "Cell". NULL gives "".
const char *diagnostic_bare_type(Arena *arena, const char *type);

bool diagnostic_is_type_as_value(const Diagnostic *diagnostic);

#endif
