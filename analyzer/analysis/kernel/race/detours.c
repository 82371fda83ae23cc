// Reaching the accesses that no setting has reached, with the solver's numbers or by overruling the
// branches before them. Only a branch that the whole block takes alike is overruled, since that leaves each
// thread's own part as it is.
#include "analysis/kernel/race/trials.h"

enum { MOST_DETOUR_TRIALS = 3, MOST_STEPS = 8, FEW_SIZES = 2 };

static bool is_reached(RaceTrialList trials, const Block *block)
{
    FOR_EACH (trial, trials)
        if ((*trial)->run.blocks[block->id].is_reached)
            return true;
    return false;
}

// The launch's constants and the host's tests may rule the turn out.
static Found find_way(Encoder *encoder, const Block *block)
{
    const Moment *moment = moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], block->loop, NULL);
    return encoder_solve(encoder, encode_reach(encoder, moment, block));
}

// Returns whether it added any.
static bool add_detours(const BlockRaceSearch *search, const RaceTrial *trial, const Block *target,
                        signed char *detours)
{
    const Slice *slice = search->slice;
    bool has_added = false;
    for (const Block *block = target; block->dominator && !trial->run.blocks[block->id].is_reached;
         block = block->dominator)
        FOR_EACH (each, slice->blocks[block->id].controllers) {
            const Block *branch = *each;
            int side = !block_dominates(branch->successors[0], block);
            if (!block_dominates(branch->successors[side], block) || detours[branch->id] ||
                side == branch_exit_side(branch) || branch->id >= block->id ||
                slice->launch->uniformity->values[branch->condition->id] & ON_THREAD)
                continue;
            detours[branch->id] = (signed char)(side + 1);
            has_added = true;
        }
    return has_added;
}

// Also those that only choose between two values.
static void add_flags_behind(const SettingSpace *space, const Value *value, Map *seen,
                             PositionList *positions)
{
    Encoder *encoder = space->encoder;
    const Moment *moment = moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], value->loop, NULL);
    TermList unknowns = {0};
    term_list_unknowns(encoder->arena, encode_integer(encoder, moment, value), seen, &unknowns);
    FOR_EACH (unknown, unknowns)
        if (unknown_position(space, *unknown) && (*unknown)->high == 1 &&
            (*unknown)->symbol.role != SYMBOL_BLOCK)
            VECTOR_PUSH(encoder->arena, *positions, *unknown_position(space, *unknown));
}

// The sizes and flags that the overruled branches read. Returns whether they read nothing else, and so few
// that some numbers for them would have been found if there were any.
static bool list_deciding_sizes(const BlockRaceSearch *search, const signed char *detours,
                                PositionList *sizes)
{
    Map seen = {0}, seen_flags = {0};
    bool is_plain = true;
    FOR_EACH (branch, search->slice->launch->graph->blocks) {
        if (!detours || !detours[(*branch)->id])
            continue;
        const Value *condition = (*branch)->condition;
        const SlicedValue *sliced = &search->slice->values[condition->id];
        is_plain &= !sliced->comes_from_data && !condition->is_inexact;
        add_sizes_behind(search->space, condition, &seen, sizes);
        add_flags_behind(search->space, condition, &seen_flags, sizes);
    }
    return is_plain && sizes->count <= FEW_SIZES;
}

// The solver's numbers for those sizes and for the block's place, with the rest as they were.
static SettingChoice follow_model(const BlockRaceSearch *search, const SettingChoice *start,
                                  const Model *model, PositionList sizes)
{
    const SettingSpace *space = search->space;
    SettingChoice choice = choice_copy(space, start);
    Evaluation evaluation = {.arena = search->arena, .model = model};
    FOR_EACH (unknown, space->unknowns)
        if ((*unknown)->symbol.role == SYMBOL_BLOCK)
            VECTOR_PUSH(search->arena, sizes, *unknown_position(space, *unknown));
    FOR_EACH (position, sizes)
        choice.numbers[*position] = model_evaluate(&evaluation, space->unknowns.items[*position]);
    return choice;
}

static RaceTrial *try_to_reach(const BlockRaceSearch *search, const RaceTrial *start, const Block *target)
{
    signed char *detours =
        ARENA_ARRAY(search->arena, signed char, search->slice->launch->graph->blocks.count);
    if (!add_detours(search, start, target, detours))
        return NULL;
    Found way = find_way(search->space->encoder, target);
    PositionList sizes = {0};
    bool is_plain = list_deciding_sizes(search, detours, &sizes);
    if (way.answer != ANSWER_YES && (is_plain || (way.answer == ANSWER_NO && !way.is_exhausted)))
        return NULL;
    SettingChoice choice = is_plain ? follow_model(search, &start->choice, way.model, sizes) : start->choice;
    choice.detours = is_plain ? NULL : detours;
    if (!choice_is_allowed(search->space, &choice))
        return NULL;
    RaceTrial *trial = run_trial(search, search->slice, choice, (TrialOptions){0});
    trial->parent = start;
    return trial;
}

