// Choosing the settings of further trials: to reach accesses that none has reached, to go round each loop
// twice, to come to the end of those that were cut short, and to skip barriers that can be skipped.
#include "analysis/kernel/race/trials.h"

enum { MOST_GOALS = 40, LAST_TRIP = 2 };

typedef enum { GOAL_SECOND_TRIP, GOAL_REACH, GOAL_SKIP_SYNC, GOAL_LAST_TRIP, GOAL_KIND_COUNT } GoalKind;

typedef struct {
    const BlockRaceSearch *search;
    RaceTrialList trials;
    bool *is_asked; // by GoalKind and Block.id
    int goal_count;
} Exploration;

static bool is_taken(const Exploration *exploration, const Block *branch, int side)
{
    FOR_EACH (trial, exploration->trials)
        if ((*trial)->run.blocks[branch->id].is_taken[side])
            return true;
    return false;
}

static bool has_ended(const Exploration *exploration, const Loop *loop)
{
    FOR_EACH (trial, exploration->trials)
        if ((*trial)->run.loops[loop->id].most_trips && !(*trial)->run.loops[loop->id].is_cut)
            return true;
    return false;
}

static bool has_skipped(const Exploration *exploration, const Loop *loop)
{
    FOR_EACH (trial, exploration->trials)
        if ((*trial)->run.blocks[loop->header->id].is_reached && !(*trial)->run.loops[loop->id].most_trips)
            return true;
    return false;
}

// Which way the branch should go, and on which trip of its loop if that is not the one it was first reached
// on.
typedef struct {
    int side;
    int64_t trip;
} Turn;

static bool wants_turn(const Exploration *exploration, const Block *branch, GoalKind kind, Turn *turn)
{
    const Slice *slice = exploration->search->slice;
    const SlicedLoop *loop = branch->loop ? &slice->loops[branch->loop->id] : NULL;
    int leaving = branch_exit_side(branch), untaken = is_taken(exploration, branch, 0);
    bool is_one_sided = !is_taken(exploration, branch, untaken);
    bool has_work = leaving >= 0 && loop && (loop->has_accesses || loop->synchronizes) && !loop->poll;
    switch (kind) {
    case GOAL_REACH:
        *turn = (Turn){untaken, -1};
        return is_one_sided && untaken != leaving && branch->successors[untaken] != branch->post_dominator &&
               slice->blocks[branch->successors[untaken]->id].has_work_ahead;
    case GOAL_SECOND_TRIP:
        *turn = (Turn){!leaving, 1};
        return has_work && loop->synchronizes && !has_gone_round(exploration->trials, branch->loop);
    case GOAL_SKIP_SYNC:
        *turn = leaving >= 0 ? (Turn){leaving, 0} : (Turn){untaken, -1};
        if (leaving >= 0)
            return has_work && loop->synchronizes && branch == branch->loop->header &&
                   !has_skipped(exploration, branch->loop);
        return is_one_sided && slice->blocks[branch->id].guards_sync &&
               slice->blocks[branch->successors[untaken]->id].has_work_ahead;
    default:
        *turn = (Turn){leaving, LAST_TRIP};
        return has_work && loop->synchronizes && !has_ended(exploration, branch->loop);
    }
}

static const Moment *moment_of(Encoder *encoder, const Trip *trip, int64_t number)
{
    if (!trip)
        return encoder->roots[THREAD_FIRST];
    return moment_on_trip(encoder, moment_of(encoder, trip->outer, -1), trip->loop,
                          term_constant(encoder->terms, number >= 0 ? number : trip->number));
}

static const Term *encode_turn(Encoder *encoder, const Block *branch, const BlockVisit *visit, Turn turn)
{
    const Term *holds =
        encode_condition(encoder, moment_of(encoder, visit->trip, turn.trip), branch->condition);
    return turn.side ? term_not(encoder->terms, holds) : holds;
}

static bool is_repeat(const Exploration *exploration, const SettingChoice *choice)
{
    FOR_EACH (trial, exploration->trials) {
        bool is_same = (*trial)->choice.data == choice->data;
        for (size_t i = 0; is_same && i < exploration->search->space->unknowns.count; i++)
            is_same = (*trial)->choice.numbers[i] == choice->numbers[i];
        if (is_same)
            return true;
    }
    return false;
}

static bool add_trial(Exploration *exploration, const RaceTrial *parent, SettingChoice choice)
{
    const BlockRaceSearch *search = exploration->search;
    if (is_repeat(exploration, &choice))
        return false;
    RaceTrial *trial = run_trial(search, search->slice, choice, (TrialOptions){0});
    trial->parent = parent;
    VECTOR_PUSH(search->arena, exploration->trials, trial);
    return true;
}

