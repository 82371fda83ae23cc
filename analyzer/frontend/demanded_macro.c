// Reads the directives before an #error.
#include "frontend/demanded_macro.h"

#include "support/text.h"

static bool tests_for_number(const Token *directive)
{
    return token_is_any(directive, "if elif") && directive[1].kind == TOKEN_NAME &&
           token_is(directive + 2, "==") && directive[3].kind == TOKEN_NUMBER &&
           directive[4].kind == TOKEN_END;
}

static bool tests_for_absence(const Token *directive)
{
    return token_is(directive, "ifndef") || (token_is(directive, "if") && token_is(directive + 1, "!"));
}

const Token *guard_of_error(const Tokens *tokens, const Token *word)
{
    const Token *test = NULL, *previous = NULL, *next = NULL;
    for (; (next = tokens_next_directive(tokens, next)) && next != word; previous = next)
        test = token_is_any(next, "if ifdef ifndef elif endif") ? next : test;
    if (!test || !next)
        return NULL;
    bool is_demand =
        token_is(previous, "else") ? tests_for_number(test) : previous == test && tests_for_absence(test);
    return is_demand ? test : NULL;
}

DemandedMacro demanded_macro(Arena *arena, const Token *guard)
{
    const Token *name = guard + 1;
    while (token_is_any(name, "! defined ("))
        name++;
    bool has_number = name->kind == TOKEN_NAME && token_is(name + 1, "==");
    const Token *end = name + (has_number && name == guard + 1 ? 3 : 1);
    while (name->kind == TOKEN_NAME && token_is(end, ")"))
        end++;
    if (name->kind != TOKEN_NAME || end->kind != TOKEN_END || name->text[0] == '_')
        return (DemandedMacro){0};
    const char *text = token_text(arena, name);
    // Such a macro guards a header that has to come first.
    if (text_ends_with(text, "_H") || text_ends_with(text, "_H_") || text_ends_with(text, "_HPP"))
        return (DemandedMacro){0};
    return (DemandedMacro){text, has_number ? token_text(arena, name + 2) : NULL};
}
