// Corrects a guess that the next parse proved wrong. Every correction goes one way, so that repair ends.
#include "frontend/repair/repair.h"

#include <stdlib.h>
#include <string.h>

#include "frontend/built_in_headers.h"
#include "frontend/clang_text.h"

static bool mentions_any(const Diagnostic *error, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (diagnostic_mention(error, texts[i]))
            return true;
    return false;
}

static Invention *invention_at(Repair *repair, const Token *token)
{
    const InventionList *namesakes = map_get(&repair->inventions.by_last_name, token->text, token->length);
    if (token->kind != TOKEN_NAME || !namesakes)
        return NULL;
    FOR_EACH (entry, *namesakes) {
        Invention *invention = *entry;
        if (invention->kind != INVENTED_NOTHING &&
            use_is_member(token) == text_equal(invention->scope, MEMBER_SCOPE))
            return invention;
    }
    return NULL;
}

static bool is_in_invented_header(Arena *arena, CXSourceLocation location)
{
    CXFile file;
    clang_getSpellingLocation(location, &file, NULL, NULL, NULL);
    return text_equal(clang_text(arena, clang_getFileName(file)), INVENTED_HEADER);
}

static bool withdraw_on_clash(Repair *repair, const Diagnostic *error)
{
    static const char *const clashes[] = {"redefinition",      "redeclaration",       "conflicts with",
                                          "conflicting types", "previously declared", "is ambiguous"};
    bool involves_invention = false;
    FOR_EACH (note, error->notes)
        involves_invention |= is_in_invented_header(repair->arena, note->location);
    Invention *invention = error->token ? invention_at(repair, error->token) : NULL;
    if (!invention || !involves_invention || !mentions_any(error, clashes, COUNT_OF(clashes)) ||
        strstr(error->message, "conversion") || strstr(error->message, "operator"))
        return false;
    invention->kind = INVENTED_NOTHING;
    return true;
}

// In "from 'real_t *' (aka 'int *') to 'float *'", the other type says what the invented one must be.
static const char *expected_type(Arena *arena, const char *message, const char *own)
{
    static const char *const known[] = {"float",         "double",         "unsigned int", "size_t",
                                        "unsigned long", "long",           "cudaStream_t", "cudaEvent_t",
                                        "cudaError_t",   "cudaMemcpyKind", "dim3"};
    const char *other = NULL;
    for (int i = 0; (other = diagnostic_quoted(arena, message, i)); i++)
        for (size_t j = 0; j < COUNT_OF(known); j++)
            if (text_equal(diagnostic_bare_type(arena, other), known[j]) &&
                !strchr(other, '*') == !strchr(own, '*'))
                return known[j];
    return NULL;
}

static bool widen_type(Repair *repair, const char *message)
{
    bool is_mismatch = strstr(message, "no known conversion") || strstr(message, "cannot initialize") ||
                       strstr(message, "incompatible") || strstr(message, "static_cast from");
    bool wants_class = strstr(message, "not a structure") || strstr(message, "not a class") ||
                       strstr(message, "is not a pointer") || strstr(message, "called object type") ||
                       strstr(message, "indirection requires") || strstr(message, "invalid range");
    const char *quoted = NULL;
    for (int i = 0; (is_mismatch || wants_class) && (quoted = diagnostic_quoted(repair->arena, message, i));
         i++) {
        Invention *type = inventions_find(repair->arena, &repair->inventions, "",
                                          diagnostic_bare_type(repair->arena, quoted));
        if (!type || type->kind != INVENTED_TYPE || type->is_opaque || type->text)
            continue;
        type->text = is_mismatch ? expected_type(repair->arena, message, quoted) : NULL;
        type->is_opaque = !type->text && (wants_class || !strchr(quoted, '*'));
        return type->text || type->is_opaque;
    }
    return false;
}

static const Token *statement_start(const Token *token)
{
    while (token[-1].kind != TOKEN_END && !token_is_any(token - 1, "; { }"))
        token--;
    return token;
}

