// Finding a flag that one block raises for the whole grid, without waiting for the others. Only a kernel that
// also polls is looked at, since only that is known to have a reader while it runs.
#include "analysis/kernel/handshakes.h"
#include "analysis/kernel/launch_analysis.h"

enum { MOST_FLAGS = 8, MOST_WRITES = 8 };

static Dependence dependence_of(const LaunchAnalysis *analysis, const Value *value)
{
    return analysis->launch->uniformity->values[value->id];
}

// Storing zero clears a flag for the next round.
static bool raises_flag(const LaunchAnalysis *analysis, const Effect *effect)
{
    if (!is_global_access(effect) || effect->kind == EFFECT_LOAD ||
        dependence_of(analysis, effect->operands[0]))
        return false;
    AtomicOperation operation = effect->instruction->access.operation;
    int64_t value = 1;
    return (effect->kind == EFFECT_STORE ? effect->instruction->is_volatile
                                         : operation == ATOMIC_STORE || operation == ATOMIC_EXCHANGE) &&
           (!value_is_constant(effect->operands[1], &value) || value);
}

// That one thread comes to the first effect, and one of another block to the second.
static const Term *in_two_blocks(Encoder *encoder, const Effect *first, const Effect *second)
{
    Terms *terms = encoder->terms;
    const Term *both =
        term_and(terms, encode_reach(encoder, analysis_moment(encoder, THREAD_FIRST, first), first->block),
                 encode_reach(encoder, analysis_moment(encoder, THREAD_SECOND, second), second->block));
    return term_and(terms, both, term_not(terms, encode_same_block(encoder)));
}

static bool may_be_in_other_block(LaunchAnalysis *analysis, const Effect *flag, const Effect *other)
{
    Encoder *encoder = analysis_encoder(analysis, true);
    return encoder_solve(encoder, in_two_blocks(encoder, flag, other)).answer != ANSWER_NO;
}

static const MemoryObject *object_of(LaunchAnalysis *analysis, const Effect *effect)
{
    const AccessList *accesses = &analysis_accesses(analysis)->of_effect[effect->id];
    return accesses->count ? accesses->items[0]->object : NULL;
}

// Whether the flag is for the grid's own blocks, or its block may have heard from them.
static bool involves_other_blocks(LaunchAnalysis *analysis, const Effect *flag, const Effect *wait)
{
    const MemoryObject *polled = object_of(analysis, wait);
    if (!polled || (polled == object_of(analysis, flag) && may_be_in_other_block(analysis, flag, wait)))
        return true;
    if (wait->id > flag->id && !loop_common(wait->block->loop, flag->block->loop))
        return false;
    FOR_EACH (access, polled->accesses)
        if ((*access)->writes && may_be_in_other_block(analysis, flag, (*access)->effect))
            return true;
    return false;
}

static bool speaks_for_grid(LaunchAnalysis *analysis, const Handshakes *handshakes, const Effect *flag)
{
    if (handshakes->tickets[flag->block->id] || may_be_in_other_block(analysis, flag, flag))
        return false;
    FOR_EACH (wait, handshakes->waits)
        if (involves_other_blocks(analysis, flag, *wait))
            return false;
    return true;
}

// What the kernel never reads is for someone else.
static bool is_output_before(LaunchAnalysis *analysis, const Access *access, const Effect *flag)
{
    const Effect *write = access->effect;
    return write->kind == EFFECT_STORE && write->id < flag->id && access->object && is_global_access(write) &&
           !access->object->is_read && (dependence_of(analysis, access->address) & ON_BLOCK) &&
           ordering_reaches(analysis_ordering(analysis), write, flag, may_order_cluster);
}

static bool add_if_early(LaunchAnalysis *analysis, const Handshakes *handshakes, const Effect *flag)
{
    int tried = 0;
    FOR_EACH (access, analysis_accesses(analysis)->accesses) {
        if (!is_output_before(analysis, *access, flag))
            continue;
        if (tried++ == MOST_WRITES || !speaks_for_grid(analysis, handshakes, flag))
            return false;
        Encoder *encoder = analysis_encoder(analysis, true);
        const Term *goal = in_two_blocks(encoder, flag, (*access)->effect);
        Found found = encoder_solve(encoder, goal);
        if (found.answer != ANSWER_YES)
            continue;
        if (!(*analysis_effect_mark(analysis, "early flag", flag))++)
            VECTOR_PUSH(analysis->arena, analysis->facts->early_flags,
                        (EarlyFlag){flag, (*access)->effect, (*access)->object->name,
                                    witness_read(analysis->arena, encoder, goal, &found, NULL)});
        return true;
    }
    return false;
}

// One barrier before the first such flag serves the later ones.
void find_early_flags(LaunchAnalysis *analysis)
{
    const Graph *graph = analysis->launch->graph;
    bool polls = false;
    FOR_EACH (loop, graph->loops)
        polls = polls || polled_in(graph, *loop);
    if (!polls || launch_is_one_block(analysis->launch))
        return;
    Handshakes handshakes = handshakes_of(analysis->scratch, graph);
    int tried = 0;
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if (raises_flag(analysis, *effect) &&
                (tried++ == MOST_FLAGS || add_if_early(analysis, &handshakes, *effect)))
                return;
}
