// Lowering functions: finding their definitions, their signatures, and their entry and exit.
#include "frontend/lower/host_library.h"
#include "frontend/lower/lowering.h"

enum { MAXIMUM_NESTING = 2000 };

bool enter_nesting(Lowering *lowering)
{
    Body *body = &lowering->body;
    if (body->depth < MAXIMUM_NESTING) {
        body->depth++;
        return true;
    }
    const char *sentence = text_format(
        lowering->arena, "code in '%s' is nested more than %d deep, and was not checked below that",
        body->function->name, MAXIMUM_NESTING);
    if (!string_list_contains(&lowering->module->limits, sentence))
        VECTOR_PUSH(lowering->arena, lowering->module->limits, sentence);
    return false;
}

static void read_attributes(Lowering *lowering, Function *function, CursorList children)
{
    bool is_host = false;
    FOR_EACH (child, children) {
        function->is_kernel |= child->kind == CXCursor_CUDAGlobalAttr;
        function->runs_on_device |=
            child->kind == CXCursor_CUDAGlobalAttr || child->kind == CXCursor_CUDADeviceAttr;
        is_host |= child->kind == CXCursor_CUDAHostAttr;
        if (child->kind == CXCursor_AnnotateAttr &&
            text_equal(cursor_spelling(lowering, *child), "launch_bounds")) {
            CursorList bounds = cursor_operands(lowering, *child);
            if (!bounds.count || !cursor_constant(lowering, bounds.items[0], &function->maximum_threads))
                function->maximum_threads = 0;
        }
    }
    function->runs_on_host = is_host || !function->runs_on_device;
}

static Function *add_function(Lowering *lowering, CXCursor cursor, const Layout *object)
{
    Function *function = ARENA_NEW(lowering->arena, Function);
    function->index = (int)lowering->module->functions.count;
    function->location = *cursor_name_location(lowering, cursor);
    VECTOR_PUSH(lowering->arena, lowering->module->functions, function);
    VECTOR_PUSH(lowering->arena, lowering->pending, (PendingFunction){function, cursor, object});
    return function;
}

// A lambda runs wherever the function around it does, unless it says otherwise.
Function *request_lambda(Lowering *lowering, CXCursor lambda)
{
    CXCursor closure = clang_getTypeDeclaration(clang_getCursorType(lambda));
    void **slot = map_pair_slot(lowering->arena, &lowering->functions, closure.data[0], NULL);
    if (*slot)
        return *slot;
    const Function *outer = lowering->body.function;
    Function *function = *slot = add_function(lowering, lambda, lowering->body.object);
    function->name = function->display_name = outer->name;
    function->is_lambda = true;
    function->enclosing = outer;
    function->is_pattern = outer->is_pattern;
    function->runs_on_device = outer->runs_on_device;
    function->runs_on_host = outer->runs_on_host;
    return function;
}

