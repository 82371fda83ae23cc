// Finding the arms of a template that synchronize or use shared memory, and that none of its instantiations
// takes.
#include <string.h>

#include "frontend/lower/templates/templates.h"

// An instantiation's statements are at the same places as its template's.
static void **taken_slot(Lowering *lowering, CXCursor arm)
{
    unsigned place = clang_getRangeStart(clang_getCursorExtent(arm)).int_data;
    return map_slot(lowering->arena, &lowering->taken_arms, &place, sizeof place);
}

void arms_note_taken(Lowering *lowering, CXCursor condition, const CXCursor *arms, size_t count)
{
    int64_t holds = 0;
    bool is_known = cursor_constant(lowering, condition, &holds);
    if (!is_known && lowering->body.scope)
        is_known = value_is_constant(constant_of_expression(lowering, condition), &holds);
    for (size_t i = 0; i < count; i++) {
        // Clang leaves an empty statement in the place of an arm that it discards.
        bool is_empty = arms[i].kind == CXCursor_NullStmt ||
                        (arms[i].kind == CXCursor_CompoundStmt && !cursor_children(lowering, arms[i]).count);
        if (!is_empty && (!is_known || (holds != 0) == (i == 0)))
            *taken_slot(lowering, arms[i]) = lowering;
    }
}

typedef struct {
    Lowering *lowering;
    int depth;
    bool has_site;
    CursorList conditions; // of the arms that were found
} ArmSearch;

static enum CXChildVisitResult find_site(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    ArmSearch *search = data;
    Lowering *lowering = search->lowering;
    bool is_member = cursor.kind == CXCursor_MemberRefExpr;
    if (cursor.kind != CXCursor_DeclRefExpr && !is_member)
        return CXChildVisit_Recurse;
    CXCursor target = clang_getCursorReferenced(cursor);
    if (target.kind == CXCursor_OverloadedDeclRef && clang_getNumOverloadedDecls(target))
        target = clang_getOverloadedDecl(target, 0);
    if (target.kind == CXCursor_VarDecl) {
        const Token *first = search->depth ? NULL : cursor_first_token(lowering, target);
        search->has_site = first && (token_is(first, "__shared__") || token_is(first + 1, "__shared__"));
    } else if (cursor_is_function(target) && !cursor_is_library(lowering, target) &&
               !clang_Cursor_isNull(clang_getCursorDefinition(target))) {
        if (search->depth++ == 0)
            clang_visitChildren(clang_getCursorDefinition(target), find_site, search);
        search->depth--;
    } else if (cursor_is_function(target) || (is_member && !clang_isDeclaration(target.kind))) {
        const char *name = is_member ? cursor_last_word(lowering, cursor) : cursor_spelling(lowering, target);
        search->has_site |= strcasestr(name, "sync") != NULL;
    }
    return search->has_site ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static enum CXChildVisitResult find_arm(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    ArmSearch *search = data;
    if (cursor.kind != CXCursor_IfStmt)
        return CXChildVisit_Recurse;
    CursorList children = cursor_children(search->lowering, cursor);
    for (size_t i = 1; i < children.count && clang_isExpression(children.items[0].kind); i++) {
        if (*taken_slot(search->lowering, children.items[i]))
            continue;
        search->has_site = false;
        clang_visitChildren(children.items[i], find_site, search);
        if (search->has_site)
            VECTOR_PUSH(search->lowering->scratch, search->conditions, children.items[0]);
    }
    return CXChildVisit_Recurse;
}

typedef struct {
    Lowering *lowering;
    bool opens_numbers;
    StringList names;
    int depth;
} ParameterSearch;

static enum CXChildVisitResult find_parameter(CXCursor cursor, CXCursor parent, CXClientData data)
{
    enum { DEEPEST_CONSTANT = 3 };
    (void)parent;
    ParameterSearch *search = data;
    if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_TypeRef)
        return CXChildVisit_Recurse;
    CXCursor target = clang_getCursorReferenced(cursor);
    if (target.kind == CXCursor_TemplateTypeParameter || target.kind == CXCursor_NonTypeTemplateParameter) {
        if (search->opens_numbers ||
            clang_getCanonicalType(clang_getCursorType(target)).kind == CXType_Bool ||
            target.kind == CXCursor_TemplateTypeParameter)
            VECTOR_PUSH(search->lowering->scratch, search->names, cursor_spelling(search->lowering, target));
    } else if (search->depth < DEEPEST_CONSTANT && !cursor_is_function(target) && is_in_template(target)) {
        search->depth++;
        clang_visitChildren(target, find_parameter, search);
        search->depth--;
    }
    return CXChildVisit_Recurse;
}

static const TemplateScope *reopen(Lowering *lowering, const TemplateScope *scope, const StringList *names)
{
    if (!scope)
        return NULL;
    TemplateArguments arguments = {0};
    CursorList parameters = template_parameters(lowering, scope->declaration);
    for (size_t i = 0; i < scope->names.count; i++) {
        const char *name = scope->names.items[i];
        Scalar type = layout_as_written(lowering, clang_getCursorType(parameters.items[i]))->scalar;
        TemplateArgument open = {layout_unknown(lowering, name), constant_symbol(lowering, type, name)};
        VECTOR_PUSH(lowering->scratch, arguments,
                    string_list_contains(names, name) ? open : scope->arguments.items[i]);
    }
    return scope_bind(lowering, reopen(lowering, scope->outer, names), scope->declaration, arguments);
}

CursorList arms_untaken(Lowering *lowering, CXCursor pattern)
{
    ArmSearch arms = {.lowering = lowering};
    clang_visitChildren(pattern, find_arm, &arms);
    return arms.conditions;
}

// The example's arguments are kept but for those that the arms' conditions read, so that sizes stay real.
const TemplateScope *arms_open_scope(Lowering *lowering, CursorList conditions, const TemplateScope *example,
                                     bool opens_numbers)
{
    ParameterSearch parameters = {.lowering = lowering, .opens_numbers = opens_numbers};
    FOR_EACH (condition, conditions)
        if (find_parameter(*condition, *condition, &parameters) == CXChildVisit_Recurse)
            clang_visitChildren(*condition, find_parameter, &parameters);
    return parameters.names.count ? reopen(lowering, example, &parameters.names) : NULL;
}
