// Comparing what named barriers and mbarriers expect with what arrives, in a run of one block on paper.
#include <string.h>

#include "analysis/kernel/launch_analysis.h"
#include "analysis/kernel/race/settings.h"

// With no launch in sight, a mismatch has to be the same in a small block and in a large one.
static const BlockShape TRIAL_SHAPES[] = {{{256, 1, 1}}, {{1024, 1, 1}}};

typedef struct {
    LaunchAnalysis *analysis;
    const Slice *slice;
    const SettingSpace *space;
} CountSearch;

typedef struct {
    SettingChoice choice;
    RunSetting setting;
    BlockRun run;
    const char *doubt;        // why its counts prove nothing, or NULL
    BarrierMismatch mismatch; // its site is NULL if there is none
} CountTrial;

static bool is_counted(const Effect *sync)
{
    SyncKind kind = sync->instruction->sync.kind;
    return kind == SYNC_NAMED || kind == SYNC_MBARRIER || kind == SYNC_MBARRIER_INIT;
}

static bool is_open_input(const Value *value)
{
    return value->operation == OP_PARAMETER && value->type.kind != SCALAR_POINTER;
}

static bool is_open_constant(const Value *value)
{
    return value->operation == OP_SYMBOL && value->type.kind == SCALAR_INTEGER;
}

// Whether the value may be one that the kernel is not written for, because nothing in sight sets it.
static bool is_guessed(const CountSearch *search, const Value *value)
{
    Arena *arena = search->analysis->scratch;
    const Launch *launch = search->analysis->launch;
    return find_among_inputs(arena, value, is_open_constant) ||
           (!launch->effect && find_among_inputs(arena, value, is_open_input));
}

static bool differs_in_block(const CountSearch *search, const Block *branch)
{
    return search->analysis->launch->uniformity->values[branch->condition->id] & ON_THREAD;
}

static bool is_reached_by_all(const CountSearch *search, const Block *block)
{
    FOR_EACH (branch, search->slice->blocks[block->id].controllers)
        if ((*branch)->id < block->id &&
            (differs_in_block(search, *branch) || !is_reached_by_all(search, *branch)))
            return false;
    return true;
}

// Data may decide for the whole block at once. Where it decides for some threads, the program may keep
// several such decisions in step in a way that made-up data does not.
static bool is_steered_by_guess(const CountSearch *search, const BlockRun *run, const Block *block,
                                bool *is_seen)
{
    FOR_EACH (each, search->slice->blocks[block->id].controllers) {
        const Block *branch = *each;
        if (is_seen[branch->id])
            continue;
        is_seen[branch->id] = true;
        bool is_open = run->blocks[branch->id].is_reached &&
                       (run->blocks[branch->id].decided_by || is_guessed(search, branch->condition));
        if ((is_open && (differs_in_block(search, branch) || !is_reached_by_all(search, branch))) ||
            is_steered_by_guess(search, run, branch, is_seen))
            return true;
    }
    return false;
}

static const char *find_doubt(const CountSearch *search, const BlockRun *run)
{
    FOR_EACH (sync, search->analysis->kernel->syncs) {
        const Effect *effect = *sync;
        if (!is_counted(effect))
            continue;
        if (value_peer_rank(effect->operands[SYNC_OBJECT]) || sync_scope(effect) > SCOPE_BLOCK)
            return "other blocks arrive at its barriers too";
        if (is_guessed(search, effect->operands[SYNC_COUNT]) ||
            is_guessed(search, effect->operands[SYNC_OBJECT]))
            return "a barrier's count or place depends on a value that is not in sight";
    }
    bool *is_seen =
        ARENA_ARRAY(search->analysis->scratch, bool, search->analysis->launch->graph->blocks.count);
    FOR_EACH (sync, search->analysis->kernel->syncs)
        if ((is_counted(*sync) || is_block_barrier(*sync)) &&
            is_steered_by_guess(search, run, (*sync)->block, is_seen))
            return "which threads arrive, or how often, depends on data or on a value that is not in sight";
    return NULL;
}

