// Reads the errors of a parse for names that nothing declares.
#include "frontend/repair/repair.h"

#include <string.h>

#include "frontend/demanded_macro.h"
#include "frontend/repair/guess.h"
#include "support/text.h"

enum { MOST_INVENTIONS = 50000 };

typedef struct {
    const char *scope, *name;
    Hint hint;
} Unknown;

typedef struct {
    const char *start;
    Hint hint;
    bool is_quoted; // else the name is the token at the error
} Wording;

static const Wording wordings[] = {
    {"use of undeclared identifier '", HINT_NONE, true},
    {"unknown type name '", HINT_TYPE, true},
    {"no type named '", HINT_TYPE, true},
    {"no template named '", HINT_NONE, true},
    {"unknown template name '", HINT_NONE, true},
    {"no member named '", HINT_NONE, true},
    {"use of undeclared '", HINT_NONE, true},
    {"expected namespace name", HINT_NAMESPACE, false},
    {"expected class name", HINT_CLASS, false},
    {"ISO C++ forbids forward references to 'enum' types", HINT_TYPE, false},
};

static bool is_plain_name(const char *name, const char *also)
{
    for (const char *at = name; *at; at++)
        if (!strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", *at) &&
            !strchr(also, *at))
            return false;
    return *name;
}

static bool has_opaque_class(const Inventions *inventions)
{
    FOR_EACH (invention, inventions->list)
        if ((*invention)->kind == INVENTED_TYPE && (*invention)->is_opaque)
            return true;
    return false;
}

// Where a missing member can be added, or NULL: a real class cannot be reopened.
static const char *scope_of_member(Repair *repair, const Diagnostic *error)
{
    const char *owner = diagnostic_quoted(repair->arena, error->message, 1);
    if (strstr(error->message, "in the global namespace"))
        return "";
    if (!owner)
        return NULL;
    if (strstr(error->message, "' in namespace '"))
        return is_plain_name(owner, ":") ? owner : NULL;
    Invention *type = inventions_find(repair->arena, &repair->inventions, "", owner);
    bool is_opaque =
        text_equal(owner, "__tpcheck_opaque") || (type && type->kind == INVENTED_TYPE && type->is_opaque);
    if (error->token && use_is_member(error->token))
        return is_opaque || (has_opaque_class(&repair->inventions) && repair->inventions.has_base_class)
                   ? MEMBER_SCOPE
                   : NULL;
    // `decltype(f(x))::value`
    if (text_equal(owner, "__tpcheck_opaque"))
        return MEMBER_SCOPE;
    return is_opaque && type ? owner : NULL;
}

static const char *written_scope(Arena *arena, const Token *name)
{
    Text scope = {.arena = arena};
    for (const Token *at = use_preceding(name) + 1; at + 1 < name; at++)
        if (scope.length || !token_is(at, "::"))
            text_append_bytes(&scope, at->text, at->length);
    return text_string(&scope);
}

// A class that is declared and never defined, since its definition is in a header that is missing.
static Unknown read_incomplete(Repair *repair, const char *mention)
{
    const char *type = diagnostic_bare_type(repair->arena, diagnostic_quoted(repair->arena, mention, 0));
    if (!is_plain_name(type, ":") || text_equal(type, "void") || text_starts_with(type, "std::"))
        return (Unknown){0};
    const char *colon = strrchr(type, ':'), *name = colon ? colon + 1 : type;
    TokenPointers uses = usage_of(&repair->usage, name);
    if (!uses.count || usage_looks_declared(&uses))
        return (Unknown){0};
    return (Unknown){colon ? text_copy_bytes(repair->arena, type, (size_t)(colon - 1 - type)) : "", name,
                     HINT_CLASS};
}

// Clang gives up on `NAME(float, 4)` before it looks for the name.
static Unknown read_callee_of_type(Repair *repair, const Token *argument)
{
    const Token *opener = token_opener(argument);
    if (!token_is(opener, "(") || !token_is_identifier(opener - 1) ||
        use_preceding(opener - 1) != opener - 2 || use_is_member(opener - 1) ||
        macro_definition(repair->macros, opener - 1))
        return (Unknown){0};
    const char *name = token_text(repair->arena, opener - 1);
    TokenPointers uses = usage_of(&repair->usage, name);
    return usage_looks_declared(&uses) ? (Unknown){0} : (Unknown){"", name, HINT_NONE};
}

