// Resolving the qualified names in an open template to types and constants.
#include <stdlib.h>
#include <string.h>

#include "frontend/lower/templates/templates.h"

// One part of a qualified name, once it has been looked up.
typedef struct {
    TemplateArgument meaning; // if it is a template's parameter, or the class that the use lies in
    CXCursor declaration;
    const TemplateScope *scope;
} NamePart;

// Starts at the first of the words in the declaration, as clang prints it: with the macros expanded.
static TemplateReader reader_of_declaration(Lowering *lowering, const TemplateScope *scope,
                                            CXCursor declaration, const char *words)
{
    void **slot = map_pair_slot(lowering->arena, &lowering->templates->printed, declaration.data[0], words);
    if (!*slot) {
        CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
        const char *text = take_string(lowering, clang_getCursorPrettyPrinted(declaration, policy));
        clang_PrintingPolicy_dispose(policy);
        Token *at = tokens_read(lowering->arena, text, strlen(text)).code.items + 1;
        while (at->kind != TOKEN_END && !token_is_any(at, words))
            at++;
        *slot = at;
        if (at->kind != TOKEN_END)
            lookup_note_mentions(lowering, declaration);
    }
    return (TemplateReader){lowering, scope, *slot, false};
}

TemplateArgument read_initializer(Lowering *lowering, const TemplateScope *scope, CXCursor declaration)
{
    TemplateReader reader = reader_of_declaration(lowering, scope, declaration, "= {");
    if (reader.at->kind == TOKEN_END)
        return (TemplateArgument){0};
    reader.at += 1 + token_is(reader.at + 1, "{");
    return read_template_argument(&reader);
}

static TemplateArgument variable_meaning(Lowering *lowering, const TemplateScope *scope, CXCursor declaration)
{
    const Layout *type = layout_in(lowering, scope, clang_getCursorType(declaration));
    bool is_enumerator = declaration.kind == CXCursor_EnumConstantDecl;
    CursorList operands = is_enumerator ? cursor_operands(lowering, declaration) : (CursorList){0};
    CXCursor initializer = operands.count ? operands.items[0] : cursor_initializer(lowering, declaration);
    bool is_invented = parsed_is_invented(lowering->unit, declaration);
    Value *value = NULL;
    int64_t number = 0;
    if (is_invented || (!is_enumerator && (!type->is_const || clang_Cursor_isNull(initializer))))
        value = NULL;
    else if (clang_Cursor_isNull(initializer))
        value = constant_number(lowering, clang_getEnumConstantDeclValue(declaration));
    else if (cursor_constant(lowering, initializer, &number))
        value = constant_number(lowering, number);
    else if (type->kind == LAYOUT_SCALAR)
        value = read_initializer(lowering, scope, declaration).value;
    return (TemplateArgument){
        type,
        value ? value : constant_symbol(lowering, type->scalar, cursor_symbol_name(lowering, declaration))};
}

static TemplateArgument find_meaning(Lowering *lowering, const TemplateScope *scope, CXCursor declaration)
{
    switch (declaration.kind) {
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
        lookup_note_mentions(lowering, declaration);
        return (TemplateArgument){layout_in(lowering, scope, clang_getTypedefDeclUnderlyingType(declaration)),
                                  NULL};
    case CXCursor_StructDecl:
    case CXCursor_ClassDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl:
        return (TemplateArgument){layout_in(lowering, scope, clang_getCursorType(declaration)), NULL};
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
    case CXCursor_FieldDecl:
    case CXCursor_EnumConstantDecl:
        return variable_meaning(lowering, scope, declaration);
    default:
        return (TemplateArgument){0};
    }
}

