// Sharing and folding the values of a graph.
#include "ir/values.h"

#include <string.h>

#include "ir/whole_floats.h"

static bool is_shared_address(const Value *value)
{
    const Variable *variable = value_variable(value);
    return variable && variable->storage == STORAGE_SHARED;
}

Value *value_find_base(Value *value)
{
    Operator operation = value->operation;
    if (!value->operands)
        return value;
    bool moves = (operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_AND) &&
                 (value->type.kind == SCALAR_POINTER || value->operands[0]->type.kind == SCALAR_POINTER);
    // An address in shared memory is often held in an integer, and swizzled there.
    bool keeps_shared = operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_XOR ||
                        operation == OP_OR || operation == OP_AND;
    if (keeps_shared && is_shared_address(value->operands[0]) != is_shared_address(value->operands[1]))
        return value->operands[is_shared_address(value->operands[1]) && operation != OP_SUBTRACT]->base;
    if (keeps_shared && is_shared_address(value->operands[0]))
        return value;
    if (moves || operation == OP_LOOP_EXIT)
        return value->operands[0]->base;
    if (operation != OP_PHI && operation != OP_SELECT)
        return value;
    Value *base = NULL;
    for (int i = operation == OP_SELECT; i < value->operand_count; i++) {
        const Value *operand = value->operands[i];
        if (!operand || !operand->base || operand->operation == OP_UNDEFINED)
            continue;
        if (base && operand->base != base)
            return value;
        base = operand->base;
    }
    return base;
}

Value *value_fresh(ValueTable *table, Value prototype, Value *const *operands, size_t count)
{
    Value *value = arena_copy(table->arena, &prototype, sizeof prototype);
    value->id = (int)table->all.count;
    value->operand_count = (int)count;
    value->operands = count ? arena_copy(table->arena, operands, count * sizeof(Value *)) : NULL;
    bool inherits_loop = prototype.operation != OP_LOOP_EXIT && prototype.operation != OP_PHI;
    for (size_t i = 0; inherits_loop && i < count; i++)
        if (operands[i]->loop && (!value->loop || operands[i]->loop->depth > value->loop->depth))
            value->loop = operands[i]->loop;
    value->is_inexact = prototype.operation == OP_OPAQUE || prototype.operation == OP_UNDEFINED;
    for (size_t i = 0; i < count; i++)
        value->is_inexact |= operands[i] && operands[i]->is_inexact;
    Value *base = value_find_base(value);
    value->base = base ? base : value;
    VECTOR_PUSH(table->scratch, table->all, value);
    return value;
}

Value *value_shared(ValueTable *table, Value prototype, Value *const *operands, size_t count)
{
    enum { FIXED_WORDS = 7, USUAL_OPERANDS = 8 };
    if (prototype.name) {
        void **name = map_slot(table->scratch, &table->names, prototype.name, strlen(prototype.name));
        prototype.name = *name = *name ? *name : (void *)prototype.name;
    }
    // Integers are unbounded here, so their width only matters where it is the point of the operation.
    bool is_sized = prototype.operation == OP_CONVERT || prototype.operation == OP_LOAD;
    int64_t type = (prototype.type.kind == SCALAR_FLOAT) + (is_sized ? prototype.type.size * 2 : 0) +
                   (prototype.operation == OP_CONVERT && prototype.type.is_unsigned ? 1024 : 0);
    int64_t usual[FIXED_WORDS + USUAL_OPERANDS];
    int64_t *key =
        count <= USUAL_OPERANDS ? usual : ARENA_ARRAY(table->scratch, int64_t, FIXED_WORDS + count);
    key[0] = prototype.operation + (type << 8);
    key[1] = prototype.number;
    key[2] = prototype.offset;
    key[3] = (intptr_t)prototype.name;
    key[4] = (intptr_t)prototype.object;
    key[5] = (intptr_t)prototype.function;
    key[6] = (intptr_t)prototype.exited_loop;
    for (size_t i = 0; i < count; i++)
        key[FIXED_WORDS + i] = operands[i]->id;
    void **slot = map_slot(table->scratch, &table->shared, key, (FIXED_WORDS + count) * sizeof *key);
    if (!*slot)
        *slot = value_fresh(table, prototype, operands, count);
    return *slot;
}

Value *value_constant(ValueTable *table, int64_t number)
{
    return value_shared(table, (Value){.operation = OP_CONSTANT, .type = LONG_SCALAR, .number = number}, NULL,
                        0);
}

static Value *binary(ValueTable *table, Operator operation, Scalar type, Value *left, Value *right)
{
    return value_compute(table, (Value){.operation = operation, .type = type}, (Value *[]){left, right}, 2);
}