static Unknown read_unknown(Repair *repair, const Diagnostic *error)
{
    Unknown none = {0};
    const char *incomplete = strstr(error->message, "incomplete type '");
    if (incomplete && error->token && token_is(use_following(error->token), "::"))
        return (Unknown){"", token_text(repair->arena, error->token), HINT_TYPE}; // `void Tile<T>::load(`
    if (incomplete)
        return read_incomplete(repair, incomplete);
    if (error->token && diagnostic_is_type_as_value(error))
        return read_callee_of_type(repair, error->token);
    for (const Wording *wording = wordings; wording < wordings + COUNT_OF(wordings); wording++) {
        if (!text_starts_with(error->message, wording->start))
            continue;
        if (!wording->is_quoted && (!error->token || !token_is_identifier(error->token)))
            return none;
        if (!wording->is_quoted)
            return (Unknown){written_scope(repair->arena, error->token),
                             token_text(repair->arena, error->token), wording->hint};
        const char *name = diagnostic_quoted(repair->arena, error->message, 0);
        const char *scope = strstr(error->message, "' in ") ? scope_of_member(repair, error) : "";
        return name && scope && is_plain_name(name, "") ? (Unknown){scope, name, wording->hint} : none;
    }
    return none;
}

// Each look reads all of a name's uses, so a look for each of its errors would take quadratic time.
static bool may_look_into(Repair *repair, const char *purpose, const char *name, unsigned most)
{
    const char *key = text_format(repair->arena, "%s %s", purpose, name);
    void **count = map_slot(repair->arena, &repair->attempts, key, strlen(key));
    if (!*count)
        *count = ARENA_NEW(repair->arena, unsigned);
    return ++*(unsigned *)*count <= most;
}

static bool try_macro(Repair *repair, const Token *name)
{
    enum { MOST_PLACES = 16 };
    return !macro_definition(repair->macros, name) &&
           may_look_into(repair, "macro", token_text(repair->arena, name), MOST_PLACES) &&
           guess_macro(&repair->inventions, &repair->usage, name);
}

static bool is_new_macro(Repair *repair, const Token *token, size_t first_new)
{
    const Inventions *inventions = &repair->inventions;
    const InventionList *namesakes = map_get(&inventions->by_last_name, token->text, token->length);
    return namesakes && VECTOR_LAST(*namesakes)->index >= first_new;
}

// An unknown macro draws errors about the tokens around it, and seldom one that names it. Returns whether
// the error lies next to a macro that was invented since `first_new`.
static bool blame_macro(Repair *repair, const Diagnostic *error, size_t first_new)
{
    enum { REACH = 40 };
    const Token *first = error->token, *last = error->token;
    bool is_syntax = text_starts_with(error->message, "expected") || strstr(error->message, "type specifier");
    while (error->token - first < REACH && first[-1].kind != TOKEN_END &&
           (first[-1].line == error->token->line || (is_syntax && !token_is_any(first - 1, "; { }"))))
        first--;
    while (last - error->token < REACH && last[1].kind != TOKEN_END && last[1].line == error->token->line)
        last++;
    bool is_blamed = false;
    for (const Token *at = first; at <= last; at++)
        if (token_looks_like_macro(at))
            is_blamed |= try_macro(repair, at) || is_new_macro(repair, at, first_new);
    Unknown unknown = read_unknown(repair, error);
    if (!is_blamed && unknown.name && !*unknown.scope && token_is(error->token, unknown.name))
        return try_macro(repair, error->token);
    return is_blamed;
}

// A loop macro's variable is unknown only until the macro is declared.
static bool is_macro_argument(Repair *repair, const TokenPointers *uses)
{
    FOR_EACH (use, *uses) {
        if (!token_is(*use - 1, "(") || (*use)[-2].kind != TOKEN_NAME)
            continue;
        const Invention *callee =
            inventions_find(repair->arena, &repair->inventions, "", token_text(repair->arena, *use - 2));
        if (callee && callee->kind == INVENTED_MACRO)
            return true;
    }
    return false;
}

// `using library::name;` declares the name once the library is invented.
static bool is_imported(Repair *repair, const char *name)
{
    TokenPointers uses = usage_of(&repair->usage, name);
    FOR_EACH (use, uses)
        if (token_is(*use - 1, "::") && token_is(*use + 1, ";") && token_is(use_preceding(*use), "using"))
            return true;
    return false;
}

