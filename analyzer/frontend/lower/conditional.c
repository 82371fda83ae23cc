// Lowering the conditional operator, which is also what an assertion expands to.
#include "cuda/host_calls.h"
#include "frontend/lower/templates/templates.h"

static enum CXChildVisitResult find_cuda_name(CXCursor cursor, CXCursor parent, CXClientData lowering)
{
    (void)parent;
    CXCursor target =
        cursor.kind == CXCursor_CallExpr ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    bool may_wait = cursor_is_function(target) &&
                    (host_call_uses_cuda(cursor_qualified_name(lowering, target)) ||
                     (target.kind == CXCursor_FunctionDecl && !cursor_is_library(lowering, target)));
    return may_wait ? CXChildVisit_Break : CXChildVisit_Recurse;
}

// Under NDEBUG an assertion still says what holds, but the calls in it are not made.
static bool is_dropped_assertion(Lowering *lowering, CXCursor cursor, CXCursor failure)
{
    return !lowering->body.function->runs_on_device && failure.kind == CXCursor_CallExpr &&
           parsed_defines(lowering->unit, "NDEBUG") &&
           text_equal(cursor_spelling(lowering, failure), "__assert_fail") &&
           clang_visitChildren(cursor, find_cuda_name, lowering);
}

// The type is that of an arm: one that is a pointer, if there is one.
static const Layout *common_layout(Lowering *lowering, const Layout *layout, const Layout *given)
{
    if (layout->scalar.kind == SCALAR_POINTER && layout->type.kind != CXType_NullPtr)
        return layout;
    return given->scalar.kind == SCALAR_POINTER ? given : common_type(lowering, layout, given);
}

// In a template, only the arms show the type, so the result becomes an object if the first gives one.
static Operand choose_in_template(Lowering *lowering, CursorList operands, const Layout *unknown)
{
    const Layout *held = unknown, *layout = unknown;
    Variable *result = new_variable(lowering, NULL, held);
    int before = lowering->body.block;
    int arms[] = {new_block(lowering), new_block(lowering)}, join = new_block(lowering);
    lower_condition(lowering, operands.items[0], arms[0], arms[1]);
    for (int arm = 0; arm < 2; arm++) {
        lowering->body.block = arms[arm];
        Operand value = lower_expression(lowering, operands.items[arm + 1]);
        if (arm == 0 && value.layout->kind == LAYOUT_RECORD && !value.layout->is_library) {
            held = layout_qualified(lowering, value.layout, false, false);
            result = new_variable(lowering, NULL, held);
            result->block = before;
        }
        operand_assign(lowering, make_place(emit_address(lowering, result), held), value,
                       cursor_location(lowering, operands.items[arm + 1]));
        const Layout *given = layout_decayed(lowering, value.layout);
        layout = common_layout(lowering, layout == unknown ? given : layout, given);
        emit_enter(lowering, join);
    }
    Register address = emit_address(lowering, result);
    return held->kind == LAYOUT_RECORD ? make_place(address, held)
                                       : make_value(emit_load(lowering, held->scalar, address, NULL), layout);
}

// Containers are chosen by address, so that a reference to the choice still reaches the original.
Operand lower_conditional(Lowering *lowering, CXCursor cursor)
{
    CursorList operands = cursor_operands(lowering, cursor);
    if (operands.count != 3)
        return lower_unknown(lowering, cursor);
    if (is_dropped_assertion(lowering, cursor, operands.items[2]))
        return make_value(emit_constant(lowering, INT_SCALAR, 0), lowering->integer);
    const Layout *layout = layout_of_value(lowering, cursor);
    bool is_record = layout->kind == LAYOUT_RECORD;
    if (layout->is_unknown && !is_record && layout->scalar.kind != SCALAR_VOID)
        return choose_in_template(lowering, operands, layout);
    bool by_address = is_record && layout->is_library && !clang_isPODType(layout->type) &&
                      !text_equal(layout->name, "dim3");
    Operand result = make_temporary(lowering, by_address ? lowering->integer : layout);
    int arms[] = {new_block(lowering), new_block(lowering)}, join = new_block(lowering);
    lower_condition(lowering, operands.items[0], arms[0], arms[1]);
    for (int arm = 0; arm < 2; arm++) {
        lowering->body.block = arms[arm];
        CXCursor choice = operands.items[arm + 1];
        if (by_address)
            emit_store(lowering, POINTER_SCALAR, result.reg,
                       operand_address(lowering, lower_expression(lowering, choice)), NULL);
        else if (layout->scalar.kind == SCALAR_VOID)
            lower_expression(lowering, choice);
        else
            lower_initialize(lowering, result, choice);
        emit_enter(lowering, join);
    }
    if (by_address)
        return make_place(emit_load(lowering, POINTER_SCALAR, result.reg, NULL), layout);
    return is_record || layout->scalar.kind == SCALAR_VOID
               ? result
               : make_value(emit_load(lowering, result.layout->scalar, result.reg, NULL), layout);
}

static bool names_place(Lowering *lowering, CXCursor cursor)
{
    cursor = cursor_strip(lowering, cursor);
    CursorList operands = cursor_operands(lowering, cursor);
    if (cursor.kind == CXCursor_ConditionalOperator)
        return operands.count == 3 && names_place(lowering, operands.items[1]) &&
               names_place(lowering, operands.items[2]);
    if (cursor.kind == CXCursor_UnaryOperator)
        return clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Deref;
    enum CXCursorKind target = clang_getCursorReferenced(cursor).kind;
    return cursor.kind == CXCursor_ArraySubscriptExpr || cursor.kind == CXCursor_MemberRefExpr ||
           (cursor.kind == CXCursor_DeclRefExpr &&
            (target == CXCursor_VarDecl || target == CXCursor_ParmDecl));
}

Operand lower_lvalue(Lowering *lowering, CXCursor cursor)
{
    CXCursor choice = cursor_strip(lowering, cursor);
    if (choice.kind != CXCursor_ConditionalOperator || !names_place(lowering, choice))
        return lower_expression(lowering, cursor);
    CursorList operands = cursor_operands(lowering, choice);
    Operand address = make_temporary(lowering, lowering->integer), place = {0};
    int arms[] = {new_block(lowering), new_block(lowering)}, join = new_block(lowering);
    lower_condition(lowering, operands.items[0], arms[0], arms[1]);
    for (int arm = 0; arm < 2; arm++) {
        lowering->body.block = arms[arm];
        place = lower_lvalue(lowering, operands.items[arm + 1]);
        emit_store(lowering, POINTER_SCALAR, address.reg, operand_address(lowering, place), NULL);
        emit_enter(lowering, join);
    }
    return make_place(emit_load(lowering, POINTER_SCALAR, address.reg, NULL), place.layout);
}

// A scalar that is only read is copied, since a choice between the addresses of locals would lose their
// values.
Register lower_referent(Lowering *lowering, CXCursor cursor, const Layout *reference)
{
    const Layout *referred = layout_referred(lowering, reference);
    bool is_copied = referred->is_const && referred->kind == LAYOUT_SCALAR;
    Operand operand = is_copied ? lower_expression(lowering, cursor) : lower_lvalue(lowering, cursor);
    if (operand.is_place)
        return operand.reg;
    Variable *copy = new_variable(lowering, NULL, operand.layout);
    copy->outlives_function = true;
    Register address = emit_address(lowering, copy);
    emit_store(lowering, operand.layout->scalar, address, operand.reg, NULL);
    return address;
}
