// Variables: declaring them, finding them by name, and ending their lives.
#include <string.h>

#include "frontend/lower/templates/templates.h"

Variable *new_variable(Lowering *lowering, const char *name, const Layout *layout)
{
    Variable *variable = ARENA_NEW(lowering->arena, Variable);
    variable->name = name;
    variable->size = layout->is_unknown || layout->has_guessed_size ? 0 : layout->size;
    variable->is_scalar = layout->kind == LAYOUT_SCALAR;
    variable->block = lowering->body.block;
    const Contents *contents = layout_contents(lowering, layout);
    variable->arrays.items = contents->arrays.items;
    variable->arrays.count = contents->arrays.count;
    return variable;
}

static Binding *new_binding(Lowering *lowering, CXCursor declaration, const Layout *layout)
{
    Binding *binding = ARENA_NEW(lowering->arena, Binding);
    binding->layout = layout_referred(lowering, layout);
    binding->is_reference = layout->is_reference;
    bool is_local = lowering->body.scope && cursor_is_function(clang_getCursorSemanticParent(declaration));
    *map_pair_slot(lowering->arena, &lowering->bindings, cursor_identity(declaration),
                   is_local ? lowering->body.scope : NULL) = binding;
    if (is_local)
        lookup_note_local(lowering, declaration);
    return binding;
}

static Variable *attach_variable(Lowering *lowering, Binding *binding, CXCursor declaration,
                                 const Layout *layout)
{
    Variable *variable = new_variable(lowering, cursor_spelling(lowering, declaration), layout);
    variable->location = *cursor_name_location(lowering, declaration);
    if (layout->kind == LAYOUT_ARRAY && cursor_mentions_invention(lowering, declaration))
        variable->size = 0;
    binding->variable = variable;
    return variable;
}

Binding *bind_local(Lowering *lowering, CXCursor declaration, const Layout *layout)
{
    Binding *binding = new_binding(lowering, declaration, layout);
    attach_variable(lowering, binding, declaration, layout);
    binding->owner = lowering->body.function;
    binding->capture_offset = CLOSURE_THIS_OFFSET + ++lowering->capture_count * 8;
    return binding;
}

static Storage storage_of(Lowering *lowering, CXCursor declaration)
{
    Storage storage = clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1 ? STORAGE_STATIC : STORAGE_LOCAL;
    if (!clang_Cursor_hasAttrs(declaration))
        return storage;
    CursorList children = cursor_children(lowering, declaration);
    FOR_EACH (child, children) {
        const char *annotation =
            child->kind == CXCursor_AnnotateAttr ? cursor_spelling(lowering, *child) : "";
        if (child->kind == CXCursor_CUDASharedAttr || text_equal(annotation, "shared"))
            return STORAGE_SHARED;
        if (text_equal(annotation, "managed"))
            return STORAGE_MANAGED;
        if (storage == STORAGE_STATIC &&
            (child->kind == CXCursor_CUDADeviceAttr || child->kind == CXCursor_CUDAConstantAttr))
            storage = STORAGE_DEVICE;
    }
    return storage;
}

static bool bind_constant(Lowering *lowering, CXCursor declaration, CXCursor expression, const Layout *layout)
{
    bool is_integer = layout->scalar.kind == SCALAR_INTEGER || layout->scalar.kind == SCALAR_BOOL;
    int64_t value = 0;
    if (!layout->is_const || layout->kind != LAYOUT_SCALAR || !is_integer ||
        clang_Cursor_isNull(expression) || !cursor_constant(lowering, expression, &value))
        return false;
    new_binding(lowering, declaration, layout)->constant = scalar_wrap(layout->scalar, value);
    return true;
}

