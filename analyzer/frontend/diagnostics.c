// Copies a parse's errors out of libclang, and takes their messages apart.
#include "frontend/diagnostics.h"

#include <string.h>

#include "frontend/clang_text.h"

enum { MOST_ERRORS = 20000, MOST_NOTES = 8 };

static Diagnostic copy_error(Arena *arena, CXDiagnostic error)
{
    Diagnostic copy = {.message = clang_text(arena, clang_getDiagnosticSpelling(error)),
                       .location = clang_getDiagnosticLocation(error)};
    CXDiagnosticSet notes = clang_getChildDiagnostics(error);
    unsigned count = notes ? clang_getNumDiagnosticsInSet(notes) : 0;
    for (unsigned i = 0; i < count && i < MOST_NOTES; i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        VECTOR_PUSH(arena, copy.notes,
                    (DiagnosticNote){clang_text(arena, clang_getDiagnosticSpelling(note)),
                                     clang_getDiagnosticLocation(note)});
    }
    return copy;
}

// None of these drops code. Stand-ins and inventions have no bodies, and nvcc takes an `alignas` that is too
// small, or that follows the type.
static bool is_harmless(const char *message)
{
    return strstr(message, "is used but not defined in this translation unit") ||
           strstr(message, "requested alignment is less than minimum alignment") ||
           strstr(message, "'alignas' attribute cannot be applied to types");
}

Diagnostics diagnostics_read(Arena *arena, CXTranslationUnit unit)
{
    Diagnostics errors = {0};
    // clang_getDiagnostic() would rebuild the whole set at each call.
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(all); i < count && errors.count < MOST_ERRORS;
         i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            continue;
        Diagnostic error = copy_error(arena, diagnostic);
        if (!is_harmless(error.message))
            VECTOR_PUSH(arena, errors, error);
    }
    return errors;
}

const char *diagnostic_quoted(Arena *arena, const char *message, int index)
{
    for (const char *start, *end; (start = strchr(message, '\'')) && (end = strchr(start + 1, '\''));
         message = end + 1)
        if (index-- == 0)
            return text_copy_bytes(arena, start + 1, (size_t)(end - start - 1));
    return NULL;
}

const char *diagnostic_missing_include(Arena *arena, const Diagnostic *diagnostic)
{
    const char *message = diagnostic->message;
    // Clang carries on with a header that it finds by the other kind of include, or by a corrected name.
    if (message[0] != '\'' || !text_ends_with(message, "' file not found"))
        return NULL;
    return text_copy_bytes(arena, message + 1, strlen(message) - strlen("'' file not found"));
}

const char *diagnostic_mention(const Diagnostic *diagnostic, const char *text)
{
    if (strstr(diagnostic->message, text))
        return diagnostic->message;
    FOR_EACH (note, diagnostic->notes)
        if (strstr(note->message, text))
            return note->message;
    return NULL;
}

const char *diagnostic_bare_type(Arena *arena, const char *type)
{
    if (!type)
        return "";
    while (text_starts_with(type, "const ") || text_starts_with(type, "volatile ") ||
           text_starts_with(type, "struct ") || text_starts_with(type, "class "))
        type = strchr(type, ' ') + 1;
    size_t length = strcspn(type, "*&[(");
    while (length && type[length - 1] == ' ')
        length--;
    return text_copy_bytes(arena, type, length);
}

bool diagnostic_is_type_as_value(const Diagnostic *diagnostic)
{
    const char *message = diagnostic->message;
    return strstr(message, "does not refer to a value") || strstr(message, "unexpected type name") ||
           strstr(message, "for function-style cast");
}
