// Uses of a named barrier or an mbarrier that are wrong however many threads arrive.
#include "analysis/kernel/barrier_ids.h"
#include "analysis/kernel/launch_analysis.h"

enum { MOST_USES_TRIED = 4 };

static void add_mismatch(LaunchAnalysis *analysis, BarrierMismatch mismatch)
{
    mismatch.witness.launch = analysis->launch;
    if (!(*analysis_effect_mark(analysis, "misuse", mismatch.site))++)
        VECTOR_PUSH(analysis->arena, analysis->facts->barrier_misuses, mismatch);
}

static const Term *reaches(Encoder *encoder, const Moment *moment, const Effect *effect)
{
    return encode_reach(encoder, moment, effect->block);
}

// An id that is computed, as from the warp's number, needs a launch that shows it out of range.
static void check_computed_id(LaunchAnalysis *analysis, const Effect *site)
{
    Encoder *encoder = analysis_encoder(analysis, false);
    Terms *terms = encoder->terms;
    const Moment *moment = analysis_moment(encoder, THREAD_FIRST, site);
    const Term *id = encode_integer(encoder, moment, site->operands[SYNC_OBJECT]);
    if (launch_block_is_open(analysis->launch) || id->roles & ~(1U << SYMBOL_THREAD))
        return;
    const Term *goal = term_and(terms, reaches(encoder, moment, site),
                                term_not(terms, term_between(terms, id, 0, NAMED_BARRIERS - 1)));
    Found found = encoder_solve(encoder, goal);
    if (found.answer != ANSWER_YES || term_needs_data(goal))
        return;
    BarrierMismatch mismatch = {.kind = MISMATCH_ID,
                                .site = site,
                                .witness = witness_read(analysis->arena, encoder, goal, &found, NULL)};
    mismatch.actual = model_evaluate(&(Evaluation){.arena = analysis->scratch, .model = found.model}, id);
    add_mismatch(analysis, mismatch);
}

static void check_operands(LaunchAnalysis *analysis, const Effect *site)
{
    int64_t id = 0, count = 0;
    if (!value_is_constant(site->operands[SYNC_OBJECT], &id))
        check_computed_id(analysis, site);
    else if (id < 0 || id >= NAMED_BARRIERS)
        add_mismatch(analysis, (BarrierMismatch){.kind = MISMATCH_ID, .site = site, .actual = id});
    if (value_is_constant(site->operands[SYNC_COUNT], &count) && count % WARP_SIZE)
        add_mismatch(analysis,
                     (BarrierMismatch){.kind = MISMATCH_PARTIAL_WARP, .site = site, .actual = count});
}

static bool is_aligned_wait(const Effect *effect)
{
    const SyncInfo *sync = &effect->instruction->sync;
    return sync->kind == SYNC_NAMED && sync->waits && sync->is_aligned;
}

// Whether a branch on the thread sends some to one effect and the rest to the other, never both.
static bool are_in_opposite_arms(LaunchAnalysis *analysis, const Effect *first, const Effect *second)
{
    const Block *branch = first->block;
    while (!block_dominates(branch, second->block))
        branch = branch->dominator;
    if (branch == first->block || branch->ending != END_BRANCH ||
        !(analysis->launch->uniformity->values[branch->condition->id] & ON_THREAD))
        return false;
    return loop_common(first->block->loop, second->block->loop)
               ? branch->post_dominator && second->block->id < branch->post_dominator->id
               : !ordering_reaches(analysis_ordering(analysis), first, second, NULL);
}

static void check_alignment(LaunchAnalysis *analysis, const Effect *site, Map *is_reported)
{
    const Value *id = site->operands[SYNC_OBJECT];
    if (!is_aligned_wait(site) || !value_is_constant(id, NULL) || map_get_pair(is_reported, id, NULL))
        return;
    FOR_EACH (each, analysis->kernel->syncs) {
        const Effect *other = *each;
        if (other->id <= site->id || !is_aligned_wait(other) || other->operands[SYNC_OBJECT] != id ||
            other->operands[SYNC_COUNT] != site->operands[SYNC_COUNT] ||
            !are_in_opposite_arms(analysis, site, other))
            continue;
        *map_pair_slot(analysis->scratch, is_reported, id, NULL) = analysis;
        add_mismatch(
            analysis,
            (BarrierMismatch){.kind = MISMATCH_ALIGNED, .site = site, .other = other, .actual = id->number});
        return;
    }
}

