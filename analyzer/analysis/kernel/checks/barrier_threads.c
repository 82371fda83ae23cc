// Bounding the threads that can come to a named barrier, whatever the data and however long the loops.
//
// This reaches the kernels that no run on paper can follow. A condition on the thread's and the block's index
// alone is worked out for each thread; any other may go either way.
#include <string.h>

#include "analysis/kernel/launch_analysis.h"

// Blocks often take turns between two roles.
enum { BLOCKS_TRIED = 2, HEAVIEST_CONDITION = 4000 };

typedef enum { HOLDS_NEVER, HOLDS_MAYBE, HOLDS_IF_ALL_DO, HOLDS_ALWAYS } Holding;

// One site as one warp sees it.
typedef struct {
    Holding reaches;
    bool has_operands;
    int64_t id, count;
} WarpVisit;

typedef struct {
    LaunchAnalysis *analysis;
    Encoder *encoder;
    EffectList sites;
    bool *is_open; // by site: more warps may come than it counts, or its operands are not known
    bool has_mbarriers;
    int warp_count;
    WarpVisit *visits; // by site, then by warp
} NamedSites;

static bool is_decided(const Term *term)
{
    return !(term->roles & ~(1U << SYMBOL_THREAD | 1U << SYMBOL_BLOCK));
}

// HOLDS_IF_ALL_DO is for a condition that is open, but the same for the whole block.
static Holding holding_of(Evaluation *evaluation, const Term *condition, bool is_negated)
{
    if (is_decided(condition))
        return !model_evaluate(evaluation, condition) == is_negated ? HOLDS_ALWAYS : HOLDS_NEVER;
    if (!(condition->roles & 1U << SYMBOL_THREAD))
        return HOLDS_IF_ALL_DO;
    if (condition->kind == TERM_NOT)
        return holding_of(evaluation, condition->operands[0], !is_negated);
    if ((condition->kind != TERM_AND && condition->kind != TERM_OR) || condition->weight > HEAVIEST_CONDITION)
        return HOLDS_MAYBE;
    Holding left = holding_of(evaluation, condition->operands[0], is_negated);
    Holding right = holding_of(evaluation, condition->operands[1], is_negated);
    bool needs_both = (condition->kind == TERM_AND) != is_negated;
    return (left < right) == needs_both ? left : right;
}

static WarpVisit visit_of(const NamedSites *named, Evaluation *evaluation, const Effect *site)
{
    Encoder *encoder = named->encoder;
    const Moment *moment = analysis_moment(encoder, THREAD_FIRST, site);
    const Term *id = encode_integer(encoder, moment, site->operands[SYNC_OBJECT]),
               *count = encode_integer(encoder, moment, site->operands[SYNC_COUNT]);
    WarpVisit visit = {.reaches = HOLDS_ALWAYS, .has_operands = is_decided(id) && is_decided(count)};
    for (const Block *block = site->block; block && visit.reaches; block = block->dominator) {
        Holding step = holding_of(evaluation, encode_step(encoder, moment, block), false);
        visit.reaches = step < visit.reaches ? step : visit.reaches;
    }
    visit.id = visit.has_operands ? model_evaluate(evaluation, id) : 0;
    visit.count = visit.has_operands ? model_evaluate(evaluation, count) : 0;
    return visit;
}

// A warp counts as arriving if any of its lanes may.
static void visit_sites(NamedSites *named, int64_t block_index)
{
    Encoder *encoder = named->encoder;
    const int64_t *block = encoder->launch->block;
    memset(named->visits, 0, named->sites.count * (size_t)named->warp_count * sizeof(WarpVisit));
    for (int64_t rank = 0; rank < block[0] * block[1] * block[2]; rank++) {
        Evaluation evaluation = {.arena = arena_create(), .model = &(Model){{0}}};
        for (int64_t axis = 0, rest = rank; axis < 3; rest /= block[axis++])
            if (block[axis] > 1)
                evaluation_assign(&evaluation, encoder->thread_index[THREAD_FIRST][axis], rest % block[axis]);
        if (block_index)
            evaluation_assign(&evaluation, encoder->block_index[THREAD_FIRST][0], block_index);
        for (size_t i = 0; i < named->sites.count; i++) {
            WarpVisit *known = &named->visits[i * (size_t)named->warp_count + (size_t)rank / WARP_SIZE];
            if (!known->reaches)
                *known = visit_of(named, &evaluation, named->sites.items[i]);
        }
        arena_destroy(evaluation.arena);
    }
}

// Threads that give another count cannot be in the same use of the barrier.
static bool may_meet(const WarpVisit *visit, const WarpVisit *other)
{
    return other->reaches &&
           (!other->has_operands || (other->id == visit->id && other->count == visit->count));
}

// Of two places whose warps can only meet each other, all have to fit into the count.
static bool is_crowded_pair(const NamedSites *named, const WarpVisit *visit, int64_t most)
{
    int64_t places = 0, total = 0, fewest = most;
    for (size_t i = 0; i < named->sites.count; i++) {
        int64_t warps = 0;
        for (int warp = 0; warp < named->warp_count; warp++) {
            const WarpVisit *other = &named->visits[i * (size_t)named->warp_count + (size_t)warp];
            if (may_meet(visit, other) && (!other->has_operands || other->reaches < HOLDS_IF_ALL_DO))
                return false;
            warps += may_meet(visit, other);
        }
        places += warps > 0;
        total += warps;
        fewest = warps && warps < fewest ? warps : fewest;
    }
    return places == 2 && total == most && fewest * WARP_SIZE < visit->count &&
           total * WARP_SIZE > visit->count;
}

