// Compares spans by trying numbers: every unknown at an ordinary size, then each in turn small and huge. An
// answer counts only if all tries agree, which copes with products, quotients and minima alike.
#include "analysis/host/overlap.h"

enum { MOST_UNKNOWNS = 12, DEEPEST_FORM = 8, MOST_SWEEPS = 4 };
enum { SMALL = 12, ORDINARY = 6720, HUGE = 6720 * 6720 * 8 };

typedef struct {
    Forms *forms;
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
    Range range = form_range(trial->forms, trial->known, form_of_atom(trial->forms, *atom));
    int64_t number = index == trial->varied ? trial->variation : ORDINARY;
    if (number == SMALL && range.high <= SMALL && range.low > -UNBOUNDED)
        return range.low;
    return number < range.low ? range.low : number > range.high ? range.high : number;
}

static int64_t form_value(Trial *trial, const LinearForm *form, int depth)
{
    uint64_t sum = (uint64_t)form->constant;
    for (int64_t i = 0; i < form->count; i++) {
        const Atom *atom = form->addends[i].atom;
        int64_t number = 0;
        bool is_computed = depth > 0 && atom->operands[1] && atom->operation != OP_REMAINDER &&
                           fold_numbers(atom->operation, 1, 1, &number) &&
                           fold_numbers(atom->operation, form_value(trial, atom->operands[0], depth - 1),
                                        form_value(trial, atom->operands[1], depth - 1), &number);
        sum +=
            (uint64_t)form->addends[i].factor * (uint64_t)(is_computed ? number : unknown_value(trial, atom));
    }
    return (int64_t)sum / 2 > UNBOUNDED / 2 || (int64_t)sum / 2 < -UNBOUNDED / 2 ? 0 : (int64_t)sum;
}

static const FormTerm *newest_sweep(const LinearForm *form)
{
    for (int64_t i = form->count - 1; i >= 0; i--)
        if (form->addends[i].atom->traits & TRAIT_SWEEPS)
            return &form->addends[i];
    return NULL;
}

// What one condition makes of an atom at most (sign 1) or at least (sign -1); NULL if it does not say.
static const LinearForm *bound_from(Forms *forms, const Condition *condition, const Atom *atom, int sign)
{
    const FormTerm *addend = newest_sweep(condition->form);
    if (!addend || addend->atom != atom)
        return NULL;
    bool uses_high = (addend->factor > 0) == (sign > 0);
    int64_t limit = uses_high ? condition->range.high : condition->range.low;
    // A loop that runs until its counter equals something has not got there yet.
    if (condition->excludes ? sign < 0 : limit == UNBOUNDED || limit == -UNBOUNDED)
        return NULL;
    const LinearForm *rest = form_add(forms, condition->form, -addend->factor, form_of_atom(forms, *atom));
    const LinearForm *scaled = form_subtract(forms, form_constant(forms, limit), rest);
    scaled = form_add(forms, form_constant(forms, -condition->excludes), addend->factor > 0 ? 1 : -1, scaled);
    const LinearForm *divisor = form_constant(forms, addend->factor > 0 ? addend->factor : -addend->factor);
    return form_operation(forms, (Atom){.operation = OP_DIVIDE, .operands = {scaled, divisor}});
}

static const LinearForm *atom_bound(Forms *forms, const Condition *known, const Atom *atom, int sign)
{
    const LinearForm *bound = sign < 0 ? form_constant(forms, 0) : NULL;
    for (; known; known = known->older) {
        const LinearForm *other = bound_from(forms, known, atom, sign);
        Atom tighter = {.operation = sign > 0 ? OP_MINIMUM : OP_MAXIMUM, .operands = {bound, other}};
        if (other)
            bound = bound ? form_operation(forms, tighter) : other;
    }
    return bound;
}

