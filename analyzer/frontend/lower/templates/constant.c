// The constants of open templates, kept as the IR's values so that they fold and equal ones are shared.
#include <string.h>

#include "frontend/lower/templates/templates.h"

Value *constant_number(Lowering *lowering, int64_t number)
{
    return value_constant(&lowering->templates->values, number);
}

Value *constant_symbol(Lowering *lowering, Scalar type, const char *name)
{
    Value prototype = {.operation = OP_SYMBOL, .type = type, .name = name};
    // A flag and a number of one name are different symbols.
    prototype.offset = type.kind == SCALAR_BOOL;
    return value_shared(&lowering->templates->values, prototype, NULL, 0);
}

Value *constant_of(Lowering *lowering, TemplateArgument argument)
{
    if (argument.value)
        return argument.value;
    const char *name =
        argument.type ? layout_spelling(lowering, argument.type)
                      : text_format(lowering->arena, "<constant %zu>", lowering->templates->values.all.count);
    return constant_symbol(lowering, INT_SCALAR, name);
}

static Value *compute(Lowering *lowering, Operator operation, Value *left, Value *right)
{
    bool is_test = operation == OP_EQUAL || operation == OP_LESS || operation == OP_NOT;
    Value prototype = {.operation = operation, .type = is_test ? BOOL_SCALAR : LONG_SCALAR};
    return value_compute(&lowering->templates->values, prototype, (Value *[]){left, right}, right ? 2 : 1);
}

static Value *negation(Lowering *lowering, Value *value)
{
    return compute(lowering, OP_EQUAL, value, constant_number(lowering, 0));
}

static Value *truth(Lowering *lowering, Value *value)
{
    return compute(lowering, OP_NOT, negation(lowering, value), NULL);
}

Value *constant_unary(Lowering *lowering, const char *sign, Value *operand)
{
    if (*sign == '!')
        return negation(lowering, operand);
    if (*sign == '+')
        return operand;
    return compute(lowering, OP_SUBTRACT, constant_number(lowering, *sign == '~' ? -1 : 0), operand);
}

Value *constant_choice(Lowering *lowering, Value *condition, Value *yes, Value *no)
{
    bool is_test = yes->type.kind == SCALAR_BOOL || no->type.kind == SCALAR_BOOL;
    Value prototype = {.operation = OP_SELECT, .type = is_test ? BOOL_SCALAR : LONG_SCALAR};
    return yes == no ? yes
                     : value_compute(&lowering->templates->values, prototype,
                                     (Value *[]){truth(lowering, condition), yes, no}, 3);
}

Value *constant_binary(Lowering *lowering, const char *sign, Value *left, Value *right)
{
    static const struct {
        const char *sign;
        Operator operation;
        bool swaps, negates;
    } rows[] = {
        // clang-format off
        {"+", OP_ADD, 0, 0}, {"-", OP_SUBTRACT, 0, 0}, {"*", OP_MULTIPLY, 0, 0}, {"/", OP_DIVIDE, 0, 0},
        {"%", OP_REMAINDER, 0, 0}, {"<<", OP_SHIFT_LEFT, 0, 0}, {">>", OP_SHIFT_RIGHT, 0, 0},
        {"&", OP_AND, 0, 0}, {"|", OP_OR, 0, 0}, {"^", OP_XOR, 0, 0}, {"min", OP_MINIMUM, 0, 0},
        {"max", OP_MAXIMUM, 0, 0}, {"==", OP_EQUAL, 0, 0}, {"!=", OP_EQUAL, 0, 1}, {"<", OP_LESS, 0, 0},
        {">", OP_LESS, 1, 0}, {"<=", OP_LESS, 1, 1}, {">=", OP_LESS, 0, 1},
        // clang-format on
    };
    if (text_equal(sign, "&&"))
        return constant_choice(lowering, left, truth(lowering, right), constant_number(lowering, 0));
    if (text_equal(sign, "||"))
        return constant_choice(lowering, left, constant_number(lowering, 1), truth(lowering, right));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!text_equal(rows[i].sign, sign))
            continue;
        Value *value =
            compute(lowering, rows[i].operation, rows[i].swaps ? right : left, rows[i].swaps ? left : right);
        return rows[i].negates ? negation(lowering, value) : value;
    }
    return right;
}

