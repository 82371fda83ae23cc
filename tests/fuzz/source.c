// Fuzzes all that reads a source file before clang does: decoding, tokens, conditions, and repair's guesses
// with every token blamed for every kind of error.
#include <stdint.h>
#include <stdlib.h>

#include "frontend/repair/repair.h"
#include "support/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { LARGEST_INPUT = 1024 };

static bool has_no_include(void *context, const Token *name)
{
    (void)context, (void)name;
    return false;
}

static void read_directives(Arena *arena, const Tokens *tokens, MacroTable *macros)
{
    for (const Token *directive = NULL; (directive = tokens_next_directive(tokens, directive));) {
        if (token_is(directive, "define") && directive[1].kind == TOKEN_NAME)
            map_put(arena, &macros->macros, directive[1].text, directive[1].length, (void *)directive);
        else
            condition_holds(macros, directive + 1);
    }
}

static void blame_tokens(Arena *arena, const TokenList *tokens, size_t round, Diagnostics *errors)
{
    static const char *const messages[] = {
        "use of undeclared identifier '",
        "unknown type name '",
        "expected class name '",
        "no matching function from 'int' '",
        "must be a type '",
        "constant expression '",
        "unexpected type name '",
        "reference to __host__ function '",
    };
    FOR_EACH (token, *tokens) {
        const char *message = messages[(round + token->length) % COUNT_OF(messages)];
        if (token->kind != TOKEN_END)
            VECTOR_PUSH(
                arena, *errors,
                (Diagnostic){.message = text_format(arena, "%s%s'", message, token_text(arena, token)),
                             .token = token});
    }
}

// Repair may change bytes, but never where a line ends.
static void check_lines(const Source *source)
{
    for (size_t i = 0; source->patched && i < source->text.size; i++)
        if ((source->patched[i] == '\n') != (source->text.bytes[i] == '\n'))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena *arena = arena_create();
    SourceText text;
    const char *error = NULL;
    if (size <= LARGEST_INPUT && source_text_decode(arena, (const char *)bytes, size, &text, &error)) {
        Sources sources = {.arena = arena};
        const Source *source = sources_add(&sources, "main.cu", text);
        MacroTable macros = {.has_include = has_no_include};
        read_directives(arena, &source->tokens, &macros);
        Repair repair = {.arena = arena, .usage = {.sources = &sources}, .macros = &macros};
        for (size_t round = size; round < size + 3; round++) {
            Diagnostics errors = {0};
            blame_tokens(arena, &source->tokens.code, round, &errors);
            blame_tokens(arena, &source->tokens.directives, round, &errors);
            repair_learn(&repair, &errors);
        }
        inventions_header(arena, &repair.inventions);
        inventions_patch(&repair.inventions, &repair.usage);
        check_lines(source);
    }
    arena_destroy(arena);
    return 0;
}
