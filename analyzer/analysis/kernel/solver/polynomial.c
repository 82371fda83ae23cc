// The arithmetic of terms: sums of products in normal form, with the interval that each lies in.
#include "analysis/kernel/solver/term.h"

enum { MOST_ADDENDS = 96, MOST_FACTORS = 12 };

// A sum while it is being put together. Its atoms are in the order of their ids.
typedef struct {
    const Term *atoms[MOST_ADDENDS];
    int64_t coefficients[MOST_ADDENDS];
    int count;
    int64_t constant;
    bool overflows;
} Sum;

int64_t floor_divide(int64_t left, int64_t right)
{
    return left / right - (left % right != 0 && (left < 0) != (right < 0));
}

static bool is_unbounded(int64_t bound)
{
    return bound == INT64_MIN || bound == INT64_MAX;
}

static int64_t bound_product(int64_t left, int64_t right)
{
    int64_t product = 0;
    if (left && right &&
        (is_unbounded(left) || is_unbounded(right) || __builtin_mul_overflow(left, right, &product)))
        return (left < 0) != (right < 0) ? INT64_MIN : INT64_MAX;
    return product;
}

static int64_t bound_sum(int64_t left, int64_t right, int64_t unbounded)
{
    int64_t sum = 0;
    return is_unbounded(left) || is_unbounded(right) || __builtin_add_overflow(left, right, &sum) ? unbounded
                                                                                                  : sum;
}

// Arithmetic that has outgrown the normal form is still a function of its operands.
static const Term *too_large(Terms *terms, int operation, const Term *left, const Term *right)
{
    return term_unknown(terms, (Symbol){SYMBOL_OPAQUE, -operation, INT64_MIN, INT64_MAX},
                        (const Term *[]){left, right}, 2);
}

static void add_atom(Sum *sum, const Term *atom, int64_t coefficient)
{
    int at = 0;
    while (at < sum->count && sum->atoms[at]->id < atom->id)
        at++;
    if (at < sum->count && sum->atoms[at] == atom) {
        sum->overflows |= __builtin_add_overflow(sum->coefficients[at], coefficient, &sum->coefficients[at]);
    } else if (sum->count == MOST_ADDENDS) {
        sum->overflows = true;
    } else {
        for (int i = sum->count++; i > at; i--) {
            sum->atoms[i] = sum->atoms[i - 1];
            sum->coefficients[i] = sum->coefficients[i - 1];
        }
        sum->atoms[at] = atom;
        sum->coefficients[at] = coefficient;
    }
}

static void add_scaled(Sum *sum, const Term *term, int64_t factor)
{
    int64_t scaled = 0;
    if (term->kind != TERM_SUM) {
        add_atom(sum, term, factor);
        return;
    }
    sum->overflows |= __builtin_mul_overflow(term->number, factor, &scaled) ||
                      __builtin_add_overflow(sum->constant, scaled, &sum->constant);
    for (int i = 0; i < term->count; i++) {
        sum->overflows |= __builtin_mul_overflow(term->coefficients[i], factor, &scaled);
        add_atom(sum, term->operands[i], scaled);
    }
}

static Sum *start_sum(Sum *sum)
{
    sum->count = 0;
    sum->constant = 0;
    sum->overflows = false;
    return sum;
}

static const Term *finish_sum(Terms *terms, Sum *sum)
{
    Term term = {.kind = TERM_SUM, .number = sum->constant, .low = sum->constant, .high = sum->constant};
    for (int i = 0; i < sum->count; i++) {
        int64_t coefficient = sum->coefficients[i];
        const Term *atom = sum->atoms[i];
        if (!coefficient)
            continue;
        term.low = bound_sum(term.low, bound_product(coefficient, coefficient > 0 ? atom->low : atom->high),
                             INT64_MIN);
        term.high = bound_sum(term.high, bound_product(coefficient, coefficient > 0 ? atom->high : atom->low),
                              INT64_MAX);
        sum->atoms[term.count] = atom;
        sum->coefficients[term.count++] = coefficient;
    }
    if (term.count == 1 && sum->coefficients[0] == 1 && !term.number)
        return sum->atoms[0];
    term.operands = sum->atoms;
    term.coefficients = sum->coefficients;
    return term_intern(terms, term);
}

const Term *term_constant(Terms *terms, int64_t number)
{
    return term_intern(terms, (Term){.kind = TERM_SUM, .number = number, .low = number, .high = number});
}

static const Term *combine(Terms *terms, const Term *left, const Term *right, int64_t factor)
{
    Sum sum;
    add_scaled(start_sum(&sum), left, 1);
    add_scaled(&sum, right, factor);
    return sum.overflows ? too_large(terms, factor > 0 ? 1 : 2, left, right) : finish_sum(terms, &sum);
}

const Term *term_add(Terms *terms, const Term *left, const Term *right)
{
    return combine(terms, left, right, 1);
}

const Term *term_subtract(Terms *terms, const Term *left, const Term *right)
{
    return combine(terms, left, right, -1);
}

const Term *term_plus(Terms *terms, const Term *term, int64_t addend)
{
    return combine(terms, term, term_constant(terms, addend), 1);
}

