// Finding the statements of a function among its tokens, with no parse.
#include "fix/statements.h"

enum { DEEPEST_NESTING = 2000 };

static const Token *after(const Token *token)
{
    return token + (token->kind != TOKEN_END);
}

// Past what may stand for a pragma, such as `UNROLL` or `_Pragma("unroll")`, if a loop follows it.
static const Token *keyword_of(const Token *first)
{
    const Token *at = first;
    while (token_is_in_capitals(at) || token_is(at, "_Pragma"))
        at = token_is(at + 1, "(") ? after(token_closer(at + 1)) : at + 1;
    return token_is_any(at, "for while") ? at : first;
}

// The start of the body that the statement controls, or NULL. A macro with a block is taken for a loop.
static const Token *body_of(const Token *first)
{
    const Token *keyword = keyword_of(first);
    if (token_is_any(keyword, "do try else"))
        return keyword + 1;
    const Token *opener = after(keyword) + token_is(after(keyword), "constexpr");
    if (keyword->kind != TOKEN_NAME || !token_is(opener, "("))
        return NULL;
    const Token *body = after(token_closer(opener));
    return token_is_any(keyword, "if for while switch catch") || token_is(body, "{") ? body : NULL;
}

static const Token *last_token(const Token *first, int depth)
{
    const Token *body = body_of(first);
    if (body && depth < DEEPEST_NESTING) {
        const Token *last = last_token(body, depth + 1);
        bool goes_on = (token_is(first, "if") && token_is(after(last), "else")) ||
                       (token_is_any(first, "try catch") && token_is(after(last), "catch")) ||
                       token_is(first, "do");
        return goes_on ? last_token(after(last), depth + 1) : last;
    }
    if (token_is(first, "{"))
        return token_closer(first);
    bool is_label = token_is(first, "case") || (first->kind == TOKEN_NAME && token_is(first + 1, ":"));
    const Token *at = first;
    while (at->kind != TOKEN_END && !token_is(at, is_label ? ":" : ";") &&
           !token_is(after(at = token_closer(at)), "}"))
        at = after(at);
    return at;
}

// Not an initializer, which holds no statement of its own.
static bool is_block(const Token *opener)
{
    if (!token_is(opener, "{") || token_is_any(opener - 1, "= , ( return"))
        return false;
    for (const Token *at = opener + 1; at->kind != TOKEN_END && !token_is(at, "}");
         at = after(token_closer(at)))
        if (token_is_any(at, "; if for while switch try") || (token_is(at, "{") && is_block(at)))
            return true;
    return false;
}

static bool is_function_body(const Token *block)
{
    if (token_is_any(block - 1, "else do try { } ; :"))
        return false;
    const Token *opener = token_is(block - 1, ")") ? token_opener(block - 1) : NULL;
    return !opener || opener->kind == TOKEN_END ||
           !(token_is_any(opener - 1, "if constexpr for while switch catch") ||
             token_is_in_capitals(opener - 1));
}

// Adds the statement of the block that holds the token, after those of its bodies without braces that do.
static void add_statements(Arena *arena, const Token *block, const Token *token, StatementChain *chain)
{
    StatementTokens statement = {block + 1, last_token(block + 1, 0), NULL};
    while (statement.last < token && statement.last->kind != TOKEN_END)
        statement = (StatementTokens){statement.last + 1, last_token(statement.last + 1, 0), NULL};
    StatementChain outermost_first = {0};
    while (statement.last->kind != TOKEN_END && statement.first <= token && token <= statement.last &&
           !token_is_any(statement.first, "{ }")) {
        VECTOR_PUSH(arena, outermost_first, statement);
        const Token *owner = statement.first, *body = body_of(owner);
        if (!body)
            break;
        const Token *last = last_token(body, 0);
        if (last < token && token_is(after(last), "else")) {
            owner = last + 1;
            body = owner + 1;
        }
        statement = (StatementTokens){body, last_token(body, 0), owner};
    }
    while (outermost_first.count)
        VECTOR_PUSH(arena, *chain, outermost_first.items[--outermost_first.count]);
}

StatementChain statements_around(Arena *arena, const Token *token)
{
    StatementChain chain = {0};
    for (const Token *opener = token; (opener = token_opener(opener))->kind != TOKEN_END;) {
        if (!is_block(opener))
            continue;
        add_statements(arena, opener, token, &chain);
        if (is_function_body(opener))
            break;
    }
    return chain;
}

bool statement_is_loop(StatementTokens statement)
{
    return token_is_any(keyword_of(statement.first), "for while do");
}

bool statement_in_block(const Token *block, bool wants_last, StatementTokens *inner)
{
    const Token *end = token_closer(block);
    if (!token_is(block, "{") || block + 1 >= end)
        return false;
    *inner = (StatementTokens){block + 1, last_token(block + 1, 0), NULL};
    while (wants_last && inner->last + 1 < end)
        *inner = (StatementTokens){inner->last + 1, last_token(inner->last + 1, 0), NULL};
    return inner->last->kind != TOKEN_END;
}

bool statement_in_body(StatementTokens statement, bool wants_last, StatementTokens *inner)
{
    const Token *body = body_of(statement.first);
    if (!body || token_is(body, "{"))
        return body && statement_in_block(body, wants_last, inner);
    *inner = (StatementTokens){body, last_token(body, 0), statement.first};
    return inner->last->kind != TOKEN_END;
}