Value *value_offset(ValueTable *table, Value *address, int64_t offset)
{
    return offset ? binary(table, OP_ADD, POINTER_SCALAR, address, value_constant(table, offset)) : address;
}

static bool fold(const Value *prototype, int64_t left, int64_t right, int64_t *result)
{
    uint64_t first = (uint64_t)left, second = (uint64_t)right;
    bool is_unsigned = prototype->type.is_unsigned;
    bool divides = right != 0 && (is_unsigned || right != -1), shifts = right >= 0 && right < 64;
    switch (prototype->operation) {
    // clang-format off
    case OP_ADD: *result = (int64_t)(first + second); return true;
    case OP_SUBTRACT: *result = (int64_t)(first - second); return true;
    case OP_MULTIPLY: *result = (int64_t)(first * second); return true;
    case OP_AND: *result = left & right; return true;
    case OP_OR: *result = left | right; return true;
    case OP_XOR: *result = left ^ right; return true;
    case OP_MINIMUM: *result = left < right ? left : right; return true;
    case OP_MAXIMUM: *result = left > right ? left : right; return true;
    case OP_EQUAL: *result = left == right; return true;
    case OP_LESS: *result = prototype->number ? first < second : left < right; return true;
    case OP_DIVIDE: *result = !divides ? 0 : is_unsigned ? (int64_t)(first / second) : left / right; return divides;
    case OP_REMAINDER: *result = !divides ? 0 : is_unsigned ? (int64_t)(first % second) : left % right; return divides;
    case OP_SHIFT_LEFT: *result = shifts ? (int64_t)(first << right) : 0; return shifts;
    case OP_SHIFT_RIGHT: *result = !shifts ? 0 : is_unsigned ? (int64_t)(first >> right) : left >> right; return shifts;
    // clang-format on
    default:
        return false;
    }
}

// Constants move outwards, so that a[i + 1] and a[i] differ by a visible offset.
static Value *compute_sum(ValueTable *table, Value prototype, Value *left, Value *right)
{
    int64_t left_offset = 0, right_offset = 0;
    bool subtracts = prototype.operation == OP_SUBTRACT;
    left = value_is_constant(left, &left_offset) ? NULL : value_split_offset(left, &left_offset);
    right = value_is_constant(right, &right_offset) ? NULL : value_split_offset(right, &right_offset);
    uint64_t sum = subtracts ? (uint64_t)left_offset - (uint64_t)right_offset
                             : (uint64_t)left_offset + (uint64_t)right_offset;
    int64_t offset = scalar_wrap((Scalar){prototype.type.kind, prototype.type.size, false}, (int64_t)sum);
    Value *rest = left ? left : right;
    if (!rest || (subtracts && left == right))
        return value_constant(table, offset);
    if (right && (left || subtracts))
        rest = value_shared(table, prototype, (Value *[]){left ? left : value_constant(table, 0), right}, 2);
    prototype.operation = OP_ADD;
    return offset ? value_shared(table, prototype, (Value *[]){rest, value_constant(table, offset)}, 2)
                  : rest;
}

static Value *compute_with_constant(ValueTable *table, Value prototype, Value *left, int64_t right)
{
    Operator operation = prototype.operation;
    Scalar type = prototype.type;
    int64_t offset = 0;
    if (operation == OP_SHIFT_LEFT && right >= 0 && right < 31)
        return binary(table, OP_MULTIPLY, type, left, value_constant(table, (int64_t)1 << right));
    if ((right == 0 && (operation == OP_MULTIPLY || operation == OP_AND)) ||
        (right == 1 && operation == OP_REMAINDER))
        return value_constant(table, 0);
    if ((right == 1 && (operation == OP_MULTIPLY || operation == OP_DIVIDE)) ||
        (right == 0 && (operation == OP_OR || operation == OP_XOR || operation == OP_SHIFT_RIGHT)))
        return left;
    if (operation == OP_MULTIPLY && value_split_offset(left, &offset) != left)
        return binary(table, OP_ADD, type,
                      binary(table, OP_MULTIPLY, type, left->operands[0], value_constant(table, right)),
                      value_constant(table, (int64_t)((uint64_t)offset * (uint64_t)right)));
    if (operation == OP_EQUAL && left->type.kind == SCALAR_BOOL && (right == 0 || right == 1))
        return right ? left
                     : value_compute(table, (Value){.operation = OP_NOT, .type = BOOL_SCALAR}, &left, 1);
    if (operation == OP_EQUAL && right == 0 &&
        (left->operation == OP_FUNCTION || left->operation == OP_ADDRESS))
        return value_constant(table, 0);
    return value_shared(table, prototype, (Value *[]){left, value_constant(table, right)}, 2);
}

