// Building forms, with constants folded and products multiplied out.
#include "analysis/host/forms.h"

#include <string.h>

// A longer sum becomes one opaque atom, so that a chain of additions costs linear time.
enum { LONGEST_SUM = 12 };

typedef struct {
    int64_t constant, count;
    FormTerm addends[2 * LONGEST_SUM];
} Draft;

static int64_t wrapping_add(int64_t left, int64_t factor, int64_t right)
{
    return (int64_t)((uint64_t)left + (uint64_t)factor * (uint64_t)right);
}

static const LinearForm *intern(Forms *forms, const Draft *draft)
{
    size_t size = sizeof(LinearForm) + sizeof(FormTerm) * (size_t)draft->count;
    void **slot = map_slot(forms->arena, &forms->forms, draft, size);
    if (!*slot)
        *slot = arena_copy(forms->arena, draft, size);
    return *slot;
}

const LinearForm *form_constant(Forms *forms, int64_t number)
{
    Draft draft;
    draft.constant = number;
    draft.count = 0;
    return intern(forms, &draft);
}

const LinearForm *form_of_atom(Forms *forms, Atom atom)
{
    Atom **known = (Atom **)map_slot(forms->arena, &forms->atoms, &atom, offsetof(Atom, id));
    if (!*known) {
        atom.id = forms->atom_count++;
        *known = arena_copy(forms->arena, &atom, sizeof atom);
        (*known)->form = intern(forms, &(Draft){.count = 1, .addends = {{*known, 1}}});
    }
    return (*known)->form;
}

static const LinearForm *abbreviate(Forms *forms, const LinearForm *sum)
{
    const Atom *root = form_root(sum);
    const LinearForm *rest = form_of_atom(forms, (Atom){.operation = OP_UNDEFINED, .identity = sum});
    return root ? form_add(forms, rest, 1, root->form) : rest;
}

const LinearForm *form_add(Forms *forms, const LinearForm *left, int64_t factor, const LinearForm *right)
{
    Draft sum;
    sum.constant = wrapping_add(left->constant, factor, right->constant);
    sum.count = 0;
    for (int64_t i = 0, j = 0; i < left->count || j < right->count;) {
        int64_t left_id = i < left->count ? left->addends[i].atom->id : INT64_MAX;
        int64_t right_id = j < right->count ? right->addends[j].atom->id : INT64_MAX;
        FormTerm addend = left_id <= right_id ? left->addends[i++] : (FormTerm){right->addends[j].atom, 0};
        if (right_id <= left_id)
            addend.factor = wrapping_add(addend.factor, factor, right->addends[j++].factor);
        if (addend.factor != 0 && addend.factor != INT64_MIN)
            sum.addends[sum.count++] = addend;
    }
    const LinearForm *form = intern(forms, &sum);
    return form->count > LONGEST_SUM ? abbreviate(forms, form) : form;
}

const LinearForm *form_plus(Forms *forms, const LinearForm *form, int64_t number)
{
    return number == 0 ? form : form_add(forms, form, 1, &(LinearForm){.constant = number});
}

const LinearForm *form_subtract(Forms *forms, const LinearForm *left, const LinearForm *right)
{
    return form_add(forms, left, -1, right);
}

static const LinearForm *product(Forms *forms, const Atom *left, const Atom *right)
{
    if (left->id > right->id)
        return product(forms, right, left);
    unsigned traits =
        ((left->traits | right->traits) & TRAIT_SWEEPS) | (left->traits & right->traits & TRAIT_UNSIGNED);
    return form_of_atom(
        forms, (Atom){.operation = OP_MULTIPLY, .traits = traits, .operands = {left->form, right->form}});
}

