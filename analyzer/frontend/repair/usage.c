// Indexes the names in the user's files, and reads the tokens around each use.
#include "frontend/repair/usage.h"

#include <ctype.h>
#include <string.h>

#include "support/text.h"

bool token_is_type_keyword(const Token *token)
{
    return token_is_any(token, "void bool char short int long float double signed unsigned auto size_t");
}

bool token_is_specifier(const Token *token)
{
    return token_is_type_keyword(token) ||
           token_is_any(token,
                        "static inline extern constexpr typedef using template struct class union enum "
                        "namespace typename virtual explicit friend register __global__ __device__ "
                        "__host__ __shared__ __constant__ __forceinline__ __noinline__ __inline__");
}

bool token_is_identifier(const Token *token)
{
    return token->kind == TOKEN_NAME && !token_is_specifier(token) &&
           !token_is_any(token,
                         "if else for while do switch case default return break continue goto new delete "
                         "throw sizeof and or not xor const volatile operator this true false nullptr "
                         "public private protected __restrict__ __restrict override final noexcept");
}

bool token_looks_like_macro(const Token *token)
{
    unsigned capitals = 0;
    for (uint32_t i = 0; token->kind == TOKEN_NAME && i < token->length; i++) {
        if (islower((unsigned char)token->text[i]))
            return false;
        capitals += isupper((unsigned char)token->text[i]) != 0;
    }
    return capitals >= 2;
}

static void index_names(Usage *usage, const TokenList *tokens)
{
    Arena *arena = usage->sources->arena;
    FOR_EACH (token, *tokens) {
        if (token->kind != TOKEN_NAME)
            continue;
        void **slot = map_slot(arena, &usage->tokens_by_name, token->text, token->length);
        if (!*slot)
            *slot = ARENA_NEW(arena, TokenPointers);
        VECTOR_PUSH(arena, *(TokenPointers *)*slot, token);
    }
}

static TokenPointers uses_of_bytes(Usage *usage, const char *name, size_t length)
{
    for (; usage->indexed_count < usage->sources->list.count; usage->indexed_count++) {
        const Source *source = usage->sources->list.items[usage->indexed_count];
        index_names(usage, &source->tokens.code);
        index_names(usage, &source->tokens.directives);
    }
    const TokenPointers *uses = map_get(&usage->tokens_by_name, name, length);
    return uses ? *uses : (TokenPointers){0};
}

TokenPointers usage_of(Usage *usage, const char *name)
{
    return uses_of_bytes(usage, name, strlen(name));
}

const Token *use_following(const Token *name)
{
    const Token *closer = token_angle_closer(name + 1);
    return closer ? closer + 1 : name + 1;
}

const Token *use_following_call(const Token *name)
{
    const Token *following = use_following(name);
    if (!token_is(following, "("))
        return following;
    const Token *closer = token_closer(following);
    return closer + (closer->kind != TOKEN_END);
}

// The name before the template arguments that this `>` closes, or NULL.
static const Token *template_before(const Token *closer)
{
    enum { LONGEST_LIST = 100 };
    for (const Token *at = closer; closer - at < LONGEST_LIST && at->kind != TOKEN_END; at--)
        if (at[-1].kind == TOKEN_NAME && token_is(at, "<") && token_angle_closer(at) == closer)
            return at - 1;
    return NULL;
}

const Token *use_preceding(const Token *name)
{
    const Token *at = name - 1;
    for (at -= token_is(at, "template"); token_is(at, "::"); at -= token_is(at, "template")) {
        const Token *qualifier = token_is(at - 1, ">") ? template_before(at - 1) : NULL;
        at = qualifier ? qualifier - 1 : at - 1 - token_is_identifier(at - 1);
    }
    return at;
}

bool use_is_member(const Token *name)
{
    return token_is_any(name - 1 - token_is(name - 1, "template"), ". ->");
}