static void bind_global(Lowering *lowering, CXCursor declaration, const Layout *layout)
{
    static const struct {
        const char *name;
        Operator builtin;
    } builtins[] = {
        {"threadIdx", OP_THREAD_INDEX},
        {"blockIdx", OP_BLOCK_INDEX},
        {"blockDim", OP_BLOCK_SIZE},
        {"gridDim", OP_GRID_SIZE},
    };
    Variable *variable =
        attach_variable(lowering, new_binding(lowering, declaration, layout), declaration, layout);
    variable->storage = storage_of(lowering, declaration);
    variable->linkage = cursor_linkage(lowering, declaration);
    variable->is_extern = clang_Cursor_getStorageClass(declaration) == CX_SC_Extern;
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (text_equal(cursor_qualified_name(lowering, declaration), builtins[i].name)) {
            variable->storage = STORAGE_BUILTIN;
            variable->builtin = builtins[i].builtin;
        }
}

const Binding *find_binding(Lowering *lowering, CXCursor declaration)
{
    const void *identity = cursor_identity(declaration);
    const Binding *local = map_get_pair(&lowering->bindings, identity, lowering->body.scope);
    return local || !lowering->body.scope ? local : map_get_pair(&lowering->bindings, identity, NULL);
}

Operand binding_place(Lowering *lowering, const Binding *binding)
{
    Body *body = &lowering->body;
    if (binding->owner && binding->owner != body->function) {
        Register capture = emit_offset(lowering, body->first_argument, binding->capture_offset);
        return make_place(emit_load(lowering, POINTER_SCALAR, capture, NULL), binding->layout);
    }
    Register address = emit_address(lowering, binding->variable);
    return make_place(binding->is_reference ? emit_load(lowering, POINTER_SCALAR, address, NULL) : address,
                      binding->layout);
}

// A constant whose value is out of reach is still spelt out where it can be: `N / 2` in a template, or a
// dim3.
static bool lower_constant_use(Lowering *lowering, CXCursor declaration, const Layout *layout,
                               Operand *result)
{
    CXCursor definition = clang_getCursorDefinition(declaration);
    CXCursor initializer =
        cursor_initializer(lowering, clang_Cursor_isNull(definition) ? declaration : definition);
    if (!layout->is_const || layout->kind == LAYOUT_ARRAY || layout->is_closure ||
        clang_Cursor_isNull(initializer) ||
        (layout->scalar.kind == SCALAR_POINTER &&
         (cursor_holds(initializer, CXCursor_CallExpr) || cursor_holds(initializer, CXCursor_CXXNewExpr))) ||
        cursor_is_library(lowering, declaration) || lowering->body.constant_depth >= 4)
        return false;
    lowering->body.constant_depth++;
    *result = make_temporary(lowering, layout);
    lower_initialize(lowering, *result, initializer);
    lowering->body.constant_depth--;
    return true;
}

Operand lower_variable_use(Lowering *lowering, CXCursor use, CXCursor declaration)
{
    const Binding *binding = find_binding(lowering, declaration);
    while (binding && binding->previous && binding->pack_index > lowering->body.pack_index)
        binding = binding->previous;
    const Layout *layout = binding ? binding->layout : layout_of(lowering, clang_getCursorType(declaration));
    if (!binding && lowering->body.scope && is_in_template(declaration) && layout->kind == LAYOUT_SCALAR &&
        (declaration.kind == CXCursor_NonTypeTemplateParameter || layout->is_const))
        return lower_template_constant(lowering, constant_of_expression(lowering, use), layout);
    if (!binding && declaration.kind == CXCursor_VarDecl &&
        !parsed_is_invented(lowering->unit, declaration)) {
        Operand spelt;
        if (!bind_constant(lowering, declaration, use, layout) &&
            clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1) {
            if (lower_constant_use(lowering, declaration, layout, &spelt))
                return spelt;
            bind_global(lowering, declaration, layout);
        }
        binding = find_binding(lowering, declaration);
    }
    if (binding && !binding->variable)
        return make_value(emit_constant(lowering, layout->scalar, binding->constant), layout);
    if (binding &&
        (!binding->owner || binding->owner == lowering->body.function || lowering->body.function->is_lambda))
        return binding_place(lowering, binding);
    layout = layout_decayed(lowering, layout_referred(lowering, layout));
    return make_unknown(lowering, layout,
                        emit_symbol(lowering, layout->scalar, cursor_symbol_name(lowering, declaration)),
                        NULL);
}