// Operators are taken from the syntax tree, in which macros are expanded, and only names from the tokens.
static Value *read_expression(Lowering *lowering, CXCursor expression)
{
    CursorList operands = cursor_operands(lowering, expression);
    if (expression.kind == CXCursor_BinaryOperator && operands.count == 2) {
        CXString sign = clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(expression));
        Value *left = constant_of_expression(lowering, operands.items[0]);
        return constant_binary(lowering, take_string(lowering, sign), left,
                               constant_of_expression(lowering, operands.items[1]));
    }
    if (expression.kind == CXCursor_UnaryOperator && operands.count == 1) {
        CXString sign = clang_getUnaryOperatorKindSpelling(clang_getCursorUnaryOperatorKind(expression));
        return constant_unary(lowering, take_string(lowering, sign),
                              constant_of_expression(lowering, operands.items[0]));
    }
    if (expression.kind == CXCursor_ConditionalOperator && operands.count == 3) {
        Value *condition = constant_of_expression(lowering, operands.items[0]);
        Value *yes = constant_of_expression(lowering, operands.items[1]);
        return constant_choice(lowering, condition, yes, constant_of_expression(lowering, operands.items[2]));
    }
    // Outside a template, its locals are not known by name.
    CXCursor target = expression.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(expression)
                                                              : clang_getNullCursor();
    if (target.kind == CXCursor_VarDecl && !is_in_template(target)) {
        CXCursor initializer = cursor_initializer(lowering, target);
        bool is_spelt = !clang_Cursor_isNull(initializer) && cursor_is_users(lowering, target) &&
                        layout_as_written(lowering, clang_getCursorType(target))->is_const;
        return is_spelt ? constant_of_expression(lowering, initializer)
                        : constant_symbol(lowering, INT_SCALAR, cursor_symbol_name(lowering, target));
    }
    TemplateReader reader = {lowering, lowering->body.scope, cursor_first_token(lowering, expression), true};
    if (!reader.at)
        return constant_symbol(lowering, INT_SCALAR, cursor_source(lowering, expression));
    lookup_note_mentions(lowering, expression);
    // In a condition, an operator with overloads in sight is a call, which reads as it is written.
    return constant_of(lowering, expression.kind == CXCursor_CallExpr ? read_template_argument(&reader)
                                                                      : read_template_operand(&reader));
}

Value *constant_of_expression(Lowering *lowering, CXCursor expression)
{
    int64_t number = 0;
    if (cursor_constant(lowering, expression, &number))
        return constant_number(lowering, number);
    if (!enter_nesting(lowering))
        return constant_of(lowering, (TemplateArgument){0});
    Value *value = read_expression(lowering, cursor_strip(lowering, expression));
    lowering->body.depth--;
    return value;
}

static Register emit_value(Lowering *lowering, Value *value, Map *emitted)
{
    void **slot = map_pair_slot(lowering->scratch, emitted, value, NULL);
    if (*slot)
        return *(Register *)*slot;
    RegisterList operands = {0};
    for (int i = 0; i < value->operand_count; i++)
        VECTOR_PUSH(lowering->scratch, operands, emit_value(lowering, value->operands[i], emitted));
    Register result = NO_REGISTER;
    if (value->function) {
        result =
            emit_named_call(lowering, value->name, value->type, operands.items, operands.count, false, NULL);
        lowering->body.function->instructions.items[result].function = (Function *)value->function;
    } else {
        Instruction instruction = {
            .operation = value->operation, .type = value->type, .number = value->number, .name = value->name};
        result = emit(lowering, instruction, operands.items, operands.count);
    }
    *slot = arena_copy(lowering->scratch, &result, sizeof result);
    return result;
}

Operand lower_template_constant(Lowering *lowering, Value *value, const Layout *layout)
{
    int64_t number = 0;
    layout = layout_decayed(lowering, layout);
    Register result = value_is_constant(value, &number) ? emit_constant(lowering, layout->scalar, number)
                                                        : emit_value(lowering, value, &(Map){0});
    return make_unknown(lowering, layout, result, NULL);
}