const Term *term_scale(Terms *terms, const Term *term, int64_t factor)
{
    Sum sum;
    add_scaled(start_sum(&sum), term, factor);
    return sum.overflows ? too_large(terms, 3, term, term_constant(terms, factor)) : finish_sum(terms, &sum);
}

static const Term *multiply_atoms(Terms *terms, const Term *left, const Term *right)
{
    // A choice between constants, such as a power of two, stays linear if it is kept outermost.
    for (int side = 0; side < 2; side++) {
        const Term *choice = side ? right : left, *other = side ? left : right;
        if (choice->kind == TERM_CHOICE && other->kind != TERM_CHOICE &&
            term_is_constant(choice->operands[1], NULL))
            return term_choice(terms, choice->operands[0], term_multiply(terms, choice->operands[1], other),
                               term_multiply(terms, choice->operands[2], other));
    }
    const Term *factors[2 * MOST_FACTORS];
    Term product = {.kind = TERM_PRODUCT, .operands = factors, .low = INT64_MIN, .high = INT64_MAX};
    for (int side = 0; side < 2; side++) {
        const Term *term = side ? right : left;
        for (int i = 0; i < (term->kind == TERM_PRODUCT ? term->count : 1); i++) {
            const Term *factor = term->kind == TERM_PRODUCT ? term->operands[i] : term;
            int at = product.count++;
            for (; at > 0 && factors[at - 1]->id > factor->id; at--)
                factors[at] = factors[at - 1];
            factors[at] = factor;
        }
    }
    if (product.count > MOST_FACTORS)
        return too_large(terms, 3, left, right);
    if (left->low >= 0 && right->low >= 0) {
        product.low = bound_product(left->low, right->low);
        product.high = bound_product(left->high, right->high);
    }
    return term_intern(terms, product);
}

const Term *term_multiply(Terms *terms, const Term *left, const Term *right)
{
    if (left->kind != TERM_SUM && right->kind != TERM_SUM)
        return multiply_atoms(terms, left, right);
    const Term *split = left->kind == TERM_SUM ? left : right, *other = split == left ? right : left;
    Sum sum;
    add_scaled(start_sum(&sum), other, split->number);
    for (int i = 0; i < split->count && !sum.overflows; i++)
        add_scaled(&sum, term_multiply(terms, split->operands[i], other), split->coefficients[i]);
    return sum.overflows ? too_large(terms, 3, left, right) : finish_sum(terms, &sum);
}

// Splits a term into divisor * whole + rest, moving all that it can into the whole.
static const Term *split_multiples(Terms *terms, const Term *term, int64_t divisor, const Term **whole)
{
    Sum wholes, rest;
    start_sum(&wholes);
    add_scaled(start_sum(&rest), term, 1);
    wholes.constant = floor_divide(rest.constant, divisor);
    rest.constant = (rest.constant % divisor + divisor) % divisor;
    for (int i = 0; i < rest.count; i++)
        if (rest.coefficients[i] % divisor == 0) {
            add_atom(&wholes, rest.atoms[i], rest.coefficients[i] / divisor);
            rest.coefficients[i] = 0;
        }
    *whole = finish_sum(terms, &wholes);
    return finish_sum(terms, &rest);
}

static bool lies_in_one_step(const Term *term, int64_t divisor)
{
    return !is_unbounded(term->low) && !is_unbounded(term->high) &&
           floor_divide(term->low, divisor) == floor_divide(term->high, divisor);
}

const Term *term_divide(Terms *terms, const Term *left, const Term *right)
{
    int64_t divisor = 0;
    Term quotient = {.kind = TERM_DIVIDE,
                     .count = 2,
                     .low = left->low >= 0 ? 0 : INT64_MIN,
                     .high = left->high >= 0 ? left->high : 0};
    const Term *whole = term_constant(terms, 0);
    if (term_is_constant(right, &divisor)) {
        if (divisor <= 0 || divisor > INT64_MAX / 2)
            return too_large(terms, 4, left, right);
        left = split_multiples(terms, left, divisor, &whole);
        if (lies_in_one_step(left, divisor))
            return term_plus(terms, whole, floor_divide(left->low, divisor));
        quotient.low = is_unbounded(left->low) ? INT64_MIN : floor_divide(left->low, divisor);
        quotient.high = is_unbounded(left->high) ? INT64_MAX : floor_divide(left->high, divisor);
    }
    quotient.operands = (const Term *[]){left, right};
    return term_add(terms, whole, term_intern(terms, quotient));
}

const Term *term_modulo(Terms *terms, const Term *left, const Term *right)
{
    int64_t divisor = 0;
    if (term_is_constant(right, &divisor)) {
        const Term *whole = NULL;
        if (divisor <= 0 || divisor > INT64_MAX / 2)
            return too_large(terms, 5, left, right);
        left = split_multiples(terms, left, divisor, &whole);
        if (lies_in_one_step(left, divisor))
            return term_plus(terms, left, -floor_divide(left->low, divisor) * divisor);
    }
    return term_intern(
        terms, (Term){.kind = TERM_MODULO,
                      .operands = (const Term *[]){left, right},
                      .count = 2,
                      .high = is_unbounded(right->high) || right->high < 1 ? INT64_MAX : right->high - 1});
}