const LinearForm *form_multiply(Forms *forms, const LinearForm *left, const LinearForm *right)
{
    const LinearForm *sum = form_add(forms, &(LinearForm){0}, left->constant, right);
    for (int64_t i = 0; i < left->count; i++) {
        FormTerm outer = left->addends[i];
        sum = form_add(forms, sum, wrapping_add(0, outer.factor, right->constant), outer.atom->form);
        for (int64_t j = 0; j < right->count; j++)
            sum = form_add(forms, sum, wrapping_add(0, outer.factor, right->addends[j].factor),
                           product(forms, outer.atom, right->addends[j].atom));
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

static const LinearForm *divide_exactly(Forms *forms, const LinearForm *form, int64_t divisor)
{
    if (divisor == 0)
        return form;
    Draft quotient = {.constant = form->constant / divisor, .count = form->count};
    for (int64_t i = 0; i < form->count; i++)
        quotient.addends[i] = (FormTerm){form->addends[i].atom, form->addends[i].factor / divisor};
    return intern(forms, &quotient);
}

// Folds an operation whose second operand is a number; NULL if nothing is gained.
static const LinearForm *fold_by_number(Forms *forms, Atom atom, int64_t number)
{
    const LinearForm *left = atom.operands[0];
    bool is_mask = atom.operation == OP_AND && number > 0 && number < INT32_MAX && !(number & (number + 1));
    if (is_mask && !(form_atom(left) && (form_atom(left)->traits & TRAIT_BOOLEAN))) {
        atom.operation = OP_REMAINDER;
        atom.operands[1] = form_constant(forms, ++number);
    }
    if (atom.operation == OP_SHIFT_LEFT && number >= 0 && number < 62)
        return form_add(forms, &(LinearForm){0}, (int64_t)1 << number, left);
    if (atom.operation == OP_AND && number == 0)
        return atom.operands[1];
    if ((atom.operation == OP_OR || atom.operation == OP_XOR) && number == 0)
        return left;
    if (atom.operation == OP_DIVIDE && number > 0 && form_stride(left) % number == 0 &&
        left->constant % number == 0)
        return divide_exactly(forms, left, number);
    if (atom.operation != OP_REMAINDER || number <= 0)
        return NULL;
    // Indices are not negative, so (i + 2) % 2 is i % 2.
    int64_t residue = (left->constant % number + (left->constant % number < 0 ? number : 0));
    if (form_stride(left) % number == 0)
        return form_constant(forms, residue);
    atom.operands[0] =
        form_add(forms, form_plus(forms, left, residue), -1, &(LinearForm){.constant = left->constant});
    return form_of_atom(forms, atom);
}

// A choice between two places in one buffer is a choice of offset.
static const LinearForm *choice(Forms *forms, Atom atom)
{
    const Atom *root = form_root(atom.operands[1]);
    if (!root || root != form_root(atom.operands[2]))
        return form_of_atom(forms, atom);
    atom.traits &= ~(unsigned)TRAIT_POINTER;
    atom.operands[1] = form_offset(forms, atom.operands[1]);
    atom.operands[2] = form_offset(forms, atom.operands[2]);
    return form_add(forms, root->form, 1, form_of_atom(forms, atom));
}

const LinearForm *form_operation(Forms *forms, Atom atom)
{
    const LinearForm *left = atom.operands[0], *right = atom.operands[1];
    int64_t number = 0;
    switch (atom.operation) {
    case OP_MULTIPLY:
        return form_multiply(forms, left, right);
    case OP_LOAD: {
        const LinearForm *content = atom.identity ? NULL : map_get_pair(&forms->cells, left, NULL);
        return content ? content : form_of_atom(forms, atom);
    }
    case OP_SELECT:
        if (left->count == 0)
            return left->constant ? right : atom.operands[2];
        return right == atom.operands[2] ? right : choice(forms, atom);
    case OP_MINIMUM:
    case OP_MAXIMUM: {
        const LinearForm *difference = form_subtract(forms, left, right);
        if (difference->count == 0)
            return (difference->constant < 0) == (atom.operation == OP_MINIMUM) ? left : right;
        return form_of_atom(forms, atom);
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
        return form_of_atom(forms, atom);
    if (left->count == 0 &&
        fold_numbers(atom.operation, left->constant, right ? right->constant : 0, &number))
        return form_constant(forms, number);
    const LinearForm *folded = right ? fold_by_number(forms, atom, right->constant) : NULL;
    return folded ? folded : form_of_atom(forms, atom);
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

int64_t form_stride(const LinearForm *form)
{
    int64_t stride = 0;
    for (int64_t i = 0; i < form->count; i++)
        stride = common_divisor(stride, form->addends[i].factor);
    return stride;
}

const LinearForm *form_normalize(Forms *forms, const LinearForm *form, int64_t *factor)
{
    *factor = form->count == 0 ? 1 : form_stride(form) * (form->addends[0].factor < 0 ? -1 : 1);
    if (*factor == 1 && form->constant == 0)
        return form;
    return divide_exactly(forms, form_add(forms, form, -1, &(LinearForm){.constant = form->constant}),
                          *factor);
}

const Atom *form_atom(const LinearForm *form)
{
    return form->count == 1 && form->constant == 0 && form->addends[0].factor == 1 ? form->addends[0].atom
                                                                                   : NULL;
}

const Atom *form_root(const LinearForm *address)
{
    for (int64_t i = 0; i < address->count; i++)
        if ((address->addends[i].atom->traits & TRAIT_POINTER) && address->addends[i].factor == 1)
            return address->addends[i].atom;
    return NULL;
}

const LinearForm *form_offset(Forms *forms, const LinearForm *address)
{
    const Atom *root = form_root(address);
    return root ? form_subtract(forms, address, root->form) : address;
}

static unsigned traits_within(const LinearForm *form, int depth)
{
    unsigned traits = 0;
    for (int64_t i = 0; i < form->count; i++) {
        const Atom *atom = form->addends[i].atom;
        traits |= atom->traits;
        for (int j = 0; j < ATOM_OPERANDS && depth > 0 && atom->operation != OP_LOAD; j++)
            if (atom->operands[j])
                traits |= traits_within(atom->operands[j], depth - 1);
    }
    return traits;
}

unsigned form_traits(const LinearForm *form)
{
    return traits_within(form, 4);
}