// A length that is loaded, as of a row or a sequence, may be made up too short for a second tile.
static void force_second_trips(const BlockRaceSearch *search, RaceTrialList *trials)
{
    const Slice *slice = search->slice;
    const Graph *graph = slice->launch->graph;
    const RaceTrial *start = trials->items[0];
    signed char *detours = ARENA_ARRAY(search->arena, signed char, graph->blocks.count);
    bool has_any = false;
    FOR_EACH (loop, graph->loops) {
        const Block *test = (*loop)->header;
        int leaving = test->ending == END_BRANCH ? branch_exit_side(test) : -1;
        if (leaving < 0 || !slice->loops[(*loop)->id].has_block_barrier || has_gone_round(*trials, *loop) ||
            !(start->run.blocks[test->id].decided_by & FROM_UNIFORM) ||
            slice->launch->uniformity->values[test->condition->id] & ON_THREAD)
            continue;
        detours[test->id] = (signed char)(!leaving + 1);
        has_any = true;
    }
    if (!has_any)
        return;
    SettingChoice choice = start->choice;
    choice.detours = detours;
    RaceTrial *trial = run_trial(search, slice, choice, (TrialOptions){0});
    trial->parent = start;
    VECTOR_PUSH(search->arena, *trials, trial);
}

void explore_detours(const BlockRaceSearch *search, RaceTrialList *trials)
{
    const Slice *slice = search->slice;
    size_t most = trials->count + MOST_DETOUR_TRIALS;
    force_second_trips(search, trials);
    bool *is_asked = ARENA_ARRAY(search->arena, bool, slice->launch->graph->blocks.count);
    int steps = 0;
    FOR_EACH (access, slice->table->accesses) {
        const Block *target = (*access)->effect->block;
        if (!slice->is_watched[(*access)->index] || !access_is_in(*access, SPACE_SHARED) ||
            is_asked[target->id] || is_reached(*trials, target))
            continue;
        if (trials->count == most || steps++ == MOST_STEPS)
            return;
        is_asked[target->id] = true;
        RaceTrial *trial = try_to_reach(search, trials->items[0], target);
        if (trial)
            VECTOR_PUSH(search->arena, *trials, trial);
    }
}

// Marks the values within a value that change from trip to trip. Returns whether any was marked in `others`.
static bool mark_counters(Arena *arena, const Value *value, Map *seen, const Map *others)
{
    void **mark = value->loop ? map_pair_slot(arena, seen, value, NULL) : NULL;
    if (!mark || *mark)
        return false;
    *mark = seen;
    bool is_shared = map_get_pair(others, value, NULL) != NULL;
    for (int i = 0; i < value->operand_count && value->operation != OP_LOAD; i++)
        is_shared |= mark_counters(arena, value->operands[i], seen, others);
    return is_shared;
}

// A test of a loop's counter that was overruled leaves the counter where the code behind it never has it.
static bool rests_on_overruled_counter(const BlockRaceSearch *search, const signed char *detours,
                                       const Collision *collision)
{
    Map tested = {0}, used = {0};
    FOR_EACH (branch, search->slice->launch->graph->blocks)
        if (detours && detours[(*branch)->id] && branch_exit_side(*branch) < 0)
            mark_counters(search->arena, (*branch)->condition, &tested, &used);
    return mark_counters(search->arena, collision->earlier.access->address, &used, &tested) ||
           mark_counters(search->arena, collision->later.access->address, &used, &tested);
}

bool rests_on_detour(const BlockRaceSearch *search, const RaceTrial *trial, const Collision *collision)
{
    const SettingSpace *space = search->space;
    if (!trial->run.has_left_course && !space->waived_guards.count)
        return false;
    if (!access_is_in(collision->later.access, SPACE_SHARED) ||
        rests_on_overruled_counter(search, trial->choice.detours, collision))
        return true;
    PositionList overruled = {0}, used = {0};
    Map seen = {0};
    list_deciding_sizes(search, trial->choice.detours, &overruled);
    TermList unknowns = {0};
    FOR_EACH (guard, space->waived_guards)
        term_list_unknowns(search->arena, *guard, &seen, &unknowns);
    FOR_EACH (unknown, unknowns)
        if (unknown_position(space, *unknown))
            VECTOR_PUSH(search->arena, overruled, *unknown_position(space, *unknown));
    seen = (Map){0};
    add_sizes_behind(search->space, collision->earlier.access->address, &seen, &used);
    add_sizes_behind(search->space, collision->later.access->address, &seen, &used);
    seen = (Map){0};
    add_flags_behind(space, collision->earlier.access->address, &seen, &used);
    add_flags_behind(space, collision->later.access->address, &seen, &used);
    FOR_EACH (size, used)
        FOR_EACH (other, overruled)
            if (*size == *other)
                return true;
    return false;
}