// What a template asserts of its parameters holds for the rest of it.
static void assume_static_assertion(Lowering *lowering, CXCursor assertion)
{
    CursorList operands = cursor_operands(lowering, assertion);
    lowering->body.in_condition = true;
    Value *condition = operands.count ? constant_of_expression(lowering, operands.items[0]) : NULL;
    lowering->body.in_condition = false;
    if (!condition || value_is_constant(condition, NULL))
        return;
    Register value = lower_template_constant(lowering, condition, lowering->boolean).reg;
    int holds = new_block(lowering), fails = new_block(lowering);
    emit_branch(lowering, emit_convert(lowering, value, BOOL_SCALAR), holds, fails,
                cursor_location(lowering, assertion));
    lowering->body.block = holds;
}

static void note_in_template(Lowering *lowering, CXCursor declaration)
{
    if (declaration.kind == CXCursor_StaticAssert)
        assume_static_assertion(lowering, declaration);
    else if (declaration.kind != CXCursor_VarDecl)
        lookup_note_local(lowering, declaration);
    if (declaration.kind != CXCursor_VarDecl ||
        layout_as_written(lowering, clang_getCursorType(declaration))->is_dependent)
        lookup_note_mentions(lowering, declaration);
}

static bool lost_initializer(Lowering *lowering, CXCursor declaration)
{
    const Token *name = parsed_token_at(lowering->unit, clang_getCursorLocation(declaration), 0);
    return name && name->kind == TOKEN_NAME && token_is_any(name + 1, "= ( {");
}

static const Binding *bind_initialized(Lowering *lowering, CXCursor declaration, const Layout *layout,
                                       CXCursor initializer)
{
    const Binding *binding = bind_local(lowering, declaration, layout);
    if (!clang_Cursor_isNull(initializer))
        lower_initialize(lowering, make_place(emit_address(lowering, binding->variable), layout),
                         initializer);
    else if (lost_initializer(lowering, declaration))
        operand_fill(lowering, make_place(emit_address(lowering, binding->variable), layout),
                     emit_symbol(lowering, layout->scalar,
                                 text_format(lowering->arena, "?%s", binding->variable->name)),
                     NULL);
    else if (lowering->body.scope && layout->kind == LAYOUT_RECORD)
        lower_default_construction(lowering, binding_place(lowering, binding), &binding->variable->location);
    return binding;
}

bool is_declared_auto(Lowering *lowering, CXCursor variable)
{
    return strstr(take_string(lowering, clang_getTypeSpelling(clang_getCursorType(variable))), "auto");
}

// As `auto` does in a template, and any type that cannot be resolved.
static bool takes_type_from(Lowering *lowering, const Layout *layout, CXCursor initializer)
{
    if (layout->scalar.kind == SCALAR_POINTER && layout->kind == LAYOUT_SCALAR && !layout->is_closure)
        layout = layout_element(lowering, layout);
    return layout->is_unknown && !layout->is_library && !clang_Cursor_isNull(initializer) &&
           initializer.kind != CXCursor_InitListExpr &&
           clang_getCursorType(initializer).kind != CXType_Invalid &&
           (lowering->body.scope || lowering->body.function->is_lambda);
}

static const Binding *bind_deduced(Lowering *lowering, CXCursor declaration, const Layout *layout,
                                   CXCursor initializer)
{
    const Location *location = cursor_location(lowering, initializer);
    Operand value = (layout->is_reference ? lower_lvalue : lower_expression)(lowering, initializer);
    const Layout *given = layout->is_reference ? value.layout : layout_decayed(lowering, value.layout);
    bool is_address = given->scalar.kind == SCALAR_POINTER && layout_referred(lowering, layout)->is_unknown;
    bool stays_pointer = !layout->is_reference && layout->scalar.kind == SCALAR_POINTER &&
                         given->scalar.kind != SCALAR_POINTER;
    if ((is_declared_auto(lowering, declaration) || is_address) && !stays_pointer &&
        given->scalar.kind != SCALAR_VOID)
        layout = layout->is_reference ? layout_pointer(lowering, given, true)
                                      : layout_qualified(lowering, given, false, false);
    const Binding *binding = bind_local(lowering, declaration, layout);
    if (layout->is_reference)
        value = make_value(operand_address(lowering, value), layout);
    operand_assign(lowering, make_place(emit_address(lowering, binding->variable), layout), value, location);
    return binding;
}