bool use_starts_statement(const Token *name)
{
    const Token *before = use_preceding(name);
    if (token_is(before, ")")) {
        const Token *opener = token_opener(before);
        return opener->kind != TOKEN_END &&
               (token_is_any(opener - 1, "if for while") || before->line < name->line);
    }
    return before->kind == TOKEN_END || token_is_any(before, "; { } else do") ||
           (before->line < name->line && (token_is(before, ":") || token_looks_like_macro(before)));
}

static bool is_cast(const Token *before, const Token *after)
{
    if (token_is(before, "<"))
        return token_is_any(before - 1, "static_cast reinterpret_cast const_cast dynamic_cast");
    if (!token_is(before, "(") || !token_is(after, ")"))
        return false;
    bool opens_operand = before[-1].kind == TOKEN_PUNCTUATION || token_is(before - 1, "return");
    return opens_operand &&
           (token_is_identifier(after + 1) || after[1].kind == TOKEN_NUMBER || token_is(after + 1, "("));
}

bool use_is_type(const Token *name)
{
    const Token *before = use_preceding(name), *after = use_following(name);
    if (token_is(after, "::"))
        return false;
    if (token_is_any(before, "typename struct class enum new typedef public private protected") ||
        (token_is(before, "const") && !token_is_any(after, "= ; , )")) || is_cast(before, after))
        return true;
    if (before->kind != TOKEN_END && before[-1].kind != TOKEN_END &&
        ((token_is(before, "=") && token_is(before - 2, "using")) ||
         (token_is(before, ":") && token_is_any(before - 2, "struct class"))))
        return true;
    if (token_is_identifier(after) || token_is_any(after, "const volatile operator"))
        return after->line == name->line || use_starts_statement(name);
    if (token_is(after, "{"))
        return after != name + 1 || token_is_any(before, "= ( , return");
    if (!token_is_any(after, "* & &&"))
        return false;
    if (token_is_any(after + 1, ") , > const __restrict__ __restrict") ||
        (token_is(after, "*") && token_is(after + 1, "*")))
        return true;
    if (token_is_any(before, "( ,") && token_is_identifier(after + 1) && token_is_any(after + 2, ", )") &&
        !token_looks_like_macro(after + 1)) {
        const Token *opener = token_opener(name);
        if (opener->kind != TOKEN_END && opener[-1].kind != TOKEN_END && token_is_type_keyword(opener - 2))
            return true; // a parameter
    }
    return token_is_identifier(after + 1) && token_is_any(after + 2, "= ; , [") &&
           (use_starts_statement(name) || token_is_specifier(before));
}

static bool is_unary(const Token *sign)
{
    return (sign[-1].kind == TOKEN_PUNCTUATION && !token_is_any(sign - 1, ") ]")) ||
           token_is(sign - 1, "return");
}

bool use_is_structured(const Token *name, const Token *following)
{
    const Token *before = use_preceding(name);
    bool is_stream =
        token_is(following, "<") && token_is(following + 1, "<") && following[2].kind == TOKEN_LITERAL;
    return is_stream || token_is_any(following, ". -> [ (") || (token_is(before, "*") && is_unary(before));
}

bool use_is_written(const Token *name)
{
    const Token *before = use_preceding(name);
    return token_is_any(name + 1, "= += -= *= /= |= &= ^= ++ --") || token_is_any(before, "++ --") ||
           (token_is(before, "&") && is_unary(before));
}

const Token *use_function_body(const Token *token)
{
    const Token *body = NULL;
    for (const Token *opener = token; (opener = token_opener(opener))->kind != TOKEN_END;) {
        if (!token_is(opener, "{"))
            continue;
        const Token *at = opener - 1;
        while (at->kind == TOKEN_NAME && !token_is_any(at, "namespace struct class union enum"))
            at--;
        // A macro's arguments may stand in a class's head.
        if (token_is(at, ")") && token_opener(at)->kind != TOKEN_END &&
            token_opener(at)[-1].kind != TOKEN_END &&
            token_is_any(token_opener(at) - 2, "struct class union"))
            continue;
        if (token_is_any(at, ") ] -> ="))
            body = opener;
    }
    return body;
}

