// Sizes and strides are often worked out in floats, as in `ceil(n / 256.0)` and `pow(2, level)`. No analysis
// computes with floats, so these become the integers that they stand for. Such sizes are taken not to be
// negative.
#include "ir/whole_floats.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 6 };

static Value *compute(ValueTable *table, Operator operation, Value *left, Value *right)
{
    return left && right ? value_compute(table, (Value){.operation = operation, .type = LONG_SCALAR},
                                         (Value *[]){left, right}, 2)
                         : NULL;
}

static bool calls(const Value *value, const char *function, int operand_count)
{
    const char *name = value->operation == OP_OPAQUE ? value->name : NULL;
    if (!name || value->operand_count != operand_count)
        return false;
    name = strrchr(name, ':') ? strrchr(name, ':') + 1 : name + strspn(name, "_");
    size_t length = strlen(function);
    return strncmp(name, function, length) == 0 && (!name[length] || strcmp(name + length, "f") == 0);
}

static Value *whole(ValueTable *table, Value *value, int depth);

static Value *rounded(ValueTable *table, Value *value, bool is_up, int depth)
{
    if (value->operation != OP_DIVIDE || value->type.kind != SCALAR_FLOAT)
        return whole(table, value, depth);
    Value *dividend = whole(table, value->operands[0], depth),
          *divisor = whole(table, value->operands[1], depth);
    if (is_up)
        dividend =
            compute(table, OP_ADD, compute(table, OP_ADD, dividend, divisor), value_constant(table, -1));
    return compute(table, OP_DIVIDE, dividend, divisor);
}

static Value *whole(ValueTable *table, Value *value, int depth)
{
    if (value->type.kind != SCALAR_FLOAT)
        return value->type.kind == SCALAR_POINTER ? NULL : value;
    if (!depth--)
        return NULL;
    Operator operation = value->operation;
    // A literal is a symbol that is named for its value.
    if (operation == OP_SYMBOL) {
        char *end = NULL;
        long number = strtol(value->name, &end, 10);
        return end != value->name && !*end ? value_constant(table, number) : NULL;
    }
    if (operation == OP_CONVERT)
        return whole(table, value->operands[0], depth);
    if (operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_MULTIPLY)
        return compute(table, operation, whole(table, value->operands[0], depth),
                       whole(table, value->operands[1], depth));
    if (calls(value, "ceil", 1) || calls(value, "floor", 1))
        return rounded(table, value->operands[0], calls(value, "ceil", 1), depth);
    bool is_power_of_two =
        calls(value, "exp2", 1) ||
        (calls(value, "pow", 2) && whole(table, value->operands[0], depth) == value_constant(table, 2));
    return is_power_of_two ? compute(table, OP_SHIFT_LEFT, value_constant(table, 1),
                                     whole(table, value->operands[value->operand_count - 1], depth))
                           : NULL;
}

Value *value_as_whole_number(ValueTable *table, Value *value, bool truncates)
{
    return truncates ? rounded(table, value, false, DEEPEST) : whole(table, value, DEEPEST);
}
