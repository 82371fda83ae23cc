// The lives of objects: initialization, destruction, new and delete.
#include "frontend/lower/device_lowering.h"
#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

void lower_zeros(Lowering *lowering, Operand target, const Location *location)
{
    int64_t fill = text_equal(target.layout->name, "dim3");
    FOR_EACH (field, layout_contents(lowering, target.layout)->fields)
        emit_store(lowering, field->type, emit_offset(lowering, target.reg, field->offset),
                   emit_constant(lowering, field->type, fill), location);
}

// `.name = value` is an unexposed expression that starts with the member. In a template only its tokens name
// that. Returns a null cursor for any other item.
static CXCursor designated_member(Lowering *lowering, const Layout *layout, CXCursor item)
{
    CursorList children =
        item.kind == CXCursor_UnexposedExpr ? cursor_children(lowering, item) : (CursorList){0};
    if (children.count == 2 && children.items[0].kind == CXCursor_MemberRef)
        return clang_getCursorReferenced(children.items[0]);
    const Token *dot =
        children.count == 1 && lowering->body.scope ? cursor_first_token(lowering, item) : NULL;
    if (!dot || !token_is(dot, ".") || !token_is_any(dot + 2, "= {"))
        return clang_getNullCursor();
    CursorList found = lookup_members(lowering, layout, token_text(lowering->scratch, dot + 1)).declarations;
    return found.count && found.items[0].kind == CXCursor_FieldDecl ? found.items[0] : clang_getNullCursor();
}

// In a template, a constructor is not chosen yet; and libclang does not show that of a list within a list.
static bool needs_constructor(Lowering *lowering, const Layout *layout)
{
    if ((!lowering->body.scope && layout->is_library) || layout->kind != LAYOUT_RECORD ||
        clang_isPODType(layout->type))
        return false;
    return layout->is_library ? !text_equal(layout->name, "dim3") && !text_ends_with(layout->name, "::array")
                              : lookup_members(lowering, layout, CONSTRUCTOR_NAME).declarations.count > 0;
}

static void construct_by_name(Lowering *lowering, Operand target, CursorList items, const Location *location)
{
    OperandList arguments = {0};
    FOR_EACH (item, items)
        VECTOR_PUSH(lowering->scratch, arguments, lower_expression(lowering, *item));
    Operand result;
    if (arguments.count == 1 && text_equal(arguments.items[0].layout->name, target.layout->name)) {
        operand_assign(lowering, target, make_place(arguments.items[0].reg, target.layout), location);
    } else if (!lower_named_method(lowering, target, CONSTRUCTOR_NAME, arguments, location, &result)) {
        RegisterList values = {0};
        FOR_EACH (argument, arguments)
            VECTOR_PUSH(lowering->scratch, values, operand_value(lowering, *argument, location));
        if (values.count)
            operand_fill(lowering, target,
                         emit_opaque(lowering, INT_SCALAR, "<list>", values.items, values.count), location);
        else
            lower_default_members(lowering, target, NULL);
    }
}

static CursorList initialize_parts(Lowering *lowering, Operand target, CursorList items, size_t *next);

// Braces may be left out around an inner aggregate, which then takes as many items as it needs.
static void initialize_part(Lowering *lowering, Operand part, CursorList items, size_t *next)
{
    CXCursor item = items.items[*next];
    const Layout *given = layout_of(lowering, clang_getCursorType(item));
    bool is_plain = part.layout->kind == LAYOUT_ARRAY ||
                    (part.layout->kind == LAYOUT_RECORD && clang_isPODType(part.layout->type));
    // An item of unknown type may be a whole object, but never an array.
    if (is_plain && given->kind == LAYOUT_SCALAR && item.kind != CXCursor_InitListExpr &&
        (!given->is_unknown || part.layout->kind == LAYOUT_ARRAY)) {
        size_t before = *next;
        initialize_parts(lowering, part, items, next);
        if (*next > before)
            return;
    }
    // libclang shows a list as it is written, without the constructors that convert its items.
    if (given->kind == LAYOUT_SCALAR && !given->is_unknown && item.kind != CXCursor_InitListExpr &&
        !part.layout->is_library && needs_constructor(lowering, part.layout))
        construct_by_name(lowering, part, (CursorList){&item, 1, 1}, cursor_location(lowering, item));
    else
        lower_initialize(lowering, part, item);
    ++*next;
}

