// Making the values of a graph: equal computations are shared, and constants are folded.
#ifndef TPCHECK_IR_VALUES_H
#define TPCHECK_IR_VALUES_H

#include "ir/graph.h"
#include "support/map.h"

typedef struct {
    Arena *arena, *scratch;
    Map shared, names;
    ValueList all;
} ValueTable;

// A value that is equal to no other.
Value *value_fresh(ValueTable *table, Value prototype, Value *const *operands, size_t count);

// The one value with this operator, these attributes and these operands.
Value *value_shared(ValueTable *table, Value prototype, Value *const *operands, size_t count);

// The same, after folding and putting sums in their normal form.
Value *value_compute(ValueTable *table, Value prototype, Value *const *operands, size_t count);

Value *value_constant(ValueTable *table, int64_t number);
Value *value_offset(ValueTable *table, Value *address, int64_t offset);

// Whether they are one value, or short sums of the same things in another order.
bool values_are_equal(const Value *left, const Value *right);

// What Value.base should be, given the operands' bases; NULL while none of them has one.
Value *value_find_base(Value *value);

#endif
