// A phi takes the operand that the path's history names, so a loop's counter is a number on the trips that
// are followed one by one.
#include "analysis/host/evaluation.h"

enum { MOST_PHIS = 16 };

// Finds the one pointer that every operand of a web of phis is an offset from.
static bool find_only_base(const Value *value, const Value **seen, int *seen_count, const Value **base)
{
    value = value->base;
    if (value->operation != OP_PHI && value->operation != OP_LOOP_EXIT) {
        bool agrees = !*base || *base == value;
        *base = value;
        return agrees;
    }
    for (int i = 0; i < *seen_count; i++)
        if (seen[i] == value)
            return true;
    if (*seen_count == MOST_PHIS)
        return false;
    seen[(*seen_count)++] = value;
    for (int i = 0; i < value->operand_count; i++)
        if (!find_only_base(value->operands[i], seen, seen_count, base))
            return false;
    return true;
}

// A pointer that moves about within one buffer still points into that buffer.
static const LinearForm *unknown_phi(FormContext context, const Value *phi)
{
    const Value *seen[MOST_PHIS], *base = NULL;
    int seen_count = 0;
    const LinearForm *whole = unknown_form(context, phi, TRAIT_DOUBTFUL);
    if (phi->type.kind != SCALAR_POINTER || !find_only_base(phi, seen, &seen_count, &base) || !base ||
        base->id > phi->id || base->operation == OP_CONSTANT)
        return whole;
    Atom offset = *form_atom(whole);
    offset.traits = TRAIT_DOUBTFUL | TRAIT_UNSIGNED;
    return form_add(forms_of(context), form_of(context, base), 1, form_of_atom(forms_of(context), offset));
}

// A field that is loaded again on each trip still has one value.
static bool varies_in(FormContext context, const Value *value, const Loop *loop)
{
    form_of(as_of(context, NULL), value);
    return value->loop && loop_contains(loop, value->loop) &&
           context.evaluator->host->depends_on_path[value->id];
}

// What a header's phi gains on each trip, or NULL if that is not the same every time.
static const LinearForm *step_of(FormContext context, const Value *phi)
{
    const Value *next = phi->operands[1];
    const LinearForm *step = form_constant(forms_of(context), 0);
    while (next != phi) {
        bool is_sum = next->operation == OP_ADD;
        if (!is_sum && next->operation != OP_SUBTRACT)
            return NULL;
        bool varies[] = {varies_in(context, next->operands[0], phi->block->loop),
                         varies_in(context, next->operands[1], phi->block->loop)};
        if (varies[0] == varies[1] || (varies[1] && !is_sum))
            return NULL;
        step =
            form_add(forms_of(context), step, is_sum ? 1 : -1, form_of(context, next->operands[varies[0]]));
        next = next->operands[varies[1]];
    }
    return step;
}

static const LinearForm *header_phi(FormContext context, const Value *phi, const History *entry)
{
    Forms *forms = forms_of(context);
    FormContext before = as_of(context, entry->older);
    bool is_first = entry->kind == ENTRY_FIRST_TRIP || entry->kind == ENTRY_ANY_TRIP;
    const LinearForm *start = form_of(before, phi->operands[is_first ? 0 : 1]);
    // Simplifying on each trip keeps what a loop accumulates shallow.
    const LinearForm *settled = form_simplify(forms, entry->known, start);
    if (entry->kind == ENTRY_FIRST_TRIP || entry->kind == ENTRY_NEXT_TRIP)
        return settled;
    const LinearForm *step = step_of(before, phi);
    if (step) {
        Atom counter = {.operation = OP_UNDEFINED,
                        .traits = TRAIT_UNSIGNED | (is_first ? 0 : TRAIT_SWEEPS),
                        .instance = entry->serial};
        return form_add(forms, start, 1, form_multiply(forms, step, form_of_atom(forms, counter)));
    }
    // What the last trip left unchanged, such as a poll's answer, is taken to stay so.
    if (!is_first && settled == form_simplify(forms, entry->known, form_of(before, phi)))
        return settled;
    return unknown_phi(context, phi);
}

// Which successor of a branch is the only way from it to a join through one predecessor, or -1.
static int side_of(const Flow *branch, const Flow *predecessor, const Block *join)
{
    const Block *first = join;
    for (const Flow *flow = predecessor; flow && flow != branch; flow = flow->dominator)
        first = flow->predecessor_count == 1 ? flow->block : NULL;
    for (int side = 0; side < branch->block->successor_count; side++)
        if (branch->block->successors[side] == first)
            return side;
    return -1;
}

static bool is_live_edge(const Flow *from, const Block *to)
{
    for (int side = 0; side < from->block->successor_count; side++)
        if (from->is_live && from->takes[side] && from->block->successors[side] == to)
            return true;
    return false;
}

// A join that the history does not mention: its operands may agree, or follow from one test.
static const LinearForm *join_phi(FormContext context, const Value *phi)
{
    const Flow *flows = context.evaluator->host->flows, *branch = flows[phi->block->id].dominator;
    const LinearForm *common = NULL, *sides[2] = {NULL, NULL};
    bool agree = true, follows_test = branch && branch->block->ending == END_BRANCH;
    for (int i = 0; i < phi->operand_count; i++) {
        const Flow *predecessor = &flows[phi->block->predecessors.items[i]->id];
        if (!is_live_edge(predecessor, phi->block) || phi->operands[i]->operation == OP_UNDEFINED)
            continue;
        const LinearForm *form = form_of(context, phi->operands[i]);
        agree &= !common || common == form;
        common = form;
        int side = follows_test ? side_of(branch, predecessor, phi->block) : -1;
        follows_test = side >= 0 && (!sides[side] || sides[side] == form);
        if (follows_test)
            sides[side] = form;
    }
    if (common && agree)
        return common;
    if (!follows_test || !sides[0] || !sides[1])
        return unknown_phi(context, phi);
    Atom choice = atom_for(phi);
    choice.operation = OP_SELECT;
    choice.operands[0] = form_of(context, branch->block->condition);
    choice.operands[1] = sides[0];
    choice.operands[2] = sides[1];
    return form_operation(forms_of(context), choice);
}

const LinearForm *phi_form(FormContext context, const Value *phi)
{
    const History *entry = latest_entry(context.history, phi->block);
    bool is_header = phi->block->loop && phi->block->loop->header == phi->block;
    if (!entry)
        return is_header ? unknown_phi(context, phi) : join_phi(context, phi);
    if (is_header)
        return header_phi(context, phi, entry);
    return form_of(as_of(context, entry->older), phi->operands[entry->predecessor]);
}
