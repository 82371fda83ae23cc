// Testing whether a collision rests on what was guessed. A missing barrier shows in every launch that the
// kernel fits. A block of the wrong shape, or a stride shorter than its row, only shows in some.
#include "analysis/kernel/race/trials.h"

enum { MOST_OPEN_CONSTANTS = 2, MOST_SIZES = 6, MOST_RIVAL_SHAPES = 8, FAR = 1021, NEAR = 4, APART = 61 };

typedef enum { RETRIAL_RACES, RETRIAL_IS_CLEAN, RETRIAL_SAYS_NOTHING } RetrialResult;

typedef struct {
    const BlockRaceSearch *search;
    const Slice *slice; // watches the two accesses alone
    const RaceTrial *trial;
    const Collision *collision;
} Retrial;

static const Collision *find_again(const RaceTrial *trial, const Collision *collision)
{
    FOR_EACH (other, trial->shadow.collisions)
        if ((*other)->earlier.access == collision->earlier.access &&
            (*other)->later.access == collision->later.access)
            return *other;
    return NULL;
}

static const Slice *slice_of_pair(const BlockRaceSearch *search, const Collision *collision)
{
    const Slice *whole = search->slice;
    bool *is_watched = ARENA_ARRAY(search->arena, bool, whole->table->accesses.count);
    is_watched[collision->earlier.access->index] = is_watched[collision->later.access->index] = true;
    return slice_of(search->arena, whole->launch, whole->table, is_watched,
                    collision->earlier.access->effect->kind == EFFECT_STORE &&
                        collision->later.access->effect->kind == EFFECT_STORE &&
                        !collision->has_loaded_index);
}

static bool is_newly_cut(const RaceTrial *trial, const RaceTrial *before, const Access *access)
{
    for (const Loop *loop = access->effect->block->loop; loop; loop = loop->parent)
        if (trial->run.loops[loop->id].is_cut && !before->run.loops[loop->id].is_cut)
            return true;
    return false;
}

static bool is_out_of_bounds(const RaceTrial *trial, const Collision *collision)
{
    const AccessOddity *one = &trial->shadow.oddities[collision->earlier.access->index];
    const AccessOddity *other = &trial->shadow.oddities[collision->later.access->index];
    return one->is_out_of_bounds || one->is_beyond_reach || other->is_out_of_bounds || other->is_beyond_reach;
}

// The accesses met on two trips of a loop that now has one, and that a larger size would send round again.
static bool has_lost_trips(const Retrial *retrial, const RaceTrial *trial)
{
    const Collision *collision = retrial->collision;
    const Trip *one = collision->earlier.trip, *other = collision->later.trip;
    if (!one || !other || one->loop != other->loop || one->number == other->number ||
        trial->run.loops[one->loop->id].most_trips >= retrial->trial->run.loops[one->loop->id].most_trips)
        return false;
    PositionList sizes = {0};
    Map seen = {0};
    FOR_EACH (branch, retrial->slice->blocks[collision->later.access->effect->block->id].controllers)
        if (branch_exit_side(*branch) >= 0 &&
            !retrial->slice->values[(*branch)->condition->id].comes_from_guess)
            add_sizes_behind(retrial->search->space, (*branch)->condition, &seen, &sizes);
    return sizes.count > 0 && trial->run.loops[one->loop->id].most_trips < 2;
}

static RetrialResult retry(const Retrial *retrial, SettingChoice choice)
{
    const Collision *collision = retrial->collision;
    if (!choice_is_allowed(retrial->search->space, &choice))
        return RETRIAL_SAYS_NOTHING;
    const RaceTrial *trial =
        run_trial(retrial->search, retrial->slice, choice, (TrialOptions){true, collision});
    if (find_again(trial, collision))
        return RETRIAL_RACES;
    if (!trial->shadow.have_met || has_lost_trips(retrial, trial) ||
        (is_out_of_bounds(trial, collision) && !is_out_of_bounds(retrial->trial, collision)) ||
        is_newly_cut(trial, retrial->trial, collision->earlier.access) ||
        is_newly_cut(trial, retrial->trial, collision->later.access))
        return RETRIAL_SAYS_NOTHING;
    return RETRIAL_IS_CLEAN;
}

static int64_t enlarged(int64_t size, int64_t factor)
{
    int64_t product = 0;
    return __builtin_mul_overflow(size > 0 ? size : 1, factor, &product) ? size : product;
}

static RetrialResult retry_larger(const Retrial *retrial, size_t position, int64_t factor)
{
    SettingChoice choice = choice_copy(retrial->search->space, &retrial->trial->choice);
    choice.numbers[position] = enlarged(choice.numbers[position], factor);
    return retry(retrial, choice);
}

// Several strides have to cover one another, in one order or the other.
static bool is_clean_with_nested_strides(const Retrial *retrial, PositionList sizes, bool is_rising)
{
    SettingChoice choice = choice_copy(retrial->search->space, &retrial->trial->choice);
    int64_t factor = 1;
    for (size_t i = 0; i < sizes.count && i < MOST_SIZES / 2 + 1; i++, factor *= APART) {
        int64_t *number = &choice.numbers[sizes.items[is_rising ? i : sizes.count - 1 - i]];
        *number = enlarged(*number, factor);
    }
    return retry(retrial, choice) == RETRIAL_IS_CLEAN;
}