// Returns whether it ran a trial.
static bool pursue(Exploration *exploration, const RaceTrial *parent, const Block *branch, GoalKind kind,
                   Turn turn)
{
    const SettingSpace *space = exploration->search->space;
    const BlockVisit *visit = &parent->run.blocks[branch->id];
    SettingChoice choice = choice_copy(space, &parent->choice);
    if (visit->decided_by) {
        for (DataPattern data = DATA_ONES; data <= DATA_ZEROS; data++) {
            choice.data = data;
            if (add_trial(exploration, parent, choice))
                return true;
        }
        return false;
    }
    const Term *goal = encode_turn(space->encoder, branch, visit, turn);
    if (kind == GOAL_LAST_TRIP)
        goal = term_and(space->encoder->terms, goal,
                        encode_turn(space->encoder, branch, visit, (Turn){!turn.side, 0}));
    if (term_needs_data(goal) || !(goal->roles & ~(1U << SYMBOL_THREAD | 1U << SYMBOL_BLOCK_SIZE)))
        return false;
    exploration->goal_count++;
    const Term *way_there = encode_reach(space->encoder, moment_of(space->encoder, visit->trip, -1), branch);
    return choice_steer(space, &choice, (SettingGoal){goal, way_there, visit->thread}) &&
           add_trial(exploration, parent, choice);
}

// The first that reaches the block, unless a later one goes round more of the loops that hold it.
static const RaceTrial *richest_trial(const Exploration *exploration, const Block *block)
{
    const RaceTrial *richest = NULL;
    int most = -1;
    FOR_EACH (trial, exploration->trials) {
        int rounds = (*trial)->run.blocks[block->id].is_reached ? 0 : -1;
        for (const Loop *loop = block->loop; loop && rounds >= 0; loop = loop->parent)
            rounds += (*trial)->run.loops[loop->id].most_trips > 1;
        richest = rounds > most ? *trial : richest;
        most = rounds > most ? rounds : most;
    }
    return richest;
}

static bool pursue_next(Exploration *exploration, GoalKind kind)
{
    const Slice *slice = exploration->search->slice;
    const Graph *graph = slice->launch->graph;
    FOR_EACH (each, graph->blocks) {
        const Block *branch = *each;
        bool *is_asked = &exploration->is_asked[kind * graph->blocks.count + (size_t)branch->id];
        const RaceTrial *parent =
            slice->blocks[branch->id].decides && !*is_asked ? richest_trial(exploration, branch) : NULL;
        Turn turn;
        if (!parent || exploration->goal_count >= MOST_GOALS || !wants_turn(exploration, branch, kind, &turn))
            continue;
        bool has_run = pursue(exploration, parent, branch, kind, turn);
        // Another pattern of data may do what this one did not.
        *is_asked = !has_run || !parent->run.blocks[branch->id].decided_by;
        if (has_run)
            return true;
    }
    return false;
}

// An index that the whole block loads is made up as large as an offset, which may be beyond a small array.
static bool has_common_loaded_index(const Slice *slice)
{
    FOR_EACH (access, slice->table->accesses) {
        const Value *address = (*access)->address;
        if (slice->is_watched[(*access)->index] && access_is_in((*access), SPACE_SHARED) &&
            (slice->values[address->id].comes_from_data || address->is_inexact) &&
            !(slice->launch->uniformity->values[address->id] & ON_THREAD))
            return true;
    }
    return false;
}

RaceTrialList explore_paths(const BlockRaceSearch *search, RaceTrial *start, int most)
{
    size_t block_count = search->slice->launch->graph->blocks.count;
    Exploration exploration = {
        search, {0}, ARENA_ARRAY(search->arena, bool, GOAL_KIND_COUNT *block_count), 0};
    VECTOR_PUSH(search->arena, exploration.trials, start);
    if (most > 1 && has_common_loaded_index(search->slice)) {
        SettingChoice small = start->choice;
        small.data = DATA_ONES;
        add_trial(&exploration, start, small);
    }
    // The kinds take turns, so that many goals of one do not use up the trials.
    for (bool has_run = true; has_run;) {
        has_run = false;
        for (GoalKind kind = 0; kind < GOAL_KIND_COUNT && exploration.trials.count < (size_t)most; kind++)
            has_run |= pursue_next(&exploration, kind);
    }
    if (most > 1)
        explore_detours(search, &exploration.trials);
    return exploration.trials;
}
