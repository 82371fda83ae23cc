// CUDA's integer intrinsics, on numbers.
#include "analysis/kernel/emulate/intrinsics.h"

#include "support/text.h"

static int64_t count_ones(int64_t number, int64_t unused)
{
    (void)unused;
    return __builtin_popcount((uint32_t)number);
}

static int64_t first_one(int64_t number, int64_t unused)
{
    (void)unused;
    return __builtin_ffs((int32_t)number);
}

static int64_t leading_zeros(int64_t number, int64_t unused)
{
    (void)unused;
    return (uint32_t)number ? __builtin_clz((uint32_t)number) : 32;
}

static int64_t reversed(int64_t number, int64_t unused)
{
    (void)unused;
    int64_t result = 0;
    for (int bit = 0; bit < 32; bit++)
        result = result << 1 | (number >> bit & 1);
    return result;
}

static int64_t magnitude(int64_t number, int64_t unused)
{
    (void)unused;
    return number < 0 ? (int64_t)(0 - (uint64_t)number) : number;
}

static int64_t high_product(int64_t left, int64_t right)
{
    return (int64_t)((uint64_t)(uint32_t)left * (uint32_t)right >> 32);
}

Intrinsic *intrinsic_of(const Value *value)
{
    static const struct {
        const char *name;
        int operand_count;
        Intrinsic *function;
    } known[] = {
        {"__popc", 1, count_ones},     {"__ffs", 1, first_one}, {"__clz", 1, leading_zeros},
        {"__brev", 1, reversed},       {"abs", 1, magnitude},   {"std::abs", 1, magnitude},
        {"__umulhi", 2, high_product},
    };
    bool is_integer = value->operation == OP_OPAQUE && value->name && value->type.kind == SCALAR_INTEGER;
    for (size_t i = 0; is_integer && i < COUNT_OF(known); i++)
        if (known[i].operand_count == value->operand_count && text_equal(known[i].name, value->name) &&
            value->operands[0]->type.kind != SCALAR_FLOAT)
            return known[i].function;
    return NULL;
}
