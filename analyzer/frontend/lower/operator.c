// Lowering the built-in operators, and conditions as control flow.
#include <string.h>

#include "frontend/lower/templates/templates.h"

static bool is_pointer(Operand operand)
{
    return operand.layout->scalar.kind == SCALAR_POINTER;
}

static Register compare(Lowering *lowering, enum CXBinaryOperatorKind kind, Register left, Register right,
                        bool is_unsigned)
{
    bool swaps = kind == CXBinaryOperator_GT || kind == CXBinaryOperator_LE;
    bool negates = kind == CXBinaryOperator_LE || kind == CXBinaryOperator_GE || kind == CXBinaryOperator_NE;
    bool is_equality = kind == CXBinaryOperator_EQ || kind == CXBinaryOperator_NE;
    Instruction test = {.operation = is_equality ? OP_EQUAL : OP_LESS, .type = BOOL_SCALAR};
    test.number = !is_equality && is_unsigned;
    Register result = emit(lowering, test, (Register[]){swaps ? right : left, swaps ? left : right}, 2);
    return negates ? emit_unary(lowering, OP_NOT, BOOL_SCALAR, result) : result;
}

static Operator arithmetic_operator(enum CXBinaryOperatorKind kind)
{
    static const struct {
        enum CXBinaryOperatorKind plain, assigning;
        Operator operation;
    } operators[] = {
        {CXBinaryOperator_Add, CXBinaryOperator_AddAssign, OP_ADD},
        {CXBinaryOperator_Sub, CXBinaryOperator_SubAssign, OP_SUBTRACT},
        {CXBinaryOperator_Mul, CXBinaryOperator_MulAssign, OP_MULTIPLY},
        {CXBinaryOperator_Div, CXBinaryOperator_DivAssign, OP_DIVIDE},
        {CXBinaryOperator_Rem, CXBinaryOperator_RemAssign, OP_REMAINDER},
        {CXBinaryOperator_Shl, CXBinaryOperator_ShlAssign, OP_SHIFT_LEFT},
        {CXBinaryOperator_Shr, CXBinaryOperator_ShrAssign, OP_SHIFT_RIGHT},
        {CXBinaryOperator_And, CXBinaryOperator_AndAssign, OP_AND},
        {CXBinaryOperator_Or, CXBinaryOperator_OrAssign, OP_OR},
        {CXBinaryOperator_Xor, CXBinaryOperator_XorAssign, OP_XOR},
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (operators[i].plain == kind || operators[i].assigning == kind)
            return operators[i].operation;
    return OP_OPAQUE;
}

Operand lower_arithmetic(Lowering *lowering, enum CXBinaryOperatorKind kind, Operand left, Operand right,
                         const Layout *result, const Location *location)
{
    if (kind == CXBinaryOperator_Add && is_pointer(right) && !is_pointer(left))
        return lower_arithmetic(lowering, kind, right, left, result, location);
    Register first = operand_value(lowering, left, location),
             second = operand_value(lowering, right, location);
    if (kind >= CXBinaryOperator_LT && kind <= CXBinaryOperator_NE) {
        Scalar type = left.layout->scalar;
        bool is_unsigned =
            type.kind == SCALAR_INTEGER && type.is_unsigned && right.layout->scalar.is_unsigned;
        return make_value(compare(lowering, kind, first, second, is_unsigned), lowering->boolean);
    }
    Operator operation = arithmetic_operator(kind);
    if (operation == OP_OPAQUE)
        return make_unknown(
            lowering, result,
            emit_opaque(lowering, result->scalar, "<operator>", (Register[]){first, second}, 2), location);
    if (is_pointer(left) && (operation == OP_ADD || operation == OP_SUBTRACT)) {
        int64_t size = layout_element(lowering, left.layout)->size;
        if (!is_pointer(right))
            return make_value(emit_element(lowering, first, second, operation == OP_ADD ? size : -size),
                              layout_decayed(lowering, left.layout));
        Register bytes = emit_binary(lowering, OP_SUBTRACT, LONG_SCALAR, first, second);
        return make_value(
            emit_binary(lowering, OP_DIVIDE, LONG_SCALAR, bytes, emit_constant(lowering, LONG_SCALAR, size)),
            result);
    }
    Scalar type = result->kind == LAYOUT_SCALAR ? result->scalar : INT_SCALAR;
    if (left.layout->scalar.kind == SCALAR_FLOAT || right.layout->scalar.kind == SCALAR_FLOAT)
        type = left.layout->scalar.kind == SCALAR_FLOAT ? left.layout->scalar : right.layout->scalar;
    else if (type.size < 4)
        type = INT_SCALAR;
    Register value = emit_binary(lowering, operation, type, first, second);
    return make_unknown(lowering, result,
                        result->is_unknown ? value : emit_convert(lowering, value, result->scalar), location);
}

static Operand lower_step(Lowering *lowering, enum CXUnaryOperatorKind kind, Operand target,
                          const Location *location)
{
    bool increases = kind == CXUnaryOperator_PreInc || kind == CXUnaryOperator_PostInc;
    Operand before = make_value(operand_value(lowering, target, location),
                                target.layout->kind ? lowering->integer : target.layout);
    Operand one = make_value(emit_constant(lowering, INT_SCALAR, 1), lowering->integer);
    Operand after = lower_arithmetic(lowering, increases ? CXBinaryOperator_Add : CXBinaryOperator_Sub,
                                     before, one, before.layout, location);
    operand_assign(lowering, target, after, location);
    return kind == CXUnaryOperator_PreInc || kind == CXUnaryOperator_PreDec ? after : before;
}

static Operand apply_unary(Lowering *lowering, CXCursor cursor, enum CXUnaryOperatorKind kind,
                           CXCursor argument)
{
    Operand operand = (kind == CXUnaryOperator_AddrOf ? lower_lvalue : lower_expression)(lowering, argument);
    const Layout *result = layout_of_value(lowering, cursor);
    const Location *location = operand.is_place ? cursor_location(lowering, cursor) : NULL;
    Operand stepped;
    if ((kind == CXUnaryOperator_PreInc || kind == CXUnaryOperator_PreDec) &&
        lower_named_operator(lowering, kind == CXUnaryOperator_PreInc ? "operator++" : "operator--",
                             (OperandList){&operand, 1, 1}, location, &stepped))
        return stepped;
    if (kind >= CXUnaryOperator_PostInc && kind <= CXUnaryOperator_PreDec)
        return lower_step(lowering, kind, operand, location);
    if (kind == CXUnaryOperator_AddrOf) {
        bool is_function = lowering->body.function->instructions.items[operand.reg].operation == OP_FUNCTION;
        if (result->is_unknown && !is_function)
            result = layout_pointer(lowering, operand.layout, false);
        return make_value(is_function ? operand.reg : operand_address(lowering, operand), result);
    }
    if (kind != CXUnaryOperator_Deref && kind != CXUnaryOperator_LNot && kind != CXUnaryOperator_Minus &&
        kind != CXUnaryOperator_Not)
        return operand;
    Operand pointee;
    if (kind == CXUnaryOperator_Deref && operand.layout->kind == LAYOUT_RECORD &&
        lower_named_method(lowering, operand, "operator*", (OperandList){0}, location, &pointee))
        return pointee;
    Register value = operand_value(lowering, operand, location);
    if (kind == CXUnaryOperator_Deref)
        return make_place(value, is_pointer(operand) ? layout_element(lowering, operand.layout) : result);
    if (kind == CXUnaryOperator_LNot)
        return make_value(
            emit_unary(lowering, OP_NOT, BOOL_SCALAR, emit_convert(lowering, value, BOOL_SCALAR)),
            lowering->boolean);
    Scalar type = result->scalar;
    // ~x is x ^ all ones, which keeps a mask recognizable.
    if (kind == CXUnaryOperator_Not)
        return make_unknown(
            lowering, result,
            emit_binary(lowering, OP_XOR, type, value, emit_constant(lowering, type, scalar_wrap(type, -1))),
            location);
    return make_unknown(lowering, result,
                        emit_binary(lowering, OP_SUBTRACT, type, emit_constant(lowering, type, 0), value),
                        location);
}

Operand lower_unary(Lowering *lowering, CXCursor cursor)
{
    CursorList operands = cursor_operands(lowering, cursor);
    if (operands.count != 1)
        return lower_unknown(lowering, cursor);
    return apply_unary(lowering, cursor, clang_getCursorUnaryOperatorKind(cursor), operands.items[0]);
}

void lower_condition(Lowering *lowering, CXCursor cursor, int yes, int no)
{
    CXCursor inner = cursor_strip(lowering, cursor);
    enum CXBinaryOperatorKind kind = inner.kind == CXCursor_BinaryOperator
                                         ? clang_getCursorBinaryOperatorKind(inner)
                                         : CXBinaryOperator_Invalid;
    bool is_logical = kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr;
    bool negates = inner.kind == CXCursor_UnaryOperator &&
                   clang_getCursorUnaryOperatorKind(inner) == CXUnaryOperator_LNot;
    CursorList operands = is_logical || negates ? cursor_operands(lowering, inner) : (CursorList){0};
    if (operands.count != (is_logical ? 2 : 1) || !enter_nesting(lowering)) {
        Register value = emit_convert(lowering, lower_value(lowering, cursor), BOOL_SCALAR);
        bool is_literal = inner.kind == CXCursor_IntegerLiteral || inner.kind == CXCursor_CXXBoolLiteralExpr;
        emit_branch(lowering, value, yes, no, is_literal ? NULL : cursor_location(lowering, cursor));
        return;
    }
    if (negates) {
        lower_condition(lowering, operands.items[0], no, yes);
    } else {
        int second = new_block(lowering);
        bool is_and = kind == CXBinaryOperator_LAnd;
        lower_condition(lowering, operands.items[0], is_and ? second : yes, is_and ? no : second);
        lowering->body.block = second;
        lower_condition(lowering, operands.items[1], yes, no);
    }
    lowering->body.depth--;
}

static Operand lower_logical(Lowering *lowering, CXCursor cursor)
{
    Operand result = make_temporary(lowering, lowering->boolean);
    int arms[] = {new_block(lowering), new_block(lowering)}, join = new_block(lowering);
    lower_condition(lowering, cursor, arms[1], arms[0]);
    for (int value = 0; value < 2; value++) {
        lowering->body.block = arms[value];
        emit_store(lowering, BOOL_SCALAR, result.reg, emit_constant(lowering, BOOL_SCALAR, value), NULL);
        emit_enter(lowering, join);
    }
    return make_value(emit_load(lowering, BOOL_SCALAR, result.reg, NULL), lowering->boolean);
}

static Operand lower_loaded(Lowering *lowering, CXCursor cursor)
{
    Operand operand = lower_expression(lowering, cursor);
    if (!operand.is_place || operand.layout->kind != LAYOUT_SCALAR)
        return operand;
    return make_value(operand_value(lowering, operand, cursor_location(lowering, cursor)), operand.layout);
}

// The type of arithmetic in a template, so that a call that is given the result can deduce from it.
const Layout *common_type(Lowering *lowering, const Layout *left, const Layout *right)
{
    int ranks[2];
    for (int i = 0; i < 2; i++) {
        const Layout *layout = i ? right : left;
        ranks[i] = layout->kind == LAYOUT_RECORD         ? 0
                   : layout->scalar.kind == SCALAR_FLOAT ? 64 + layout->scalar.size
                   : layout->is_unknown                  ? 32 - layout->is_dependent
                   : layout->scalar.kind == SCALAR_INTEGER
                       ? layout->scalar.size * 2 + layout->scalar.is_unsigned
                       : 0;
    }
    const Layout *wider = ranks[1] > ranks[0] ? right : left;
    return ranks[0] < 8 && ranks[1] < 8 ? lowering->integer : layout_qualified(lowering, wider, false, false);
}

// In a template, an operator of the user's is not looked up yet.
static bool call_operator(Lowering *lowering, CXCursor cursor, enum CXBinaryOperatorKind kind,
                          Operand *operands, Operand *result)
{
    if (operands[0].layout->kind != LAYOUT_RECORD)
        return false;
    const char *sign = take_string(lowering, clang_getBinaryOperatorKindSpelling(kind));
    return lower_named_operator(lowering, text_format(lowering->arena, "operator%s", sign),
                                (OperandList){operands, 2, 2}, cursor_location(lowering, cursor), result);
}

static Operand apply_binary(Lowering *lowering, CXCursor cursor, enum CXBinaryOperatorKind kind,
                            CursorList operands)
{
    if (kind == CXBinaryOperator_Comma) {
        lower_expression(lowering, operands.items[0]);
        return lower_expression(lowering, operands.items[1]);
    }
    if (kind < CXBinaryOperator_Assign) {
        Operand left = lower_loaded(lowering, operands.items[0]),
                right = lower_loaded(lowering, operands.items[1]);
        const Layout *result = layout_of_value(lowering, cursor);
        Operand returned;
        if (result->is_unknown && call_operator(lowering, cursor, kind, (Operand[]){left, right}, &returned))
            return returned;
        return lower_arithmetic(
            lowering, kind, left, right,
            result->is_unknown ? common_type(lowering, left.layout, right.layout) : result, NULL);
    }
    // In a template, a braced list has no type but that of what it is assigned to.
    bool is_list = operands.items[1].kind == CXCursor_InitListExpr &&
                   clang_getCursorType(operands.items[1]).kind == CXType_Void;
    Operand value = is_list ? (Operand){0} : lower_loaded(lowering, operands.items[1]),
            target = lower_lvalue(lowering, operands.items[0]);
    if (is_list) {
        value = make_temporary(lowering, target.layout);
        lower_initialize(lowering, value, operands.items[1]);
    }
    const Location *location = cursor_location(lowering, operands.items[0]);
    Operand returned;
    if (lowering->body.scope &&
        (tuple_assign(lowering, target, value, location) ||
         call_operator(lowering, cursor, kind, (Operand[]){target, value}, &returned)))
        return target;
    if (kind != CXBinaryOperator_Assign)
        value = lower_arithmetic(lowering, kind, target, value, target.layout, location);
    operand_assign(lowering, target, value, location);
    return value;
}

Operand lower_binary(Lowering *lowering, CXCursor cursor)
{
    CursorList operands = cursor_operands(lowering, cursor);
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    if (operands.count != 2)
        return lower_unknown(lowering, cursor);
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr)
        return lower_logical(lowering, cursor);
    return apply_binary(lowering, cursor, kind, operands);
}

