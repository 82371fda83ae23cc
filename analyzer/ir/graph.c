// Small questions about flattened graphs.
#include "ir/graph.h"

bool value_is_constant(const Value *value, int64_t *number)
{
    if (value->operation != OP_CONSTANT)
        return false;
    if (number)
        *number = value->number;
    return true;
}

Value *value_split_offset(Value *value, int64_t *offset)
{
    *offset = 0;
    bool is_sum = value->operation == OP_ADD && value->type.kind != SCALAR_FLOAT;
    return is_sum && value_is_constant(value->operands[1], offset) ? value->operands[0] : value;
}

const Variable *value_variable(const Value *address)
{
    return address->base->operation == OP_ADDRESS ? address->base->object->variable : NULL;
}

bool loop_contains(const Loop *outer, const Loop *inner)
{
    while (outer && inner && inner->depth > outer->depth)
        inner = inner->parent;
    return !outer || inner == outer;
}

const Loop *loop_common(const Loop *left, const Loop *right)
{
    while (left && !loop_contains(left, right))
        left = left->parent;
    return left;
}

bool block_dominates(const Block *first, const Block *second)
{
    return first->dominator_entry <= second->dominator_entry &&
           second->dominator_exit <= first->dominator_exit;
}