// An int was given where a pointer, a handle or an enumeration belongs.
static bool widen_values(Repair *repair, const Diagnostic *error)
{
    static const char *const signs[] = {"from 'int'",
                                        "from 'const int'",
                                        "of type 'int'",
                                        "of type 'const int'",
                                        "base type 'int'",
                                        "base type 'const int'",
                                        "incompatible type 'int'",
                                        "incompatible type 'const int'",
                                        "pointer and integer",
                                        "from type 'int'",
                                        "operand types ('int'",
                                        "assigning to 'int'",
                                        "subscripted value",
                                        "indirection requires"};
    if (!mentions_any(error, signs, COUNT_OF(signs)))
        return false;
    const Token *first = statement_start(error->token), *opener = use_following(error->token), *end = NULL;
    const char *note = diagnostic_mention(error, "no known conversion");
    const char *ordinal = note ? strstr(note, " for ") : NULL;
    if (ordinal && token_is(opener, "(")) {
        first = opener + 1;
        for (long i = strtol(ordinal + strlen(" for "), NULL, 10);
             i > 1 && token_is(use_argument_end(first), ","); i--)
            first = use_argument_end(first) + 1;
        end = use_argument_end(first);
    }
    bool has_changed = false;
    for (const Token *at = first; at != end && at->kind != TOKEN_END && !token_is_any(at, "; {"); at++) {
        Invention *value = invention_at(repair, at);
        if (!value || value->is_opaque || value->kind < INVENTED_CONSTANT || value->kind > INVENTED_FUNCTION)
            continue;
        const Token *after = use_following_call(at);
        bool is_whole =
            use_is_member(at) || at == first || token_is_any(use_preceding(at), "( , = == != return ? : * >");
        if (is_whole && (token_is_any(after, ") , ; = == != : [ . ->") || token_is_triple(after, ">")))
            has_changed = value->is_opaque = true;
    }
    return has_changed;
}

// No real pointer converts to or from one to the opaque class; the class itself does.
static bool widen_pointers(Repair *repair, const Diagnostic *error)
{
    if (!diagnostic_mention(error, "__tpcheck_opaque *"))
        return false;
    bool has_changed = false;
    for (const Token *at = statement_start(error->token); at->kind != TOKEN_END && !token_is_any(at, "; {");
         at++) {
        Invention *variable = invention_at(repair, at);
        if (variable && variable->is_pointer && !token_is_any(at + 1, "[ ->")) {
            variable->is_pointer = false;
            has_changed = true;
        }
    }
    return has_changed;
}

// An invented constant may be too large for a bool, or no enumerator, or else a type after all.
static bool adapt_template_argument(Repair *repair, const Diagnostic *error)
{
    static const char *const signs[] = {"must be a type", "must be an expression",
                                        "invalid explicitly-specified argument", "cannot be narrowed",
                                        "is not implicitly convertible"};
    if (!mentions_any(error, signs, COUNT_OF(signs)))
        return false;
    bool may_be_value = !diagnostic_mention(error, "must be a type");
    const Token *end = use_following(error->token);
    // The latest arguments come first: that is where flags are.
    for (int pass = !may_be_value; pass < 2; pass++) {
        for (const Token *at = end - 1; at >= error->token; at--) {
            Invention *argument = invention_at(repair, at);
            if (argument && pass == 0 && argument->kind == INVENTED_CONSTANT && !argument->is_flag)
                return argument->is_flag = argument->is_opaque = true;
            if (argument && pass == 1 && argument->is_doubtful) {
                argument->kind = argument->kind == INVENTED_TYPE ? INVENTED_CONSTANT : INVENTED_TYPE;
                argument->is_doubtful = argument->is_opaque = false;
                return true;
            }
        }
    }
    return false;
}

static bool make_constexpr(Repair *repair, const Diagnostic *error)
{
    static const char *const signs[] = {"constant expression", "variable length array",
                                        "variable-length array", "invalid explicitly-specified argument"};
    if (!mentions_any(error, signs, COUNT_OF(signs)))
        return false;
    bool has_changed = false;
    for (const Token *at = statement_start(error->token); at->kind != TOKEN_END && !token_is_any(at, "; {");
         at++) {
        Invention *function = invention_at(repair, at);
        if (function && function->kind == INVENTED_FUNCTION && !function->is_constexpr)
            has_changed = function->is_constexpr = true;
    }
    return has_changed;
}

static bool correct_type(Repair *repair, const Diagnostic *error)
{
    bool is_parameter = text_starts_with(error->message, "a non-type template parameter cannot have type");
    if (!is_parameter && !text_starts_with(error->message, "unknown type name"))
        return false;
    const char *name =
        diagnostic_bare_type(repair->arena, diagnostic_quoted(repair->arena, error->message, 0));
    Invention *invention = inventions_find(repair->arena, &repair->inventions, "", name);
    if (!invention || invention->text || invention->kind < INVENTED_TYPE ||
        (invention->kind == INVENTED_TYPE) != is_parameter)
        return false;
    *invention = (Invention){.scope = invention->scope,
                             .name = invention->name,
                             .kind = INVENTED_TYPE,
                             .has_template_arguments = invention->has_template_arguments,
                             .text = is_parameter ? "int" : NULL};
    return true;
}

