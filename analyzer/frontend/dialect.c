// Patches launch brackets and inline assembly.
#include "frontend/dialect.h"

#include <ctype.h>
#include <string.h>

static void join_triple(Arena *arena, Source *source, const Token *first)
{
    if (first[2].text == first->text + 2 || first[2].line != first->line)
        return;
    char *start = source_patch_at(arena, source, first);
    memset(start, ' ', (size_t)(first[2].text + 1 - first->text));
    memset(start, first->text[0], 3);
}

// nvcc passes `%laneid` through, where clang wants `%%laneid`. The extra byte comes from a space before the
// register or the semicolon after it.
static void escape_registers(Arena *arena, Source *source, const Token *literal)
{
    for (uint32_t i = 1; i + 3 < literal->length; i++) {
        const char *at = literal->text + i;
        if (at[0] == '%' && at[1] == '%')
            i++;
        if (at[0] != '%' || !isalpha((unsigned char)at[1]) || isdigit((unsigned char)at[2]))
            continue;
        char *patch = source_patch_at(arena, source, literal) + i;
        size_t rest = strcspn(patch, "\r\n");
        char *semicolon = memchr(patch, ';', rest < literal->length - i ? rest : literal->length - i);
        if (*patch != '%')
            continue;
        if (isblank((unsigned char)patch[-1]) && (patch[-2] == ',' || !semicolon))
            patch[-1] = '%';
        else if (semicolon)
            memmove(patch + 1, patch, (size_t)(semicolon - patch));
    }
}

static void patch_assembly(Arena *arena, Source *source, const Token *opener)
{
    bool in_template = true;
    for (const Token *at = opener + 1, *closer = token_closer(opener); at < closer; at++) {
        in_template &= !token_is_any(at, ": ::");
        if (in_template && at->kind == TOKEN_LITERAL)
            escape_registers(arena, source, at);
        // nvcc needs no comma between operands.
        if (!in_template && token_is(at, ")") && at[1].kind == TOKEN_LITERAL && at->text[1] == ' ')
            source_patch_at(arena, source, at)[1] = ',';
    }
}

void dialect_patch(Arena *arena, Source *source, const TokenList *tokens)
{
    bool in_launch = false;
    FOR_EACH (token, *tokens) {
        char first = token->text[0];
        // nvcc takes `<< <` and `>> >` for a launch's brackets, and Visual Studio's formatter writes them so.
        if (first == '<' && token_is_triple(token, "<") && !token_is(token - 1, "operator")) {
            join_triple(arena, source, token);
            in_launch = true;
        } else if (in_launch && token_is_triple(token, ">") && token_is(token + 3, "(")) {
            join_triple(arena, source, token);
            in_launch = false;
        } else if ((first == 'a' || first == '_') && token_is_any(token, "asm __asm__ __asm")) {
            const Token *opener = token + 1 + token_is_any(token + 1, "volatile __volatile__");
            if (token_is(opener, "("))
                patch_assembly(arena, source, opener);
        }
    }
}