static bool declare_unknown(Repair *repair, const Diagnostic *error, bool is_last_resort)
{
    Unknown unknown = read_unknown(repair, error);
    if (!unknown.name || repair->inventions.list.count >= MOST_INVENTIONS)
        return false;
    if (!is_last_resort && !*unknown.scope) {
        if (!may_look_into(repair, "declaration", unknown.name, 1))
            return false;
        TokenPointers uses = inventions_uses(&repair->usage, "", unknown.name);
        if (usage_looks_declared(&uses) || is_imported(repair, unknown.name) ||
            is_macro_argument(repair, &uses))
            return false;
    }
    repair->inventions.has_base_class |=
        text_equal(error->message, "expected class name") ||
        (error->token && token_is_any(use_preceding(error->token), "public private protected :"));
    return guess_declaration(&repair->inventions, &repair->usage, unknown.scope, unknown.name, unknown.hint);
}

// nvcc only warns of a __shared__ object with a constructor.
static bool allow_shared_objects(Repair *repair, const Diagnostic *error)
{
    if (!error->token || !strstr(error->message, "initialization is not supported for __shared__"))
        return false;
    const char *name = token_text(repair->arena, error->token);
    if (string_list_contains(&repair->inventions.shared_objects, name))
        return false;
    VECTOR_PUSH(repair->arena, repair->inventions.shared_objects, name);
    return true;
}

// Standard headers declare these templates without defining them, so they cannot be invented.
static bool include_standard_header(Repair *repair, const Diagnostic *error)
{
    static const char *const names[] = {"array", "tuple", "vector"};
    const char *type = text_starts_with(error->message, "implicit instantiation of undefined template")
                           ? diagnostic_quoted(repair->arena, error->message, 0)
                           : NULL;
    StringList *headers = &repair->inventions.standard_headers;
    for (size_t i = 0; type && i < COUNT_OF(names); i++)
        if (text_starts_with(type, text_format(repair->arena, "std::%s<", names[i])) &&
            !string_list_contains(headers, names[i])) {
            VECTOR_PUSH(repair->arena, *headers, names[i]);
            return true;
        }
    return false;
}

static bool is_only_tested(Repair *repair, const char *name)
{
    TokenPointers uses = usage_of(&repair->usage, name);
    FOR_EACH (use, uses)
        if (!token_is_any(*use - 1, "! defined if elif ifdef ifndef && ||") &&
            !(token_is(*use - 1, "(") && token_is_any(*use - 2, "defined if")))
            return false;
    return true;
}

static void define_demanded_macro(Repair *repair, const Token *guard)
{
    DemandedMacro macro = demanded_macro(repair->arena, guard);
    // A macro that the code uses has a value that matters.
    if (!macro.name || inventions_find(repair->arena, &repair->inventions, "", macro.name) ||
        (!macro.number && !is_only_tested(repair, macro.name)))
        return;
    inventions_add(repair->arena, &repair->inventions,
                   (Invention){.scope = "",
                               .name = macro.name,
                               .kind = INVENTED_MACRO,
                               .text = text_format(repair->arena, " %s", macro.number ? macro.number : "1")});
}

bool repair_learn(Repair *repair, const Diagnostics *errors)
{
    size_t first_new = repair->inventions.list.count;
    // The other errors may all be for want of the code that it enables.
    FOR_EACH (error, *errors)
        if (error->guard)
            define_demanded_macro(repair, error->guard);
    if (repair->inventions.list.count > first_new)
        return true;
    Diagnostics others = {0};
    repair->attempts = (Map){0};
    FOR_EACH (error, *errors)
        if (!error->token || repair->inventions.list.count >= MOST_INVENTIONS ||
            !blame_macro(repair, error, first_new))
            VECTOR_PUSH(repair->arena, others, *error);
    bool has_changed = repair->inventions.list.count > first_new;
    // Revision comes first: these errors say nothing of what is about to be declared.
    FOR_EACH (error, others)
        has_changed |= repair_revise(repair, error) || allow_shared_objects(repair, error) ||
                       include_standard_header(repair, error);
    FOR_EACH (error, others)
        has_changed |= declare_unknown(repair, error, false);
    if (has_changed)
        return true;
    FOR_EACH (error, others)
        has_changed |= declare_unknown(repair, error, true);
    if (has_changed)
        return true;
    FOR_EACH (error, others)
        has_changed |= note_broken_launch(repair, error);
    return has_changed;
}
