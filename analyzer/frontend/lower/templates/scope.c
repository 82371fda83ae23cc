// Binding the parameters of templates to arguments.
#include "frontend/lower/templates/templates.h"

static bool is_template(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization ||
           cursor.kind == CXCursor_TypeAliasTemplateDecl;
}

bool is_in_template(CXCursor cursor)
{
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (is_template(cursor))
            return true;
    return false;
}

bool is_class_declaration(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

static CursorList listed_parameters(Lowering *lowering, CXCursor declaration)
{
    CursorList parameters = {0}, children = cursor_children(lowering, declaration);
    FOR_EACH (child, children)
        if (child->kind >= CXCursor_TemplateTypeParameter &&
            child->kind <= CXCursor_TemplateTemplateParameter)
            VECTOR_PUSH(lowering->arena, parameters, *child);
    return parameters;
}

CursorList template_parameters(Lowering *lowering, CXCursor declaration)
{
    if (!is_template(declaration))
        return (CursorList){0};
    void **slot = map_pair_slot(lowering->arena, &lowering->templates->parameters, declaration.data[0], NULL);
    if (!*slot) {
        CursorList parameters = listed_parameters(lowering, declaration);
        // A member that is defined outside its class lists the class's parameters after its own.
        size_t own = listed_parameters(lowering, clang_getCanonicalCursor(declaration)).count;
        parameters.count = own < parameters.count ? own : parameters.count;
        *slot = arena_copy(lowering->arena, &parameters, sizeof parameters);
    }
    return *(CursorList *)*slot;
}

TemplateArgument unknown_argument(Lowering *lowering, const char *name)
{
    return (TemplateArgument){layout_unknown(lowering, name), constant_symbol(lowering, INT_SCALAR, name)};
}

// Gives the argument the kind that the parameter takes.
static TemplateArgument fit_argument(Lowering *lowering, CXCursor parameter, const char *name,
                                     TemplateArgument given)
{
    if (parameter.kind != CXCursor_NonTypeTemplateParameter)
        return (TemplateArgument){.type = given.type ? layout_canonical(lowering, given.type)
                                                     : layout_unknown(lowering, name)};
    if (given.value || given.type)
        return (TemplateArgument){.value = constant_of(lowering, given)};
    Scalar type = layout_as_written(lowering, clang_getCursorType(parameter))->scalar;
    return (TemplateArgument){.value = constant_symbol(lowering, type, name)};
}

static TemplateArgument default_argument(Lowering *lowering, const TemplateScope *scope, size_t index)
{
    CursorList first = template_parameters(lowering, clang_getCanonicalCursor(scope->declaration));
    return index < first.count ? read_initializer(lowering, scope, first.items[index])
                               : (TemplateArgument){0};
}

static const TemplateScope *intern(Lowering *lowering, TemplateScope scope)
{
    VECTOR(const void *) key = {0};
    VECTOR_PUSH(lowering->scratch, key, scope.outer);
    VECTOR_PUSH(lowering->scratch, key, scope.declaration.data[0]);
    FOR_EACH (argument, scope.arguments)
        VECTOR_PUSH(lowering->scratch, key, argument->type ? (const void *)argument->type : argument->value);
    void **slot =
        map_slot(lowering->arena, &lowering->templates->scopes, key.items, key.count * sizeof(void *));
    if (!*slot)
        *slot = arena_copy(lowering->arena, &scope, sizeof scope);
    return *slot;
}

static const TemplateScope *bind(Lowering *lowering, const TemplateScope *outer, CXCursor declaration,
                                 TemplateArguments arguments, bool is_open)
{
    CXCursor definition = clang_getCursorDefinition(declaration);
    declaration = definition.kind == declaration.kind ? definition : declaration;
    TemplateScope scope = {.outer = outer, .declaration = declaration};
    scope.depth = (outer ? outer->depth : 0) + is_template(declaration);
    CursorList parameters = template_parameters(lowering, declaration);
    for (size_t i = 0; i < parameters.count; i++) {
        CXCursor parameter = parameters.items[i];
        const char *name = cursor_spelling(lowering, parameter);
        TemplateArgument given = i < arguments.count ? arguments.items[i] : (TemplateArgument){0};
        // With no caller in sight, a flag may have either value, whatever its default.
        bool stays_open =
            is_open && clang_getCanonicalType(clang_getCursorType(parameter)).kind == CXType_Bool;
        if (!given.type && !given.value && !stays_open)
            given = default_argument(lowering, intern(lowering, scope), i);
        if (is_open && !given.type && parameter.kind == CXCursor_TemplateTypeParameter)
            given.type = guess_class(lowering, declaration, name);
        VECTOR_PUSH(lowering->arena, scope.names, name);
        VECTOR_PUSH(lowering->arena, scope.arguments, fit_argument(lowering, parameter, name, given));
    }
    for (size_t i = parameters.count; cursor_is_function(declaration) && i < arguments.count; i++)
        VECTOR_PUSH(lowering->arena, scope.arguments, arguments.items[i]);
    return intern(lowering, scope);
}

const TemplateScope *scope_bind(Lowering *lowering, const TemplateScope *outer, CXCursor declaration,
                                TemplateArguments arguments)
{
    return bind(lowering, outer, declaration, arguments, false);
}

const TemplateScope *scope_open(Lowering *lowering, CXCursor declaration)
{
    if (!is_in_template(declaration))
        return NULL;
    void **slot =
        map_pair_slot(lowering->arena, &lowering->templates->open_scopes, cursor_identity(declaration), NULL);
    if (!*slot)
        *slot = (void *)bind(lowering, scope_open(lowering, clang_getCursorSemanticParent(declaration)),
                             declaration, (TemplateArguments){0}, true);
    return *slot;
}

const TemplateScope *scope_around(Lowering *lowering, const TemplateScope *from, CXCursor member)
{
    CXCursor owner = clang_getCursorSemanticParent(member);
    if (owner.kind == CXCursor_EnumDecl)
        owner = clang_getCursorSemanticParent(owner);
    if (!is_in_template(owner))
        return NULL;
    for (const TemplateScope *scope = from; scope; scope = scope->outer)
        if (cursor_identity(scope->declaration) == cursor_identity(owner))
            return scope;
    // A lambda shares the scope of the function around it, and a nested class has no arguments of its own.
    if (is_template(owner))
        return scope_open(lowering, owner);
    return scope_bind(lowering, scope_around(lowering, from, owner), owner, (TemplateArguments){0});
}

TemplateArguments instantiation_arguments(Lowering *lowering, CXCursor declaration)
{
    TemplateArguments arguments = {0};
    for (int i = 0; i < clang_Cursor_getNumTemplateArguments(declaration); i++) {
        enum CXTemplateArgumentKind kind = clang_Cursor_getTemplateArgumentKind(declaration, (unsigned)i);
        TemplateArgument argument = {0};
        if (kind == CXTemplateArgumentKind_Type)
            argument.type =
                layout_as_written(lowering, clang_Cursor_getTemplateArgumentType(declaration, (unsigned)i));
        else if (kind == CXTemplateArgumentKind_Integral)
            argument.value =
                constant_number(lowering, clang_Cursor_getTemplateArgumentValue(declaration, (unsigned)i));
        VECTOR_PUSH(lowering->arena, arguments, argument);
    }
    return arguments;
}

// A member template of a class template is two steps from what was written.
static CXCursor written_pattern(CXCursor declaration)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    while (pattern.kind != CXCursor_ClassTemplatePartialSpecialization &&
           clang_isDeclaration(clang_getSpecializedCursorTemplate(pattern).kind))
        pattern = clang_getSpecializedCursorTemplate(pattern);
    return pattern;
}

