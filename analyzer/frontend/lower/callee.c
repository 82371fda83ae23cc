// Working out what a call expression calls, and evaluating its arguments.
#include <string.h>

#include "cuda/host_calls.h"
#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

// After an error, a call survives as an unexposed expression that starts with the function's name.
bool is_broken_call(Lowering *lowering, CXCursor cursor, CursorList operands)
{
    CXCursor first = operands.items[0];
    if (cursor.kind != CXCursor_UnexposedExpr ||
        (first.kind != CXCursor_DeclRefExpr && first.kind != CXCursor_MemberRefExpr))
        return false;
    CXCursor target = clang_getCursorReferenced(first);
    if (target.kind != CXCursor_OverloadedDeclRef && !cursor_is_function(target))
        return false;
    const Layout *layout = layout_of_value(lowering, cursor);
    return operands.count > 1 || layout->scalar.kind != SCALAR_POINTER;
}

void call_add_argument(Lowering *lowering, Call *call, Operand argument, const Layout *written)
{
    VECTOR_PUSH(lowering->scratch, call->arguments, argument);
    VECTOR_PUSH(lowering->scratch, call->written, written);
}

static void add_object(Lowering *lowering, Call *call, Operand object)
{
    call->has_object = true;
    call_add_argument(lowering, call, object, object.layout);
}

// A pointer, a closure, or in a template an object with a call operator.
static void resolve_value(Lowering *lowering, Call *call, Operand value, Overloads *overloads)
{
    overloads->candidates = lookup_members(lowering, value.layout, "operator()");
    if (overloads->candidates.declarations.count && !value.layout->is_library) {
        add_object(lowering, call, value);
        return;
    }
    overloads->candidates = (FoundMembers){0};
    call_set_target(lowering, call, value);
}

static const char *member_name(Lowering *lowering, const Token *last)
{
    const char *name = token_text(lowering->scratch, last);
    if (!token_is(last, "operator") || last[1].kind != TOKEN_PUNCTUATION)
        return name;
    const char *sign = token_is(last + 1, "(")   ? "()"
                       : token_is(last + 1, "[") ? "[]"
                                                 : token_text(lowering->scratch, last + 1);
    return text_format(lowering->scratch, "%s%s", name, sign);
}

// The members that a name such as `Base<T>::run` may mean.
static FoundMembers qualified_members(Lowering *lowering, CXCursor name)
{
    TemplateReader reader = {lowering, lowering->body.scope, cursor_first_token(lowering, name), false};
    const Token *last = NULL;
    lookup_note_mentions(lowering, name);
    const Layout *owner = reader.at ? read_qualified_name(&reader, &last).type : NULL;
    return owner && last ? lookup_members(lowering, owner, member_name(lowering, last)) : (FoundMembers){0};
}

static void resolve_member(Lowering *lowering, Call *call, CXCursor callee, Overloads *overloads)
{
    Operand object = lower_member_object(lowering, callee);
    bool is_resolved = !clang_Cursor_isNull(call->declaration);
    // `using Base<T>::name` stands for what the base has.
    if (overloads->candidates.declarations.count == 1 &&
        overloads->candidates.declarations.items[0].kind == CXCursor_UsingDeclaration) {
        overloads->candidates = (FoundMembers){0};
        call->name = "";
    }
    CXCursor known = overloads->candidates.declarations.count ? overloads->candidates.declarations.items[0]
                                                              : call->declaration;
    const char *name = is_resolved ? "" : cursor_last_word(lowering, callee);
    if (clang_Cursor_isNull(known)) {
        if (!cursor_operands(lowering, callee).count)
            overloads->candidates = qualified_members(lowering, callee);
        if (!overloads->candidates.declarations.count)
            overloads->candidates = lookup_members(lowering, object.layout, name);
        CursorList found = overloads->candidates.declarations;
        if (found.count && found.items[0].kind == CXCursor_FieldDecl) {
            resolve_value(lowering, call, lower_member_of(lowering, object, found.items[0], callee),
                          overloads);
            return;
        }
    } else if (object.layout->scope) {
        int64_t offset = 0;
        const Layout *owner =
            layout_base(lowering, object.layout, clang_getCursorSemanticParent(known), &offset);
        overloads->candidates.scope = owner ? owner->scope : NULL;
    }
    add_object(lowering, call, object);
    if (is_resolved || *call->name)
        return;
    call->is_library = object.layout->is_library;
    call->name = text_format(lowering->arena, "%s%s%s", call->is_library ? object.layout->name : "",
                             call->is_library ? "::" : ".", name);
}