// The latest earlier use of the same barrier that initialized it, or else that arrived.
static const Effect *earlier_use(const BlockRun *run, const BarrierUse *use)
{
    bool is_named = use->effect->instruction->sync.kind == SYNC_NAMED;
    for (const BarrierUse *other = use; other-- > run->barrier_uses.items;)
        if (other->barrier == use->barrier &&
            (is_named ? other->effect != use->effect
                      : other->effect->instruction->sync.kind == SYNC_MBARRIER_INIT))
            return other->effect;
    return NULL;
}

static bool judge_use(const BarrierUse *use, BarrierMismatch *mismatch)
{
    const SyncInfo *sync = &use->effect->instruction->sync;
    bool is_named = sync->kind == SYNC_NAMED;
    int64_t expected = is_named && !use->is_stuck ? use->count : use->expected;
    *mismatch =
        (BarrierMismatch){.site = use->effect, .expected = expected, .actual = use->arrived + use->arrivals};
    if (use->is_stuck) {
        mismatch->kind = MISMATCH_TOO_FEW;
        mismatch->actual = use->arrived;
        // With none at all, the fault may as well be a phase, or an arrival that is not modelled.
        return use->arrived > 0;
    }
    if (expected <= 0 || !use->arrivals)
        return false;
    if (is_named && use->arrived && use->expected != expected) {
        *mismatch = (BarrierMismatch){
            .kind = MISMATCH_COUNTS, .site = use->effect, .expected = use->expected, .actual = expected};
        return true;
    }
    mismatch->kind = mismatch->actual > expected ? MISMATCH_TOO_MANY : MISMATCH_NO_WAITER;
    return mismatch->actual > expected || (is_named && !sync->waits && use->arrivals == expected);
}

static void ignore_phase(void *context, const Phase *phase)
{
    (void)context;
    (void)phase;
}

static CountTrial try_shape(const CountSearch *search, BlockShape shape)
{
    int64_t threads = shape_thread_count(shape);
    CountTrial trial = {.choice = {.usual = threads >= WARP_SIZE ? threads : 256, .shape = shape}};
    if (!choice_start(search->space, &trial.choice)) {
        trial.doubt = "no arguments were found that pass the tests before its launch";
        return trial;
    }
    trial.setting = choice_setting(search->space, &trial.choice);
    trial.run = emulate(search->analysis->scratch, search->slice, &trial.setting, ignore_phase, NULL);
    trial.doubt = find_doubt(search, &trial.run);
    FOR_EACH (use, trial.run.barrier_uses) {
        if (!use->is_exact || trial.doubt)
            break;
        if (judge_use(use, &trial.mismatch)) {
            trial.mismatch.other = earlier_use(&trial.run, use);
            return trial;
        }
    }
    trial.mismatch.site = NULL;
    return trial;
}

static bool is_same_mismatch(const BarrierMismatch *one, const BarrierMismatch *other)
{
    return one->site == other->site && one->kind == other->kind &&
           one->expected - one->actual == other->expected - other->actual;
}

static CountTrial try_launch(const CountSearch *search)
{
    const Launch *launch = search->analysis->launch;
    BlockShape shape = {{0}};
    for (int axis = 0; axis < 3; axis++)
        term_is_constant(search->space->block[axis], &shape.extents[axis]);
    if (!launch_block_is_open(launch))
        return try_shape(search, shape);
    if (launch->block[1] != 1 || launch->block[2] != 1)
        return (CountTrial){.doubt = "the shape of its block is not in sight"};
    int64_t bound = launch->graph->function->maximum_threads;
    if (bound > 0 && bound <= LARGEST_BLOCK) {
        CountTrial trial = try_shape(search, (BlockShape){{bound, 1, 1}});
        trial.mismatch.witness.guess.kind = GUESS_BLOCK_SHAPE;
        return trial;
    }
    CountTrial small = try_shape(search, TRIAL_SHAPES[0]), large = try_shape(search, TRIAL_SHAPES[1]);
    if ((small.mismatch.site || large.mismatch.site) && !is_same_mismatch(&small.mismatch, &large.mismatch))
        return (CountTrial){.doubt =
                                "its count is right only for some sizes of the block, and none is in sight"};
    small.mismatch.witness.guess.kind = GUESS_BLOCK_SHAPE;
    return small;
}