// Returns the fields and base classes that got a value.
static CursorList initialize_parts(Lowering *lowering, Operand target, CursorList items, size_t *next)
{
    CursorList given = {0};
    if (target.layout->kind == LAYOUT_ARRAY) {
        const Layout *element = layout_element(lowering, target.layout);
        for (int64_t i = 0; *next < items.count && (i < target.layout->count || !target.layout->count); i++)
            initialize_part(lowering,
                            make_place(emit_offset(lowering, target.reg, i * element->size), element), items,
                            next);
        return given;
    }
    CursorList members = layout_members(lowering, target.layout);
    FOR_EACH (member, members) {
        if (*next == items.count)
            break;
        CXCursor named = designated_member(lowering, target.layout, items.items[*next]);
        if (!clang_Cursor_isNull(named)) {
            CursorList children = cursor_children(lowering, items.items[(*next)++]);
            VECTOR_PUSH(lowering->scratch, given, named);
            lower_initialize_member(lowering, target, named, VECTOR_LAST(children));
            continue;
        }
        VECTOR_PUSH(lowering->scratch, given, layout_member_name(lowering, target.layout, *member));
        initialize_part(lowering, operand_member(lowering, target, *member), items, next);
    }
    return given;
}

void lower_initialize_list(Lowering *lowering, Operand target, CursorList items, const Location *location)
{
    if (needs_constructor(lowering, target.layout)) {
        construct_by_name(lowering, target, items, location);
        return;
    }
    if (target.layout->scope && target.layout->is_library &&
        text_equal(standard_name(target.layout->name), "array")) {
        int64_t count = layout_template_integer(target.layout, 1);
        target.layout =
            layout_array(lowering, layout_template_type(lowering, target.layout, 0), count > 0 ? count : 0);
        if (items.count == 1 && items.items[0].kind == CXCursor_InitListExpr)
            items = cursor_operands(lowering, items.items[0]);
    }
    if (lower_collective_construction(lowering, target, items))
        return;
    const Layout *first = items.count == 1 ? layout_of(lowering, clang_getCursorType(items.items[0])) : NULL;
    bool copies = first && first->kind == LAYOUT_RECORD && text_equal(first->name, target.layout->name);
    if (first && (copies || target.layout->kind == LAYOUT_SCALAR)) {
        lower_initialize(lowering, target, items.items[0]);
    } else if (items.count && target.layout->kind == LAYOUT_SCALAR) {
        RegisterList values = {0};
        FOR_EACH (item, items)
            VECTOR_PUSH(lowering->scratch, values, lower_value(lowering, *item));
        operand_fill(lowering, target,
                     emit_opaque(lowering, target.layout->scalar, "<list>", values.items, values.count),
                     location);
    } else {
        lower_zeros(lowering, target, location);
        size_t next = 0;
        CursorList given = initialize_parts(lowering, target, items, &next);
        if (!given.count || !cursor_is_union(target.layout->declaration))
            lower_default_members(lowering, target, &given);
    }
}

// The expression that builds the object, so that a record is built in place rather than copied.
static CXCursor strip_wrappers(Lowering *lowering, CXCursor cursor, const Layout *layout)
{
    while (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr ||
           cursor.kind == CXCursor_CXXFunctionalCastExpr) {
        CursorList operands = cursor_operands(lowering, cursor);
        if (operands.count != 1)
            break;
        const Layout *inner = layout_of(lowering, clang_getCursorType(operands.items[0]));
        if (inner->kind != LAYOUT_RECORD || inner->size != layout->size ||
            !text_equal(inner->name, layout->name))
            break;
        cursor = operands.items[0];
    }
    return cursor;
}

// The number of elements, if this is a short array of the project's own objects on the host; otherwise 0.
static int64_t listed_objects(Lowering *lowering, const Layout *layout)
{
    enum { MOST_OBJECTS = 16 };
    if (layout->kind != LAYOUT_ARRAY || layout->count > MOST_OBJECTS ||
        lowering->body.function->runs_on_device)
        return 0;
    const Layout *element = layout_element(lowering, layout);
    return element->kind == LAYOUT_RECORD && !element->is_library && !clang_isPODType(element->type)
               ? layout->count
               : 0;
}

static Operand element_at(Lowering *lowering, Operand array, int64_t index)
{
    const Layout *element = layout_element(lowering, array.layout);
    return make_place(emit_offset(lowering, array.reg, index * element->size), element);
}