static bool is_clean_with_other_sizes(const Retrial *retrial)
{
    PositionList sizes = {0};
    Map seen = {0};
    add_sizes_behind(retrial->search->space, retrial->collision->earlier.access->address, &seen, &sizes);
    add_sizes_behind(retrial->search->space, retrial->collision->later.access->address, &seen, &sizes);
    for (size_t i = 0; i < sizes.count && i < MOST_SIZES; i++) {
        RetrialResult result = retry_larger(retrial, sizes.items[i], FAR);
        if (result == RETRIAL_SAYS_NOTHING)
            result = retry_larger(retrial, sizes.items[i], NEAR);
        int64_t size = retrial->trial->choice.numbers[sizes.items[i]];
        int64_t threads = shape_thread_count(retrial->trial->choice.shape);
        if (result != RETRIAL_IS_CLEAN && size > 0 && threads / size > NEAR)
            result = retry_larger(retrial, sizes.items[i], threads / size);
        if (result == RETRIAL_IS_CLEAN)
            return true;
    }
    return sizes.count > 1 && (is_clean_with_nested_strides(retrial, sizes, true) ||
                               is_clean_with_nested_strides(retrial, sizes, false));
}

// Sizes that come from memory, or from a function that is not modelled, were guessed like any other.
static bool is_clean_with_round_data(const Retrial *retrial)
{
    SettingChoice choice = retrial->trial->choice;
    choice.data = DATA_ROUND;
    return retrial->collision->has_made_up_address && retry(retrial, choice) == RETRIAL_IS_CLEAN;
}

// A count that only picks the threads, such as the lanes that keep a result, may never exceed a warp.
static bool is_clean_with_warp_sizes(const Retrial *retrial)
{
    const SettingSpace *space = retrial->search->space;
    SettingChoice choice = choice_copy(space, &retrial->trial->choice);
    PositionList sizes = {0};
    Map seen = {0};
    for (int side = 0; side < 2; side++) {
        const Access *access = side ? retrial->collision->later.access : retrial->collision->earlier.access;
        FOR_EACH (branch, retrial->slice->blocks[access->effect->block->id].controllers)
            if (branch_exit_side(*branch) < 0)
                add_sizes_behind(space, (*branch)->condition, &seen, &sizes);
    }
    bool has_changed = false;
    FOR_EACH (position, sizes)
        if (choice.numbers[*position] > WARP_SIZE &&
            choice.numbers[*position] == usual_number(space, &choice, space->unknowns.items[*position])) {
            choice.numbers[*position] = WARP_SIZE;
            has_changed = true;
        }
    return has_changed && retry(retrial, choice) == RETRIAL_IS_CLEAN;
}

static int oddities_under(const BlockRaceSearch *search, SettingChoice choice)
{
    return count_oddities(run_trial(search, search->slice, choice, (TrialOptions){.counts_oddities = true}));
}

// A kernel that has a block barrier, or that asks which warp it is, is not written for a single warp.
static bool may_be_one_warp(const Retrial *retrial)
{
    const Launch *launch = retrial->slice->launch;
    FOR_EACH (value, launch->graph->values) {
        Dependence dependence = launch->uniformity->values[(*value)->id];
        if (dependence & ON_THREAD && !(dependence & ON_LANE) && (*value)->type.kind == SCALAR_INTEGER &&
            (*value)->operation != OP_RESULT && !retrial->slice->values[(*value)->id].comes_from_data)
            return false;
    }
    return !retrial->trial->run.has_passed_barrier;
}

static bool flattens(BlockShape shape, BlockShape own)
{
    return (shape.extents[1] == 1 && own.extents[1] > 1) || (shape.extents[2] == 1 && own.extents[2] > 1);
}

static bool is_clean_with_other_shape(const Retrial *retrial)
{
    const BlockRaceSearch *search = retrial->search;
    int own_oddities = -1;
    for (size_t i = 0; i < search->shapes.count; i++) {
        BlockShape shape = search->shapes.items[i];
        bool is_one_warp = shape_thread_count(shape) <= WARP_SIZE;
        SettingChoice choice = retrial->trial->choice;
        if ((is_one_warp ? !may_be_one_warp(retrial) : i >= MOST_RIVAL_SHAPES) ||
            flattens(shape, choice.shape) || !choice_reshape(search->space, &choice, shape) ||
            retry(retrial, choice) != RETRIAL_IS_CLEAN)
            continue;
        own_oddities = own_oddities < 0 ? oddities_under(search, retrial->trial->choice) : own_oddities;
        if (oddities_under(search, choice) <= own_oddities)
            return true;
    }
    return false;
}

