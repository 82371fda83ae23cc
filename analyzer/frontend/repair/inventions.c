// Keeps the inventions, and patches the user's text where no declaration could make it parse.
#include "frontend/repair/inventions.h"

#include <string.h>

#include "support/text.h"

static const char *qualify(Arena *arena, const char *scope, const char *name)
{
    return *scope ? text_format(arena, "%s::%s", scope, name) : name;
}

bool is_warp_size_name(const char *name)
{
    static const char *const endings[] = {"WARP_SIZE", "warp_size",        "WarpSize",
                                          "WARPSIZE",  "THREADS_PER_WARP", "ThreadsPerWarp"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(name, endings[i]) && !strcasestr(name, "log") && !strcasestr(name, "half"))
            return true;
    return false;
}

const char *invention_qualified_name(Arena *arena, const Invention *invention)
{
    return qualify(arena, invention->scope, invention->name);
}

Invention *inventions_find(Arena *arena, const Inventions *inventions, const char *scope, const char *name)
{
    return map_get_text(&inventions->by_name, qualify(arena, scope, name));
}

Invention *inventions_add(Arena *arena, Inventions *inventions, Invention invention)
{
    invention.index = inventions->list.count;
    Invention *added = arena_copy(arena, &invention, sizeof invention);
    VECTOR_PUSH(arena, inventions->list, added);
    map_put_text(arena, &inventions->by_name, invention_qualified_name(arena, added), added);
    void **slot = map_slot(arena, &inventions->by_last_name, added->name, strlen(added->name));
    *slot = *slot ? *slot : ARENA_NEW(arena, InventionList);
    VECTOR_PUSH(arena, *(InventionList *)*slot, added);
    return added;
}

TokenPointers inventions_uses(Usage *usage, const char *scope, const char *name)
{
    Arena *arena = usage->sources->arena;
    const char *innermost = strrchr(scope, ':') ? strrchr(scope, ':') + 1 : scope;
    TokenPointers all = usage_of(usage, name), members = {0}, plain = {0}, qualified = {0}, exact = {0};
    bool is_imported = false;
    FOR_EACH (use, all) {
        const Token *before = *use - 1 - token_is(*use - 1, "template");
        bool has_qualifier =
            token_is(before, "::") && (token_is_identifier(before - 1) || token_is(before - 1, ">"));
        if (use_is_member(*use))
            VECTOR_PUSH(arena, members, *use);
        else if (has_qualifier && *scope && token_is(before - 1, innermost))
            VECTOR_PUSH(arena, exact, *use);
        else if (has_qualifier)
            VECTOR_PUSH(arena, qualified, *use);
        else if (before->kind == TOKEN_END || before[-1].kind != TOKEN_END ||
                 !token_is_any(before, "define undef ifdef ifndef"))
            VECTOR_PUSH(arena, plain, *use);
        is_imported |= has_qualifier && token_is(use_preceding(*use), "using");
    }
    if (text_equal(scope, MEMBER_SCOPE))
        return members;
    if (!*scope)
        return plain;
    // With no use under the scope's own name, it is reached through an alias.
    TokenPointers uses = exact.count ? exact : qualified;
    for (size_t i = 0; is_imported && i < plain.count; i++)
        VECTOR_PUSH(arena, uses, plain.items[i]);
    return uses;
}

const Token *inventions_block_argument(const Token *opener)
{
    for (const Token *start = opener + 1, *end;; start = end + 1) {
        end = use_argument_end(start);
        if (token_is_any(start, "if for while do return switch"))
            return start;
        for (const Token *at = start; at < end; at = token_closer(at) + 1) {
            bool is_block = at == start && token_is(at, "{") && token_is_any(token_closer(at) - 1, "; }");
            if (is_block || token_is(at, ";") || token_is_triple(at, "<"))
                return start;
        }
        if (!token_is(end, ","))
            return NULL;
    }
}

// No one declaration takes every mix of types and values, so the name is declared as no template at all.
static void drop_template_arguments(Usage *usage, const Token *name)
{
    sources_overwrite(usage->sources, name + 1, use_following(name) - 1, "");
    if (token_is(name - 1, "template"))
        sources_overwrite(usage->sources, name - 1, name - 1, "");
}

static void drop_type_arguments(Usage *usage, const Token *opener, uint64_t dropped)
{
    for (const Token *start = opener + 1; dropped; dropped >>= 1) {
        const Token *end = use_argument_end(start);
        if (dropped & 1)
            sources_overwrite(usage->sources, start, end - 1, "0");
        if (!token_is(end, ","))
            return;
        start = end + 1;
    }
}

// A class converts to a pointer under static_cast, but never under these.
static void soften_cast(Usage *usage, const Token *name)
{
    const Token *closer = use_following_call(name);
    const Token *opener = token_is(closer, ")") ? token_opener(closer) : NULL;
    if (!opener || !token_is(opener, "(") || !token_is(opener - 1, ">"))
        return;
    const Token *at = opener - 1;
    while (at->kind != TOKEN_END && !token_is_any(at, "reinterpret_cast const_cast static_cast ( ; = { }"))
        at--;
    if (token_is(at, "reinterpret_cast") && !token_is(opener + 1, "&") && !token_is(opener - 2, "&"))
        sources_overwrite(usage->sources, at, at, "static_cast");
}

static void patch_use(Usage *usage, const Invention *invention, const Token *name)
{
    const Token *following = use_following(name);
    if (invention->has_template_arguments)
        drop_template_arguments(usage, name);
    if (invention->is_opaque && !invention->is_pointer && invention->kind != INVENTED_TYPE)
        soften_cast(usage, name);
    if (!token_is(following, "(") || (use_is_declarator(name) && !use_starts_statement(name)))
        return;
    drop_type_arguments(usage, following, invention->dropped_arguments);
    const Token *block =
        invention->kind == INVENTED_BLOCK_MACRO ? inventions_block_argument(following) : NULL;
    if (block)
        sources_overwrite(usage->sources, following + 1, block - 1, "");
}

// The variable becomes a local one, with an annotation by which lowering knows that it is shared.
static void patch_shared_object(Usage *usage, const Token *name)
{
    const Token *shared = NULL, *storage = NULL;
    for (const Token *at = name; at->kind != TOKEN_END && !token_is_any(at, "; { }"); at--) {
        shared = token_is(at, "__shared__") ? at : shared;
        storage = token_is_any(at, "static extern") ? at : storage;
    }
    if (!shared || (storage && token_is(storage, "extern")))
        return;
    sources_overwrite(usage->sources, shared, shared, SHARED_OBJECT);
    if (storage)
        sources_overwrite(usage->sources, storage, storage, "");
}

void inventions_patch(Inventions *inventions, Usage *usage)
{
    FOR_EACH (source, usage->sources->list)
        if ((*source)->patched)
            source_reset(usage->sources->arena, *source);
    patch_member_templates(inventions, usage);
    patch_broken_launches(inventions, usage);
    FOR_EACH (name, inventions->shared_objects) {
        TokenPointers uses = usage_of(usage, *name);
        FOR_EACH (use, uses)
            patch_shared_object(usage, *use);
    }
    FOR_EACH (entry, inventions->list) {
        const Invention *invention = *entry;
        if (invention->kind == INVENTED_NOTHING)
            continue;
        TokenPointers uses = inventions_uses(usage, invention->scope, invention->name);
        FOR_EACH (use, uses)
            patch_use(usage, invention, *use);
    }
}
