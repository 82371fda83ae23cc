// Telling from tokens which templates are worth lowering though nothing calls them. A library such as CUTLASS
// has thousands that no rule could have anything to say about.
#include <string.h>

#include "frontend/lower/templates/templates.h"

static void add_word(Lowering *lowering, Map *words, const Token *token)
{
    map_put(lowering->arena, words, token->text, token->length, lowering);
}

// `template void run<float>(...)` and `template class Tile<4>;`, in code and in macros.
static void find_explicit(Lowering *lowering, const TokenList *tokens)
{
    FOR_EACH (token, *tokens) {
        if (token->length != strlen("template") || !token_is(token, "template") || token_is(token + 1, "<") ||
            token_is_any(token - 1, ". -> ::"))
            continue;
        for (const Token *at = token + 1; at->kind != TOKEN_END && !token_is_any(at, "; {"); at++)
            if (at->kind == TOKEN_NAME)
                add_word(lowering, &lowering->templates->explicit_names, at);
    }
}

static bool has_word(Lowering *lowering, const Map *words, CXCursor declaration)
{
    const char *name = cursor_spelling(lowering, declaration);
    return map_get(words, name, strcspn(name, "<("));
}

bool may_be_explicit_instantiation(Lowering *lowering, CXCursor declaration)
{
    Map *names = &lowering->templates->explicit_names;
    if (!names->count) {
        map_put(lowering->arena, names, "", 0, NULL);
        FOR_EACH (source, parsed_sources(lowering->unit)->list) {
            find_explicit(lowering, &(*source)->tokens.code);
            find_explicit(lowering, &(*source)->tokens.directives);
        }
    }
    CXCursor owner = clang_getCursorSemanticParent(declaration);
    return has_word(lowering, names, declaration) ||
           (is_class_declaration(owner) && has_word(lowering, names, owner));
}

static bool contains(const Token *token, const char *text)
{
    return memmem(token->text, token->length, text, strlen(text));
}

static bool is_sign(const Token *token)
{
    if (token->kind != TOKEN_NAME)
        return token->text[0] == '<' && token_is_triple(token, "<");
    const char *text = token->text;
    return token_is_any(token, "threadIdx __shared__ __global__ asm __asm__ thrust cub at torch") ||
           (token->length > 4 && text[0] == 'c' && text[1] == 'u' && !token_is_any(token, "cute cutlass")) ||
           contains(token, "ync") || contains(token, "tomic") || contains(token, "tream") ||
           contains(token, "arrier") || contains(token, "hipThread") || contains(token, "nccl");
}

typedef VECTOR(int) FunctionIndices;

typedef struct {
    Lowering *lowering;
    Map users; // from a word to the functions that have it
    FunctionIndices work;
} RelevanceSearch;

static bool read_word(RelevanceSearch *search, const Token *token, int function, int depth)
{
    enum { DEEPEST_MACRO = 3 };
    Lowering *lowering = search->lowering;
    if (is_sign(token))
        return true;
    if (token->kind != TOKEN_NAME)
        return false;
    void **slot = map_slot(lowering->scratch, &search->users, token->text, token->length);
    FunctionIndices *users = *slot = *slot ? *slot : ARENA_NEW(lowering->scratch, FunctionIndices);
    if (users->count && VECTOR_LAST(*users) == function)
        return false;
    VECTOR_PUSH(lowering->scratch, *users, function);
    const Token *macro = depth < DEEPEST_MACRO ? parsed_macro_definition(lowering->unit, token) : NULL;
    for (const Token *at = macro ? token_macro_body(macro) : NULL; at && at->kind != TOKEN_END; at++)
        if (read_word(search, at, function, depth + 1))
            return true;
    return false;
}

// A function that a macro defines has no run of tokens of its own, and counts as relevant.
static bool has_sign(RelevanceSearch *search, int index)
{
    Lowering *lowering = search->lowering;
    CXCursor cursor = lowering->pending.items[index].cursor;
    const Token *at = cursor_first_token(lowering, cursor);
    const Token *last = parsed_token_at(lowering->unit, clang_getRangeEnd(clang_getCursorExtent(cursor)), -1);
    for (; at && at != last && at->kind != TOKEN_END; at++)
        if (read_word(search, at, index, 0))
            return true;
    return !at || at != last;
}

static void mark(RelevanceSearch *search, int index)
{
    PendingFunction *pending = &search->lowering->pending.items[index];
    if (pending->is_idle)
        VECTOR_PUSH(search->lowering->scratch, search->work, index);
    pending->is_idle = false;
}

static void mark_users(RelevanceSearch *search, CXCursor declaration)
{
    const char *name = cursor_spelling(search->lowering, declaration);
    FunctionIndices *users = map_get(&search->users, name, strcspn(name, "<("));
    for (; users && users->count; users->count--)
        mark(search, VECTOR_LAST(*users));
}

void find_idle_functions(Lowering *lowering)
{
    RelevanceSearch search = {.lowering = lowering};
    FOR_EACH (pending, lowering->pending)
        pending->is_idle = !pending->function->pattern && cursor_is_function(pending->cursor);
    FOR_EACH (pending, lowering->pending)
        if (pending->is_idle && has_sign(&search, pending->function->index))
            mark(&search, pending->function->index);
    // Operators, constructors and destructors are reached through their class's name.
    while (search.work.count) {
        CXCursor cursor = lowering->pending.items[search.work.items[--search.work.count]].cursor;
        CXCursor owner = clang_getCursorSemanticParent(cursor);
        mark_users(&search, cursor);
        if (is_class_declaration(owner))
            mark_users(&search, owner);
    }
}