static enum CXBinaryOperatorKind binary_operator_named(const char *sign)
{
    for (enum CXBinaryOperatorKind kind = CXBinaryOperator_Mul; kind <= CXBinaryOperator_Comma; kind++) {
        CXString spelling = clang_getBinaryOperatorKindSpelling(kind);
        bool matches = text_equal(sign, clang_getCString(spelling));
        clang_disposeString(spelling);
        if (matches)
            return kind;
    }
    return CXBinaryOperator_Invalid;
}

// The operators of repair's class stand for the built-in ones.
bool lower_invented_operator(Lowering *lowering, Call *call, Operand *result)
{
    size_t count = call->arguments.count;
    if (call->has_object || !count || count > 2 || !text_starts_with(call->name, "operator") ||
        !parsed_is_invented(lowering->unit, call->declaration))
        return false;
    Operand zero = make_value(emit_constant(lowering, INT_SCALAR, 0), lowering->integer);
    *result = lower_arithmetic(lowering, binary_operator_named(call->name + strlen("operator")),
                               count == 2 ? call->arguments.items[0] : zero, VECTOR_LAST(call->arguments),
                               call->result, call->location);
    return true;
}

// In a template, an operator that has overloads in scope (as those of __half always are) is a call that waits
// for its operands' types. It is taken to be the built-in one.
bool lower_unresolved_operator(Lowering *lowering, CXCursor cursor, Operand *result)
{
    CursorList children = cursor_operands(lowering, cursor);
    CXCursor callee = children.count > 1 && children.count <= 3 ? clang_getCursorReferenced(children.items[1])
                                                                : clang_getNullCursor();
    const char *name = callee.kind == CXCursor_OverloadedDeclRef ? cursor_spelling(lowering, callee) : "";
    if (!text_starts_with(name, "operator"))
        return false;
    name += strlen("operator");
    bool is_step = text_equal(name, "++") || text_equal(name, "--"),
         is_binary = children.count == 3 && !is_step;
    if (is_binary && binary_operator_named(name) != CXBinaryOperator_Invalid) {
        *result = apply_binary(lowering, cursor, binary_operator_named(name),
                               (CursorList){(CXCursor[]){children.items[0], children.items[2]}, 2, 2});
        return true;
    }
    // A postfix operator has a second, dummy operand.
    enum CXUnaryOperatorKind kind = children.count == 3 ? CXUnaryOperator_PostInc : CXUnaryOperator_PreInc;
    for (; !is_binary && kind <= CXUnaryOperator_LNot; kind++)
        if (text_equal(name, take_string(lowering, clang_getUnaryOperatorKindSpelling(kind)))) {
            *result = apply_unary(lowering, cursor, kind, children.items[0]);
            return true;
        }
    return false;
}
