// Choosing a class for a template's parameter that nothing gives an argument, by the members that it needs.
#include <string.h>

#include "frontend/lower/templates/templates.h"

// With this many names to go by, the smallest of several classes that have them all is taken.
enum { ENOUGH_NAMES = 3, DEEPEST_GUESS = 3 };

static void add_name(Lowering *lowering, StringList *names, const Token *selector)
{
    const Token *member = selector + 1 + token_is(selector + 1, "template");
    const char *name = token_text(lowering->scratch, member);
    if (member->kind == TOKEN_NAME && !string_list_contains(names, name))
        VECTOR_PUSH(lowering->scratch, *names, name);
}

// What the template selects from the parameter, and from the variables of that type.
static StringList selected_names(Lowering *lowering, CXCursor declaration, const char *parameter,
                                 bool *has_variable)
{
    enum { MOST_VARIABLES = 8 };
    const Token *first = cursor_first_token(lowering, declaration), *variables[MOST_VARIABLES];
    const Token *last =
        parsed_token_at(lowering->unit, clang_getRangeEnd(clang_getCursorExtent(declaration)), -1);
    StringList names = {0};
    size_t count = 0;
    for (const Token *at = first; at && last && at != last && at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_NAME || token_is_any(at - 1, ". -> ::"))
            continue;
        for (size_t i = 0; i < count && token_is_any(at + 1, ". ->"); i++)
            if (token_is_same(at, variables[i])) {
                add_name(lowering, &names, at + 1);
                *has_variable = true;
            }
        if (!token_is(at, parameter))
            continue;
        const Token *after = at + 1;
        while (token_is_any(after, "const & && * __restrict__"))
            after++;
        if (token_is(at + 1, "::"))
            add_name(lowering, &names, at + 1);
        else if (after->kind == TOKEN_NAME && count < MOST_VARIABLES)
            variables[count++] = after;
    }
    return names;
}

const Layout *guess_class(Lowering *lowering, CXCursor declaration, const char *parameter)
{
    bool has_variable = false;
    StringList names = selected_names(lowering, declaration, parameter, &has_variable);
    // One nested name, such as `type`, says little, and names such as `x` are also those of libraries'
    // members.
    bool is_telling = names.count > 1 || has_variable;
    bool has_long_name = false;
    FOR_EACH (name, names)
        has_long_name |= strlen(*name) > 2 && !text_equal(*name, "size") && !text_equal(*name, "data");
    CursorList classes = is_telling && has_long_name ? lookup_all(lowering, ANY_CLASS_NAME) : (CursorList){0};
    const CXCursor *only = NULL;
    FOR_EACH (candidate, classes) {
        bool fits = true;
        for (size_t i = 0; fits && i < names.count; i++)
            fits = lookup_declared(lowering, *candidate, names.items[i]).count;
        if (fits && only && names.count < ENOUGH_NAMES)
            return NULL;
        if (fits &&
            (!only || cursor_children(lowering, *candidate).count < cursor_children(lowering, *only).count))
            only = candidate;
    }
    TemplateState *state = lowering->templates;
    if (!only || state->guess_depth >= DEEPEST_GUESS ||
        cursor_identity(*only) == cursor_identity(declaration))
        return NULL;
    state->guess_depth++;
    const TemplateScope *scope = scope_open(lowering, *only);
    state->guess_depth--;
    return scope ? class_layout(lowering, scope) : layout_as_written(lowering, clang_getCursorType(*only));
}
