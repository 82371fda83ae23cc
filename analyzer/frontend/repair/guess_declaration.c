// Decides whether an unknown name is a namespace, a type, a function or a value.
#include "frontend/repair/guess.h"

#include <ctype.h>
#include <string.h>

#include "support/text.h"

enum { DEEPEST_SCOPE = 8 };

typedef struct {
    bool is_scope, is_namespace, is_type, is_launched, is_called, is_written, is_structured, is_label;
    bool is_value;         // stands somewhere other than among template arguments or under sizeof
    bool result_is_passed; // a call's result is stored or handed on, perhaps as a pointer or a handle
    bool is_uncalled, is_enumeration, has_members;
    bool is_argument; // a whole argument in a function's body, where clang may take it for a parameter's type
    bool has_template_arguments;
} Evidence;

static bool declare(Inventions *inventions, Usage *usage, const char *scope, const char *name, Hint hint,
                    int depth);

static bool is_template_argument(const Token *name)
{
    enum { LONGEST_LOOK = 60 };
    if (!token_is_any(use_preceding(name), "< ,") || !token_is_any(use_following(name), ", >"))
        return false;
    for (const Token *at = name;
         name - at < LONGEST_LOOK && at->kind != TOKEN_END && !token_is_any(at, "; { }"); at--) {
        const Token *closer = at[-1].kind == TOKEN_NAME ? token_angle_closer(at) : NULL;
        if (closer && closer > name)
            return true;
    }
    return false;
}

static bool names_namespace(const Token *name)
{
    const Token *before = use_preceding(name);
    if (token_is(before, "=") && before[-1].kind != TOKEN_END)
        before -= 2;
    return token_is(before, "namespace");
}

// `: count(0), size(0) {` in a constructor.
static bool is_member_initializer(const Token *name)
{
    return token_is_any(name - 1, ": ,") && token_is(name + 1, "(") &&
           token_is_any(use_following_call(name), ", {") && token_is_any(name - 2, ") }") &&
           !use_function_body(name);
}

static Evidence gather(const TokenPointers *uses)
{
    Evidence found = {0};
    FOR_EACH (use, *uses) {
        const Token *name = *use, *before = use_preceding(name), *after = use_following(name);
        const Token *end = use_following_call(name);
        found.has_template_arguments |= after != name + 1;
        found.is_namespace |= names_namespace(name) || (token_is(before, "using") && token_is(after, "::"));
        found.is_scope |= token_is(after, "::");
        found.is_type |= !use_is_member(name) && !names_namespace(name) && use_is_type(name);
        found.is_launched |= token_is_triple(after, "<");
        found.is_called |= token_is(after, "(") && !is_member_initializer(name);
        found.is_enumeration |= token_is(before, "enum");
        found.is_uncalled |= !token_is(after, "(");
        found.is_argument |= token_is_any(before, "( ,") && token_is_any(after, ", )") &&
                             !found.is_argument && use_function_body(name);
        found.has_members |= token_is_any(end, ". ( <") || end != name + 1;
        found.is_written |= use_is_written(name);
        found.is_structured |= use_is_structured(name, end) || (end != after && token_is_any(end, "= += -="));
        found.is_label |= token_is(before, "case");
        found.result_is_passed |= end != after && token_is_any(before, "= ( , return") &&
                                  (token_is_any(end, "; , )") || token_is_triple(end, ">"));
        found.is_value |= !is_template_argument(name) && !token_is(before, "using") &&
                          !(token_is(before, "(") && token_is(before - 1, "sizeof"));
    }
    return found;
}

// Constants are mostly WIDTH or kWidth; types are mostly real_t or Real.
static bool is_spelt_like_type(const char *name)
{
    bool has_small_letter = name[strcspn(name, "abcdefghijklmnopqrstuvwxyz")];
    return text_ends_with(name, "_t") || text_ends_with(name, "_T") || strcasestr(name, "type") ||
           (isupper((unsigned char)name[0]) && has_small_letter);
}

static uint64_t type_arguments(const TokenPointers *uses)
{
    uint64_t found = 0;
    FOR_EACH (use, *uses) {
        const Token *at = use_following(*use);
        for (uint64_t bit = 1; bit && token_is(at, bit == 1 ? "(" : ","); bit <<= 1) {
            const Token *start = at + 1;
            at = use_argument_end(start);
            bool is_type =
                (token_is_type_keyword(start) && !token_is_any(start + 1, "( {")) || token_is(start, "const");
            if (is_type && !use_is_declarator(*use))
                found |= bit;
        }
    }
    return found;
}