// Until one is chosen, the call goes by the name of the last that it may mean.
static void name_overloads(Lowering *lowering, Call *call, CXCursor target, Overloads *overloads)
{
    call->name = cursor_spelling(lowering, target);
    call->is_library = true;
    overloads->candidates.declarations = cursor_overloads(lowering, target);
    FOR_EACH (candidate, overloads->candidates.declarations) {
        call->name = cursor_qualified_name(lowering, *candidate);
        call->is_library &= cursor_is_library(lowering, *candidate);
    }
}

// A member template that only an open template calls has no body, and libclang hides its arguments.
static bool is_unbuilt_method(Lowering *lowering, CXCursor method)
{
    return lowering->body.scope && method.kind == CXCursor_CXXMethod && cursor_is_users(lowering, method) &&
           clang_getSpecializedCursorTemplate(method).kind == CXCursor_FunctionTemplate &&
           clang_Cursor_isNull(clang_getCursorDefinition(method));
}

// What is left to choose from once the arguments are known goes to the overloads.
static void resolve_callee(Lowering *lowering, Call *call, CXCursor callee, Overloads *overloads)
{
    CXCursor target = clang_getCursorReferenced(callee);
    bool is_member = callee.kind == CXCursor_MemberRefExpr;
    bool is_named = callee.kind == CXCursor_DeclRefExpr || is_member;
    if (is_member && is_unbuilt_method(lowering, target))
        target = clang_getNullCursor();
    if (is_named && target.kind == CXCursor_OverloadedDeclRef) {
        name_overloads(lowering, call, target, overloads);
    } else if (is_named && cursor_is_function(target)) {
        call->declaration = target;
    } else if (!is_named || clang_isDeclaration(target.kind)) {
        resolve_value(lowering, call, lower_expression(lowering, callee), overloads);
        return;
    } else if (!is_member) {
        call->name = cursor_source(lowering, callee);
        overloads->candidates = qualified_members(lowering, callee);
    }
    if (clang_Cursor_isNull(call->declaration))
        overloads->written = written_arguments(lowering, callee);
    if (is_member)
        resolve_member(lowering, call, callee, overloads);
    if (is_in_template(call->declaration)) {
        const TemplateScope *from =
            overloads->candidates.scope ? overloads->candidates.scope : lowering->body.scope;
        call->scope = scope_bind(lowering, scope_around(lowering, from, call->declaration), call->declaration,
                                 (TemplateArguments){0});
    }
}

// A static method has no object, but a group's still needs to know which group it is.
static void drop_static_object(Call *call)
{
    if (!call->has_object || !call->arguments.count || call->arguments.items[0].layout->is_group ||
        !clang_CXXMethod_isStatic(call->declaration))
        return;
    call->has_object = false;
    call->arguments =
        (OperandList){call->arguments.items + 1, call->arguments.count - 1, call->arguments.count - 1};
    call->written.items++;
    call->written.capacity = --call->written.count;
}

static void add_arguments(Lowering *lowering, Call *call, CursorList arguments)
{
    bool is_resolved = !clang_Cursor_isNull(call->declaration);
    bool object_is_argument = call->has_object && !call->arguments.count;
    CursorList parameters = {0};
    size_t wanted = is_resolved ? (size_t)clang_getNumArgTypes(clang_getCursorType(call->declaration)) : 0;
    for (size_t i = 0; i < arguments.count || (i < wanted && wanted != (size_t)-1); i++) {
        CXCursor argument = i < arguments.count ? arguments.items[i] : clang_getNullCursor();
        // A default argument has no children and no place in the source.
        bool is_default = i >= arguments.count || (argument.kind == CXCursor_UnexposedExpr &&
                                                   clang_Range_isNull(clang_getCursorExtent(argument)));
        if (is_default && is_resolved && !object_is_argument) {
            parameters = parameters.count ? parameters : cursor_parameters(lowering, call->declaration);
            CXCursor value = i < parameters.count ? cursor_initializer(lowering, parameters.items[i])
                                                  : clang_getNullCursor();
            argument = clang_Cursor_isNull(value) ? argument : value;
        }
        if (clang_Cursor_isNull(argument))
            break;
        OperandList elements = {0};
        if (argument.kind == CXCursor_PackExpansionExpr &&
            lower_pack_expansion(lowering, argument, &elements)) {
            FOR_EACH (element, elements)
                call_add_argument(lowering, call, *element, element->layout);
            continue;
        }
        Operand operand = lower_expression(lowering, argument);
        // On the host the callee may take the temporary over.
        if (!lowering->body.function->runs_on_host)
            note_temporary(lowering, argument, operand);
        const Layout *written = layout_of(lowering, clang_getCursorType(cursor_strip(lowering, argument)));
        call_add_argument(lowering, call, operand,
                          written->is_unknown && written->is_dependent ? operand.layout : written);
    }
}

