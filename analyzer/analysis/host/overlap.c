// Compares spans by trying numbers: every unknown at an ordinary size, then each in turn small and huge. An
// answer counts only if all tries agree, which copes with products, quotients and minima alike.
#include "analysis/host/overlap.h"

enum { MOST_UNKNOWNS = 12, DEEPEST_TERM = 8, MOST_SWEEPS = 4 };
enum { SMALL = 12, ORDINARY = 6720, HUGE = 6720 * 6720 * 8 };

typedef struct {
    Terms *terms;
    const Condition *known;
    const Atom *unknowns[MOST_UNKNOWNS];
    int unknown_count;
    int varied; // the unknown that is not ordinary, or -1
    int64_t variation;
    bool is_lost;
} Trial;

static int64_t unknown_value(Trial *trial, const Atom *atom)
{
    int index = 0;
    while (index < trial->unknown_count && trial->unknowns[index] != atom)
        index++;
    if (index == MOST_UNKNOWNS) {
        trial->is_lost = true;
        return 0;
    }
    if (index == trial->unknown_count)
        trial->unknowns[trial->unknown_count++] = atom;
    // An unknown remainder or flag is at one end or the other of its short range.
    Range range = term_range(trial->terms, trial->known, term_of_atom(trial->terms, *atom));
    int64_t number = index == trial->varied ? trial->variation : ORDINARY;
    if (number == SMALL && range.high <= SMALL && range.low > -UNBOUNDED)
        return range.low;
    return number < range.low ? range.low : number > range.high ? range.high : number;
}

static int64_t term_value(Trial *trial, const Term *term, int depth)
{
    uint64_t sum = (uint64_t)term->constant;
    for (int64_t i = 0; i < term->count; i++) {
        const Atom *atom = term->addends[i].atom;
        int64_t number = 0;
        bool is_computed = depth > 0 && atom->operands[1] && atom->operation != OP_REMAINDER &&
                           fold_numbers(atom->operation, 1, 1, &number) &&
                           fold_numbers(atom->operation, term_value(trial, atom->operands[0], depth - 1),
                                        term_value(trial, atom->operands[1], depth - 1), &number);
        sum +=
            (uint64_t)term->addends[i].factor * (uint64_t)(is_computed ? number : unknown_value(trial, atom));
    }
    return (int64_t)sum / 2 > UNBOUNDED / 2 || (int64_t)sum / 2 < -UNBOUNDED / 2 ? 0 : (int64_t)sum;
}

static const Addend *newest_sweep(const Term *term)
{
    for (int64_t i = term->count - 1; i >= 0; i--)
        if (term->addends[i].atom->traits & TRAIT_SWEEPS)
            return &term->addends[i];
    return NULL;
}

// What one condition makes of an atom at most (sign 1) or at least (sign -1); NULL if it does not say.
static const Term *bound_from(Terms *terms, const Condition *condition, const Atom *atom, int sign)
{
    const Addend *addend = newest_sweep(condition->term);
    if (!addend || addend->atom != atom)
        return NULL;
    bool uses_high = (addend->factor > 0) == (sign > 0);
    int64_t limit = uses_high ? condition->range.high : condition->range.low;
    // A loop that runs until its counter equals something has not got there yet.
    if (condition->excludes ? sign < 0 : limit == UNBOUNDED || limit == -UNBOUNDED)
        return NULL;
    const Term *rest = term_add(terms, condition->term, -addend->factor, term_of_atom(terms, *atom));
    const Term *scaled = term_subtract(terms, term_constant(terms, limit), rest);
    scaled = term_add(terms, term_constant(terms, -condition->excludes), addend->factor > 0 ? 1 : -1, scaled);
    const Term *divisor = term_constant(terms, addend->factor > 0 ? addend->factor : -addend->factor);
    return term_operation(terms, (Atom){.operation = OP_DIVIDE, .operands = {scaled, divisor}});
}

static const Term *atom_bound(Terms *terms, const Condition *known, const Atom *atom, int sign)
{
    const Term *bound = sign < 0 ? term_constant(terms, 0) : NULL;
    for (; known; known = known->older) {
        const Term *other = bound_from(terms, known, atom, sign);
        Atom tighter = {.operation = sign > 0 ? OP_MINIMUM : OP_MAXIMUM, .operands = {bound, other}};
        if (other)
            bound = bound ? term_operation(terms, tighter) : other;
    }
    return bound;
}

// The highest (sign 1) or lowest (sign -1) value of a term over the loops that it moves with, or NULL.
static const Term *extreme(Terms *terms, const Condition *known, const Term *term, int sign)
{
    for (int round = 0; round < MOST_SWEEPS; round++) {
        const Addend *addend = newest_sweep(term);
        if (!addend)
            return term;
        const Term *bound = atom_bound(terms, known, addend->atom, addend->factor > 0 ? sign : -sign);
        if (!bound)
            return NULL;
        term = term_add(terms, term, addend->factor,
                        term_subtract(terms, bound, term_of_atom(terms, *addend->atom)));
    }
    return NULL;
}

// Different fields of the elements of one array.
static bool interleave(const Term *distance, Span fixed, Span moving)
{
    int64_t stride = term_stride(distance);
    if (stride == 0 || fixed.size->count > 0 || moving.size->count > 0)
        return false;
    int64_t residue = distance->constant % stride + (distance->constant % stride < 0 ? stride : 0);
    return residue >= fixed.size->constant && moving.size->constant <= stride - residue;
}

static Answer try_numbers(Trial *trial, const Term *low, const Term *high, Span fixed, Span moving)
{
    bool seen[2] = {false, false};
    for (int round = 0; round <= 2 * trial->unknown_count; round++) {
        trial->varied = round == 0 ? -1 : (round - 1) / 2;
        trial->variation = round % 2 ? SMALL : HUGE;
        int64_t first = term_value(trial, low, DEEPEST_TERM), last = term_value(trial, high, DEEPEST_TERM);
        int64_t fixed_size = term_value(trial, fixed.size, DEEPEST_TERM);
        int64_t moving_size = term_value(trial, moving.size, DEEPEST_TERM);
        if (fixed_size > 0 && moving_size > 0 && first <= last)
            seen[first < fixed_size && last + moving_size > 0] = true;
    }
    return trial->is_lost || seen[0] == seen[1] ? ANSWER_MAYBE : seen[1] ? ANSWER_YES : ANSWER_NO;
}

Answer spans_overlap(Terms *terms, const Condition *known, Span fixed, Span moving)
{
    const Atom *root = term_root(fixed.start);
    if (!root || root != term_root(moving.start))
        return ANSWER_NO;
    const Term *distance = term_subtract(terms, moving.start, fixed.start);
    if (distance->count == 0 && distance->constant == 0)
        return ANSWER_YES;
    if (interleave(distance, fixed, moving))
        return ANSWER_NO;
    Trial trial = {.terms = terms, .known = known};
    const Term *low = extreme(terms, known, distance, -1), *high = extreme(terms, known, distance, 1);
    if (low && high)
        return try_numbers(&trial, low, high, fixed, moving);
    // With no end in sight, only the start can rule an overlap out.
    const Term *far = term_constant(terms, UNBOUNDED / 2);
    return low && try_numbers(&trial, low, far, fixed, moving) == ANSWER_NO ? ANSWER_NO : ANSWER_MAYBE;
}
