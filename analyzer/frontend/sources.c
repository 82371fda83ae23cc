// Loads the user's files, and patches their text in place.
#include "frontend/sources.h"

#include <string.h>

#include "frontend/data_tables.h"
#include "frontend/dialect.h"
#include "support/text.h"

char *source_patch_at(Arena *arena, Source *source, const Token *token)
{
    if (!source->patched)
        source->patched = text_copy_bytes(arena, source->text.bytes, source->text.size);
    return source->patched + (token->text - source->text.bytes);
}

static bool spans_lines(const Token *token)
{
    return memchr(token->text, '\n', token->length) || memchr(token->text, '\r', token->length);
}

void source_overwrite(Arena *arena, Source *source, const Token *first, const Token *last, const char *text)
{
    for (const Token *token = first; token <= last; token++) {
        if (spans_lines(token))
            continue;
        char *bytes = source_patch_at(arena, source, token);
        size_t length = token == first ? strnlen(text, token->length) : 0;
        memset(bytes, ' ', token->length);
        memcpy(bytes, text, length);
    }
}

Source *sources_holding(const Sources *sources, const Token *token)
{
    FOR_EACH (source, sources->list)
        if ((uintptr_t)token->text - (uintptr_t)(*source)->text.bytes < (*source)->text.size)
            return *source;
    return NULL;
}

void sources_overwrite(Sources *sources, const Token *first, const Token *last, const char *text)
{
    Source *source = first <= last ? sources_holding(sources, first) : NULL;
    if (source)
        source_overwrite(sources->arena, source, first, last, text);
}

void source_reset(Arena *arena, Source *source)
{
    if (source->patched)
        memcpy(source->patched, source->text.bytes, source->text.size);
    dialect_patch(arena, source, &source->tokens.code);
    dialect_patch(arena, source, &source->tokens.directives);
    data_tables_shorten(arena, source);
}

Source *sources_add(Sources *sources, const char *path, SourceText text)
{
    Source *source = ARENA_NEW(sources->arena, Source);
    *source = (Source){path, text, tokens_read(sources->arena, text.bytes, text.size), NULL};
    source_reset(sources->arena, source);
    map_put_text(sources->arena, &sources->by_path, path, source);
    VECTOR_PUSH(sources->arena, sources->list, source);
    return source;
}

Source *sources_load(Sources *sources, const char *path, const char **error)
{
    Source *source = map_get_text(&sources->by_path, path);
    SourceText text;
    return source || !file_source_read(sources->files, sources->arena, path, &text, error)
               ? source
               : sources_add(sources, path, text);
}

// The last token that starts at the byte or before it.
static const Token *find_token(const TokenList *tokens, const char *start)
{
    size_t low = 0, high = tokens->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tokens->items[middle].text <= start)
            low = middle + 1;
        else
            high = middle;
    }
    while (low > 0 && tokens->items[low - 1].kind == TOKEN_END)
        low--;
    return low ? &tokens->items[low - 1] : NULL;
}

const Token *source_token_at(const Source *source, size_t offset)
{
    const char *start = source->text.bytes + (offset < source->text.size ? offset : source->text.size);
    const Token *code = find_token(&source->tokens.code, start),
                *directive = find_token(&source->tokens.directives, start);
    return !code || (directive && directive->text > code->text) ? directive : code;
}
