// Finding uses of another block's shared memory that nothing keeps within that block's life.
#include "analysis/kernel/emulate/polls.h"
#include "analysis/kernel/launch_analysis.h"

// The address in a peer's shared memory that an effect uses, or NULL.
static const Value *remote_address(const Effect *effect)
{
    const Value *address = effect_is_access(effect) || effect->kind == EFFECT_COPY ? effect->operands[0]
                           : effect->kind == EFFECT_SYNC ? effect->operands[SYNC_OBJECT]
                                                         : NULL;
    return address && value_peer_rank(address) ? address : NULL;
}

static bool meets_cluster(const Effect *effect)
{
    return may_order_cluster(effect) ||
           (effect->kind == EFFECT_SYNC && effect->instruction->sync.kind == SYNC_UNKNOWN);
}

// The owner may stay until an mbarrier or a flag tells it that its peers are done.
static bool may_hold_owner(const Effect *effect)
{
    return effect->kind == EFFECT_SYNC && effect->instruction->sync.waits &&
           (effect->instruction->sync.kind == SYNC_MBARRIER ||
            effect->instruction->sync.kind == SYNC_PIPELINE);
}

typedef struct {
    const Effect *first_meeting, *last_meeting;
    bool holds_owner;
    EffectList uses;
} ClusterEffects;

static ClusterEffects list_effects(Arena *arena, const Graph *graph)
{
    ClusterEffects effects = {0};
    FOR_EACH (block, graph->blocks)
        FOR_EACH (each, (*block)->effects) {
            if (remote_address(*each))
                VECTOR_PUSH(arena, effects.uses, *each);
            effects.holds_owner |= may_hold_owner(*each);
            if (!meets_cluster(*each))
                continue;
            effects.first_meeting = effects.first_meeting ? effects.first_meeting : *each;
            effects.last_meeting = *each;
        }
    return effects;
}

// Returns whether some thread makes the use, in another block than its own.
static bool add_if_remote(LaunchAnalysis *analysis, MismatchKind kind, const Effect *use)
{
    Encoder *encoder = analysis_encoder(analysis, false);
    Terms *terms = encoder->terms;
    const Moment *moment = analysis_moment(encoder, THREAD_FIRST, use);
    const Term *own = term_constant(terms, 0), *blocks = term_constant(terms, 1);
    for (int axis = 2; axis >= 0; axis--) {
        const Term *size = encode_cluster_size(encoder, axis);
        own = term_add(terms, term_multiply(terms, own, size),
                       term_modulo(terms, encoder->block_index[THREAD_FIRST][axis], size));
        blocks = term_multiply(terms, blocks, size);
    }
    const Term *rank = encode_integer(encoder, moment, value_peer_rank(remote_address(use)));
    const Term *goal = term_and(terms, term_not(terms, term_equal(terms, rank, own)),
                                encode_reach(encoder, moment, use->block));
    goal = term_and(
        terms, goal,
        term_and(terms, term_at_most(terms, term_constant(terms, 0), rank), term_less(terms, rank, blocks)));
    Found found = encoder_solve(encoder, goal);
    if (found.answer != ANSWER_YES)
        return false;
    if ((*analysis_effect_mark(analysis, kind == MISMATCH_PEER_EXITED ? "peer exits" : "peer starts", use))++)
        return true;
    BarrierMismatch mismatch = {
        .kind = kind, .site = use, .witness = witness_read(analysis->arena, encoder, goal, &found, NULL)};
    mismatch.actual = model_evaluate(&(Evaluation){.arena = analysis->scratch, .model = found.model}, rank);
    VECTOR_PUSH(analysis->arena, analysis->facts->absent_peers, mismatch);
    return true;
}

// A cluster barrier under a condition, or in a loop that may make no trips, counts as passed.
void find_absent_peers(LaunchAnalysis *analysis)
{
    const Graph *graph = analysis->launch->graph;
    ClusterEffects effects = list_effects(analysis->scratch, graph);
    FOR_EACH (loop, graph->loops)
        effects.holds_owner |= effects.uses.count && find_poll(graph, *loop);
    FOR_EACH (use, effects.uses)
        if ((effects.first_meeting && effects.first_meeting->id < (*use)->id) ||
            add_if_remote(analysis, MISMATCH_PEER_NOT_STARTED, *use))
            break;
    for (size_t i = effects.uses.count; i > 0 && !effects.holds_owner; i--) {
        const Effect *use = effects.uses.items[i - 1];
        if (effects.last_meeting && effects.last_meeting->id >= use->id)
            break;
        if (ordering_reaches(analysis_ordering(analysis), use, NULL, meets_cluster) &&
            add_if_remote(analysis, MISMATCH_PEER_EXITED, use))
            break;
    }
}
