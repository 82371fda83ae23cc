// Lowering a function's signature, and its entry and exit.
#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

enum { MAXIMUM_NESTING = 2000 };

bool enter_nesting(Lowering *lowering)
{
    Body *body = &lowering->body;
    if (body->depth < MAXIMUM_NESTING) {
        body->depth++;
        return true;
    }
    const char *sentence =
        text_format(lowering->arena,
                    "code in '%s', from line %u, is nested more than %d deep, and was not checked below that",
                    body->function ? body->function->name : "",
                    body->function ? body->function->location.line : 0, MAXIMUM_NESTING);
    if (!string_list_contains(&lowering->module->limits, sentence))
        VECTOR_PUSH(lowering->arena, lowering->module->limits, sentence);
    return false;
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

static Binding *lower_parameter(Lowering *lowering, CXCursor declaration, const Layout *layout)
{
    Binding *binding = bind_local(lowering, declaration, layout);
    Register argument = add_parameter(lowering, binding->variable->name, layout);
    // The caller makes the copy of a record.
    binding->is_reference |= layout->kind == LAYOUT_RECORD;
    Scalar type = binding->is_reference ? POINTER_SCALAR : layout->scalar;
    emit_store(lowering, type, emit_address(lowering, binding->variable), argument,
               &binding->variable->location);
    if (!binding->is_reference)
        VECTOR_PUSH(lowering->scratch, lowering->body.live, binding);
    return binding;
}

// The name of a pack is bound to its last element, which leads back to the others.
static void lower_parameters(Lowering *lowering, CXCursor declaration)
{
    TemplateArguments pack;
    if (lowering->body.function->is_lambda || !pack_types(lowering->body.scope, &pack) ||
        !is_parameter_pack(lowering, declaration)) {
        lower_parameter(lowering, declaration,
                        layout_decayed(lowering, layout_of(lowering, clang_getCursorType(declaration))));
        return;
    }
    const Binding *previous = NULL;
    for (size_t i = 0; i < pack.count; i++) {
        Binding *binding = lower_parameter(lowering, declaration, pack.items[i].type);
        binding->previous = previous;
        binding->pack_index = i;
        previous = binding;
    }
}

// In a template the arguments have no type, and the last reference may be one of the base's own arguments.
static CXCursor initialized_base(Lowering *lowering, CXCursor name, CXCursor value)
{
    const Layout *given = layout_of(lowering, clang_getCursorType(value)), *object = lowering->body.object;
    if (given->kind == LAYOUT_RECORD || !object->scope)
        return given->declaration;
    const Layout *named = layout_of(lowering, clang_getCursorType(name));
    if (layout_base_offset(lowering, object, named->declaration) >= 0)
        return named->declaration;
    bool has_base =
        object->members.count && object->members.items[0].cursor.kind == CXCursor_CXXBaseSpecifier;
    return has_base ? object->members.items[0].layout->declaration : clang_getNullCursor();
}

static void initialize_written(Lowering *lowering, Operand object, CXCursor target, CXCursor value)
{
    int64_t offset = 0;
    const Layout *base = layout_base(lowering, object.layout, target, &offset);
    if (target.kind == CXCursor_FieldDecl)
        lower_initialize_member(lowering, object, target, value);
    else if (base)
        lower_initialize(lowering, make_place(emit_offset(lowering, object.reg, offset), base), value);
}

// Members are initialized in the order of their declarations, whatever that of the initializers.
static void initialize_in_order(Lowering *lowering, Operand object, CursorList written, CursorList values)
{
    bool *is_done = ARENA_ARRAY(lowering->scratch, bool, written.count + 1);
    CursorList members = layout_members(lowering, object.layout);
    FOR_EACH (member, members) {
        const void *name = layout_member_name(lowering, object.layout, *member).data[0];
        size_t i = 0;
        while (i < written.count && written.items[i].data[0] != name)
            i++;
        if (i < written.count) {
            is_done[i] = true;
            initialize_written(lowering, object, written.items[i], values.items[i]);
        } else if (!written.count || !cursor_is_union(object.layout->declaration)) {
            lower_default_member(lowering, object, *member);
        }
    }
    // The members of anonymous unions, virtual bases, and the class itself when a constructor delegates.
    for (size_t i = 0; i < written.count; i++)
        if (!is_done[i])
            initialize_written(lowering, object, written.items[i], values.items[i]);
}

// Each written initializer is a reference to the member or base, then an expression.
static void lower_constructor_initializers(Lowering *lowering, CursorList children)
{
    Operand object = make_place(lowering->body.first_argument, lowering->body.object);
    CursorList written = {0}, values = {0};
    for (size_t i = 0; i + 1 < children.count; i++) {
        CXCursor name = children.items[i];
        CXCursor value = children.items[i + 1];
        // The values among a base's template arguments are expressions too.
        bool is_list = clang_getCursorType(value).kind == CXType_Invalid ||
                       value.kind == CXCursor_InitListExpr ||
                       layout_of(lowering, clang_getCursorType(value))->kind == LAYOUT_RECORD;
        if (!clang_isExpression(value.kind) || name.kind == CXCursor_ParmDecl ||
            (name.kind != CXCursor_MemberRef && !is_list))
            continue;
        VECTOR_PUSH(lowering->scratch, values, value);
        VECTOR_PUSH(lowering->scratch, written,
                    name.kind == CXCursor_MemberRef ? clang_getCursorReferenced(name)
                                                    : initialized_base(lowering, name, value));
    }
    initialize_in_order(lowering, object, written, values);
}

static enum CXVisitorResult find_call_operator(CXCursor method, CXClientData data)
{
    if (method.kind != CXCursor_CXXMethod || clang_CXXMethod_isDefaulted(method) ||
        clang_CXXMethod_isStatic(method))
        return CXVisit_Continue;
    *(CXCursor *)data = method;
    return CXVisit_Break;
}

CXCursor lambda_signature(CXCursor lambda)
{
    if (lambda.kind == CXCursor_LambdaExpr)
        clang_visitCXXMethods(clang_getCursorType(lambda), find_call_operator, &lambda);
    return lambda;
}

static void lower_definition(Lowering *lowering, PendingFunction pending)
{
    Function *function = pending.function;
    Body *body = &lowering->body;
    CXCursor signature = function->is_lambda ? lambda_signature(pending.cursor) : pending.cursor;
    body->result = layout_of_result(lowering, body->scope, pending.cursor);
    if (function->is_lambda || body->object)
        body->first_argument = add_parameter(lowering, "this", NULL);
    CursorList children = cursor_children(lowering, pending.cursor);
    FOR_EACH (child, children)
        if (child->kind == CXCursor_ParmDecl)
            lower_parameters(lowering, *child);
    if (body->result->kind == LAYOUT_RECORD)
        body->result_address = add_parameter(lowering, "<result>", NULL);
    host_library_enter(lowering, children);
    if (body->object && (signature.kind == CXCursor_Constructor ||
                         clang_getTemplateCursorKind(signature) == CXCursor_Constructor))
        lower_constructor_initializers(lowering, children);
    FOR_EACH (child, children) {
        if (!clang_isStatement(child->kind) || function->is_alike)
            continue;
        CursorList statements = cursor_children(lowering, *child);
        body->last_statement = statements.count ? VECTOR_LAST(statements) : *child;
        lower_statement(lowering, *child);
    }
}

static void lower_forwarder(Lowering *lowering, PendingFunction pending)
{
    Call call = call_start(pending.mention, &pending.function->location);
    call.declaration = pending.cursor;
    call.name = cursor_qualified_name(lowering, pending.cursor);
    call.is_library = true;
    call.result = lowering->body.result = layout_of(lowering, clang_getCursorResultType(pending.cursor));
    for (const Layout *layout; (layout = call_parameter(lowering, &call, call.arguments.count));) {
        Register value = add_parameter(lowering, "argument", layout);
        const Layout *object = layout_referred(lowering, layout);
        call_add_argument(lowering, &call,
                          (Operand){value, object, layout->is_reference || layout->kind == LAYOUT_RECORD},
                          object);
    }
    Operand result = lower_resolved_call(lowering, &call);
    emit_end(lowering, END_RETURN, result.is_place ? NO_REGISTER : result.reg, call.location);
}

void lower_function(Lowering *lowering, PendingFunction pending)
{
    Function *function = pending.function;
    Body *body = &lowering->body;
    *body = (Body){.function = function, .object = pending.object, .scope = pending.scope};
    function->blocks.count = function->blocks.capacity = 0;
    body->block = new_block(lowering);
    if (pending.cursor.kind == CXCursor_VarDecl) {
        body->result = lowering->integer;
        lower_static_initializer(lowering, pending.cursor);
    } else if (clang_isExpression(pending.mention.kind)) {
        lower_forwarder(lowering, pending);
    } else {
        lower_definition(lowering, pending);
    }
    leave_scopes(lowering, 0, cursor_end_location(lowering, pending.cursor));
    emit_end(lowering, END_RETURN, NO_REGISTER, cursor_end_location(lowering, pending.cursor));
    // These grew in the scratch arena.
    function->instructions.items = arena_copy(lowering->arena, function->instructions.items,
                                              function->instructions.count * sizeof(Instruction));
    function->blocks.items =
        arena_copy(lowering->arena, function->blocks.items, function->blocks.count * sizeof(CodeBlock));
}
