// Finding shuffles that read a lane outside their mask, or one that a block's last warp lacks.
//
// Many correct reductions do that in lanes whose result nobody keeps. So the solver only picks a warp, and
// the undefined values are then followed through it lane by lane, to see whether one is stored.
#include "analysis/kernel/checks/absent_source.h"

#include "analysis/kernel/launch_analysis.h"

enum { RAGGED_BLOCK = 48 };

typedef uint32_t LaneSet;

typedef struct {
    Encoder *encoder;
    const Moment *moment; // of the shuffle
    const Witness *witness;
    Evaluation lanes[WARP_SIZE];
    LaneSet existing;
    LaneSet *undefined; // by Value.id
} WarpWalk;

static void assign_thread(const WarpWalk *walk, Evaluation *evaluation, ThreadName thread, int lane)
{
    int64_t rest = witness_rank(walk->witness, THREAD_FIRST) / WARP_SIZE * WARP_SIZE + lane;
    for (int axis = 0; axis < 3; rest /= walk->witness->block[axis++])
        if (!term_is_constant(walk->encoder->thread_index[thread][axis], NULL))
            evaluation_assign(evaluation, walk->encoder->thread_index[thread][axis],
                              rest % walk->witness->block[axis]);
}

static LaneSet lanes_where(WarpWalk *walk, const Term *condition, LaneSet among)
{
    LaneSet holds = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        if ((among & walk->existing) >> lane & 1 && model_evaluate(&walk->lanes[lane], condition))
            holds |= 1U << lane;
    return holds;
}

static const Moment *moment_at(const WarpWalk *walk, const Block *block)
{
    return moment_anywhere_in(walk->encoder, walk->moment, block->loop, NULL);
}

static LaneSet lanes_at(WarpWalk *walk, const Block *block, LaneSet among)
{
    return among ? lanes_where(walk, encode_reach(walk->encoder, moment_at(walk, block), block), among) : 0;
}

// A lane whose source lies outside its segment keeps its own value.
static int source_of(WarpWalk *walk, const Effect *shuffle, int lane)
{
    Terms *terms = walk->encoder->terms;
    const Term *source = shuffle_source(walk->encoder, moment_at(walk, shuffle->block), shuffle);
    int64_t width = WARP_SIZE;
    value_is_constant(shuffle->operands[SYNC_WIDTH], &width);
    int64_t number = model_evaluate(&walk->lanes[lane], source ? source : term_constant(terms, lane));
    bool is_in_segment = width > 0 && number >= 0 && number < WARP_SIZE && number / width == lane / width;
    return is_in_segment ? (int)number : lane;
}

static LaneSet lanes_reading(WarpWalk *walk, const Effect *shuffle, LaneSet sources)
{
    LaneSet readers = 0;
    for (int lane = 0; sources && lane < WARP_SIZE; lane++)
        readers |= (LaneSet)(walk->existing >> lane & 1 && sources >> source_of(walk, shuffle, lane) & 1)
                   << lane;
    return lanes_at(walk, shuffle->block, readers);
}

static LaneSet spread(WarpWalk *walk, const Value *value)
{
    LaneSet *undefined = walk->undefined, lanes = 0;
    const Effect *sync =
        value->operation == OP_RESULT && value->effect->kind == EFFECT_SYNC ? value->effect : NULL;
    if (sync)
        return sync_is_shuffle(sync->instruction->sync.kind)
                   ? lanes_reading(walk, sync, undefined[sync->operands[SYNC_VALUE]->id])
                   : 0;
    for (int i = 0; i < value->operand_count; i++) {
        LaneSet operand = undefined[value->operands[i]->id];
        if (operand && value->operation == OP_PHI && !(value->loop && value->loop->header == value->block))
            operand = lanes_where(
                walk, encode_entry(walk->encoder, moment_at(walk, value->block), value->block, (size_t)i),
                operand);
        lanes |= operand;
    }
    return lanes;
}

// Whether an undefined value is stored, or says where something is.
static bool find_use(WarpWalk *walk, AbsentSource *problem)
{
    const Graph *graph = walk->encoder->launch->graph;
    // The second pass carries values round loops.
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (value, graph->values)
            walk->undefined[(*value)->id] |= spread(walk, *value);
    FOR_EACH (block, graph->blocks)
        FOR_EACH (each, (*block)->effects) {
            const Effect *effect = *each;
            LaneSet lanes = 0;
            for (int i = 0;
                 effect_is_access(effect) && effect->kind != EFFECT_LOAD && i < effect->operand_count; i++)
                lanes |= walk->undefined[effect->operands[i]->id];
            if (lanes_at(walk, *block, lanes)) {
                problem->use = effect;
                return true;
            }
        }
    return false;
}