// Settings that were changed to take a path may have broken what held the kernel's sizes together.
static bool spoils_parent(const BlockRaceSearch *search, const RaceTrial *trial)
{
    const RaceTrial *root = trial;
    while (root->parent)
        root = root->parent;
    if (root == trial)
        return false;
    const RaceTrial *judged =
        run_trial(search, search->slice, trial->choice, (TrialOptions){.counts_oddities = true});
    FOR_EACH (access, search->slice->table->accesses) {
        const AccessOddity *now = &judged->shadow.oddities[(*access)->index];
        const AccessOddity *before = &root->shadow.oddities[(*access)->index];
        if (root->run.blocks[(*access)->effect->block->id].is_reached &&
            (now->is_out_of_bounds > before->is_out_of_bounds ||
             now->overwrites_itself > before->overwrites_itself))
            return true;
    }
    return false;
}

// A record is stored field by field, and a helper may write its result whole or item by item.
static bool are_one_store(const Access *earlier, const Access *later)
{
    const Effect *one = earlier->effect, *other = later->effect;
    if (one->kind != EFFECT_STORE || other->kind != EFFECT_STORE)
        return false;
    if (one == other)
        return later->address->loop;
    return (one->frame == other->frame && location_compare(one->location, other->location) == 0) ||
           (access_is_in(later, SPACE_GLOBAL) && frame_in_common(one->frame, other->frame)->caller);
}

// A store that meets itself at another offset may have a stride, a count or a width that was guessed badly.
static bool overruns_by_guess(const Slice *slice, const Collision *collision)
{
    const Access *access = collision->later.access;
    if (!are_one_store(collision->earlier.access, access))
        return false;
    FOR_EACH (branch, slice->blocks[access->effect->block->id].controllers)
        if (slice->values[(*branch)->condition->id].comes_from_guess)
            return true;
    return slice->values[access->address->id].comes_from_guess;
}

// Threads that were meant to have places of their own share them, so the launch is not the kernel's.
static bool misfits(const BlockRaceSearch *search, const RaceTrial *trial, const Collision *collision)
{
    const Launch *launch = search->slice->launch;
    if (!search->shapes.count && !search->space->has_open_sizes && launch->graph->function->is_kernel &&
        !collision->has_made_up_address)
        return false;
    if (overruns_by_guess(search->slice, collision))
        return true;
    FOR_EACH (each, search->slice->table->accesses) {
        const Access *access = *each;
        bool is_involved =
            access == collision->earlier.access || access == collision->later.access ||
            access->address == collision->earlier.access->address ||
            access->address == collision->later.access->address ||
            (search->space->has_open_constants && access->object == collision->later.access->object);
        if (is_involved && trial->shadow.oddities[access->index].overwrites_itself &&
            (launch->uniformity->values[access->address->id] & ON_THREAD ||
             !launch->graph->function->is_kernel))
            return true;
    }
    return false;
}

// The more template parameters an address rests on, the less likely it is that guessed ones go together.
static bool rests_on_too_much(const BlockRaceSearch *search, const Collision *collision)
{
    PositionList sizes = {0};
    Map seen = {0};
    add_sizes_behind(search->space, collision->earlier.access->address, &seen, &sizes);
    add_sizes_behind(search->space, collision->later.access->address, &seen, &sizes);
    size_t constants = 0;
    FOR_EACH (input, search->slice->inputs)
        constants += (*input)->operation == OP_SYMBOL && map_get_pair(&seen, *input, NULL);
    // A copy's extent in global memory is seldom known well enough to tell it from the next part of a
    // workspace.
    bool is_global_copy =
        (collision->earlier.access->kind == ACCESS_COPY || collision->later.access->kind == ACCESS_COPY) &&
        access_is_in(collision->later.access, SPACE_GLOBAL);
    return constants > MOST_OPEN_CONSTANTS ||
           (is_global_copy && (sizes.count || collision->has_made_up_address));
}

const char *why_unconfirmed(const BlockRaceSearch *search, const RaceTrial *trial, Collision *collision)
{
    if (rests_on_detour(search, trial, collision) || misfits(search, trial, collision) ||
        spoils_parent(search, trial))
        return "launch-fits-kernel";
    if (rests_on_too_much(search, collision))
        return "guesses-go-together";
    if (overruns_own_row(search, trial->choice.shape, collision))
        return "stride-covers-row";
    if (collision->kind == RACE_EARLY_SIGNAL || collision->kind == RACE_COPY_UNFENCED)
        return NULL;
    Retrial retrial = {search, slice_of_pair(search, collision), trial, collision};
    if (retrial.slice->follows_values) {
        retrial.trial = run_trial(search, retrial.slice, trial->choice, (TrialOptions){true, collision});
        const Collision *again = find_again(retrial.trial, collision);
        if (!again)
            return "equal-values";
        collision->earlier.thread = again->earlier.thread;
        collision->later.thread = again->later.thread;
        collision->earlier.trip = again->earlier.trip;
        collision->later.trip = again->later.trip;
        collision->address = again->address;
    }
    if (is_clean_with_other_shape(&retrial) ||
        (!search->slice->launch->effect && is_clean_with_warp_sizes(&retrial)))
        return "launch-fits-kernel";
    return is_clean_with_other_sizes(&retrial) || is_clean_with_round_data(&retrial) ? "stride-covers-row"
                                                                                     : NULL;
}
