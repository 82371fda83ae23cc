// Finding switch macros among a file's tokens, and cutting them down to one arm.
#include "frontend/switches.h"

#include "frontend/repair/usage.h"

int switches_depth(const Source *source)
{
    enum { DEEPEST = 16 };
    const Token *closers[DEEPEST];
    int depth = 0, deepest = 0;
    FOR_EACH (token, source->tokens.code) {
        while (depth && token > closers[depth - 1])
            depth--;
        if (token->text[0] != '[' || depth == DEEPEST || !token_is(token - 1, ",") ||
            !token_is(token + 1, "&"))
            continue;
        const Token *opener = token_opener(token - 1);
        if (token_is(opener, "(") && token_looks_like_macro(opener - 1))
            closers[depth++] = token_closer(opener);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

static bool is_parameter(const Token *define, const Token *name)
{
    for (const Token *at = define + 2; at < token_macro_body(define); at++)
        if (token_is_same(at, name))
            return true;
    return token_is(name, "__VA_ARGS__");
}

// `return BODY();` or `BODY();`. Returns the statement's first token, or NULL.
static const Token *call_of_body(const Token *define, const Token *name)
{
    if (name->kind != TOKEN_NAME || !token_is(name + 1, "(") || !token_is(name + 2, ")") ||
        !token_is(name + 3, ";") || !is_parameter(define, name))
        return NULL;
    return token_is(name - 1, "return") ? name - 1 : token_is_any(name - 1, "; { }") ? name : NULL;
}

void switches_narrow(Arena *arena, Source *source)
{
    for (const Token *directive = NULL; (directive = tokens_next_directive(&source->tokens, directive));) {
        if (!token_is(directive, "define"))
            continue;
        const Token *earlier = NULL;
        for (const Token *at = token_macro_body(directive); at->kind != TOKEN_END; at++) {
            if (!call_of_body(directive, at))
                continue;
            // Calls in one block are steps, not arms.
            if (earlier && token_opener(earlier) != token_opener(at))
                source_overwrite(arena, source, call_of_body(directive, earlier), earlier + 2, "");
            earlier = at;
        }
    }
}
