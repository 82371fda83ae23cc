// Sharing terms, and building conditions.
#include "analysis/kernel/solver/term.h"

#include <string.h>

static const Term *earlier_of(const Term *left, const Term *right)
{
    if (!left || !right)
        return left ? left : right;
    if (term_is_setting(left) != term_is_setting(right))
        return term_is_setting(left) ? left : right;
    return right->symbol.role < left->symbol.role ? right : left;
}

// Of a product's factors, the settings are fixed and the rest stay open, where there are both.
static void summarize_operands(Term *term)
{
    enum { HEAVIEST = 1 << 20 };
    bool divides = (term->kind == TERM_DIVIDE || term->kind == TERM_MODULO) &&
                   !term_is_constant(term->operands[1], NULL);
    bool has_setting = false;
    for (int i = divides; i < term->count; i++)
        has_setting |= term_is_setting(term->operands[i]);
    term->is_linear = term->kind != TERM_PRODUCT && !divides;
    term->weight = 1;
    for (int i = 0; i < term->count; i++) {
        const Term *operand = term->operands[i];
        term->roles |= operand->roles;
        term->unknowns |= operand->unknowns;
        term->weight = term->weight + operand->weight < HEAVIEST ? term->weight + operand->weight : HEAVIEST;
        term->is_linear &= operand->is_linear;
        term->first_unknown = earlier_of(term->first_unknown, operand->first_unknown);
        term->first_factor = earlier_of(term->first_factor, operand->first_factor);
        if ((term->kind == TERM_PRODUCT || (divides && i == 1)) && term_is_setting(operand) == has_setting)
            term->first_factor = earlier_of(term->first_factor, operand->first_unknown);
    }
    if (term->kind == TERM_UNKNOWN) {
        term->roles |= 1U << term->symbol.role;
        term->unknowns |= (uint64_t)1 << term->id % 64;
        term->first_unknown = term;
    }
}

const Term *term_intern(Terms *terms, Term prototype)
{
    enum { FIXED_WORDS = 5, USUAL_OPERANDS = 16 };
    size_t count = (size_t)prototype.count;
    terms->requests++;
    int64_t usual[FIXED_WORDS + 2 * USUAL_OPERANDS];
    int64_t *key =
        count <= USUAL_OPERANDS ? usual : ARENA_ARRAY(terms->arena, int64_t, FIXED_WORDS + 2 * count);
    key[0] = prototype.kind + ((int64_t)prototype.symbol.role << 8);
    key[1] = prototype.number;
    key[2] = prototype.symbol.number;
    key[3] = prototype.symbol.low;
    key[4] = prototype.symbol.high;
    for (size_t i = 0; i < count; i++) {
        key[FIXED_WORDS + 2 * i] = prototype.operands[i]->id;
        key[FIXED_WORDS + 2 * i + 1] = prototype.coefficients ? prototype.coefficients[i] : 0;
    }
    void **slot = map_slot(terms->arena, &terms->shared, key, (FIXED_WORDS + 2 * count) * sizeof *key);
    if (!*slot) {
        prototype.id = terms->count++;
        prototype.operands =
            count ? arena_copy(terms->arena, prototype.operands, count * sizeof(Term *)) : NULL;
        if (prototype.coefficients)
            prototype.coefficients =
                count ? arena_copy(terms->arena, prototype.coefficients, count * sizeof(int64_t)) : NULL;
        summarize_operands(*slot = arena_copy(terms->arena, &prototype, sizeof prototype));
    }
    return *slot;
}

const Term *term_unknown(Terms *terms, Symbol symbol, const Term *const *operands, size_t count)
{
    if (symbol.low == symbol.high)
        return term_constant(terms, symbol.low);
    return term_intern(terms, (Term){.kind = TERM_UNKNOWN,
                                     .symbol = symbol,
                                     .operands = (const Term **)operands,
                                     .count = (int)count,
                                     .low = symbol.low,
                                     .high = symbol.high});
}

bool term_is_constant(const Term *term, int64_t *number)
{
    if (term->kind != TERM_SUM || term->count)
        return false;
    if (number)
        *number = term->number;
    return true;
}

bool term_is_false(const Term *term)
{
    return term->kind == TERM_BOOLEAN && !term->number;
}

bool term_needs_data(const Term *term)
{
    return term->roles & (1U << SYMBOL_DATA | 1U << SYMBOL_OPAQUE);
}

bool term_is_setting(const Term *term)
{
    return term->roles < 1U << SYMBOL_BLOCK;
}

const Term *term_boolean(Terms *terms, bool value)
{
    return term_intern(terms, (Term){.kind = TERM_BOOLEAN, .number = value});
}

const Term *term_not(Terms *terms, const Term *term)
{
    if (term->kind == TERM_BOOLEAN)
        return term_boolean(terms, !term->number);
    if (term->kind == TERM_NOT)
        return term->operands[0];
    return term_intern(terms, (Term){.kind = TERM_NOT, .operands = &term, .count = 1});
}

