// Which lanes a warp intrinsic's mask names, and which lane a shuffle reads.
#include "analysis/kernel/launch_analysis.h"

static const Term *has_bit(Encoder *encoder, const Term *mask, const Term *lane)
{
    Terms *terms = encoder->terms;
    const Term *has = term_boolean(terms, false);
    int64_t bits = 0;
    bool is_constant = term_is_constant(mask, &bits);
    for (int first = 0, last = 0; first < WARP_SIZE; first = ++last) {
        const Term *bit =
            term_modulo(terms, term_divide(terms, mask, term_constant(terms, (int64_t)1 << first)),
                        term_constant(terms, 2));
        while (is_constant && last + 1 < WARP_SIZE &&
               !(((uint64_t)bits ^ (uint64_t)bits >> 1) & (uint64_t)1 << last))
            last++;
        has = term_or(terms, has,
                      term_and(terms, term_between(terms, lane, first, last), term_as_condition(terms, bit)));
    }
    return has;
}

static const Term *vote_names(Encoder *encoder, const Moment *moment, const Effect *vote, ThreadName thread)
{
    Terms *terms = encoder->terms;
    const Moment *other = moment_of_thread(encoder, moment, thread);
    const Term *is_there = encode_reach(encoder, other, vote->block);
    if (vote->instruction->sync.kind == SYNC_ACTIVE_MASK)
        return is_there;
    const Term *takes_part = vote->instruction->sync.kind == SYNC_BALLOT
                                 ? mask_names(encoder, moment, vote->operands[SYNC_MASK], thread)
                                 : NULL;
    if (!takes_part)
        return NULL;
    return term_and(terms, term_and(terms, is_there, takes_part),
                    encode_condition(encoder, other, vote->operands[SYNC_VALUE]));
}

static bool is_result(const Value *value)
{
    return value->operation == OP_RESULT;
}

static const Term *join_names(Encoder *encoder, const Moment *moment, const Value *phi, ThreadName thread)
{
    const Term *names = term_boolean(encoder->terms, false);
    for (int i = 0; names && i < phi->operand_count; i++) {
        const Term *arm = mask_names(encoder, moment, phi->operands[i], thread);
        names =
            arm ? term_or(encoder->terms, names,
                          term_and(encoder->terms, encode_entry(encoder, moment, phi->block, (size_t)i), arm))
                : NULL;
    }
    return names;
}

const Term *mask_names(Encoder *encoder, const Moment *moment, const Value *mask, ThreadName thread)
{
    Terms *terms = encoder->terms;
    if (!find_among_inputs(encoder->arena, mask, is_result)) {
        const Term *bits = encode_integer(encoder, moment, mask);
        bool is_known =
            !term_needs_data(bits) && (!term_is_setting(bits) || !(bits->roles & 1U << SYMBOL_SIZE));
        return is_known ? has_bit(encoder, bits, encode_lane(encoder, thread)) : NULL;
    }
    if (mask->operation == OP_RESULT)
        return mask->effect->kind == EFFECT_SYNC ? vote_names(encoder, moment, mask->effect, thread) : NULL;
    if (mask->operation == OP_PHI && !(mask->loop && mask->loop->header == mask->block))
        return join_names(encoder, moment, mask, thread);
    if (mask->operation < OP_AND || mask->operation > OP_XOR)
        return NULL;
    const Term *left = mask_names(encoder, moment, mask->operands[0], thread),
               *right = mask_names(encoder, moment, mask->operands[1], thread);
    if (!left || !right)
        return NULL;
    const Term *both = term_and(terms, left, right), *either = term_or(terms, left, right);
    return mask->operation == OP_AND  ? both
           : mask->operation == OP_OR ? either
                                      : term_and(terms, either, term_not(terms, both));
}

// Whether the first thread goes on to keep, store or test something computed from the value.
static const Term *is_used(Encoder *encoder, const Moment *moment, const Value *result)
{
    const Graph *graph = encoder->launch->graph;
    Terms *terms = encoder->terms;
    bool *is_derived = ARENA_ARRAY(encoder->arena, bool, graph->values.count);
    is_derived[result->id] = true;
    for (size_t id = (size_t)result->id + 1; id < graph->values.count; id++)
        for (int i = 0;
             graph->values.items[id]->operation != OP_PHI && i < graph->values.items[id]->operand_count; i++)
            is_derived[id] |= is_derived[graph->values.items[id]->operands[i]->id];
    const Term *used = term_boolean(terms, false);
    FOR_EACH (each, graph->blocks) {
        const Block *block = *each;
        bool uses = block->ending == END_BRANCH && is_derived[block->condition->id];
        FOR_EACH (effect, block->effects)
            for (int i = 0; i < (*effect)->operand_count; i++)
                uses |= is_derived[(*effect)->operands[i]->id];
        if (uses)
            used = term_or(terms, used, encode_reach(encoder, moment, block));
        FOR_EACH (phi, block->phis)
            for (int i = 0; i < (*phi)->operand_count; i++)
                if (is_derived[(*phi)->operands[i]->id])
                    used = term_or(terms, used, encode_reach(encoder, moment, block->predecessors.items[i]));
    }
    return used;
}