static bool is_instance_method(CXCursor declaration)
{
    return (declaration.kind == CXCursor_CXXMethod || declaration.kind == CXCursor_ConversionFunction) &&
           !clang_CXXMethod_isStatic(declaration);
}

// In a template, `Base<T>::run()` shows no object.
static void add_implied_object(Lowering *lowering, Call *call)
{
    if (call->has_object || !lowering->body.scope || !lowering->body.object ||
        !is_instance_method(call->declaration))
        return;
    Call others = *call;
    call->arguments = (OperandList){0};
    memset(&call->written, 0, sizeof call->written);
    add_object(lowering, call, make_place(lower_this(lowering), lowering->body.object));
    for (size_t i = 0; i < others.arguments.count; i++)
        call_add_argument(lowering, call, others.arguments.items[i], others.written.items[i]);
}

// libclang also names the constructor for a call of the temporary that it builds.
static bool constructs(Lowering *lowering, CXCursor cursor, CXCursor constructor)
{
    CXCursor built = clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(cursor)));
    return layout_of(lowering, clang_getCursorType(cursor))->kind == LAYOUT_ARRAY ||
           cursor_identity(built) == cursor_identity(clang_getCursorSemanticParent(constructor));
}

static Call read_call(Lowering *lowering, CXCursor cursor, Register destination)
{
    Call call = call_start(cursor, cursor_location(lowering, cursor));
    call.destination = destination;
    call.result = layout_of(lowering, clang_getCursorType(cursor));
    Overloads overloads = {0};
    CursorList children = cursor_operands(lowering, cursor), arguments = {0};
    int count = clang_Cursor_getNumArguments(cursor);
    for (int i = 0; i < count; i++)
        VECTOR_PUSH(lowering->scratch, arguments, clang_Cursor_getArgument(cursor, (unsigned)i));
    for (size_t i = 1; count < 0 && i < children.count; i++)
        VECTOR_PUSH(lowering->scratch, arguments, children.items[i]);

    CXCursor referenced = clang_getCursorReferenced(cursor);
    // An overloaded operator lists its first operand before the callee.
    bool is_operator =
        count > 0 && children.count > 1 && children.items[0].data[1] == arguments.items[0].data[1];
    if (referenced.kind == CXCursor_Constructor && constructs(lowering, cursor, referenced)) {
        call.declaration = referenced;
        call.is_constructor = true;
    } else if (children.count) {
        call.callee = callee_behind_aliases(lowering, cursor_strip(lowering, children.items[is_operator]));
        resolve_callee(lowering, &call, call.callee, &overloads);
        call.has_object |= is_operator && is_instance_method(call.declaration);
    }
    add_arguments(lowering, &call, arguments);
    if (overloads.candidates.declarations.count)
        choose_overload(lowering, &call, overloads);
    drop_static_object(&call);
    add_implied_object(lowering, &call);
    if (call.has_object && call.is_library && call.result->is_unknown &&
        clang_Cursor_isNull(call.declaration))
        library_method_result(lowering, &call, overloads.written);
    if (!clang_Cursor_isNull(call.declaration)) {
        call.name = cursor_qualified_name(lowering, call.declaration);
        // Clang declares a built-in function where it is first used, which may be in the user's file.
        call.is_library = cursor_is_library(lowering, call.declaration) ||
                          text_starts_with(call.name, "__builtin_") || text_starts_with(call.name, "__nvvm_");
        const Layout *declared = layout_of_result(lowering, call.scope, call.declaration);
        if (declared->is_reference || (!call.is_constructor && call.result->is_unknown))
            call.result = declared;
    }
    return call;
}