static const Term *connect(Terms *terms, TermKind kind, const Term *left, const Term *right)
{
    bool decisive = kind == TERM_OR;
    if (left->kind == TERM_BOOLEAN)
        return left->number == decisive ? left : right;
    if (right->kind == TERM_BOOLEAN || left == right)
        return right->kind != TERM_BOOLEAN || right->number == decisive ? right : left;
    if ((left->kind == TERM_NOT && left->operands[0] == right) ||
        (right->kind == TERM_NOT && right->operands[0] == left))
        return term_boolean(terms, decisive);
    return term_intern(terms, (Term){.kind = kind, .operands = (const Term *[]){left, right}, .count = 2});
}

const Term *term_and(Terms *terms, const Term *left, const Term *right)
{
    return connect(terms, TERM_AND, left, right);
}

const Term *term_or(Terms *terms, const Term *left, const Term *right)
{
    return connect(terms, TERM_OR, left, right);
}

const Term *term_at_most(Terms *terms, const Term *left, const Term *right)
{
    const Term *difference = term_subtract(terms, left, right);
    if (difference->high <= 0 || difference->low > 0)
        return term_boolean(terms, difference->high <= 0);
    return term_intern(terms, (Term){.kind = TERM_AT_MOST_ZERO, .operands = &difference, .count = 1});
}

const Term *term_less(Terms *terms, const Term *left, const Term *right)
{
    return term_not(terms, term_at_most(terms, right, left));
}

const Term *term_equal(Terms *terms, const Term *left, const Term *right)
{
    const Term *difference = term_subtract(terms, left, right);
    if (difference->low > 0 || difference->high < 0 || term_is_constant(difference, NULL))
        return term_boolean(terms, difference->low == 0 && difference->high == 0);
    // A condition that was turned into a number comes back as itself.
    int64_t yes = 0, no = 0;
    if (left->kind == TERM_CHOICE && term_is_constant(right, NULL) &&
        term_is_constant(left->operands[1], &yes) && term_is_constant(left->operands[2], &no))
        return yes == right->number  ? left->operands[0]
               : no == right->number ? term_not(terms, left->operands[0])
                                     : term_boolean(terms, false);
    if (difference->kind == TERM_SUM && difference->coefficients[0] < 0)
        difference = term_scale(terms, difference, -1);
    return term_intern(terms, (Term){.kind = TERM_IS_ZERO, .operands = &difference, .count = 1});
}

const Term *term_equals(Terms *terms, const Term *term, int64_t number)
{
    return term_equal(terms, term, term_constant(terms, number));
}

const Term *term_between(Terms *terms, const Term *term, int64_t low, int64_t high)
{
    return term_and(terms, term_at_most(terms, term_constant(terms, low), term),
                    term_at_most(terms, term, term_constant(terms, high)));
}

const Term *term_choice(Terms *terms, const Term *condition, const Term *yes, const Term *no)
{
    if (condition->kind == TERM_BOOLEAN || yes == no)
        return condition->number ? yes : no;
    return term_intern(terms, (Term){.kind = TERM_CHOICE,
                                     .operands = (const Term *[]){condition, yes, no},
                                     .count = 3,
                                     .low = yes->low < no->low ? yes->low : no->low,
                                     .high = yes->high > no->high ? yes->high : no->high});
}

const Term *term_as_integer(Terms *terms, const Term *term)
{
    return term->kind < TERM_BOOLEAN
               ? term
               : term_choice(terms, term, term_constant(terms, 1), term_constant(terms, 0));
}

const Term *term_as_condition(Terms *terms, const Term *term)
{
    return term->kind < TERM_BOOLEAN ? term_not(terms, term_equals(terms, term, 0)) : term;
}

const Term *term_rebuild(Terms *terms, const Term *term, const Term *const *operands)
{
    if (!term->count || memcmp(operands, term->operands, (size_t)term->count * sizeof(Term *)) == 0)
        return term;
    const Term *result = term_constant(terms, term->kind == TERM_PRODUCT ? 1 : term->number);
    switch (term->kind) {
    case TERM_SUM:
        for (int i = 0; i < term->count; i++)
            result = term_add(terms, result, term_scale(terms, operands[i], term->coefficients[i]));
        return result;
    case TERM_PRODUCT:
        for (int i = 0; i < term->count; i++)
            result = term_multiply(terms, result, operands[i]);
        return result;
    case TERM_UNKNOWN:
        return term_unknown(terms, term->symbol, operands, (size_t)term->count);
    case TERM_DIVIDE:
        return term_divide(terms, operands[0], operands[1]);
    case TERM_MODULO:
        return term_modulo(terms, operands[0], operands[1]);
    case TERM_CHOICE:
        return term_choice(terms, operands[0], operands[1], operands[2]);
    case TERM_AT_MOST_ZERO:
        return term_at_most(terms, operands[0], result);
    case TERM_IS_ZERO:
        return term_equal(terms, operands[0], result);
    case TERM_NOT:
        return term_not(terms, operands[0]);
    default:
        return connect(terms, term->kind, operands[0], operands[1]);
    }
}
