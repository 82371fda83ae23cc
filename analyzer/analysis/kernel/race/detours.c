// Reaching the accesses that no setting has reached, by overruling the branches before them. Only a branch
// that the whole block takes alike is overruled, since that leaves each thread's own part as it is.
#include "analysis/kernel/race/trials.h"

enum { MOST_DETOUR_TRIALS = 3, MOST_STEPS = 8 };

static bool is_reached(RaceTrialList trials, const Block *block)
{
    FOR_EACH (trial, trials)
        if ((*trial)->run.blocks[block->id].is_reached)
            return true;
    return false;
}

// The launch's constants and the host's tests may rule the turn out.
static bool is_possible(Encoder *encoder, const Block *block)
{
    const Moment *moment = moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], block->loop, NULL);
    return encoder_solve(encoder, encode_reach(encoder, moment, block)).answer != ANSWER_NO;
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

void explore_detours(const BlockRaceSearch *search, RaceTrialList *trials)
{
    const Slice *slice = search->slice;
    size_t block_count = slice->launch->graph->blocks.count, most = trials->count + MOST_DETOUR_TRIALS;
    const RaceTrial *start = trials->items[0];
    bool *is_asked = ARENA_ARRAY(search->arena, bool, block_count);
    int steps = 0;
    FOR_EACH (access, slice->table->accesses) {
        const Block *target = (*access)->effect->block;
        if (!slice->is_watched[(*access)->index] || !access_is_in(*access, SPACE_SHARED) ||
            is_asked[target->id] || is_reached(*trials, target))
            continue;
        if (trials->count == most || steps++ == MOST_STEPS)
            return;
        is_asked[target->id] = true;
        SettingChoice choice = start->choice;
        signed char *detours = ARENA_ARRAY(search->arena, signed char, block_count);
        choice.detours = detours;
        if (!add_detours(search, start, target, detours) || !is_possible(search->space->encoder, target))
            continue;
        RaceTrial *trial = run_trial(search, slice, choice, (TrialOptions){0});
        trial->parent = start;
        VECTOR_PUSH(search->arena, *trials, trial);
    }
}

bool rests_on_detour(const BlockRaceSearch *search, const RaceTrial *trial, const Collision *collision)
{
    const SettingSpace *space = search->space;
    if (!trial->run.has_left_course && !space->waived_guards.count)
        return false;
    if (!access_is_in(collision->later.access, SPACE_SHARED))
        return true;
    PositionList overruled = {0}, used = {0};
    Map seen = {0};
    FOR_EACH (branch, search->slice->launch->graph->blocks)
        if (trial->choice.detours && trial->choice.detours[(*branch)->id])
            add_sizes_behind(search->space, (*branch)->condition, &seen, &overruled);
    TermList unknowns = {0};
    FOR_EACH (guard, space->waived_guards)
        term_list_unknowns(search->arena, *guard, &seen, &unknowns);
    FOR_EACH (unknown, unknowns)
        if (unknown_position(space, *unknown))
            VECTOR_PUSH(search->arena, overruled, *unknown_position(space, *unknown));
    seen = (Map){0};
    add_sizes_behind(search->space, collision->earlier.access->address, &seen, &used);
    add_sizes_behind(search->space, collision->later.access->address, &seen, &used);
    FOR_EACH (size, used)
        FOR_EACH (other, overruled)
            if (*size == *other)
                return true;
    return false;
}