// A method may be defined only in a namespace around its class, and classes are invented in the global one.
static bool move_into_namespace(Repair *repair, const Diagnostic *error)
{
    if (!strstr(error->message, "does not enclose namespace"))
        return false;
    const char *scope = diagnostic_quoted(repair->arena, error->message, 1),
               *name = diagnostic_quoted(repair->arena, error->message, 2);
    const Invention *global = name ? inventions_find(repair->arena, &repair->inventions, "", name) : NULL;
    if (!global || global->kind != INVENTED_TYPE ||
        inventions_find(repair->arena, &repair->inventions, scope, name))
        return false;
    Invention inner = *global;
    inner.scope = scope;
    return inventions_add(repair->arena, &repair->inventions, inner);
}

static bool separate_labels(Repair *repair, const Diagnostic *error)
{
    bool has_changed = false;
    FOR_EACH (entry, repair->inventions.list) {
        Invention *label = *entry;
        if (label->kind == INVENTED_CONSTANT && !label->is_label &&
            strstr(error->message, text_format(repair->arena, "%s'", label->name)))
            has_changed = label->is_label = true;
    }
    return has_changed;
}

static bool place_on_device(Repair *repair, const Token *token)
{
    const Token *body = use_function_body(token);
    for (const Token *at = statement_start(body ? body : token);
         at->kind != TOKEN_END && !token_is_any(at, "( ; {"); at++) {
        Invention *macro = invention_at(repair, at);
        if (macro && macro->kind == INVENTED_MACRO && !*macro->text) {
            macro->text = " __host__ __device__";
            return true;
        }
    }
    return false;
}

// A macro that was taken for a harmless attribute is what puts its function on the device.
static bool correct_side(Repair *repair, const Diagnostic *error)
{
    if (diagnostic_mention(error, "function from __host__ function") ||
        text_ends_with(error->message, "' in __host__ function"))
        return place_on_device(repair, error->token);
    if (!diagnostic_mention(error, "to __host__ function") || error->token->kind != TOKEN_NAME)
        return false;
    TokenPointers uses = usage_of(&repair->usage, token_text(repair->arena, error->token));
    FOR_EACH (use, uses)
        if (!use_function_body(*use) && place_on_device(repair, *use))
            return true;
    return false;
}

// What was taken for a function is a macro, since it is given a type or an expression with no value.
static bool accept_macro_argument(Repair *repair, const Diagnostic *error)
{

    Invention *callee = invention_at(repair, error->token);
    if (callee && callee->kind == INVENTED_FUNCTION && !*callee->scope &&
        text_starts_with(error->message, "no matching function")) {
        callee->kind = INVENTED_MACRO;
        callee->text = "(...) (__VA_ARGS__, 0)";
        return true;
    }
    const Token *opener = diagnostic_is_type_as_value(error) ? token_opener(error->token) : NULL;
    callee = opener && token_is(opener, "(") ? invention_at(repair, opener - 1) : NULL;
    if (!callee)
        return false;
    uint64_t bit = 1, before = callee->dropped_arguments;
    for (const Token *end = use_argument_end(opener + 1); end < error->token && token_is(end, ",");
         end = use_argument_end(end + 1))
        bit <<= 1;
    callee->dropped_arguments |= bit;
    return callee->dropped_arguments != before;
}

bool repair_revise(Repair *repair, const Diagnostic *error)
{
    if (!repair->inventions.list.count)
        return false;
    if (text_starts_with(error->message, "duplicate case value"))
        return separate_labels(repair, error);
    if (withdraw_on_clash(repair, error) || correct_type(repair, error) ||
        move_into_namespace(repair, error) || widen_type(repair, error->message))
        return true;
    FOR_EACH (note, error->notes)
        if (widen_type(repair, note->message))
            return true;
    return error->token && (make_constexpr(repair, error) || adapt_template_argument(repair, error) ||
                            correct_side(repair, error) || accept_macro_argument(repair, error) ||
                            widen_pointers(repair, error) || widen_values(repair, error));
}