static Value *compute_binary(ValueTable *table, Value prototype, Value *left, Value *right)
{
    Operator operation = prototype.operation;
    int64_t first = 0, second = 0, result = 0;
    if (value_is_constant(left, &first) && value_is_constant(right, &second) &&
        fold(&prototype, first, second, &result))
        return value_constant(table, scalar_wrap(prototype.type, result));
    if (operation == OP_ADD || operation == OP_SUBTRACT)
        return compute_sum(table, prototype, left, right);
    if (left == right && (operation == OP_EQUAL || operation == OP_LESS) && left->type.kind != SCALAR_FLOAT)
        return value_constant(table, operation == OP_EQUAL);
    bool commutes = operation == OP_MULTIPLY || (operation >= OP_AND && operation <= OP_EQUAL);
    if (commutes && !value_is_constant(right, NULL) &&
        (value_is_constant(left, NULL) || left->id > right->id) && left->type.kind != SCALAR_POINTER)
        return compute_binary(table, prototype, right, left);
    if (value_is_constant(right, &second))
        return compute_with_constant(table, prototype, left, second);
    return value_shared(table, prototype, (Value *[]){left, right}, 2);
}

Value *value_compute(ValueTable *table, Value prototype, Value *const *operands, size_t count)
{
    int64_t number = 0;
    bool is_float = prototype.type.kind == SCALAR_FLOAT;
    if (prototype.operation == OP_CONSTANT)
        return value_constant(table, prototype.number);
    if (prototype.operation >= OP_ADD && prototype.operation <= OP_LESS && !is_float) {
        bool has_floats = operands[0]->type.kind == SCALAR_FLOAT || operands[1]->type.kind == SCALAR_FLOAT;
        Value *left = has_floats ? value_as_whole_number(table, operands[0], false) : NULL;
        Value *right = left ? value_as_whole_number(table, operands[1], false) : NULL;
        return right ? compute_binary(table, prototype, left, right)
                     : compute_binary(table, prototype, operands[0], operands[1]);
    }
    if (prototype.operation == OP_CONVERT && prototype.type.kind == SCALAR_INTEGER &&
        operands[0]->type.kind == SCALAR_FLOAT) {
        Value *integer = value_as_whole_number(table, operands[0], true);
        if (integer)
            return integer;
    }
    if (prototype.operation == OP_NOT && value_is_constant(operands[0], &number))
        return value_constant(table, !number);
    if (prototype.operation == OP_NOT && operands[0]->operation == OP_NOT)
        return operands[0]->operands[0];
    if (prototype.operation == OP_CONVERT && !is_float && value_is_constant(operands[0], &number))
        return value_constant(table, scalar_wrap(prototype.type, number));
    if (prototype.operation == OP_SELECT && value_is_constant(operands[0], &number))
        return operands[number ? 1 : 2];
    return value_shared(table, prototype, operands, count);
}

enum { MOST_ADDENDS = 16 };

typedef struct {
    const Value *values[MOST_ADDENDS];
    uint64_t factors[MOST_ADDENDS], constant; // these wrap, as the sums do
    int count, steps;
} LinearSum;

// Returns false when the sum grows too long.
static bool add_multiple(LinearSum *sum, const Value *value, uint64_t factor)
{
    int64_t number = 0;
    bool is_integer = value->type.kind != SCALAR_FLOAT;
    if (sum->steps++ > 4 * MOST_ADDENDS)
        return false;
    if (value_is_constant(value, &number)) {
        sum->constant += factor * (uint64_t)number;
        return true;
    }
    if (is_integer && (value->operation == OP_ADD || value->operation == OP_SUBTRACT))
        return add_multiple(sum, value->operands[0], factor) &&
               add_multiple(sum, value->operands[1], value->operation == OP_ADD ? factor : -factor);
    if (is_integer && value->operation == OP_MULTIPLY && value_is_constant(value->operands[1], &number))
        return add_multiple(sum, value->operands[0], factor * (uint64_t)number);
    int at = 0;
    while (at < sum->count && sum->values[at] != value)
        at++;
    if (at == MOST_ADDENDS)
        return false;
    sum->count += at == sum->count;
    sum->values[at] = value;
    sum->factors[at] += factor;
    return true;
}

bool values_are_equal(const Value *left, const Value *right)
{
    if (left == right)
        return true;
    LinearSum difference = {0};
    bool is_equal = add_multiple(&difference, left, 1) && add_multiple(&difference, right, UINT64_MAX) &&
                    !difference.constant;
    for (int i = 0; i < difference.count; i++)
        is_equal &= !difference.factors[i];
    return is_equal;
}
