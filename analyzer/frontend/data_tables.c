// A header of weights or test data takes clang seconds in each parse, and no analysis computes with floats or
// with a vector's items.
#include "frontend/data_tables.h"

#include <string.h>

enum { LONG_TABLE = 2048, LONG_VECTOR = 256 };

// Returns the token after a signed number and its comma, or NULL.
static const Token *after_item(const Token *token, bool *has_fraction)
{
    token += token->kind == TOKEN_PUNCTUATION && token_is(token, "-");
    if (token->kind != TOKEN_NUMBER || !token_is(token + 1, ","))
        return NULL;
    *has_fraction |= memchr(token->text, '.', token->length) != NULL;
    return token + 2;
}

// An array that takes its length from its initializer keeps every item.
static bool sets_length(const Token *opener)
{
    const Token *closer = opener - 1 - token_is(opener - 1, "=");
    return token_is(closer, "]") && token_is(closer - 1, "[");
}

void data_tables_shorten(Arena *arena, Source *source)
{
    bool is_in_vector = false;
    FOR_EACH (token, source->tokens.code) {
        if (token->length == strlen("vector") && token_is(token, "vector") && token_is(token + 1, "<"))
            is_in_vector = true;
        else if (token->kind == TOKEN_PUNCTUATION && strchr(";()[", token->text[0]))
            is_in_vector = false;
        if (token->kind != TOKEN_PUNCTUATION || token->text[0] != '{' || sets_length(token))
            continue;
        const Token *end = token + 1, *first_hidden = NULL;
        bool has_fraction = false;
        size_t count = 0;
        for (const Token *next; (next = after_item(end, &has_fraction)); end = next)
            first_hidden = ++count == (is_in_vector ? LONG_VECTOR : LONG_TABLE) ? end : first_hidden;
        if (first_hidden && (has_fraction || is_in_vector))
            source_overwrite(arena, source, first_hidden, end - 1, "");
    }
}
