// Building terms, with constants folded and products multiplied out.
#include "analysis/host/terms.h"

#include <string.h>

// A longer sum becomes one opaque atom, so that a chain of additions costs linear time.
enum { LONGEST_SUM = 12 };

typedef struct {
    int64_t constant, count;
    Addend addends[2 * LONGEST_SUM];
} Draft;

static int64_t wrapping_add(int64_t left, int64_t factor, int64_t right)
{
    return (int64_t)((uint64_t)left + (uint64_t)factor * (uint64_t)right);
}

static const Term *intern(Terms *terms, const Draft *draft)
{
    size_t size = sizeof(Term) + sizeof(Addend) * (size_t)draft->count;
    void **slot = map_slot(terms->arena, &terms->terms, draft, size);
    if (!*slot)
        *slot = arena_copy(terms->arena, draft, size);
    return *slot;
}

const Term *term_constant(Terms *terms, int64_t number)
{
    return intern(terms, &(Draft){.constant = number});
}

static const Term *single(Terms *terms, const Atom *atom)
{
    return intern(terms, &(Draft){.count = 1, .addends = {{atom, 1}}});
}

const Term *term_of_atom(Terms *terms, Atom atom)
{
    void **slot = map_slot(terms->arena, &terms->atoms, &atom, offsetof(Atom, id));
    if (!*slot) {
        atom.id = terms->atom_count++;
        *slot = arena_copy(terms->arena, &atom, sizeof atom);
    }
    return single(terms, *slot);
}

static const Term *abbreviate(Terms *terms, const Term *sum)
{
    const Atom *root = term_root(sum);
    const Term *rest = term_of_atom(terms, (Atom){.operation = OP_UNDEFINED, .identity = sum});
    return root ? term_add(terms, rest, 1, single(terms, root)) : rest;
}

const Term *term_add(Terms *terms, const Term *left, int64_t factor, const Term *right)
{
    Draft sum;
    sum.constant = wrapping_add(left->constant, factor, right->constant);
    sum.count = 0;
    for (int64_t i = 0, j = 0; i < left->count || j < right->count;) {
        int64_t left_id = i < left->count ? left->addends[i].atom->id : INT64_MAX;
        int64_t right_id = j < right->count ? right->addends[j].atom->id : INT64_MAX;
        Addend addend = left_id <= right_id ? left->addends[i++] : (Addend){right->addends[j].atom, 0};
        if (right_id <= left_id)
            addend.factor = wrapping_add(addend.factor, factor, right->addends[j++].factor);
        if (addend.factor != 0 && addend.factor != INT64_MIN)
            sum.addends[sum.count++] = addend;
    }
    const Term *term = intern(terms, &sum);
    return term->count > LONGEST_SUM ? abbreviate(terms, term) : term;
}

const Term *term_plus(Terms *terms, const Term *term, int64_t number)
{
    return number == 0 ? term : term_add(terms, term, 1, &(Term){.constant = number});
}

const Term *term_subtract(Terms *terms, const Term *left, const Term *right)
{
    return term_add(terms, left, -1, right);
}

static const Term *product(Terms *terms, const Atom *left, const Atom *right)
{
    if (left->id > right->id)
        return product(terms, right, left);
    unsigned traits =
        ((left->traits | right->traits) & TRAIT_SWEEPS) | (left->traits & right->traits & TRAIT_UNSIGNED);
    return term_of_atom(terms, (Atom){.operation = OP_MULTIPLY,
                                      .traits = traits,
                                      .operands = {single(terms, left), single(terms, right)}});
}

const Term *term_multiply(Terms *terms, const Term *left, const Term *right)
{
    const Term *sum = term_add(terms, &(Term){0}, left->constant, right);
    for (int64_t i = 0; i < left->count; i++) {
        Addend outer = left->addends[i];
        sum = term_add(terms, sum, wrapping_add(0, outer.factor, right->constant), single(terms, outer.atom));
        for (int64_t j = 0; j < right->count; j++)
            sum = term_add(terms, sum, wrapping_add(0, outer.factor, right->addends[j].factor),
                           product(terms, outer.atom, right->addends[j].atom));
    }
    return sum;
}

bool fold_numbers(Operator operation, int64_t left, int64_t right, int64_t *result)
{
    bool divides = right != 0 && right != -1;
    bool shifts = right >= 0 && right < 63;
    switch (operation) {
    case OP_MULTIPLY:
        *result = wrapping_add(0, left, right);
        return true;
    case OP_DIVIDE:
        *result = divides ? left / right : 0;
        return divides;
    case OP_REMAINDER:
        *result = divides ? left % right : 0;
        return divides;
    case OP_SHIFT_LEFT:
        *result = shifts ? (int64_t)((uint64_t)left << right) : 0;
        return shifts;
    case OP_SHIFT_RIGHT:
        *result = shifts ? left >> right : 0;
        return shifts;
    case OP_AND:
        *result = left & right;
        return true;
    case OP_OR:
        *result = left | right;
        return true;
    case OP_XOR:
        *result = left ^ right;
        return true;
    case OP_MINIMUM:
        *result = left < right ? left : right;
        return true;
    case OP_MAXIMUM:
        *result = left > right ? left : right;
        return true;
    case OP_EQUAL:
        *result = left == 0;
        return true;
    case OP_LESS:
        *result = left < 0;
        return true;
    default:
        return false;
    }
}

static const Term *divide_exactly(Terms *terms, const Term *term, int64_t divisor)
{
    Draft quotient = {.constant = term->constant / divisor, .count = term->count};
    for (int64_t i = 0; i < term->count; i++)
        quotient.addends[i] = (Addend){term->addends[i].atom, term->addends[i].factor / divisor};
    return intern(terms, &quotient);
}