const Term *shuffle_source(Encoder *encoder, const Moment *moment, const Effect *shuffle)
{
    Terms *terms = encoder->terms;
    SyncKind kind = shuffle->instruction->sync.kind;
    int64_t width = 0;
    if (!sync_is_shuffle(kind) || !value_is_constant(shuffle->operands[SYNC_WIDTH], &width) || width < 1)
        return NULL;
    const Term *own = encode_lane(encoder, THREAD_FIRST), *size = term_constant(terms, width);
    const Term *operand = encode_integer(encoder, moment, shuffle->operands[SYNC_LANE]);
    if (term_needs_data(operand))
        return NULL;
    if (kind == SYNC_SHUFFLE)
        return term_add(terms, term_subtract(terms, own, term_modulo(terms, own, size)),
                        term_modulo(terms, operand, size));
    if (kind == SYNC_SHUFFLE_XOR)
        return encode_operator(terms, &(Value){.operation = OP_XOR, .type = INT_SCALAR}, own, operand);
    return (kind == SYNC_SHUFFLE_DOWN ? term_add : term_subtract)(terms, own, operand);
}

const Term *shuffle_reads_second(Encoder *encoder, const Moment *moment, const Effect *shuffle)
{
    Terms *terms = encoder->terms;
    const Term *source = shuffle_source(encoder, moment, shuffle);
    if (!source)
        return NULL;
    const Term *reads = term_and(terms, term_equal(terms, source, encode_lane(encoder, THREAD_SECOND)),
                                 encode_same_group(encoder, shuffle->operands[SYNC_WIDTH]->number));
    return term_and(terms, reads, is_used(encoder, moment, shuffle->result));
}

bool has_full_mask(const Effect *sync)
{
    int64_t bits = 0;
    return value_is_constant(sync->operands[SYNC_MASK], &bits) && (uint32_t)bits == UINT32_MAX;
}

static bool is_left_shift(const Value *value)
{
    return value->operation == OP_SHIFT_LEFT;
}

const Term *mask_fits(Encoder *encoder, const Moment *moment, const Effect *sync)
{
    const Value *shift = launch_block_is_open(encoder->launch)
                             ? find_among_inputs(encoder->arena, sync->operands[SYNC_MASK], is_left_shift)
                             : NULL;
    return shift ? term_less(encoder->terms, encode_integer(encoder, moment, shift->operands[1]),
                             term_constant(encoder->terms, WARP_SIZE))
                 : term_boolean(encoder->terms, true);
}

// Later operations with the same mask, under the same conditions, share the finding.
static void add_affected(LaunchAnalysis *analysis, SiteProblem *problem)
{
    const Effect *site = problem->site;
    FOR_EACH (each, analysis->kernel->syncs) {
        const Effect *other = *each;
        if (other->id <= site->id || other->block != site->block ||
            other->operands[SYNC_MASK] != site->operands[SYNC_MASK])
            continue;
        VECTOR_PUSH(analysis->arena, problem->affected, other);
        *analysis_effect_mark(analysis, "mask", other) = 1;
    }
}

void find_callers_outside_mask(LaunchAnalysis *analysis)
{
    FOR_EACH (each, analysis->kernel->syncs) {
        const Effect *site = *each;
        if (sync_group(site) != WARP_SIZE || has_full_mask(site))
            continue;
        int *shown = analysis_effect_mark(analysis, "mask", site);
        Encoder *encoder = analysis_encoder(analysis, false);
        const Moment *moment =
            moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], site->block->loop, NULL);
        const Term *is_named =
            *shown ? NULL : mask_names(encoder, moment, site->operands[SYNC_MASK], THREAD_FIRST);
        if (!is_named)
            continue;
        const Term *goal = term_and(encoder->terms, encode_reach(encoder, moment, site->block),
                                    term_not(encoder->terms, is_named));
        goal = term_and(encoder->terms, goal, mask_fits(encoder, moment, site));
        Found found = analysis_solve(analysis, encoder, goal, site);
        if (found.answer != ANSWER_YES)
            continue;
        *shown = 1;
        SiteProblem problem = {.site = site,
                               .witness = witness_read(analysis->arena, encoder, goal, &found, moment)};
        add_affected(analysis, &problem);
        VECTOR_PUSH(analysis->arena, analysis->facts->callers_outside_mask, problem);
    }
}