// The address of the mbarrier that an effect arrives at, waits on or completes a copy on; otherwise NULL.
static const Value *mbarrier_used(const Effect *effect)
{
    if (effect->kind == EFFECT_COPY)
        return effect->operands[COPY_BARRIER];
    return effect->kind == EFFECT_SYNC && effect->instruction->sync.kind == SYNC_MBARRIER
               ? effect->operands[SYNC_OBJECT]
               : NULL;
}

// The widest scope that some barrier orders on the way to the use, and not before the initialization.
static Scope scope_between(LaunchAnalysis *analysis, const Effect *init, const Effect *use)
{
    Ordering *ordering = analysis_ordering(analysis);
    Scope scope = SCOPE_THREAD;
    for (int id = 0; id <= use->block->id; id++)
        FOR_EACH (each, analysis->launch->graph->blocks.items[id]->effects) {
            const Effect *barrier = *each;
            bool orders_warp = barrier->kind == EFFECT_SYNC && barrier->instruction->sync.orders_memory &&
                               barrier->instruction->sync.waits;
            if (barrier->id >= use->id || !(orders_warp || may_order_block(barrier)) ||
                (barrier->id < init->id && ordering_reaches(ordering, barrier, init, NULL)) ||
                !ordering_reaches(ordering, barrier, use, NULL))
                continue;
            if (may_order_block(barrier))
                return SCOPE_BLOCK;
            scope = SCOPE_WARP;
        }
    return scope;
}

// Returns whether another thread than the one that initializes can get to the use first.
static bool check_use(LaunchAnalysis *analysis, const Effect *init, const Effect *use, Scope ordered)
{
    Encoder *encoder = analysis_encoder(analysis, false);
    Terms *terms = encoder->terms;
    const Moment *initializing = analysis_moment(encoder, THREAD_FIRST, init),
                 *using = analysis_moment(encoder, THREAD_SECOND, use);
    const Moment *own = moment_of_thread(encoder, initializing, THREAD_SECOND);
    const Term *address = encode_integer(encoder, initializing, init->operands[SYNC_OBJECT]);
    const Term *initializes_too =
        term_and(terms, reaches(encoder, own, init),
                 term_equal(terms, address, encode_integer(encoder, own, init->operands[SYNC_OBJECT])));
    const Term *goal = term_equal(terms, address, encode_integer(encoder, using, mbarrier_used(use)));
    goal = term_and(terms, goal,
                    term_and(terms, reaches(encoder, initializing, init), reaches(encoder, using, use)));
    goal = term_and(terms, goal, term_not(terms, initializes_too));
    goal = term_and(terms, goal,
                    term_not(terms, encode_same_group(encoder, ordered == SCOPE_WARP ? WARP_SIZE : 1)));
    // Which lanes act, or which barrier is meant, must not be a guess.
    if (address->roles & 1U << SYMBOL_OPAQUE || initializes_too->roles & 1U << SYMBOL_OPAQUE)
        return false;
    Found found = analysis_solve(analysis, encoder, goal, use);
    if (found.answer != ANSWER_YES)
        return false;
    BarrierMismatch mismatch = {.kind = MISMATCH_BEFORE_INIT, .site = use, .other = init};
    mismatch.witness = witness_read(analysis->arena, encoder, goal, &found, NULL);
    if (ordered != SCOPE_WARP || !mismatch.witness.guess.kind)
        add_mismatch(analysis, mismatch);
    return true;
}

static void check_initialization(LaunchAnalysis *analysis, const Effect *init)
{
    const Value *base = init->operands[SYNC_OBJECT]->base;
    int tried = 0;
    FOR_EACH (block, analysis->launch->graph->blocks)
        FOR_EACH (each, (*block)->effects) {
            const Effect *use = *each;
            // A use before it belongs to an earlier life of the barrier.
            if (!mbarrier_used(use) || mbarrier_used(use)->base != base ||
                (use->id < init->id && ordering_reaches(analysis_ordering(analysis), use, init, NULL)))
                continue;
            Scope ordered = scope_between(analysis, init, use);
            if (tried++ == MOST_USES_TRIED ||
                (ordered < SCOPE_BLOCK && check_use(analysis, init, use, ordered)))
                return;
        }
}

void find_barrier_misuses(LaunchAnalysis *analysis)
{
    Map aligned_ids = {0};
    FOR_EACH (each, analysis->kernel->syncs) {
        const SyncInfo *sync = &(*each)->instruction->sync;
        if (sync->kind == SYNC_NAMED || (sync_group(*each) == GROUP_BLOCK && !sync->is_collective))
            check_operands(analysis, *each);
        check_alignment(analysis, *each, &aligned_ids);
        if (sync->kind == SYNC_MBARRIER_INIT && sync_scope(*each) == SCOPE_BLOCK)
            check_initialization(analysis, *each);
    }
}