// Folds an operation whose second operand is a number; NULL if nothing is gained.
static const Term *fold_by_number(Terms *terms, Atom atom, int64_t number)
{
    const Term *left = atom.operands[0];
    bool is_mask = atom.operation == OP_AND && number > 0 && number < INT32_MAX && !(number & (number + 1));
    if (is_mask && !(term_atom(left) && (term_atom(left)->traits & TRAIT_BOOLEAN))) {
        atom.operation = OP_REMAINDER;
        atom.operands[1] = term_constant(terms, ++number);
    }
    if (atom.operation == OP_SHIFT_LEFT && number >= 0 && number < 62)
        return term_add(terms, &(Term){0}, (int64_t)1 << number, left);
    if (atom.operation == OP_AND && number == 0)
        return atom.operands[1];
    if ((atom.operation == OP_OR || atom.operation == OP_XOR) && number == 0)
        return left;
    if (atom.operation == OP_DIVIDE && number > 0 && term_stride(left) % number == 0 &&
        left->constant % number == 0)
        return divide_exactly(terms, left, number);
    if (atom.operation != OP_REMAINDER || number <= 0)
        return NULL;
    // Indices are not negative, so (i + 2) % 2 is i % 2.
    int64_t residue = (left->constant % number + (left->constant % number < 0 ? number : 0));
    if (term_stride(left) % number == 0)
        return term_constant(terms, residue);
    atom.operands[0] =
        term_add(terms, term_plus(terms, left, residue), -1, &(Term){.constant = left->constant});
    return term_of_atom(terms, atom);
}

// A choice between two places in one buffer is a choice of offset.
static const Term *choice(Terms *terms, Atom atom)
{
    const Atom *root = term_root(atom.operands[1]);
    if (!root || root != term_root(atom.operands[2]))
        return term_of_atom(terms, atom);
    atom.traits &= ~(unsigned)TRAIT_POINTER;
    atom.operands[1] = term_offset(terms, atom.operands[1]);
    atom.operands[2] = term_offset(terms, atom.operands[2]);
    return term_add(terms, single(terms, root), 1, term_of_atom(terms, atom));
}

const Term *term_operation(Terms *terms, Atom atom)
{
    const Term *left = atom.operands[0], *right = atom.operands[1];
    int64_t number = 0;
    switch (atom.operation) {
    case OP_MULTIPLY:
        return term_multiply(terms, left, right);
    case OP_LOAD: {
        const Term *content = atom.identity ? NULL : map_get_pair(&terms->cells, left, NULL);
        return content ? content : term_of_atom(terms, atom);
    }
    case OP_SELECT:
        if (left->count == 0)
            return left->constant ? right : atom.operands[2];
        return right == atom.operands[2] ? right : choice(terms, atom);
    case OP_MINIMUM:
    case OP_MAXIMUM: {
        const Term *difference = term_subtract(terms, left, right);
        if (difference->count == 0)
            return (difference->constant < 0) == (atom.operation == OP_MINIMUM) ? left : right;
        return term_of_atom(terms, atom);
    }
    case OP_DIVIDE:
    case OP_REMAINDER:
        if (left->count == 0 && left->constant == 0)
            return left;
        break;
    default:
        break;
    }
    if (!left || (right && right->count > 0))
        return term_of_atom(terms, atom);
    if (left->count == 0 &&
        fold_numbers(atom.operation, left->constant, right ? right->constant : 0, &number))
        return term_constant(terms, number);
    const Term *folded = right ? fold_by_number(terms, atom, right->constant) : NULL;
    return folded ? folded : term_of_atom(terms, atom);
}

int64_t common_divisor(int64_t left, int64_t right)
{
    while (right != 0) {
        int64_t remainder = left % right;
        left = right;
        right = remainder;
    }
    return left < 0 ? -left : left;
}

int64_t term_stride(const Term *term)
{
    int64_t stride = 0;
    for (int64_t i = 0; i < term->count; i++)
        stride = common_divisor(stride, term->addends[i].factor);
    return stride;
}

const Term *term_normalize(Terms *terms, const Term *term, int64_t *factor)
{
    *factor = term->count == 0 ? 1 : term_stride(term) * (term->addends[0].factor < 0 ? -1 : 1);
    if (*factor == 1 && term->constant == 0)
        return term;
    return divide_exactly(terms, term_add(terms, term, -1, &(Term){.constant = term->constant}), *factor);
}

const Atom *term_atom(const Term *term)
{
    return term->count == 1 && term->constant == 0 && term->addends[0].factor == 1 ? term->addends[0].atom
                                                                                   : NULL;
}

const Atom *term_root(const Term *address)
{
    for (int64_t i = 0; i < address->count; i++)
        if ((address->addends[i].atom->traits & TRAIT_POINTER) && address->addends[i].factor == 1)
            return address->addends[i].atom;
    return NULL;
}

const Term *term_offset(Terms *terms, const Term *address)
{
    const Atom *root = term_root(address);
    return root ? term_subtract(terms, address, single(terms, root)) : address;
}

static unsigned traits_within(const Term *term, int depth)
{
    unsigned traits = 0;
    for (int64_t i = 0; i < term->count; i++) {
        const Atom *atom = term->addends[i].atom;
        traits |= atom->traits;
        for (int j = 0; j < ATOM_OPERANDS && depth > 0 && atom->operation != OP_LOAD; j++)
            if (atom->operands[j])
                traits |= traits_within(atom->operands[j], depth - 1);
    }
    return traits;
}

unsigned term_traits(const Term *term)
{
    return traits_within(term, 4);
}