const TemplateScope *scope_of_instantiation(Lowering *lowering, CXCursor declaration)
{
    CXCursor pattern = written_pattern(declaration);
    if (!clang_isDeclaration(pattern.kind) || !is_in_template(pattern))
        return NULL;
    const TemplateScope *outer = scope_of_instantiation(lowering, clang_getCursorSemanticParent(declaration));
    if (!outer)
        outer = scope_open(lowering, clang_getCursorSemanticParent(pattern));
    TemplateArguments arguments = instantiation_arguments(lowering, declaration);
    // The instantiation has a parameter for each element of a pack.
    CursorList written = cursor_is_function(pattern) ? cursor_parameters(lowering, pattern) : (CursorList){0};
    if (written.count && is_parameter_pack(lowering, VECTOR_LAST(written))) {
        CursorList actual = cursor_parameters(lowering, declaration);
        OperandList elements = {0};
        for (size_t i = written.count - 1; i < actual.count; i++)
            VECTOR_PUSH(
                lowering->scratch, elements,
                make_value(NO_REGISTER,
                           layout_referred(
                               lowering, layout_as_written(lowering, clang_getCursorType(actual.items[i])))));
        pack_bind(lowering, VECTOR_LAST(written), elements, &arguments);
    }
    if (pattern.kind == CXCursor_ClassTemplatePartialSpecialization)
        return class_instantiate(lowering, outer, clang_getSpecializedCursorTemplate(pattern), arguments)
            ->scope;
    return scope_bind(lowering, outer, pattern, arguments);
}

const TemplateScope *scope_without_inventions(Lowering *lowering, CXCursor name, CXCursor declaration)
{
    CursorList values = cursor_operands(lowering, name);
    bool has_invention = false;
    FOR_EACH (value, values)
        has_invention |= cursor_mentions_invention(lowering, *value);
    const TemplateScope *scope = has_invention ? scope_of_instantiation(lowering, declaration) : NULL;
    if (!scope)
        return NULL;
    TemplateArguments arguments = {0};
    size_t next = 0;
    FOR_EACH (argument, scope->arguments) {
        VECTOR_PUSH(lowering->scratch, arguments, *argument);
        if (argument->value && next < values.count)
            VECTOR_LAST(arguments).value = constant_of_expression(lowering, values.items[next++]);
    }
    return next == values.count ? scope_bind(lowering, scope->outer, scope->declaration, arguments) : NULL;
}