static bool walk_warp(Encoder *encoder, const Moment *moment, const Found *found, AbsentSource *problem)
{
    Arena *scratch = arena_create();
    const Effect *site = problem->site;
    WarpWalk walk = {.encoder = encoder, .moment = moment, .witness = &problem->witness};
    walk.undefined = ARENA_ARRAY(scratch, LaneSet, encoder->launch->graph->values.count);
    int64_t rank = witness_rank(walk.witness, THREAD_FIRST), first = rank / WARP_SIZE * WARP_SIZE;
    const Term *names_second = mask_names(encoder, moment, site->operands[SYNC_MASK], THREAD_SECOND);
    LaneSet present = 0;
    for (int lane = 0; lane < WARP_SIZE && first + lane < witness_thread_count(walk.witness); lane++) {
        walk.existing |= 1U << lane;
        walk.lanes[lane] = (Evaluation){.arena = scratch, .model = found->model};
        assign_thread(&walk, &walk.lanes[lane], THREAD_FIRST, lane);
        Evaluation pair = {.arena = scratch, .model = found->model};
        assign_thread(&walk, &pair, THREAD_SECOND, lane);
        present |= (LaneSet)(model_evaluate(&pair, names_second) || pair.is_guessing) << lane;
    }
    LaneSet readers = walk.undefined[site->result->id] = lanes_reading(&walk, site, ~present) & present;
    problem->reader = readers ? __builtin_ctz(readers) : 0;
    problem->source = source_of(&walk, site, problem->reader);
    problem->is_beyond_block = !(walk.existing >> problem->source & 1);
    bool is_used = readers && find_use(&walk, problem);
    arena_destroy(scratch);
    return is_used;
}

// Holds when the first thread's source is not there.
static const Term *reads_absent_lane(Encoder *encoder, const Moment *moment, const Effect *site)
{
    Terms *terms = encoder->terms;
    const Value *mask = site->operands[SYNC_MASK];
    const Term *source = shuffle_source(encoder, moment, site),
               *names_second = mask_names(encoder, moment, mask, THREAD_SECOND);
    if (!source || !names_second)
        return term_boolean(terms, false);
    const Term *lane = encode_lane(encoder, THREAD_FIRST),
               *width = encode_integer(encoder, moment, site->operands[SYNC_WIDTH]);
    const Term *source_rank =
        term_add(terms, term_subtract(terms, encode_rank(encoder, THREAD_FIRST), lane), source);
    const Term *is_outside_mask =
        term_and(terms, term_equal(terms, source_rank, encode_rank(encoder, THREAD_SECOND)),
                 term_not(terms, names_second));
    const Term *is_absent =
        term_or(terms, is_outside_mask, term_at_most(terms, encode_block_threads(encoder), source_rank));
    const Term *is_in_segment =
        term_equal(terms, term_divide(terms, source, width), term_divide(terms, lane, width));
    return term_and(terms, term_and(terms, is_absent, is_in_segment),
                    term_and(terms, encode_reach(encoder, moment, site->block),
                             mask_names(encoder, moment, mask, THREAD_FIRST)));
}

// Whether the host makes the block as wide as a size that it also passes to the kernel, up to some limit.
static bool is_sized_by_argument(const Launch *launch, const Value *width, int depth)
{
    for (int i = LAUNCH_ARGUMENTS; i < launch->effect->operand_count; i++)
        if (width == launch->effect->operands[i] && !value_is_constant(width, NULL))
            return depth > 0;
    bool is_choice =
        width->operation == OP_MINIMUM || width->operation == OP_PHI || width->operation == OP_SELECT;
    for (int i = 0; is_choice && depth < 2 && i < width->operand_count; i++)
        if (is_sized_by_argument(launch, width->operands[i], depth + 1))
            return true;
    return false;
}

static Found solve_in_ragged_block(Encoder *encoder, const Term *goal)
{
    Search search = encoder_search(encoder, goal);
    search.guards = term_and(encoder->terms, search.guards,
                             term_equals(encoder->terms, encoder->block_size[0], RAGGED_BLOCK));
    return search_solve(&search, goal);
}

void find_absent_sources(LaunchAnalysis *analysis)
{
    const int64_t *block = analysis->launch->block;
    const Effect *launch = analysis->launch->effect;
    bool may_be_ragged = launch && !block[0] && block[1] * block[2] == 1 &&
                         is_sized_by_argument(analysis->launch, launch->operands[LAUNCH_BLOCK], 0);
    bool has_partial_warp = may_be_ragged || block[0] * block[1] * block[2] % WARP_SIZE != 0;
    FOR_EACH (each, analysis->kernel->syncs) {
        const Effect *site = *each;
        if (!sync_is_shuffle(site->instruction->sync.kind) || sync_group(site) != WARP_SIZE ||
            (has_full_mask(site) && !has_partial_warp))
            continue;
        int *shown = analysis_effect_mark(analysis, "source", site);
        if (*shown)
            continue;
        Encoder *encoder = analysis_encoder(analysis, false);
        const Moment *moment =
            moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], site->block->loop, NULL);
        const Term *goal = term_and(encoder->terms, reads_absent_lane(encoder, moment, site),
                                    mask_fits(encoder, moment, site));
        Found found = may_be_ragged && has_full_mask(site) ? solve_in_ragged_block(encoder, goal)
                                                           : analysis_solve(analysis, encoder, goal, site);
        if (found.answer != ANSWER_YES)
            continue;
        AbsentSource problem = {.site = site,
                                .witness = witness_read(analysis->arena, encoder, goal, &found, moment)};
        if (!walk_warp(encoder, moment, &found, &problem))
            continue;
        // The later steps of one reduction are the same fault.
        FOR_EACH (other, analysis->kernel->syncs)
            if ((*other)->block == site->block && (*other)->operands[SYNC_MASK] == site->operands[SYNC_MASK])
                *analysis_effect_mark(analysis, "source", *other) = 1;
        VECTOR_PUSH(analysis->arena, analysis->facts->absent_sources, problem);
    }
}
