// C's integer operators in linear arithmetic. Integers are unbounded, so no witness rests on overflow; only
// an unsigned comparison or a narrowing conversion wraps, since programs use those on purpose.
#include "analysis/kernel/encode/encoder.h"

// C rounds towards zero.
static const Term *truncating(Terms *terms, const Term *(*operation)(Terms *, const Term *, const Term *),
                              const Term *left, const Term *right)
{
    const Term *positive = operation(terms, left, right);
    if (left->low >= 0)
        return positive;
    const Term *negative = term_scale(terms, operation(terms, term_scale(terms, left, -1), right), -1);
    return term_choice(terms, term_less(terms, left, term_constant(terms, 0)), negative, positive);
}

static const Term *shift_by(Terms *terms, Operator operation, const Term *value, int64_t amount)
{
    const Term *power = term_constant(terms, (int64_t)1 << amount);
    return operation == OP_SHIFT_LEFT ? term_multiply(terms, value, power) : term_divide(terms, value, power);
}

static const Term *shift(Terms *terms, Operator operation, const Term *value, const Term *amount)
{
    enum { WIDEST = 32 };
    int64_t number = 0;
    if (term_is_constant(amount, &number))
        return number >= 0 && number < 62 ? shift_by(terms, operation, value, number) : NULL;
    int64_t last = amount->high >= 0 && amount->high < WIDEST ? amount->high : WIDEST;
    const Term *result = shift_by(terms, operation, value, last);
    for (int64_t i = last - 1; i >= 0; i--)
        result =
            term_choice(terms, term_equals(terms, amount, i), shift_by(terms, operation, value, i), result);
    return result;
}

// Each run of ones in the mask keeps the value modulo one power of two, less the value modulo another.
static const Term *masked(Terms *terms, const Term *value, int64_t mask, int width)
{
    const Term *result = term_constant(terms, 0);
    uint64_t bits = (uint64_t)mask, edges = bits ^ (bits << 1);
    for (uint64_t bit = 1; bit >> width == 0; bit <<= 1) {
        if (!(edges & bit))
            continue;
        const Term *below = term_modulo(terms, value, term_constant(terms, (int64_t)bit));
        result = (bits & bit ? term_subtract : term_add)(terms, result, below);
    }
    return bits & (uint64_t)1 << (width - 1) ? term_add(terms, result, value) : result;
}

static bool is_bit(const Term *term)
{
    return term->low >= 0 && term->high <= 1;
}

static const Term *bitwise(Terms *terms, const Value *value, const Term *left, const Term *right)
{
    int64_t mask = 0;
    const Term *common = NULL;
    if (term_is_constant(right, &mask))
        common = masked(terms, left, mask, value->type.size > 4 ? 62 : 32);
    else if (term_is_constant(left, NULL))
        return bitwise(terms, value, right, left);
    else if (is_bit(left) && is_bit(right))
        common = term_as_integer(
            terms, term_and(terms, term_as_condition(terms, left), term_as_condition(terms, right)));
    if (!common || value->operation == OP_AND)
        return common;
    return term_subtract(terms, term_add(terms, left, right),
                         term_scale(terms, common, value->operation == OP_XOR ? 2 : 1));
}

static const Term *less_unsigned(Terms *terms, const Term *left, const Term *right)
{
    const Term *zero = term_constant(terms, 0), *less = term_less(terms, left, right);
    const Term *left_wraps = term_less(terms, left, zero), *right_wraps = term_less(terms, right, zero);
    const Term *left_fits = term_not(terms, left_wraps);
    // A negative bound is an overflow that nobody means, so it is left to the comparison as it is.
    if (!term_is_constant(right, NULL))
        return term_and(terms, left_fits, less);
    return term_is_false(right_wraps) ? term_and(terms, left_fits, less) : term_or(terms, left_fits, less);
}

static const Term *narrowed(Terms *terms, Scalar type, const Term *value)
{
    int64_t range = (int64_t)1 << (type.size * 8), bias = type.is_unsigned ? 0 : range / 2;
    return term_plus(terms, term_modulo(terms, term_plus(terms, value, bias), term_constant(terms, range)),
                     -bias);
}

// A divisor or a mask that doubles on each trip is a choice between constants, each of which is linear.
static const Term *apply_to_choices(Terms *terms, const Value *value, const Term *left, const Term *right,
                                    bool is_swapped)
{
    const Term *choice = right->kind == TERM_SUM && right->count == 1 ? right->operands[0] : right;
    if (choice->kind != TERM_CHOICE || !term_is_constant(choice->operands[1], NULL) ||
        term_is_constant(left, NULL))
        return NULL;
    const Term *results[2];
    for (int arm = 0; arm < 2; arm++) {
        const Term *chosen = choice == right ? choice->operands[arm + 1]
                                             : term_rebuild(terms, right, &choice->operands[arm + 1]);
        results[arm] = encode_operator(terms, value, is_swapped ? chosen : left, is_swapped ? left : chosen);
    }
    return results[0] && results[1] ? term_choice(terms, choice->operands[0], results[0], results[1]) : NULL;
}

const Term *encode_operator(Terms *terms, const Value *value, const Term *left, const Term *right)
{
    bool is_bitwise = value->operation >= OP_AND && value->operation <= OP_XOR;
    const Term *chosen = NULL;
    if (is_bitwise || value->operation == OP_DIVIDE || value->operation == OP_REMAINDER)
        chosen = apply_to_choices(terms, value, left, right, false);
    if (is_bitwise && !chosen)
        chosen = apply_to_choices(terms, value, right, left, true);
    if (chosen)
        return chosen;
    switch (value->operation) {
    case OP_ADD:
        return term_add(terms, left, right);
    case OP_SUBTRACT:
        return term_subtract(terms, left, right);
    case OP_MULTIPLY:
        return term_multiply(terms, left, right);
    case OP_DIVIDE:
        return value->type.is_unsigned ? term_divide(terms, left, right)
                                       : truncating(terms, term_divide, left, right);
    case OP_REMAINDER:
        return value->type.is_unsigned ? term_modulo(terms, left, right)
                                       : truncating(terms, term_modulo, left, right);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return shift(terms, value->operation, left, right);
    case OP_MINIMUM:
        return term_choice(terms, term_at_most(terms, left, right), left, right);
    case OP_MAXIMUM:
        return term_choice(terms, term_at_most(terms, left, right), right, left);
    case OP_EQUAL:
        return term_equal(terms, left, right);
    case OP_LESS:
        return value->number ? less_unsigned(terms, left, right) : term_less(terms, left, right);
    case OP_CONVERT:
        return value->type.size < 4 ? narrowed(terms, value->type, left) : left;
    default:
        return bitwise(terms, value, left, right);
    }
}
