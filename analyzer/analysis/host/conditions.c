// Conditions as intervals of normalized terms. That decides repeated tests and the ends of loops without a
// solver; what it cannot decide may go either way.
#include "analysis/host/conditions.h"

enum { DEEPEST_TERM = 6 };

static const Range everything = {-UNBOUNDED, UNBOUNDED};

static int64_t bounded(int64_t number)
{
    return number > UNBOUNDED ? UNBOUNDED : number < -UNBOUNDED ? -UNBOUNDED : number;
}

static int64_t scale_bound(int64_t bound, int64_t factor)
{
    int64_t product = 0;
    if (bound == UNBOUNDED || bound == -UNBOUNDED || __builtin_mul_overflow(bound, factor, &product))
        return (bound < 0) == (factor < 0) ? UNBOUNDED : -UNBOUNDED;
    return bounded(product);
}

// sum + factor * range
static Range add_scaled(Range sum, int64_t factor, Range range)
{
    int64_t low = scale_bound(factor > 0 ? range.low : range.high, factor);
    int64_t high = scale_bound(factor > 0 ? range.high : range.low, factor);
    return (Range){sum.low == -UNBOUNDED || low == -UNBOUNDED ? -UNBOUNDED : bounded(sum.low + low),
                   sum.high == UNBOUNDED || high == UNBOUNDED ? UNBOUNDED : bounded(sum.high + high)};
}

static Range exactly(int64_t number)
{
    return (Range){bounded(number), bounded(number)};
}

static Range intersect(Range left, Range right)
{
    return (Range){left.low > right.low ? left.low : right.low,
                   left.high < right.high ? left.high : right.high};
}

static bool is_excluded(const Condition *known, const Term *normal, int64_t number)
{
    for (; known; known = known->older)
        if (known->term == normal && known->excludes && known->range.low == number)
            return true;
    return false;
}

static Range narrow(const Condition *known, const Term *normal, Range range)
{
    bool has_exclusions = false;
    for (const Condition *condition = known; condition; condition = condition->older) {
        if (condition->term != normal)
            continue;
        has_exclusions |= condition->excludes;
        range = condition->excludes ? range : intersect(range, condition->range);
    }
    while (has_exclusions && range.low <= range.high && is_excluded(known, normal, range.low))
        range.low++;
    while (has_exclusions && range.low <= range.high && is_excluded(known, normal, range.high))
        range.high--;
    return range;
}

static Range range_within(Terms *terms, const Condition *known, const Term *term, int depth);

static Range operation_range(Terms *terms, const Condition *known, const Atom *atom, int depth)
{
    Range left = range_within(terms, known, atom->operands[0], depth);
    Range right = range_within(terms, known, atom->operands[1], depth);
    switch (atom->operation) {
    case OP_REMAINDER:
        return (Range){0, right.high == UNBOUNDED || right.high < 1 ? UNBOUNDED : right.high - 1};
    case OP_MINIMUM:
        return (Range){left.low < right.low ? left.low : right.low, intersect(left, right).high};
    case OP_MAXIMUM:
        return (Range){intersect(left, right).low, left.high > right.high ? left.high : right.high};
    case OP_MULTIPLY:
        return left.low > 0 && right.low > 0     ? (Range){scale_bound(left.low, right.low), UNBOUNDED}
               : left.low == 0 && right.low >= 0 ? (Range){0, UNBOUNDED}
                                                 : everything;
    case OP_DIVIDE:
        if (right.low != right.high || right.low <= 0)
            return everything;
        return (Range){left.low == -UNBOUNDED ? left.low : left.low / right.low,
                       left.high == UNBOUNDED ? left.high : left.high / right.low};
    default:
        return everything;
    }
}

static Range atom_range(Terms *terms, const Condition *known, const Atom *atom, int depth)
{
    Range range = everything;
    if (atom->traits & TRAIT_BOOLEAN)
        range = (Range){0, 1};
    else if (atom->operation == OP_ADDRESS)
        range.low = 1;
    else if (atom->traits & (TRAIT_UNSIGNED | TRAIT_POINTER))
        range.low = 0;
    if (atom->operands[1] && depth > 0)
        range = intersect(range, operation_range(terms, known, atom, depth - 1));
    return narrow(known, term_of_atom(terms, *atom), range);
}

static Range range_within(Terms *terms, const Condition *known, const Term *term, int depth)
{
    Range sum = exactly(term->constant);
    for (int64_t i = 0; i < term->count; i++)
        sum =
            add_scaled(sum, term->addends[i].factor, atom_range(terms, known, term->addends[i].atom, depth));
    if (term->count < 2)
        return sum;
    int64_t factor = 1;
    const Term *normal = term_normalize(terms, term, &factor);
    return intersect(sum, add_scaled(exactly(term->constant), factor, narrow(known, normal, everything)));
}