TemplateArgument declaration_meaning(Lowering *lowering, const TemplateScope *scope, CXCursor declaration)
{
    const void *key[] = {scope, declaration.data[0], lowering->body.in_condition ? lowering : NULL};
    void **slot = map_slot(lowering->arena, &lowering->templates->meanings, key, sizeof key);
    if (!*slot) {
        // It is empty while it is worked out, which ends a definition in terms of itself.
        TemplateArgument *meaning = *slot = ARENA_NEW(lowering->arena, TemplateArgument);
        *meaning = find_meaning(lowering, scope, declaration);
    }
    return *(TemplateArgument *)*slot;
}

static NamePart member_part(Lowering *lowering, const Layout *layout, const char *name)
{
    FoundMembers found = lookup_members(lowering, layout, name);
    return (NamePart){.declaration =
                          found.declarations.count ? found.declarations.items[0] : clang_getNullCursor(),
                      .scope = found.scope};
}

static NamePart find_in_scopes(Lowering *lowering, const TemplateScope *scope, const char *name, bool is_bare)
{
    for (; scope; scope = scope->outer) {
        const CXCursor *local = map_get_text(&scope->locals, name);
        if (local)
            return (NamePart){.declaration = *local, .scope = scope};
        for (size_t i = 0; i < scope->names.count; i++)
            if (text_equal(scope->names.items[i], name))
                return (NamePart){scope->arguments.items[i], clang_getNullCursor(), scope};
        // A class whose parameters are still being bound has no members yet.
        if (!is_class_declaration(scope->declaration) ||
            scope->names.count < template_parameters(lowering, scope->declaration).count)
            continue;
        const Layout *layout = class_layout(lowering, scope);
        if (is_bare && text_equal(cursor_spelling(lowering, scope->declaration), name))
            return (NamePart){{layout, NULL}, clang_getNullCursor(), scope};
        NamePart part = member_part(lowering, layout, name);
        if (!clang_Cursor_isNull(part.declaration))
            return part;
    }
    return (NamePart){.declaration = clang_getNullCursor()};
}

// A canonical type names a template's parameter by its position: type-parameter-DEPTH-INDEX, or value-.
static bool read_position(TemplateReader *reader, TemplateArgument *result)
{
    const Token *at = reader->at;
    if (!token_is_any(at, "type value") || !token_is(at + 1, "-") || !token_is(at + 2, "parameter") ||
        !token_is(at + 3, "-") || at[4].kind != TOKEN_NUMBER || !token_is(at + 5, "-") ||
        at[6].kind != TOKEN_NUMBER)
        return false;
    long depth = strtol(at[4].text, NULL, 10) + 1, index = strtol(at[6].text, NULL, 10);
    const TemplateScope *scope = reader->scope;
    while (scope && (scope->depth > depth || (scope->outer && scope->outer->depth == depth)))
        scope = scope->outer;
    bool is_bound = scope && scope->depth == depth && (size_t)index < scope->arguments.count;
    *result = is_bound ? scope->arguments.items[index] : unknown_argument(reader->lowering, "auto");
    reader->at += 7;
    return true;
}

// A function that only returns an expression is worked out here; any other is called where the value is used.
static Value *call_constant(Lowering *lowering, NamePart part, TemplateArguments written,
                            TemplateArguments values)
{
    const TemplateScope *scope = scope_bind(lowering, part.scope, part.declaration, written);
    TemplateScope *call = ARENA_NEW(lowering->arena, TemplateScope);
    *call = (TemplateScope){.outer = scope, .declaration = scope->declaration, .depth = scope->depth};
    ValueList operands = {0};
    CursorList children = cursor_children(lowering, scope->declaration);
    FOR_EACH (child, children) {
        if (child->kind != CXCursor_ParmDecl || operands.count == values.count)
            continue;
        VECTOR_PUSH(lowering->scratch, operands, constant_of(lowering, values.items[operands.count]));
        VECTOR_PUSH(lowering->arena, call->names, cursor_spelling(lowering, *child));
        VECTOR_PUSH(lowering->arena, call->arguments, (TemplateArgument){.value = VECTOR_LAST(operands)});
    }
    TemplateReader reader = reader_of_declaration(lowering, call, scope->declaration, "{");
    if (operands.count != values.count || reader.at->kind == TOKEN_END)
        return NULL;
    if (token_is(reader.at + 1, "return")) {
        reader.at += 2;
        Value *value = read_template_argument(&reader).value;
        if (value && token_is(reader.at, ";"))
            return value;
    }
    Value prototype = {.operation = OP_OPAQUE, .type = INT_SCALAR};
    prototype.name = cursor_qualified_name(lowering, part.declaration);
    prototype.function = request_function_in(lowering, part.declaration, scope);
    return value_shared(&lowering->templates->values, prototype, operands.items, operands.count);
}