void lower_initialize(Lowering *lowering, Operand target, CXCursor initializer)
{
    const Layout *layout = target.layout;
    const Location *location = cursor_location(lowering, initializer);
    if (layout->kind == LAYOUT_RECORD)
        initializer = strip_wrappers(lowering, initializer, layout);
    CXType given = clang_getCursorType(initializer);
    // In a template, `T x(a, b)` has a list with no type.
    bool is_list = initializer.kind == CXCursor_InitListExpr ||
                   initializer.kind == CXCursor_CXXParenListInitExpr ||
                   (initializer.kind == CXCursor_UnexposedExpr && given.kind == CXType_Invalid);
    if (layout->is_reference) {
        emit_store(lowering, POINTER_SCALAR, target.reg, lower_referent(lowering, initializer, layout),
                   location);
    } else if (is_list) {
        if (enter_nesting(lowering)) {
            lower_initialize_list(lowering, target, cursor_operands(lowering, initializer), location);
            lowering->body.depth--;
        }
    } else if (initializer.kind == CXCursor_CallExpr && listed_objects(lowering, layout)) {
        for (int64_t i = 0; i < layout->count; i++)
            lower_call(lowering, initializer, element_at(lowering, target, i).reg);
    } else if (layout->kind != LAYOUT_SCALAR && initializer.kind == CXCursor_CallExpr) {
        Operand result = lower_call(lowering, initializer, target.reg);
        if (result.reg != target.reg)
            operand_assign(lowering, target, result, location);
    } else {
        Operand value = lower_expression(lowering, initializer);
        if (text_equal(layout->name, "dim3") && value.layout->kind == LAYOUT_SCALAR &&
            !value.layout->is_unknown) {
            lower_zeros(lowering, target, location);
            target.layout = lowering->integer;
        }
        operand_assign(lowering, target, value, location);
    }
}

void lower_initialize_member(Lowering *lowering, Operand object, CXCursor member, CXCursor initializer)
{
    lower_initialize(lowering, operand_member(lowering, object, member), initializer);
}

static bool is_listed(const CursorList *list, CXCursor member)
{
    if (list)
        FOR_EACH (item, *list)
            if (item->data[0] == member.data[0])
                return true;
    return false;
}

static CXCursor special_member(Lowering *lowering, const Layout *layout, enum CXCursorKind kind)
{
    CursorList methods = layout_methods(lowering, layout);
    FOR_EACH (method, methods)
        if (method->kind == kind &&
            (kind != CXCursor_Constructor || clang_CXXConstructor_isDefaultConstructor(*method)))
            return *method;
    return clang_getNullCursor();
}

// Calls the user's own default constructor or destructor, if the class has one.
static bool call_special_member(Lowering *lowering, Operand object, enum CXCursorKind kind,
                                const Location *location)
{
    Operand result;
    if (object.layout->scope)
        return lower_named_method(lowering, object,
                                  kind == CXCursor_Constructor ? CONSTRUCTOR_NAME : DESTRUCTOR_NAME,
                                  (OperandList){0}, location, &result);
    CXCursor method = special_member(lowering, object.layout, kind);
    if (clang_Cursor_isNull(method) || clang_CXXMethod_isDefaulted(method))
        return false;
    Call call = call_start(clang_getNullCursor(), location);
    call.declaration = method;
    call.has_object = true;
    call.result = lowering->integer;
    call.name = cursor_qualified_name(lowering, method);
    call_add_argument(lowering, &call, object, object.layout);
    emit_call(lowering, &call, request_function(lowering, method));
    return true;
}

void lower_default_construction(Lowering *lowering, Operand object, const Location *location)
{
    if (text_equal(object.layout->name, "dim3"))
        lower_zeros(lowering, object, location);
    else if (object.layout->is_library)
        host_library_construct(lowering, object);
    else if (!clang_isPODType(object.layout->type) &&
             !call_special_member(lowering, object, CXCursor_Constructor, location))
        lower_default_members(lowering, object, NULL);
}

static bool has_default_members(const Layout *layout)
{
    return layout->kind == LAYOUT_RECORD && !layout->is_library && !clang_isPODType(layout->type);
}