static void classify(Invention *invention, Usage *usage, const TokenPointers *uses, Hint hint, bool in_class)
{
    Evidence found = gather(uses);
    bool is_member = text_equal(invention->scope, MEMBER_SCOPE);
    bool is_type =
        !is_member && (found.is_type || (hint == HINT_TYPE && !found.is_argument) || hint == HINT_CLASS);
    invention->has_template_arguments = found.has_template_arguments;
    if (found.is_launched) {
        invention->kind = INVENTED_KERNEL;
    } else if (!in_class && (hint == HINT_NAMESPACE || found.is_namespace ||
                             (found.is_scope && !is_type && !found.has_template_arguments &&
                              !found.is_called && !is_spelt_like_type(invention->name)))) {
        invention->kind = INVENTED_NAMESPACE;
    } else if (is_type || (found.is_scope && !is_member)) {
        invention->kind = INVENTED_TYPE;
        invention->is_label = found.is_enumeration;
        invention->is_opaque =
            !found.is_enumeration && (hint == HINT_CLASS || usage_needs_class(usage, uses));
    } else if (found.is_called && !(is_member && found.is_uncalled)) {
        invention->kind = INVENTED_FUNCTION;
        invention->is_opaque = found.is_structured || found.result_is_passed;
        invention->dropped_arguments = type_arguments(uses);
    } else if (found.is_written || found.is_structured || (is_member && uses->count)) {
        invention->kind = INVENTED_VARIABLE;
        invention->is_opaque = found.is_structured || found.is_called;
        invention->is_pointer = invention->is_opaque && !found.has_members;
    } else {
        invention->is_doubtful = uses->count && !found.is_value;
        invention->kind =
            invention->is_doubtful && is_spelt_like_type(invention->name) ? INVENTED_TYPE : INVENTED_CONSTANT;
        invention->is_label = found.is_label;
    }
}

// Each level would otherwise cost a parse. A namespace that the files reopen has members of their own.
static void declare_members(Inventions *inventions, Usage *usage, const Invention *owner,
                            const TokenPointers *uses, int depth)
{
    Arena *arena = usage->sources->arena;
    bool is_scope = owner->kind == INVENTED_NAMESPACE || owner->kind == INVENTED_TYPE;
    TokenPointers selectors =
        owner->kind == INVENTED_TYPE ? usage_selectors(usage, uses) : (TokenPointers){0};
    FOR_EACH (use, *uses) {
        if (token_is(use_preceding(*use), "namespace") && !token_is(use_preceding(*use) - 1, "using") &&
            !token_is(*use + 1, "="))
            return;
        VECTOR_PUSH(arena, selectors, is_scope ? use_following(*use) : use_following_call(*use));
    }
    FOR_EACH (selector, selectors) {
        bool is_static = token_is(*selector, "::");
        if (!token_is_any(*selector, ". ->") && !(is_static && is_scope))
            continue;
        const Token *member = *selector + 1 + token_is(*selector + 1, "template");
        if (token_is_identifier(member) && !token_is(member, owner->name))
            declare(inventions, usage, is_static ? invention_qualified_name(arena, owner) : MEMBER_SCOPE,
                    token_text(arena, member), HINT_NONE, depth + 1);
    }
}

static bool declare(Inventions *inventions, Usage *usage, const char *scope, const char *name, Hint hint,
                    int depth)
{
    Arena *arena = usage->sources->arena;
    bool is_member = text_equal(scope, MEMBER_SCOPE);
    if (depth > DEEPEST_SCOPE || inventions_find(arena, inventions, scope, name) ||
        (is_member && (text_equal(name, "begin") || text_equal(name, "end"))))
        return false;
    const Invention *owner = inventions_find(arena, inventions, "", scope);
    TokenPointers uses = inventions_uses(usage, scope, name);
    Invention invention = {.scope = scope, .name = name};
    classify(&invention, usage, &uses, hint, is_member || (owner && owner->kind == INVENTED_TYPE));
    const Invention *added = inventions_add(arena, inventions, invention);
    if (added->kind == INVENTED_NAMESPACE || added->is_opaque)
        declare_members(inventions, usage, added, &uses, depth);
    return true;
}

bool guess_declaration(Inventions *inventions, Usage *usage, const char *scope, const char *name, Hint hint)
{
    return declare(inventions, usage, scope, name, hint, 0);
}