Range term_range(Terms *terms, const Condition *known, const Term *term)
{
    return range_within(terms, known, term, 2);
}

static bool find_zero(Terms *terms, const Term *term, const Term **normal, int64_t *zero)
{
    int64_t factor = 1;
    *normal = term_normalize(terms, term, &factor);
    *zero = -bounded(term->constant) / factor;
    return bounded(term->constant) % factor == 0;
}

static Answer is_zero(Terms *terms, const Condition *known, const Term *term)
{
    Range range = term_range(terms, known, term);
    if (range.low == 0 && range.high == 0)
        return ANSWER_YES;
    const Term *normal = NULL;
    int64_t zero = 0;
    bool can_be = range.low <= 0 && range.high >= 0 && find_zero(terms, term, &normal, &zero) &&
                  !is_excluded(known, normal, zero);
    return can_be ? ANSWER_MAYBE : ANSWER_NO;
}

static Answer is_negative(Terms *terms, const Condition *known, const Term *term)
{
    Range range = term_range(terms, known, term);
    return range.high < 0 ? ANSWER_YES : range.low >= 0 ? ANSWER_NO : ANSWER_MAYBE;
}

// `&` and `|` on truth values, of which one is known.
static const Term *decide_logic(Terms *terms, const Condition *known, Atom atom)
{
    for (int i = 0; i < 2; i++) {
        const Term *fixed = atom.operands[i], *other = atom.operands[!i];
        Range range = term_range(terms, known, other);
        bool is_truth = (range.low >= 0 && range.high <= 1) || (term_traits(other) & TRAIT_DOUBTFUL);
        if (fixed->count == 0 && (fixed->constant == 0 || (fixed->constant == 1 && is_truth)))
            return (fixed->constant == 1) == (atom.operation == OP_OR) ? fixed : other;
    }
    return NULL;
}

static const Term *decide_operation(Terms *terms, const Condition *known, Atom atom)
{
    const Term *left = atom.operands[0], *right = atom.operands[1];
    Answer answer = ANSWER_MAYBE;
    switch (atom.operation) {
    case OP_EQUAL:
    case OP_LESS:
        answer = (atom.operation == OP_EQUAL ? is_zero : is_negative)(terms, known, left);
        return answer == ANSWER_MAYBE ? NULL : term_constant(terms, answer == ANSWER_YES);
    case OP_SELECT:
        answer = is_zero(terms, known, left);
        return answer == ANSWER_MAYBE ? NULL : atom.operands[answer == ANSWER_YES ? 2 : 1];
    case OP_AND:
    case OP_OR:
        return decide_logic(terms, known, atom);
    case OP_REMAINDER:
        answer = is_negative(terms, known, term_subtract(terms, left, right));
        return answer == ANSWER_YES && is_negative(terms, known, left) == ANSWER_NO ? left : NULL;
    case OP_MINIMUM:
    case OP_MAXIMUM: {
        Range range = term_range(terms, known, term_subtract(terms, left, right));
        if (range.low < 0 && range.high > 0)
            return NULL;
        return (range.high <= 0) == (atom.operation == OP_MINIMUM) ? left : right;
    }
    default:
        return NULL;
    }
}

static const Term *simplify_within(Terms *terms, const Condition *known, const Term *term, int depth);

static const Term *simplify_atom(Terms *terms, const Condition *known, const Atom *atom, int depth)
{
    Range range = atom_range(terms, known, atom, 0);
    // A null pointer keeps its identity, as streams and buffers are compared by it.
    if (range.low == range.high && !(atom->traits & TRAIT_POINTER))
        return term_constant(terms, range.low);
    Atom simpler = *atom;
    if (!atom->operands[0] || depth == 0)
        return term_of_atom(terms, simpler);
    for (int i = 0; i < ATOM_OPERANDS && atom->operands[i]; i++)
        simpler.operands[i] = simplify_within(terms, known, atom->operands[i], depth - 1);
    const Term *decided = decide_operation(terms, known, simpler);
    return decided ? decided : term_operation(terms, simpler);
}

static const Term *simplify_within(Terms *terms, const Condition *known, const Term *term, int depth)
{
    const Atom *only = term_atom(term);
    if (only)
        return simplify_atom(terms, known, only, depth);
    const Term *sum = term->count == 0 ? term : term_constant(terms, term->constant);
    for (int64_t i = 0; i < term->count; i++)
        sum = term_add(terms, sum, term->addends[i].factor,
                       simplify_atom(terms, known, term->addends[i].atom, depth));
    return sum;
}

const Term *term_simplify(Terms *terms, const Condition *known, const Term *term)
{
    return simplify_within(terms, known, term, DEEPEST_TERM);
}

Answer term_is_true(Terms *terms, const Condition *known, const Term *term)
{
    return (Answer)(ANSWER_YES - is_zero(terms, known, term_simplify(terms, known, term)));
}