// Copying and assignment that the compiler wrote, and any of it on a type that is a scalar here.
static bool lower_plain_copy(Lowering *lowering, Call *call, Operand *result)
{
    CXCursor declaration = call->declaration;
    if (clang_Cursor_isNull(declaration))
        return false;
    bool is_assignment = clang_CXXMethod_isCopyAssignmentOperator(declaration) ||
                         clang_CXXMethod_isMoveAssignmentOperator(declaration);
    bool copies = clang_CXXConstructor_isCopyConstructor(declaration) ||
                  clang_CXXConstructor_isMoveConstructor(declaration);
    bool is_plain = call->is_library || clang_CXXMethod_isDefaulted(declaration);
    bool is_invented = parsed_is_invented(lowering->unit, declaration);
    bool converts = call->arguments.count == 1 &&
                    (is_invented || (call->result->is_group && call->arguments.items[0].layout->is_group)) &&
                    (call->is_constructor || declaration.kind == CXCursor_ConversionFunction);
    is_assignment |= is_invented && text_ends_with(call->name, "::operator=");
    if (is_assignment && is_plain && call->arguments.count == 2) {
        *result = call->arguments.items[0];
        operand_assign(lowering, *result, call->arguments.items[1], call->location);
    } else if (converts) {
        *result =
            make_unknown(lowering, layout_referred(lowering, call->result),
                         operand_value(lowering, call->arguments.items[0], call->location), call->location);
    } else if (copies && is_plain && call->arguments.count) {
        *result = call_destination(lowering, call);
        operand_assign(lowering, *result, call->arguments.items[0], call->location);
    } else if (call->is_constructor && clang_CXXMethod_isDefaulted(declaration)) {
        *result = call_destination(lowering, call);
        // `T()` starts from zeros, and `T name;` does not.
        if (!result->layout->is_library && text_ends_with(cursor_source(lowering, call->cursor), "()"))
            lower_zeros(lowering, *result, call->location);
        lower_default_members(lowering, *result, NULL);
        store_overrides(lowering, *result);
    } else {
        return false;
    }
    host_library_after_call(lowering, call);
    return true;
}

// `T(a, b)` in a template, and a copy that the compiler may leave out, name no constructor.
static bool lower_unnamed_construction(Lowering *lowering, CXCursor cursor, Register destination,
                                       Operand *result)
{
    CursorList operands = cursor_operands(lowering, cursor);
    int count = clang_Cursor_getNumArguments(cursor);
    if (cursor.kind != CXCursor_CallExpr || (count >= 0 && (size_t)count != operands.count) ||
        clang_getCursorReferenced(cursor).kind == CXCursor_Constructor)
        return false;
    const Layout *layout = layout_of_value(lowering, cursor);
    *result = destination == NO_REGISTER ? make_temporary(lowering, layout) : make_place(destination, layout);
    if (lowering->body.scope && operands.count == 1 && operands.items[0].kind == CXCursor_InitListExpr)
        operands = cursor_operands(lowering, operands.items[0]);
    lower_initialize_list(lowering, *result, operands, cursor_location(lowering, cursor));
    return true;
}

// A virtual method that does nothing is there to be overridden, so on the host its body says nothing.
static bool is_placeholder(Lowering *lowering, CXCursor method)
{
    if (lowering->body.function->runs_on_device || !clang_CXXMethod_isVirtual(method))
        return false;
    CursorList children = cursor_children(lowering, clang_getCursorDefinition(method));
    return children.count && VECTOR_LAST(children).kind == CXCursor_CompoundStmt &&
           !cursor_children(lowering, VECTOR_LAST(children)).count;
}

// A constexpr function that can write nothing and returns no data matters only for its result's type. Most
// calls in CuTe are such.
static bool only_makes_a_type(Lowering *lowering, const Call *call)
{
    if (call->is_library || !layout_is_empty(lowering, layout_referred(lowering, call->result)) ||
        !cursor_is_constexpr(lowering, call->declaration))
        return false;
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Layout *argument = call->arguments.items[i].layout,
                     *parameter = call_parameter(lowering, call, i);
        bool is_read_only =
            i < call->has_object
                ? clang_CXXMethod_isConst(call->declaration)
                : parameter && (!parameter->is_reference || layout_element(lowering, parameter)->is_const);
        if (!layout_is_empty(lowering, argument) &&
            (!is_read_only || argument->scalar.kind == SCALAR_POINTER))
            return false;
    }
    return true;
}