void lower_default_member(Lowering *lowering, Operand object, CXCursor member)
{
    if (!has_default_members(object.layout) || !enter_nesting(lowering))
        return;
    CXCursor initializer =
        member.kind == CXCursor_FieldDecl ? cursor_initializer(lowering, member) : clang_getNullCursor();
    if (!clang_Cursor_isNull(initializer)) {
        // The initializer's `this` is the object under construction.
        Body *body = &lowering->body;
        Operand outer = body->constructed;
        const TemplateScope *scope = body->scope;
        body->constructed = object;
        body->scope = object.layout->scope;
        lower_initialize_member(lowering, object, member, initializer);
        body->constructed = outer;
        body->scope = scope;
    } else if (layout_member_type(lowering, object.layout, member)->kind == LAYOUT_RECORD) {
        lower_default_construction(lowering, operand_member(lowering, object, member), NULL);
    }
    lowering->body.depth--;
}

void lower_default_members(Lowering *lowering, Operand object, const CursorList *skipped)
{
    CursorList members =
        has_default_members(object.layout) ? layout_members(lowering, object.layout) : (CursorList){0};
    FOR_EACH (member, members)
        if (!is_listed(skipped, layout_member_name(lowering, object.layout, *member)))
            lower_default_member(lowering, object, *member);
}

void lower_destroy(Lowering *lowering, Operand object, const Location *location)
{
    const Layout *layout = object.layout;
    for (int64_t i = listed_objects(lowering, layout); i > 0; i--)
        lower_destroy(lowering, element_at(lowering, object, i - 1), location);
    if (layout->is_library)
        host_library_destroy(lowering, object, location);
    if (layout->kind != LAYOUT_RECORD || layout->is_library || clang_isPODType(layout->type))
        return;
    call_special_member(lowering, object, CXCursor_Destructor, location);
    CursorList members = layout_members(lowering, layout);
    for (size_t i = members.count; i > 0; i--)
        if (layout_member_type(lowering, layout, members.items[i - 1])->kind == LAYOUT_RECORD)
            lower_destroy(lowering, operand_member(lowering, object, members.items[i - 1]), location);
}

// For an expression whose value is discarded, or of which only a member is used.
void note_temporary(Lowering *lowering, CXCursor expression, Operand object)
{
    if (object.layout->kind != LAYOUT_RECORD ||
        (lowering->body.function->runs_on_device && object.layout->is_library))
        return;
    const Variable *variable = lowering->body.function->instructions.items[object.reg].variable;
    enum CXCursorKind kind = cursor_strip(lowering, expression).kind;
    if (!variable || variable->name || kind == CXCursor_DeclRefExpr)
        return;
    FOR_EACH (known, lowering->body.temporaries)
        if (known->reg == object.reg)
            return;
    VECTOR_PUSH(lowering->scratch, lowering->body.temporaries, object);
}

Operand lower_new(Lowering *lowering, CXCursor cursor)
{
    const Layout *pointer = layout_of_value(lowering, cursor), *element = layout_element(lowering, pointer);
    CursorList operands = cursor_operands(lowering, cursor);
    CXCursor initializer = clang_getNullCursor();
    Register size = emit_constant(lowering, LONG_SCALAR, element->size), address = NO_REGISTER;
    FOR_EACH (operand, operands) {
        const Layout *layout = layout_of_value(lowering, *operand);
        if (operand == operands.items && layout->scalar.kind == SCALAR_POINTER &&
            layout_element(lowering, layout)->scalar.kind == SCALAR_VOID)
            address = lower_value(lowering, *operand);
        else if (layout->scalar.kind == SCALAR_INTEGER && layout->kind == LAYOUT_SCALAR && layout->size == 8)
            size = emit_binary(lowering, OP_MULTIPLY, LONG_SCALAR, lower_value(lowering, *operand), size);
        else if (layout == element)
            initializer = *operand;
    }
    if (address == NO_REGISTER)
        address = emit_named_call(lowering, "operator new", POINTER_SCALAR, &size, 1, false,
                                  cursor_location(lowering, cursor));
    if (!clang_Cursor_isNull(initializer))
        lower_initialize(lowering, make_place(address, element), initializer);
    return make_value(address, pointer);
}

Operand lower_delete(Lowering *lowering, CXCursor cursor)
{
    CursorList operands = cursor_operands(lowering, cursor);
    if (operands.count != 1)
        return lower_unknown(lowering, cursor);
    const Location *location = cursor_location(lowering, cursor);
    Operand pointer = lower_expression(lowering, operands.items[0]);
    Register address = operand_value(lowering, pointer, location);
    lower_destroy(lowering, make_place(address, layout_element(lowering, pointer.layout)), location);
    return make_value(emit_named_call(lowering, "operator delete", VOID_SCALAR, &address, 1, false, location),
                      lowering->integer);
}