static bool assume_zero(Arena *arena, Terms *terms, const Condition **known, const Term *term, bool holds);

// Once an unknown is fixed, the older conditions that mention it are stated again without it.
static bool restate(Arena *arena, Terms *terms, const Condition **known)
{
    Condition fixed = {.term = (*known)->term, .range = term_range(terms, *known, (*known)->term)};
    if (fixed.range.low != fixed.range.high)
        return fixed.range.low < fixed.range.high;
    for (const Condition *old = term_atom(fixed.term) ? (*known)->older : NULL; old; old = old->older) {
        const Term *term = term_simplify(terms, &fixed, old->term);
        if (term == old->term)
            continue;
        bool holds = old->excludes
                         ? assume_zero(arena, terms, known, term_plus(terms, term, -old->range.low), false)
                         : assume_range(arena, terms, known, term, old->range);
        if (!holds)
            return false;
    }
    return true;
}

// A condition that tells nothing new is not kept, which also ends the restating.
static bool add_condition(Arena *arena, Terms *terms, const Condition **known, Condition condition)
{
    Range range = term_range(terms, *known, condition.term), common = intersect(range, condition.range);
    if (condition.excludes ? common.low > common.high || is_excluded(*known, condition.term, common.low)
                           : common.low == range.low && common.high == range.high)
        return true;
    condition.older = *known;
    *known = arena_copy(arena, &condition, sizeof condition);
    return restate(arena, terms, known);
}

static int64_t floor_divide(int64_t number, int64_t divisor)
{
    if (number == UNBOUNDED || number == -UNBOUNDED)
        return number;
    return number / divisor - (number % divisor < 0);
}

bool assume_range(Arena *arena, Terms *terms, const Condition **known, const Term *term, Range range)
{
    if (term->count == 0)
        return term->constant >= range.low && term->constant <= range.high;
    int64_t factor = 1;
    const Term *normal = term_normalize(terms, term, &factor);
    range = add_scaled(range, -1, exactly(term->constant));
    if (factor < 0) {
        range = (Range){-range.high, -range.low};
        factor = -factor;
    }
    range = (Range){-floor_divide(-range.low, factor), floor_divide(range.high, factor)};
    return add_condition(arena, terms, known, (Condition){.term = normal, .range = range});
}

static bool assume_zero(Arena *arena, Terms *terms, const Condition **known, const Term *term, bool holds)
{
    if (holds)
        return assume_range(arena, terms, known, term, exactly(0));
    Condition condition = {.excludes = true};
    int64_t zero = 0;
    if (term->count == 0 || !find_zero(terms, term, &condition.term, &zero))
        return term->constant != 0;
    condition.range = exactly(zero);
    return add_condition(arena, terms, known, condition);
}

bool assume_truth(Arena *arena, Terms *terms, const Condition **known, const Term *term, bool is_true)
{
    term = term_simplify(terms, *known, term);
    const Atom *atom = term_atom(term);
    if (!atom || !atom->operands[0])
        return assume_zero(arena, terms, known, term, !is_true);
    const Term *const *operands = atom->operands;
    if (atom->operation == OP_EQUAL)
        return assume_truth(arena, terms, known, operands[0], !is_true);
    if (atom->operation == OP_LESS)
        return assume_range(arena, terms, known, operands[0],
                            is_true ? (Range){-UNBOUNDED, -1} : (Range){0, UNBOUNDED});
    if (!assume_zero(arena, terms, known, term, !is_true))
        return false;
    if (atom->operation == (is_true ? OP_AND : OP_OR))
        return assume_truth(arena, terms, known, operands[0], is_true) &&
               assume_truth(arena, terms, known, operands[1], is_true);
    // `a && b` and `a || b` as values: an arm that is the wrong constant was not chosen.
    for (int arm = 1; arm <= 2 && atom->operation == OP_SELECT; arm++)
        if (operands[arm]->count == 0 && (operands[arm]->constant != 0) != is_true)
            return assume_truth(arena, terms, known, operands[0], arm == 2) &&
                   assume_truth(arena, terms, known, operands[3 - arm], is_true);
    return true;
}

bool conditions_show_failure(const Condition *known)
{
    for (; known; known = known->older) {
        const Atom *atom = term_atom(known->term);
        if (atom && (atom->traits & TRAIT_STATUS) && known->excludes == (known->range.low == 0))
            return true;
    }
    return false;
}

bool conditions_test_result(const Condition *known, const Effect *after)
{
    for (; known; known = known->older)
        for (int64_t i = 0; i < known->term->count; i++) {
            const Atom *atom = known->term->addends[i].atom;
            if (atom->operation == OP_RESULT && atom->value->effect->id > after->id)
                return true;
        }
    return false;
}