static bool is_in_template(CXCursor cursor)
{
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ClassTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

// A generic lambda's instantiation is a function of its own, set in the same surroundings as the lambda.
static Function *request_call_operator(Lowering *lowering, CXCursor definition, CXCursor closure, void **slot)
{
    Function *lambda = map_get_pair(&lowering->functions, closure.data[0], NULL);
    bool is_generic = clang_getSpecializedCursorTemplate(definition).kind == CXCursor_FunctionTemplate;
    if (lambda && !is_generic)
        return lambda;
    Function *function = *slot =
        add_function(lowering, definition, lambda ? lowering->pending.items[lambda->index].object : NULL);
    function->name = function->display_name = lambda ? lambda->name : "lambda";
    function->is_lambda = function->runs_on_device = function->runs_on_host = true;
    function->pattern = lambda;
    if (lambda)
        lambda->is_pattern = true;
    return function;
}

Function *request_function(Lowering *lowering, CXCursor declaration)
{
    void **slot = map_pair_slot(lowering->arena, &lowering->functions, cursor_identity(declaration), NULL);
    if (*slot || cursor_is_library(lowering, declaration))
        return *slot;
    CXCursor definition = clang_getCursorDefinition(declaration);
    // An instantiation that an error left without a body is stood in for by its template.
    CXCursor written = clang_getSpecializedCursorTemplate(declaration);
    if ((clang_Cursor_isNull(definition) || clang_isInvalidDeclaration(definition)) &&
        cursor_is_function(written) && cursor_identity(written) != cursor_identity(declaration))
        return request_function(lowering, written);
    if (clang_Cursor_isNull(definition) || cursor_is_library(lowering, definition) ||
        clang_CXXMethod_isDefaulted(definition))
        return NULL;
    CXCursor owner = clang_getCursorSemanticParent(definition);
    bool is_member = owner.kind == CXCursor_StructDecl || owner.kind == CXCursor_ClassDecl ||
                     owner.kind == CXCursor_UnionDecl || owner.kind == CXCursor_ClassTemplate ||
                     owner.kind == CXCursor_ClassTemplatePartialSpecialization;
    const Layout *object = is_member ? layout_of(lowering, clang_getCursorType(owner)) : NULL;
    if (object && object->is_closure)
        return definition.kind == CXCursor_CXXMethod
                   ? request_call_operator(lowering, definition, owner, slot)
                   : NULL;
    Function *function = *slot =
        add_function(lowering, definition, clang_CXXMethod_isStatic(definition) ? NULL : object);
    function->name = cursor_qualified_name(lowering, definition);
    function->display_name = take_string(lowering, clang_getCursorDisplayName(definition));
    function->linkage = cursor_linkage(lowering, definition);
    function->is_pattern = is_in_template(definition);
    read_attributes(lowering, function, cursor_children(lowering, definition));
    if (function->is_kernel && !function->is_pattern && !clang_isInvalidDeclaration(definition))
        function->symbol = take_string(lowering, clang_Cursor_getMangling(definition));
    // A member template of a class template is two steps from what was written.
    CXCursor pattern = clang_getSpecializedCursorTemplate(definition);
    while (cursor_is_function(pattern) && cursor_is_function(clang_getSpecializedCursorTemplate(pattern)))
        pattern = clang_getSpecializedCursorTemplate(pattern);
    if (cursor_is_function(pattern) && cursor_identity(pattern) != cursor_identity(definition))
        function->pattern = request_function(lowering, pattern);
    // An explicit specialization has a body of its own, and leaves the template's unchecked.
    if (function->pattern && location_compare(function->location, function->pattern->location) != 0)
        function->pattern = NULL;
    return function;
}

static enum CXChildVisitResult request_definitions(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Lowering *lowering = data;
    if (parent.kind == CXCursor_TranslationUnit && cursor_is_library(lowering, cursor))
        return CXChildVisit_Continue;
    if (cursor_is_function(cursor)) {
        // A lambda's instantiations wait for their calls, by when the captured variables are known.
        CXType owner = clang_getCursorType(clang_getCursorSemanticParent(cursor));
        if (clang_isCursorDefinition(cursor) &&
            !(owner.kind == CXType_Record && layout_of(lowering, owner)->is_closure))
            request_function(lowering, cursor);
        return CXChildVisit_Continue;
    }
    // A table of function pointers may be the only use of an instantiation.
    if (cursor.kind == CXCursor_DeclRefExpr &&
        clang_getCursorReferenced(cursor).kind == CXCursor_FunctionDecl)
        request_function(lowering, clang_getCursorReferenced(cursor));
    return cursor.kind == CXCursor_EnumDecl || cursor.kind == CXCursor_LambdaExpr ? CXChildVisit_Continue
                                                                                  : CXChildVisit_Recurse;
}

void request_functions_within(Lowering *lowering, CXCursor scope)
{
    clang_visitChildren(scope, request_definitions, lowering);
}

static Register add_parameter(Lowering *lowering, const char *name, const Layout *layout)
{
    Function *function = lowering->body.function;
    Parameter parameter = {.name = name, .type = "", .size = 8};
    if (layout) {
        parameter.size = layout->size;
        parameter.is_aggregate = layout->kind == LAYOUT_RECORD;
        parameter.fields = function->is_kernel ? layout_named_fields(lowering, layout, name)
                                               : layout_contents(lowering, layout)->fields;
        parameter.type =
            function->is_kernel || function->runs_on_host ? layout_spelling(lowering, layout) : "";
    } else if (!function->parameters.count && lowering->body.object && !function->is_lambda) {
        parameter.type = lowering->body.object->name;
    }
    Instruction argument = {.operation = OP_PARAMETER, .number = (int64_t)function->parameters.count};
    argument.type = layout && !parameter.is_aggregate ? layout->scalar : POINTER_SCALAR;
    VECTOR_PUSH(lowering->arena, function->parameters, parameter);
    return emit(lowering, argument, NULL, 0);
}

static void lower_parameter(Lowering *lowering, CXCursor declaration)
{
    const Layout *layout = layout_decayed(lowering, layout_of(lowering, clang_getCursorType(declaration)));
    Binding *binding = bind_local(lowering, declaration, layout);
    Register argument = add_parameter(lowering, binding->variable->name, layout);
    // The caller makes the copy of a record.
    binding->is_reference |= layout->kind == LAYOUT_RECORD;
    Scalar type = binding->is_reference ? POINTER_SCALAR : layout->scalar;
    emit_store(lowering, type, emit_address(lowering, binding->variable), argument,
               &binding->variable->location);
    if (!binding->is_reference)
        VECTOR_PUSH(lowering->scratch, lowering->body.live, binding);
}

// Each written initializer is a reference to the member or base, then an expression.
static void lower_constructor_initializers(Lowering *lowering, CursorList children)
{
    Operand object = make_place(lowering->body.first_argument, lowering->body.object);
    CursorList written = {0}, values = {0};
    for (size_t i = 0; i + 1 < children.count; i++) {
        CXCursor name = children.items[i];
        if ((name.kind != CXCursor_MemberRef && name.kind != CXCursor_TypeRef &&
             name.kind != CXCursor_TemplateRef) ||
            !clang_isExpression(children.items[i + 1].kind))
            continue;
        CXCursor value = children.items[i + 1];
        VECTOR_PUSH(lowering->scratch, values, value);
        VECTOR_PUSH(lowering->scratch, written,
                    name.kind == CXCursor_MemberRef ? clang_getCursorReferenced(name)
                                                    : clang_getTypeDeclaration(clang_getCursorType(value)));
    }
    lower_default_members(lowering, object, &written);
    for (size_t i = 0; i < written.count; i++) {
        CXCursor target = written.items[i];
        int64_t offset =
            target.kind == CXCursor_FieldDecl ? -1 : layout_base_offset(lowering, object.layout, target);
        if (target.kind == CXCursor_FieldDecl)
            lower_initialize_member(lowering, object, target, values.items[i]);
        else if (offset >= 0)
            lower_initialize(lowering,
                             make_place(emit_offset(lowering, object.reg, offset),
                                        layout_of_value(lowering, values.items[i])),
                             values.items[i]);
    }
}

static enum CXVisitorResult find_call_operator(CXCursor method, CXClientData data)
{
    if (method.kind != CXCursor_CXXMethod || clang_CXXMethod_isDefaulted(method) ||
        clang_CXXMethod_isStatic(method))
        return CXVisit_Continue;
    *(CXCursor *)data = method;
    return CXVisit_Break;
}

void lower_function(Lowering *lowering, PendingFunction pending)
{
    Function *function = pending.function;
    Body *body = &lowering->body;
    *body = (Body){.function = function, .object = pending.object};
    body->block = new_block(lowering);
    CXCursor signature = pending.cursor;
    if (signature.kind == CXCursor_LambdaExpr)
        clang_visitCXXMethods(clang_getCursorType(signature), find_call_operator, &signature);
    body->result = layout_of(lowering, clang_getCursorResultType(signature));
    if (function->is_lambda || body->object)
        body->first_argument = add_parameter(lowering, "this", NULL);
    CursorList children = cursor_children(lowering, pending.cursor);
    FOR_EACH (child, children)
        if (child->kind == CXCursor_ParmDecl)
            lower_parameter(lowering, *child);
    if (body->result->kind == LAYOUT_RECORD)
        body->result_address = add_parameter(lowering, "<result>", NULL);
    host_library_enter(lowering, children);
    if (body->object && (signature.kind == CXCursor_Constructor ||
                         clang_getTemplateCursorKind(signature) == CXCursor_Constructor))
        lower_constructor_initializers(lowering, children);
    FOR_EACH (child, children) {
        if (!clang_isStatement(child->kind))
            continue;
        CursorList statements = cursor_children(lowering, *child);
        body->last_statement = statements.count ? VECTOR_LAST(statements) : *child;
        lower_statement(lowering, *child);
    }
    leave_scopes(lowering, 0, cursor_end_location(lowering, pending.cursor));
    emit_end(lowering, END_RETURN, NO_REGISTER, cursor_end_location(lowering, pending.cursor));
    // These grew in the scratch arena.
    function->instructions.items = arena_copy(lowering->arena, function->instructions.items,
                                              function->instructions.count * sizeof(Instruction));
    function->blocks.items =
        arena_copy(lowering->arena, function->blocks.items, function->blocks.count * sizeof(CodeBlock));
}