// A project may declare such a call itself, for toolkits that lack it.
static bool has_host_fields(Lowering *lowering, const Call *call)
{
    const HostCall *row = host_row(lowering, call->name);
    return row && row->fields;
}

// A constructor that `using Base::Base` brings in keeps the base's name, and libclang shows nothing of its
// body.
static bool lower_inherited_construction(Lowering *lowering, Call *call)
{
    if (!call->is_constructor || call->is_library || clang_Cursor_isNull(call->declaration) ||
        call->result->kind != LAYOUT_RECORD)
        return false;
    const char *name = cursor_spelling(lowering, call->declaration);
    CursorList members = layout_members(lowering, call->result);
    FOR_EACH (member, members) {
        if (member->kind != CXCursor_CXXBaseSpecifier)
            continue;
        CXCursor base = layout_member_type(lowering, call->result, *member)->declaration;
        if (!text_equal(name, cursor_spelling(lowering, base)) ||
            text_equal(name, cursor_spelling(lowering, call->result->declaration)))
            continue;
        Operand object = call_destination(lowering, call), ignored;
        lower_default_members(lowering, object, &(CursorList){&base, 1, 1});
        return lower_named_method(lowering, operand_member(lowering, object, *member), CONSTRUCTOR_NAME,
                                  call->arguments, call->location, &ignored);
    }
    return false;
}

Operand lower_resolved_call(Lowering *lowering, Call *call)
{
    Operand result;
    if (lower_inherited_construction(lowering, call)) {
        result = call_destination(lowering, call);
        store_overrides(lowering, result);
        return result;
    }
    if (only_makes_a_type(lowering, call))
        return call_destination(lowering, call);
    const ProjectCalls *own = lowering->project_calls;
    bool is_declared = string_list_contains(&own->waits, call->name) ||
                       string_list_contains(&own->pinned_allocators, call->name);
    Function *function = is_declared || clang_Cursor_isNull(call->declaration)
                             ? NULL
                             : request_function_in(lowering, call->declaration, call->scope);
    bool has_row = function && (string_list_contains(&own->barriers, call->name) ||
                                device_call_replaces_body(call->name));
    if (has_row && lower_device_call(lowering, call, &result)) {
        cursor_record_site(lowering, call->cursor);
        return result;
    }
    if (!function) {
        // Those of CuTe's functions that return something only compute shapes, coordinates and views.
        call->is_library |=
            text_starts_with(call->name, "cute::") && call->result->scalar.kind != SCALAR_VOID;
        cursor_record_site(lowering, call->cursor);
        if (lower_local_copy(lowering, call, &result) || lower_device_call(lowering, call, &result) ||
            lower_launch_call(lowering, call, &result) || lower_standard_call(lowering, call, &result) ||
            lower_invented_operator(lowering, call, &result) ||
            ((call->is_library || has_host_fields(lowering, call)) &&
             host_library_call(lowering, call, &result)) ||
            lower_plain_copy(lowering, call, &result))
            return result;
    }
    function = function && is_placeholder(lowering, call->declaration) ? NULL : function;
    if (call->target == NO_REGISTER)
        call->target = load_override(lowering, call);
    result = emit_call(lowering, call, function);
    if (call->is_constructor)
        store_overrides(lowering, result);
    if (!function)
        host_library_after_call(lowering, call);
    return result;
}

Operand lower_call(Lowering *lowering, CXCursor cursor, Register destination)
{
    const Layout *layout = layout_of_value(lowering, cursor);
    bool is_integer = layout->scalar.kind == SCALAR_INTEGER || layout->scalar.kind == SCALAR_BOOL;
    int64_t constant = 0;
    if (layout->kind == LAYOUT_SCALAR && is_integer && !layout->is_unknown && !layout->is_group &&
        cursor.kind == CXCursor_CallExpr && cursor_constant(lowering, cursor, &constant))
        return make_value(emit_constant(lowering, layout->scalar, constant), layout);
    lowering->body.launch = cursor;
    if (lower_launch_syntax(lowering, cursor))
        return make_value(emit_constant(lowering, INT_SCALAR, 0), lowering->integer);
    Operand result;
    if (lower_broken_launch(lowering, cursor, &result) ||
        (layout->is_unknown && lower_unresolved_operator(lowering, cursor, &result)) ||
        lower_unnamed_construction(lowering, cursor, destination, &result))
        return result;
    Call call = read_call(lowering, cursor, destination);
    return lower_resolved_call(lowering, &call);
}