// The highest (sign 1) or lowest (sign -1) value of a form over the loops that it moves with, or NULL.
static const LinearForm *extreme(Forms *forms, const Condition *known, const LinearForm *form, int sign)
{
    for (int round = 0; round < MOST_SWEEPS; round++) {
        const FormTerm *addend = newest_sweep(form);
        if (!addend)
            return form;
        const LinearForm *bound = atom_bound(forms, known, addend->atom, addend->factor > 0 ? sign : -sign);
        if (!bound)
            return NULL;
        form = form_add(forms, form, addend->factor,
                        form_subtract(forms, bound, form_of_atom(forms, *addend->atom)));
    }
    return NULL;
}

// Different fields of the elements of one array.
static bool interleave(const LinearForm *distance, ByteSpan fixed, ByteSpan moving)
{
    int64_t stride = form_stride(distance);
    if (stride == 0 || fixed.size->count > 0 || moving.size->count > 0)
        return false;
    int64_t residue = distance->constant % stride + (distance->constant % stride < 0 ? stride : 0);
    return residue >= fixed.size->constant && moving.size->constant <= stride - residue;
}

// What a loop that was not followed left behind is no size that can be presumed ordinary.
static bool has_lost_track(const LinearForm *start)
{
    for (int64_t i = 0; i < start->count; i++)
        if (start->addends[i].atom->operation == OP_PHI && start->addends[i].atom != form_root(start))
            return true;
    return false;
}

// A test such as `i % 2` leaves out trips that a sweep would count.
static bool skips_trips(const Condition *known, const LinearForm *distance)
{
    for (; known && newest_sweep(distance); known = known->older)
        for (int64_t i = 0; i < known->form->count; i++) {
            const Atom *atom = known->form->addends[i].atom;
            if (atom->operation == OP_REMAINDER && (form_traits(atom->operands[0]) & TRAIT_SWEEPS))
                return true;
        }
    return false;
}

static Truth try_numbers(Trial *trial, const LinearForm *low, const LinearForm *high, ByteSpan fixed,
                         ByteSpan moving)
{
    bool seen[2] = {false, false};
    for (int round = 0; round <= 2 * trial->unknown_count; round++) {
        trial->varied = round == 0 ? -1 : (round - 1) / 2;
        trial->variation = round % 2 ? SMALL : HUGE;
        int64_t first = form_value(trial, low, DEEPEST_FORM), last = form_value(trial, high, DEEPEST_FORM);
        int64_t fixed_size = form_value(trial, fixed.size, DEEPEST_FORM);
        int64_t moving_size = form_value(trial, moving.size, DEEPEST_FORM);
        if (fixed_size > 0 && moving_size > 0 && first <= last)
            seen[first < fixed_size && last + moving_size > 0] = true;
    }
    return trial->is_lost || seen[0] == seen[1] ? TRUTH_MAYBE : seen[1] ? TRUTH_YES : TRUTH_NO;
}

Truth spans_overlap(Forms *forms, const Condition *known, ByteSpan fixed, ByteSpan moving)
{
    const Atom *root = form_root(fixed.start);
    if (!root || root != form_root(moving.start))
        return TRUTH_NO;
    const LinearForm *distance = form_subtract(forms, moving.start, fixed.start);
    if (distance->count == 0 && distance->constant == 0)
        return TRUTH_YES;
    if (interleave(distance, fixed, moving))
        return TRUTH_NO;
    Trial trial = {.forms = forms, .known = known};
    const LinearForm *low = extreme(forms, known, distance, -1), *high = extreme(forms, known, distance, 1);
    if (low && high) {
        Truth answer = try_numbers(&trial, low, high, fixed, moving);
        return answer == TRUTH_YES && ((has_lost_track(moving.start) && has_lost_track(distance)) ||
                                       skips_trips(known, distance))
                   ? TRUTH_MAYBE
                   : answer;
    }
    // With no end in sight, only the start can rule an overlap out.
    const LinearForm *far = form_constant(forms, UNBOUNDED / 2);
    return low && try_numbers(&trial, low, far, fixed, moving) == TRUTH_NO ? TRUTH_NO : TRUTH_MAYBE;
}