static TemplateArgument read_call(TemplateReader *reader, NamePart part, const char *path, const char *name,
                                  TemplateArguments written)
{
    Lowering *lowering = reader->lowering;
    TemplateArguments values = read_template_arguments(reader);
    if (values.count == 2 && (text_equal(name, "min") || text_equal(name, "max")))
        return (TemplateArgument){.value =
                                      constant_binary(lowering, name, constant_of(lowering, values.items[0]),
                                                      constant_of(lowering, values.items[1]))};
    Value *value = cursor_is_function(part.declaration) && cursor_is_users(lowering, part.declaration)
                       ? call_constant(lowering, part, written, values)
                       : NULL;
    return value ? (TemplateArgument){.value = value}
                 : unknown_argument(lowering, text_format(lowering->arena, "%s(%s)", path,
                                                          arguments_spelling(lowering, values)));
}

// libclang does not expose a variable template, so its parameters are read from its text too. One that has
// specializations stays unknown.
static TemplateArgument variable_template_meaning(Lowering *lowering, NamePart part,
                                                  TemplateArguments arguments)
{
    TemplateScope *scope = ARENA_NEW(lowering->arena, TemplateScope);
    *scope = (TemplateScope){.outer = part.scope, .declaration = part.declaration};
    TemplateReader reader = reader_of_declaration(lowering, scope, part.declaration, "<");
    const Token *closer = token_angle_closer(reader.at);
    if (!closer || lookup_all(lowering, cursor_spelling(lowering, part.declaration)).count > 1)
        return (TemplateArgument){0};
    for (; reader.at != closer && scope->names.count < arguments.count; reader.at++)
        if (token_is_any(reader.at + 1, ", >")) {
            VECTOR_PUSH(lowering->arena, scope->arguments, arguments.items[scope->names.count]);
            VECTOR_PUSH(lowering->arena, scope->names, token_text(lowering->arena, reader.at));
        }
    while (reader.at->kind != TOKEN_END && !token_is(reader.at - 1, "="))
        reader.at++;
    return (TemplateArgument){.value = read_template_argument(&reader).value};
}

static TemplateArgument part_meaning(Lowering *lowering, NamePart part, TemplateArguments arguments)
{
    CXCursor declaration = part.declaration;
    if (clang_Cursor_isNull(declaration))
        return part.meaning;
    if (declaration.kind == CXCursor_ClassTemplate)
        return (TemplateArgument){class_instantiate(lowering, part.scope, declaration, arguments), NULL};
    if (declaration.kind == CXCursor_UnexposedDecl && arguments.count &&
        cursor_is_users(lowering, declaration))
        return variable_template_meaning(lowering, part, arguments);
    if (declaration.kind != CXCursor_TypeAliasTemplateDecl)
        return declaration_meaning(lowering, part.scope, declaration);
    CursorList children = cursor_children(lowering, declaration);
    return declaration_meaning(lowering, scope_bind(lowering, part.scope, declaration, arguments),
                               children.count ? VECTOR_LAST(children) : declaration);
}

