// Conditions as intervals of normalized forms. That decides repeated tests and the ends of loops without a
// solver; what it cannot decide may go either way.
#include "analysis/host/conditions.h"

#include <xxhash.h>

enum { DEEPEST_FORM = 6, REMEMBERED_ATOMS = 2048 };

typedef struct Simplified {
    uint64_t question;
    const LinearForm *answer;
} Simplified;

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

static bool is_excluded(const Condition *known, const LinearForm *normal, int64_t number)
{
    for (; known; known = known->older)
        if (known->form == normal && known->excludes && known->range.low == number)
            return true;
    return false;
}

static Range narrow(const Condition *known, const LinearForm *normal, Range range)
{
    bool has_exclusions = false;
    for (const Condition *condition = known; condition; condition = condition->older) {
        if (condition->form != normal)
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

static Range range_within(Forms *forms, const Condition *known, const LinearForm *form, int depth);

static Range operation_range(Forms *forms, const Condition *known, const Atom *atom, int depth)
{
    Range left = range_within(forms, known, atom->operands[0], depth);
    Range right = range_within(forms, known, atom->operands[1], depth);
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

static Range atom_range(Forms *forms, const Condition *known, const Atom *atom, int depth)
{
    Range range = everything;
    if (atom->traits & TRAIT_BOOLEAN)
        range = (Range){0, 1};
    else if (atom->operation == OP_ADDRESS)
        range.low = 1;
    else if (atom->traits & (TRAIT_UNSIGNED | TRAIT_POINTER))
        range.low = 0;
    if (atom->operands[1] && depth > 0)
        range = intersect(range, operation_range(forms, known, atom, depth - 1));
    return narrow(known, atom->form, range);
}

static Range range_within(Forms *forms, const Condition *known, const LinearForm *form, int depth)
{
    Range sum = exactly(form->constant);
    for (int64_t i = 0; i < form->count; i++)
        sum =
            add_scaled(sum, form->addends[i].factor, atom_range(forms, known, form->addends[i].atom, depth));
    if (form->count < 2)
        return sum;
    int64_t factor = 1;
    const LinearForm *normal = form_normalize(forms, form, &factor);
    return intersect(sum, add_scaled(exactly(form->constant), factor, narrow(known, normal, everything)));
}

Range form_range(Forms *forms, const Condition *known, const LinearForm *form)
{
    return range_within(forms, known, form, 2);
}

static bool find_zero(Forms *forms, const LinearForm *form, const LinearForm **normal, int64_t *zero)
{
    int64_t factor = 1;
    *normal = form_normalize(forms, form, &factor);
    *zero = -bounded(form->constant) / factor;
    return bounded(form->constant) % factor == 0;
}

static Truth is_zero(Forms *forms, const Condition *known, const LinearForm *form)
{
    Range range = form_range(forms, known, form);
    if (range.low == 0 && range.high == 0)
        return TRUTH_YES;
    const LinearForm *normal = NULL;
    int64_t zero = 0;
    bool can_be = range.low <= 0 && range.high >= 0 && find_zero(forms, form, &normal, &zero) &&
                  !is_excluded(known, normal, zero);
    return can_be ? TRUTH_MAYBE : TRUTH_NO;
}

static Truth is_negative(Forms *forms, const Condition *known, const LinearForm *form)
{
    Range range = form_range(forms, known, form);
    return range.high < 0 ? TRUTH_YES : range.low >= 0 ? TRUTH_NO : TRUTH_MAYBE;
}

// `&` and `|` on truth values, of which one is known.
static const LinearForm *decide_logic(Forms *forms, const Condition *known, Atom atom)
{
    for (int i = 0; i < 2; i++) {
        const LinearForm *fixed = atom.operands[i], *other = atom.operands[!i];
        Range range = form_range(forms, known, other);
        bool is_truth = (range.low >= 0 && range.high <= 1) || (form_traits(other) & TRAIT_DOUBTFUL);
        if (fixed->count == 0 && (fixed->constant == 0 || (fixed->constant == 1 && is_truth)))
            return (fixed->constant == 1) == (atom.operation == OP_OR) ? fixed : other;
    }
    return NULL;
}

static const LinearForm *decide_operation(Forms *forms, const Condition *known, Atom atom)
{
    const LinearForm *left = atom.operands[0], *right = atom.operands[1];
    Truth answer = TRUTH_MAYBE;
    switch (atom.operation) {
    case OP_EQUAL:
    case OP_LESS:
        answer = (atom.operation == OP_EQUAL ? is_zero : is_negative)(forms, known, left);
        return answer == TRUTH_MAYBE ? NULL : form_constant(forms, answer == TRUTH_YES);
    case OP_SELECT:
        answer = is_zero(forms, known, left);
        return answer == TRUTH_MAYBE ? NULL : atom.operands[answer == TRUTH_YES ? 2 : 1];
    case OP_AND:
    case OP_OR:
        return decide_logic(forms, known, atom);
    case OP_REMAINDER:
        answer = is_negative(forms, known, form_subtract(forms, left, right));
        return answer == TRUTH_YES && is_negative(forms, known, left) == TRUTH_NO ? left : NULL;
    case OP_MINIMUM:
    case OP_MAXIMUM: {
        Range range = form_range(forms, known, form_subtract(forms, left, right));
        if (range.low < 0 && range.high > 0)
            return NULL;
        return (range.high <= 0) == (atom.operation == OP_MINIMUM) ? left : right;
    }
    default:
        return NULL;
    }
}

static const LinearForm *simplify_within(Forms *forms, const Condition *known, const LinearForm *form,
                                         int depth);

static const LinearForm *simplify_afresh(Forms *forms, const Condition *known, const Atom *atom, int depth)
{
    Range range = atom_range(forms, known, atom, 0);
    // A null pointer keeps its identity, as streams and buffers are compared by it.
    if (range.low == range.high && !(atom->traits & TRAIT_POINTER))
        return form_constant(forms, range.low);
    Atom simpler = *atom;
    if (!atom->operands[0] || depth == 0)
        return atom->form;
    for (int i = 0; i < ATOM_OPERANDS && atom->operands[i]; i++)
        simpler.operands[i] = simplify_within(forms, known, atom->operands[i], depth - 1);
    const LinearForm *decided = decide_operation(forms, known, simpler);
    return decided ? decided : form_operation(forms, simpler);
}

// Operands are shared within a form, and each search follows much the same paths as the one before.
static const LinearForm *simplify_atom(Forms *forms, const Condition *known, const Atom *atom, int depth)
{
    if (!atom->operands[0] || depth == 0)
        return simplify_afresh(forms, known, atom, depth);
    if (!forms->simplified)
        forms->simplified = ARENA_ARRAY(forms->arena, Simplified, REMEMBERED_ATOMS);
    const uint64_t parts[] = {known ? known->fingerprint : 0, (uint64_t)atom->id, (uint64_t)depth};
    uint64_t question = XXH3_64bits(parts, sizeof parts);
    Simplified *place = &forms->simplified[question % REMEMBERED_ATOMS];
    if (place->question != question || !place->answer) {
        const LinearForm *answer = simplify_afresh(forms, known, atom, depth);
        *place = (Simplified){question, answer};
    }
    return place->answer;
}

static const LinearForm *simplify_within(Forms *forms, const Condition *known, const LinearForm *form,
                                         int depth)
{
    const Atom *only = form_atom(form);
    if (only)
        return simplify_atom(forms, known, only, depth);
    const LinearForm *sum = form->count == 0 ? form : form_constant(forms, form->constant);
    for (int64_t i = 0; i < form->count; i++)
        sum = form_add(forms, sum, form->addends[i].factor,
                       simplify_atom(forms, known, form->addends[i].atom, depth));
    return sum;
}

const LinearForm *form_simplify(Forms *forms, const Condition *known, const LinearForm *form)
{
    return simplify_within(forms, known, form, DEEPEST_FORM);
}

Truth form_is_true(Forms *forms, const Condition *known, const LinearForm *form)
{
    return (Truth)(TRUTH_YES - is_zero(forms, known, form_simplify(forms, known, form)));
}

static bool assume_zero(Arena *arena, Forms *forms, const Condition **known, const LinearForm *form,
                        bool holds);

static Condition on_top_of(const Condition *older, Condition condition)
{
    const uint64_t parts[] = {older ? older->fingerprint : 0, (uintptr_t)condition.form,
                              (uint64_t)condition.range.low, (uint64_t)condition.range.high,
                              condition.excludes};
    condition.older = older;
    condition.fingerprint = XXH3_64bits(parts, sizeof parts);
    return condition;
}

// Once an unknown is fixed, the older conditions that mention it are stated again without it.
static bool restate(Arena *arena, Forms *forms, const Condition **known)
{
    Condition fixed = on_top_of(
        NULL, (Condition){.form = (*known)->form, .range = form_range(forms, *known, (*known)->form)});
    if (fixed.range.low != fixed.range.high)
        return fixed.range.low < fixed.range.high;
    for (const Condition *old = form_atom(fixed.form) ? (*known)->older : NULL; old; old = old->older) {
        const LinearForm *form = form_simplify(forms, &fixed, old->form);
        if (form == old->form)
            continue;
        bool holds = old->excludes
                         ? assume_zero(arena, forms, known, form_plus(forms, form, -old->range.low), false)
                         : assume_range(arena, forms, known, form, old->range);
        if (!holds)
            return false;
    }
    return true;
}

// From `i < n` and `i >= 0` follows `n >= 1`.
static bool spread(Arena *arena, Forms *forms, const Condition **known, const Condition *condition)
{
    const LinearForm *form = condition->form;
    for (int64_t i = 0; form->count == 2 && i < form->count; i++) {
        FormTerm own = form->addends[i], other = form->addends[!i];
        Range rest = atom_range(forms, *known, other.atom, 1);
        const LinearForm *part = form_add(forms, &(LinearForm){0}, own.factor, own.atom->form);
        if (!((own.atom->traits | other.atom->traits) & TRAIT_POINTER) &&
            !assume_range(arena, forms, known, part, add_scaled(condition->range, -other.factor, rest)))
            return false;
    }
    return true;
}

// A condition that tells nothing new is not kept, which also ends the restating.
static bool add_condition(Arena *arena, Forms *forms, const Condition **known, Condition condition)
{
    Range range = form_range(forms, *known, condition.form), common = intersect(range, condition.range);
    if (condition.excludes ? common.low > common.high || is_excluded(*known, condition.form, common.low)
                           : common.low == range.low && common.high == range.high)
        return true;
    condition = on_top_of(*known, condition);
    *known = arena_copy(arena, &condition, sizeof condition);
    return restate(arena, forms, known) && (condition.excludes || spread(arena, forms, known, &condition));
}

static int64_t floor_divide(int64_t number, int64_t divisor)
{
    if (number == UNBOUNDED || number == -UNBOUNDED)
        return number;
    return number / divisor - (number % divisor < 0);
}

bool assume_range(Arena *arena, Forms *forms, const Condition **known, const LinearForm *form, Range range)
{
    if (form->count == 0)
        return form->constant >= range.low && form->constant <= range.high;
    int64_t factor = 1;
    const LinearForm *normal = form_normalize(forms, form, &factor);
    range = add_scaled(range, -1, exactly(form->constant));
    if (factor < 0) {
        range = (Range){-range.high, -range.low};
        factor = -factor;
    }
    range = (Range){-floor_divide(-range.low, factor), floor_divide(range.high, factor)};
    return add_condition(arena, forms, known, (Condition){.form = normal, .range = range});
}

static bool assume_zero(Arena *arena, Forms *forms, const Condition **known, const LinearForm *form,
                        bool holds)
{
    if (holds)
        return assume_range(arena, forms, known, form, exactly(0));
    Condition condition = {.excludes = true};
    int64_t zero = 0;
    if (form->count == 0 || !find_zero(forms, form, &condition.form, &zero))
        return form->constant != 0;
    condition.range = exactly(zero);
    return add_condition(arena, forms, known, condition);
}

bool assume_truth(Arena *arena, Forms *forms, const Condition **known, const LinearForm *form, bool is_true)
{
    form = form_simplify(forms, *known, form);
    const Atom *atom = form_atom(form);
    if (!atom || !atom->operands[0])
        return assume_zero(arena, forms, known, form, !is_true);
    const LinearForm *const *operands = atom->operands;
    if (atom->operation == OP_EQUAL)
        return assume_truth(arena, forms, known, operands[0], !is_true);
    if (atom->operation == OP_LESS)
        return assume_range(arena, forms, known, operands[0],
                            is_true ? (Range){-UNBOUNDED, -1} : (Range){0, UNBOUNDED});
    if (!assume_zero(arena, forms, known, form, !is_true))
        return false;
    if (atom->operation == (is_true ? OP_AND : OP_OR))
        return assume_truth(arena, forms, known, operands[0], is_true) &&
               assume_truth(arena, forms, known, operands[1], is_true);
    // `a && b` and `a || b` as values: an arm that is the wrong constant was not chosen.
    for (int arm = 1; arm <= 2 && atom->operation == OP_SELECT; arm++)
        if (operands[arm]->count == 0 && (operands[arm]->constant != 0) != is_true)
            return assume_truth(arena, forms, known, operands[0], arm == 2) &&
                   assume_truth(arena, forms, known, operands[3 - arm], is_true);
    return true;
}

bool conditions_show_failure(const Condition *known)
{
    for (; known; known = known->older) {
        const Atom *atom = form_atom(known->form);
        if (atom && (atom->traits & TRAIT_STATUS) && known->excludes == (known->range.low == 0))
            return true;
    }
    return false;
}

bool conditions_test_result(const Condition *known, const Effect *after)
{
    for (; known; known = known->older)
        for (int64_t i = 0; i < known->form->count; i++) {
            const Atom *atom = known->form->addends[i].atom;
            if (atom->operation == OP_RESULT && atom->value->effect->id > after->id)
                return true;
        }
    return false;
}