static EffectList open_sites(LaunchAnalysis *analysis, const bool *is_followed)
{
    EffectList open = {0};
    FOR_EACH (sync, analysis->kernel->syncs)
        if (is_counted(*sync) && !is_followed[(*sync)->id])
            VECTOR_PUSH(analysis->scratch, open, *sync);
    return open;
}

static void add_mismatch(const CountSearch *search, const CountTrial *trial)
{
    LaunchAnalysis *analysis = search->analysis;
    BarrierMismatch mismatch = trial->mismatch;
    Witness *witness = &mismatch.witness;
    witness->launch = analysis->launch;
    witness->shared_bytes = -1;
    memcpy(witness->block, trial->setting.block, sizeof witness->block);
    memcpy(witness->grid, trial->setting.grid, sizeof witness->grid);
    FOR_EACH (input, search->slice->inputs)
        if (is_open_input(*input) && (*input)->variable)
            VECTOR_PUSH(analysis->arena, witness->arguments,
                        (ArgumentValue){(*input)->variable, (*input)->number, (*input)->offset,
                                        trial->setting.inputs[(*input)->id], true, false});
    // The host may keep its sizes in a relation that is out of sight.
    if (!witness->guess.kind && search->space->has_open_sizes && mismatch.kind == MISMATCH_TOO_FEW)
        witness->guess.kind = GUESS_ARGUMENTS;
    if (!(*analysis_effect_mark(analysis, "count", mismatch.site))++)
        VECTOR_PUSH(analysis->arena, analysis->facts->wrong_counts, mismatch);
}

void find_wrong_counts(LaunchAnalysis *analysis)
{
    bool has_counted = false;
    FOR_EACH (sync, analysis->kernel->syncs) {
        SyncKind kind = (*sync)->instruction->sync.kind;
        has_counted |= is_counted(*sync);
        if (kind == SYNC_PIPELINE || kind == SYNC_UNKNOWN)
            check_log_effect(analysis->log, *sync, OUTCOME_UNDECIDED, "its protocol is not modelled");
    }
    if (!has_counted)
        return;
    CountSearch search = {.analysis = analysis};
    CountTrial trial = {.doubt = "no kernel in sight calls its function"};
    if (analysis->launch->graph->function->is_kernel) {
        const AccessTable *table = analysis_accesses(analysis);
        const bool *none_watched = ARENA_ARRAY(analysis->scratch, bool, table->accesses.count + 1);
        search.slice = slice_of(analysis->scratch, analysis->launch, table, none_watched, false);
        search.space = setting_space(analysis_encoder(analysis, false), search.slice);
        trial = try_launch(&search);
    }
    if (trial.mismatch.site) {
        add_mismatch(&search, &trial);
        return;
    }
    bool *is_followed = ARENA_ARRAY(analysis->scratch, bool, (size_t)analysis->launch->graph->effect_count);
    FOR_EACH (use, trial.run.barrier_uses)
        is_followed[use->effect->id] |= !trial.doubt && use->is_exact && !use->is_stuck;
    if (!open_sites(analysis, is_followed).count || bound_named_barriers(analysis, is_followed))
        return;
    EffectList open = open_sites(analysis, is_followed);
    // A kernel in another file may yet decide a helper's barrier.
    FOR_EACH (site, open)
        check_log_effect(analysis->log, *site, search.slice ? OUTCOME_UNDECIDED : OUTCOME_GUESSED,
                         trial.doubt ? trial.doubt
                                     : "the run of one block could not be followed as far as this barrier");
}