static bool judge_visit(const NamedSites *named, size_t site, const WarpVisit *visit,
                        BarrierMismatch *mismatch)
{
    int64_t most = 0, together = 0, twice = 0;
    for (int warp = 0; warp < named->warp_count; warp++) {
        bool may_wait = false, may_pass = false;
        for (size_t i = 0; i < named->sites.count; i++) {
            const WarpVisit *other = &named->visits[i * (size_t)named->warp_count + (size_t)warp];
            bool waits = named->sites.items[i]->instruction->sync.waits;
            may_wait |= waits && may_meet(visit, other);
            may_pass |= !waits && may_meet(visit, other);
            together += i == site && may_meet(visit, other) && other->has_operands &&
                        other->reaches >= HOLDS_IF_ALL_DO;
        }
        most += may_wait || may_pass;
        // One warp may arrive with the others, and then again to wait for them.
        twice += may_wait && may_pass;
    }
    named->is_open[site] |= most * WARP_SIZE != visit->count;
    together = is_crowded_pair(named, visit, most) ? most : together;
    bool is_short = (most + twice) * WARP_SIZE < visit->count;
    *mismatch = (BarrierMismatch){.kind = is_short ? MISMATCH_TOO_FEW : MISMATCH_TOO_MANY,
                                  .site = named->sites.items[site],
                                  .expected = visit->count,
                                  .actual = (is_short ? most : together) * WARP_SIZE};
    // Groups of the right size may take turns, if another barrier lets them in.
    bool may_take_turns = together * WARP_SIZE % visit->count == 0 && named->has_mbarriers;
    return is_short || (together * WARP_SIZE > visit->count && !may_take_turns);
}

static bool add_if_reached(const NamedSites *named, BarrierMismatch mismatch, int warp, int64_t block_index)
{
    LaunchAnalysis *analysis = named->analysis;
    Encoder *encoder = named->encoder;
    Terms *terms = encoder->terms;
    const Term *goal = term_between(terms, encode_rank(encoder, THREAD_FIRST), (int64_t)warp * WARP_SIZE,
                                    (int64_t)(warp + 1) * WARP_SIZE - 1);
    for (int axis = 0; axis < 3; axis++)
        goal = term_and(terms, goal,
                        term_equals(terms, encoder->block_index[THREAD_FIRST][axis], axis ? 0 : block_index));
    goal = term_and(
        terms, goal,
        encode_reach(encoder, analysis_moment(encoder, THREAD_FIRST, mismatch.site), mismatch.site->block));
    Found found = encoder_solve(encoder, goal);
    if (found.answer != ANSWER_YES)
        return false;
    mismatch.witness = witness_read(analysis->arena, encoder, goal, &found, NULL);
    if (!(*analysis_effect_mark(analysis, "count", mismatch.site))++)
        VECTOR_PUSH(analysis->arena, analysis->facts->wrong_counts, mismatch);
    return true;
}

bool bound_named_barriers(LaunchAnalysis *analysis, bool *is_decided_site)
{
    const Launch *launch = analysis->launch;
    NamedSites named = {.analysis = analysis};
    FOR_EACH (sync, analysis->kernel->syncs) {
        if ((*sync)->instruction->sync.kind == SYNC_UNKNOWN)
            return false;
        named.has_mbarriers |= (*sync)->instruction->sync.kind == SYNC_MBARRIER ||
                               (*sync)->instruction->sync.kind == SYNC_PIPELINE;
        if ((*sync)->instruction->sync.kind == SYNC_NAMED)
            VECTOR_PUSH(analysis->scratch, named.sites, *sync);
    }
    // More may arrive in the calls that a limit kept from being entered.
    if (!named.sites.count || launch->graph->limit || launch_block_is_open(launch) ||
        launch->block[0] * launch->block[1] * launch->block[2] > LARGEST_BLOCK)
        return false;
    named.encoder = analysis_encoder(analysis, false);
    named.warp_count =
        (int)((launch->block[0] * launch->block[1] * launch->block[2] + WARP_SIZE - 1) / WARP_SIZE);
    named.is_open = ARENA_ARRAY(analysis->scratch, bool, named.sites.count);
    named.visits = ARENA_ARRAY(analysis->scratch, WarpVisit, named.sites.count * (size_t)named.warp_count);
    for (int64_t block = 0; block < (launch->grid[0] == 1 ? 1 : BLOCKS_TRIED); block++) {
        visit_sites(&named, block);
        for (size_t site = 0; site < named.sites.count; site++)
            for (int warp = 0; warp < named.warp_count; warp++) {
                const WarpVisit *visit = &named.visits[site * (size_t)named.warp_count + (size_t)warp];
                BarrierMismatch mismatch;
                named.is_open[site] |= visit->reaches && !visit->has_operands;
                if (!visit->reaches || !visit->has_operands || visit->count < 1 ||
                    !judge_visit(&named, site, visit, &mismatch))
                    continue;
                if (add_if_reached(&named, mismatch, warp, block))
                    return true;
                break;
            }
    }
    for (size_t site = 0; site < named.sites.count; site++)
        is_decided_site[named.sites.items[site]->id] |= !named.is_open[site];
    return false;
}