static bool read_macro(TemplateReader *reader, TemplateArgument *result)
{
    const Token *definition = parsed_macro_definition(reader->lowering->unit, reader->at);
    if (!definition || token_macro_body(definition) != definition + 2)
        return false;
    TemplateReader inner = {reader->lowering, reader->scope, definition + 2, false};
    *result = read_template_argument(&inner);
    reader->at += inner.at->kind == TOKEN_END;
    return inner.at->kind == TOKEN_END;
}

// `path` is the name so far, and `owner` what that stands for unless it is a namespace.
static TemplateArgument read_part(TemplateReader *reader, TemplateArgument owner, const char **path)
{
    Lowering *lowering = reader->lowering;
    const char *name = token_text(lowering->arena, reader->at++);
    NamePart part = {.declaration = clang_getNullCursor()};
    if (!**path)
        part = find_in_scopes(lowering, reader->scope, name, !token_is(reader->at, "<"));
    else if (owner.type)
        part = member_part(lowering, owner.type, name);
    *path = text_format(lowering->arena, "%s%s%s", *path, **path ? "::" : "", name);
    bool is_found = part.meaning.type || part.meaning.value || !clang_Cursor_isNull(part.declaration);
    bool is_enumerator = owner.type && owner.type->type.kind == CXType_Enum;
    if (!is_found && (!owner.type || is_enumerator))
        part = (NamePart){.declaration = lookup_global(lowering, reader->scope, *path, name)};
    bool is_value = (part.meaning.value && !part.meaning.type) || part.declaration.kind == CXCursor_VarDecl ||
                    part.declaration.kind == CXCursor_EnumConstantDecl;
    TemplateArguments arguments = {0};
    TemplateArgument result = {0};
    const char *plain = *path;
    bool is_template = text_starts_with(plain, "std::") || part.declaration.kind == CXCursor_ClassTemplate ||
                       part.declaration.kind == CXCursor_TypeAliasTemplateDecl;
    if (!is_value && token_is(reader->at, "<") && (is_template || token_angle_closer(reader->at))) {
        arguments = read_template_arguments(reader);
        *path = text_format(lowering->arena, "%s<%s>", *path, arguments_spelling(lowering, arguments));
        if (library_trait(lowering, plain, arguments, &result)) {
            if (token_is(reader->at, "::") && token_is_any(reader->at + 1, "type value"))
                reader->at += 2;
            return result;
        }
    }
    result = part_meaning(lowering, part, arguments);
    if (result.type || result.value)
        return result;
    if (token_is(reader->at, "("))
        return read_call(reader, part, *path, name, arguments);
    bool is_namespace = !owner.type && !arguments.count && token_is(reader->at, "::");
    return is_namespace ? result : unknown_argument(lowering, *path);
}

TemplateArgument read_qualified_name(TemplateReader *reader, const Token **last)
{
    Lowering *lowering = reader->lowering;
    TemplateArgument result = {0};
    const char *path = "";
    reader->at += token_is(reader->at, "::");
    if (token_is(reader->at, "decltype") && token_is(reader->at + 1, "(")) {
        reader->at++;
        TemplateArguments operands = read_template_arguments(reader);
        result.type = operands.count && operands.items[0].type ? operands.items[0].type
                                                               : layout_unknown(lowering, "decltype");
    } else if (reader->at->kind == TOKEN_NAME && !read_position(reader, &result) &&
               (last || !read_macro(reader, &result))) {
        result = read_part(reader, result, &path);
    }
    while (token_is(reader->at, "::")) {
        reader->at += 1 + token_is(reader->at + 1, "template");
        if (reader->at->kind != TOKEN_NAME)
            break;
        const Token *closer = last ? token_angle_closer(reader->at + 1) : NULL;
        if (last && !token_is((closer ? closer : reader->at) + 1, "::")) {
            *last = reader->at;
            break;
        }
        if (result.type)
            path = layout_spelling(lowering, layout_qualified(lowering, result.type, false, false));
        result = read_part(reader, result, &path);
    }
    return result;
}
