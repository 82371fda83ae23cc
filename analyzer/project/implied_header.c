// Compares a fragment's words with the macros of the headers around it.
#include "project/implied_header.h"

#include <string.h>

#include "project/source_scan.h"
#include "support/tokens.h"

typedef struct {
    Map used, declared;
} Words;

static bool read_tokens(Project *project, Arena *arena, const char *path, Tokens *tokens)
{
    SourceText text = {0};
    const char *error = NULL;
    if (!file_source_read(project->settings->files, arena, path, &text, &error))
        return false;
    *tokens = tokens_read(arena, text.bytes, text.size);
    return true;
}

// As in `int n,` and `float tile[`.
static bool looks_declared(const Token *name)
{
    return name[-1].kind == TOKEN_NAME && !token_is_any(name - 1, "return else const volatile") &&
           token_is_any(name + 1, "= ; , ) [ ( {");
}

static Words words_of(Arena *arena, const Tokens *tokens, StringList macros)
{
    Words words = {0};
    FOR_EACH (token, tokens->code)
        if (token->kind == TOKEN_NAME)
            map_put(arena, looks_declared(token) ? &words.declared : &words.used, token->text, token->length,
                    arena);
    for (const Token *directive = NULL; (directive = tokens_next_directive(tokens, directive));)
        if (token_is(directive, "define"))
            map_put(arena, &words.declared, directive[1].text, directive[1].length, arena);
    FOR_EACH (flag, macros)
        map_put(arena, &words.declared, *flag + 2, strcspn(*flag + 2, "=("), arena);
    return words;
}

static bool completes(const Tokens *header, const Words *words)
{
    FOR_EACH (token, header->code)
        if (token->kind != TOKEN_END)
            return false;
    bool is_used = false;
    for (const Token *directive = NULL; (directive = tokens_next_directive(header, directive));) {
        if (!token_is(directive, "define"))
            continue;
        const Token *name = directive + 1;
        bool is_named = map_get(&words->used, name->text, name->length);
        // A header that redefines CUDA's own words is for some other compiler.
        if (map_get(&words->declared, name->text, name->length) ||
            (is_named && (name->text[0] == '_' || token_is_any(name, "threadIdx blockIdx blockDim gridDim"))))
            return false;
        is_used |= is_named;
    }
    return is_used;
}

const char *implied_header(Project *project, const char *repository, const char *path, StringList macros)
{
    StringList candidates = index_headers_around_fragment(project_index(project, repository), path);
    if (!candidates.count)
        return NULL;
    Arena *scratch = arena_create();
    const char *found = NULL;
    Tokens tokens;
    Words words =
        read_tokens(project, scratch, path, &tokens) ? words_of(scratch, &tokens, macros) : (Words){0};
    for (size_t i = 0; !found && i < candidates.count; i++)
        if (read_tokens(project, scratch, candidates.items[i], &tokens) && completes(&tokens, &words))
            found = candidates.items[i];
    arena_destroy(scratch);
    return found;
}