// Clang has kept the value of a constexpr variable for its uses, but would work its initializer out anew.
static bool is_left_to_uses(Lowering *lowering, CXCursor declaration, CXCursor initializer,
                            const Layout *layout)
{
    if (lowering->body.scope || lowering->body.function->is_pattern || !layout->is_const ||
        layout->kind != LAYOUT_SCALAR || layout->is_unknown || layout->is_group ||
        (layout->scalar.kind != SCALAR_INTEGER && layout->scalar.kind != SCALAR_BOOL) ||
        clang_isInvalidDeclaration(declaration) || clang_Cursor_isNull(initializer))
        return false;
    return cursor_is_constexpr(lowering, declaration) && !cursor_mentions_invention(lowering, initializer);
}

// The value is not kept, since other calls find whatever an earlier one left.
void lower_static_initializer(Lowering *lowering, CXCursor variable)
{
    CXCursor initializer = cursor_initializer(lowering, variable);
    if (!clang_Cursor_isNull(initializer))
        lower_statement(lowering, initializer);
}

static void lower_first_time(Lowering *lowering, CXCursor variable)
{
    int first = new_block(lowering), join = new_block(lowering);
    const char *name = text_format(lowering->arena, "<first use of %s>", cursor_spelling(lowering, variable));
    emit_branch(lowering, emit_symbol(lowering, BOOL_SCALAR, name), first, join,
                cursor_location(lowering, variable));
    lowering->body.block = first;
    lower_static_initializer(lowering, variable);
    emit_enter(lowering, join);
}

void lower_declaration(Lowering *lowering, CXCursor declaration)
{
    if (declaration.kind == CXCursor_UnexposedDecl && *cursor_spelling(lowering, declaration) == '[') {
        CursorList operands = cursor_operands(lowering, declaration);
        if (operands.count)
            bind_structured_names(lowering, declaration, lower_expression(lowering, VECTOR_LAST(operands)));
    }
    if (declaration.kind == CXCursor_StructDecl || declaration.kind == CXCursor_ClassDecl)
        request_functions_within(lowering, declaration);
    if (lowering->body.scope)
        note_in_template(lowering, declaration);
    if (declaration.kind != CXCursor_VarDecl)
        return;
    const Layout *layout = layout_of(lowering, clang_getCursorType(declaration));
    CXCursor initializer = cursor_initializer(lowering, declaration);
    if (is_left_to_uses(lowering, declaration, initializer, layout) ||
        bind_constant(lowering, declaration, initializer, layout))
        return;
    Storage storage = storage_of(lowering, declaration);
    if (storage == STORAGE_SHARED || (storage != STORAGE_LOCAL && !layout->is_const)) {
        bind_global(lowering, declaration, layout);
        if (cursor_holds(declaration, CXCursor_LambdaExpr))
            lower_first_time(lowering, declaration);
        return;
    }
    const Binding *binding = takes_type_from(lowering, layout, initializer)
                                 ? bind_deduced(lowering, declaration, layout, initializer)
                                 : bind_initialized(lowering, declaration, layout, initializer);
    if (!binding->is_reference && storage == STORAGE_LOCAL)
        VECTOR_PUSH(lowering->scratch, lowering->body.live, binding);
}

void leave_scopes(Lowering *lowering, size_t live_count, const Location *location)
{
    for (size_t i = lowering->body.live.count; i > live_count; i--) {
        const Binding *binding = lowering->body.live.items[i - 1];
        if (binding == lowering->body.returned ||
            (binding->layout->kind != LAYOUT_RECORD && !lowering->body.function->runs_on_host))
            continue;
        Operand object = binding_place(lowering, binding);
        lower_destroy(lowering, object, location);
        if (lowering->body.function->runs_on_host)
            emit(lowering, (Instruction){.opcode = CODE_END_OF_LIFE, .location = location}, &object.reg, 1);
    }
}