const Token *use_argument_end(const Token *start)
{
    const Token *at = start;
    for (; at->kind != TOKEN_END && !token_is_any(at, ", )"); at += at->kind != TOKEN_END) {
        const Token *closer = at[-1].kind == TOKEN_NAME ? token_angle_closer(at) : NULL;
        at = closer ? closer : token_closer(at);
    }
    return at;
}

bool use_is_declarator(const Token *name)
{
    const Token *before = use_preceding(name);
    if (token_is_any(before, "struct class union enum namespace"))
        return token_is_any(name + 1, "{ : =");
    if (token_is(before, "using"))
        return token_is(name + 1, "=");
    if (!token_is_any(name + 1, "( = ; , [ ) {"))
        return false;
    if (token_is(before, ">"))
        return template_before(before);
    if (token_is_any(before, "* &"))
        return token_is_type_keyword(before - 1) ||
               (token_is_identifier(before - 1) && use_is_type(before - 1));
    return token_is_type_keyword(before) || token_is_any(before, "__restrict__ const") ||
           (token_is_identifier(before) && !token_is_any(before, "define undef ifdef ifndef"));
}

bool usage_looks_declared(const TokenPointers *uses)
{
    FOR_EACH (use, *uses)
        if (!token_is(*use - 1, "::") && use_is_declarator(*use))
            return true;
    return false;
}

// Looks only until the variable's name is declared again, which it is in most kernels.
static void find_selectors(Arena *arena, const Token *variable, bool is_pointer, TokenPointers *selectors)
{
    enum { FARTHEST_USE = 5000 };
    bool is_array = is_pointer || token_is(variable + 1, "[");
    for (const Token *at = variable + 1; at->kind != TOKEN_END && at - variable < FARTHEST_USE; at++) {
        if (!token_is_same(at, variable))
            continue;
        if (use_is_declarator(at))
            return;
        const Token *after = at + 1;
        while (is_array && token_is(after, "[") && token_closer(after)->kind != TOKEN_END)
            after = token_closer(after) + 1;
        if (token_is_any(after, ". -> ["))
            VECTOR_PUSH(arena, *selectors, after);
    }
}

// What the type declares, after any `*` and `&`.
static const Token *declarator_of(const Token *type, bool *is_pointer)
{
    const Token *after = use_following(type);
    for (; token_is_any(after, "* & && const volatile __restrict__ __restrict"); after++)
        *is_pointer |= token_is(after, "*");
    return after;
}

TokenPointers usage_selectors(Usage *usage, const TokenPointers *uses)
{
    TokenPointers selectors = {0};
    FOR_EACH (use, *uses) {
        bool is_pointer = false;
        const Token *variable = declarator_of(*use, &is_pointer);
        if (token_is_identifier(variable))
            find_selectors(usage->sources->arena, variable, is_pointer, &selectors);
    }
    return selectors;
}

static bool needs_class(Usage *usage, const TokenPointers *uses, bool follows_aliases)
{
    FOR_EACH (use, *uses) {
        bool is_pointer = false;
        const Token *before = use_preceding(*use), *after = declarator_of(*use, &is_pointer), *alias = NULL;
        if (use_following(*use) != *use + 1 || token_is(after, "::") ||
            token_is_any(before, "public private protected struct class") || token_is(after, "{"))
            return true;
        const Token *arguments = after + token_is_identifier(after);
        if (token_is_any(arguments, "( {") && token_is(use_argument_end(arguments + 1), ",") &&
            use_function_body(*use))
            return true;
        if (token_is(before, "=") && token_is(after, ";"))
            alias = before - 1;
        else if (token_is(before, "typedef"))
            alias = after;
        if (!alias || !follows_aliases || !token_is_identifier(alias))
            continue;
        TokenPointers alias_uses = uses_of_bytes(usage, alias->text, alias->length);
        if (needs_class(usage, &alias_uses, false))
            return true;
    }
    return usage_selectors(usage, uses).count;
}

bool usage_needs_class(Usage *usage, const TokenPointers *uses)
{
    return needs_class(usage, uses, true);
}
