// Patches for what nvcc takes and clang does not, or clang drops: member templates that are called without
// the `template` keyword, and launches whose arguments do not fit.
#include <string.h>

#include "frontend/repair/repair.h"
#include "support/text.h"

// `Sums<N>::f` or `Policy::f` in a function's body, where the class may depend on a parameter.
static bool follows_class(Usage *usage, const Token *name)
{
    bool is_class = token_is(name - 2, ">");
    TokenPointers uses = name[-2].kind == TOKEN_NAME
                             ? usage_of(usage, token_text(usage->sources->arena, name - 2))
                             : (TokenPointers){0};
    FOR_EACH (use, uses)
        is_class |= token_is_any(*use - 1, "typename class using") && token_is_any(*use + 1, ", > =");
    return is_class && use_function_body(name);
}

// Clang takes `a.f<N>(x)` for two comparisons, and recovers by itself only when a type follows the `<`.
static bool needs_keyword(Usage *usage, const Token *name)
{
    const Token *first = name + 2;
    if (name->length < 3 || !token_is_any(name - 1, ". -> ::") || use_following(name) == name + 1 ||
        !token_is(use_following(name), "(") || (token_is(name - 1, "::") && !follows_class(usage, name)))
        return false;
    if (first->kind == TOKEN_NUMBER || token_is_any(first, "true false"))
        return true;
    TokenPointers uses = usage_of(usage, token_text(usage->sources->arena, first));
    FOR_EACH (use, uses)
        if (token_is_any(*use - 1, "int bool unsigned size_t uint32_t long") &&
            token_is_any(*use + 1, ", > ="))
            return true;
    return false;
}

// There is no room for the keyword, so the name gives way to a macro that is no longer than it.
void patch_member_templates(Inventions *inventions, Usage *usage)
{
    static const char digits[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const size_t base = sizeof digits - 1;
    Arena *arena = usage->sources->arena;
    Map macros = {0};
    inventions->keyword_macros.count = 0;
    FOR_EACH (source, usage->sources->list)
        FOR_EACH (token, (*source)->tokens.code) {
            if (token->kind != TOKEN_NAME || token[1].text[0] != '<' || !needs_keyword(usage, token))
                continue;
            const char *name = token_text(arena, token), *macro = map_get_text(&macros, name);
            size_t number = inventions->keyword_macros.count;
            if (map_get(&inventions->by_last_name, token->text, token->length) ||
                (!macro && number >= base * base))
                continue;
            if (!macro) {
                macro = text_format(arena, "$%c%c", digits[number / base], digits[number % base]);
                map_put_text(arena, &macros, name, (void *)macro);
                VECTOR_PUSH(arena, inventions->keyword_macros,
                            text_format(arena, "%s template %s", macro, name));
            }
            source_overwrite(arena, *source, token, token, macro);
        }
}

static const char *launch_key(Arena *arena, const Token *name)
{
    return text_format(arena, "%.*s %u", (int)name->length, name->text, name->line);
}

bool note_broken_launch(Repair *repair, const Diagnostic *error)
{
    const Token *name = error->token;
    if (!name || !text_starts_with(error->message, "no matching function") ||
        diagnostic_mention(error, "in instantiation of"))
        return false;
    while (token_is(use_following(name), "::"))
        name = use_following(name) + 1;
    const char *key = launch_key(repair->arena, name);
    if (name->kind != TOKEN_NAME || !token_is_triple(use_following(name), "<") ||
        string_list_contains(&repair->inventions.broken_launches, key))
        return false;
    VECTOR_PUSH(repair->arena, repair->inventions.broken_launches, key);
    return true;
}

// `k<<<a, b>>>(x)` becomes `k(a, b, x)`, of which clang keeps all operands.
void patch_broken_launches(const Inventions *inventions, Usage *usage)
{
    Arena *arena = usage->sources->arena;
    FOR_EACH (key, inventions->broken_launches) {
        TokenPointers uses = usage_of(usage, text_copy_bytes(arena, *key, strcspn(*key, " ")));
        FOR_EACH (use, uses) {
            const Token *opener = use_following(*use), *closer = opener;
            if (!token_is_triple(opener, "<") || !text_equal(launch_key(arena, *use), *key))
                continue;
            while (closer->kind != TOKEN_END && !(token_is_triple(closer, ">") && token_is(closer + 3, "(")))
                closer++;
            if (closer->kind == TOKEN_END)
                continue;
            sources_overwrite(usage->sources, opener, opener + 2, "(");
            sources_overwrite(usage->sources, closer, closer + 3, token_is(closer + 4, ")") ? "" : ",");
        }
    }
}
