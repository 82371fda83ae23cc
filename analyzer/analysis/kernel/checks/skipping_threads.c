// What becomes of the threads that a branch sends past a synchronizing operation, and whether that matters.
#include "analysis/kernel/launch_analysis.h"

enum { MOST_PLACES_AHEAD = 8 };

bool needs_group(const Effect *effect)
{
    return sync_group(effect) != 0 && sync_group(effect) != 1;
}

static bool is_large_barrier(const Effect *effect)
{
    return needs_group(effect) && sync_scope(effect) != SCOPE_WARP;
}

bool leaves_loop(const Block *cause)
{
    for (int side = 0; cause->loop && side < 2; side++)
        if (!loop_contains(cause->loop, cause->successors[side]->loop))
            return true;
    return false;
}

static bool is_listed(ArrivalList arrivals, const Effect *effect)
{
    FOR_EACH (arrival, arrivals)
        if (arrival->effect == effect)
            return true;
    return false;
}

// Adds to the goal if it can still be met. The model at hand often shows that without another search.
static SolverAnswer try_goal(Split *split, Found *found, const Term *more)
{
    Encoder *encoder = split->encoder;
    if (!more)
        return ANSWER_NO;
    const Term *goal = term_and(encoder->terms, split->goal, more);
    Evaluation evaluation = {.arena = encoder->arena, .model = found->model};
    Found narrower = *found;
    Search search = encoder_search(encoder, goal);
    if (!model_evaluate(&evaluation, term_and(encoder->terms, more, search.guards)) ||
        evaluation.is_guessing || !search_narrow(&search, &narrower, more))
        narrower = search_solve(&search, goal);
    if (narrower.answer == ANSWER_YES) {
        split->goal = goal;
        *found = narrower;
    }
    return narrower.answer;
}

// Follows the second thread to the next operation at which it waits.
static bool find_elsewhere(LaunchAnalysis *analysis, Split *split, Divergence *divergence, Found *found)
{
    EffectTest *waits = divergence->scope == SCOPE_WARP ? needs_group : is_large_barrier;
    ArrivalList ahead =
        arrivals_after(analysis->scratch, split->cause, !split->side, false, waits, MOST_PLACES_AHEAD);
    FOR_EACH (arrival, ahead) {
        bool is_tried = arrival != ahead.items && arrival[-1].effect->block == arrival->effect->block &&
                        arrival[-1].around == arrival->around;
        SolverAnswer waits_there =
            is_tried ? ANSWER_NO
                     : try_goal(split, found, split_reaches(split, THREAD_SECOND, *arrival, divergence));
        if (waits_there == ANSWER_UNDECIDED)
            divergence->doubt = "the solver gave up";
        if (waits_there != ANSWER_YES)
            continue;
        ArrivalList own = arrivals_after(analysis->scratch, split->cause, split->side, true, waits, SIZE_MAX);
        ArrivalList other =
            arrivals_after(analysis->scratch, split->cause, !split->side, true, waits, SIZE_MAX);
        bool is_opposite =
            !arrival->around && is_listed(other, arrival->effect) && !is_listed(own, arrival->effect);
        divergence->skip = is_opposite ? SKIP_WAITS_IN_OTHER_ARM : SKIP_WAITS_ELSEWHERE;
        divergence->elsewhere = arrival->effect;
        return true;
    }
    return false;
}

static void find_return(LaunchAnalysis *analysis, Split *split, Divergence *divergence, Found *found)
{
    divergence->skip = SKIP_ENDS;
    ArrivalList returns =
        arrivals_after(analysis->scratch, split->cause, !split->side, true, ends_thread, MOST_PLACES_AHEAD);
    FOR_EACH (arrival, returns)
        if (try_goal(split, found, split_reaches(split, THREAD_SECOND, *arrival, divergence)) != ANSWER_NO) {
            divergence->skip = SKIP_RETURNS;
            divergence->elsewhere = arrival->effect;
            return;
        }
}

// Lanes that have left hold nobody up, so they matter only if a shuffle reads them (CUDA Programming Guide,
// "Warp __sync Intrinsic Constraints").
bool judge_warp_split(LaunchAnalysis *analysis, Split *split, Arrival arrival, Divergence *divergence,
                      Found *found)
{
    if (find_elsewhere(analysis, split, divergence, found)) {
        // Unlike the rest, __syncwarp may meet another __syncwarp in the opposite arm.
        return divergence->skip != SKIP_WAITS_IN_OTHER_ARM ||
               divergence->site->instruction->sync.kind != SYNC_BARRIER ||
               divergence->elsewhere->instruction->sync.kind != SYNC_BARRIER ||
               sync_scope(divergence->elsewhere) != SCOPE_WARP;
    }
    const Moment *moment = arrival_moment(split->encoder, split->first, arrival, NULL);
    divergence->reads_absent_lane =
        try_goal(split, found, shuffle_reads_second(split->encoder, moment, arrival.effect)) == ANSWER_YES;
    if (divergence->reads_absent_lane)
        find_return(analysis, split, divergence, found);
    return divergence->reads_absent_lane;
}

// Barriers that are not aligned pair up by their id, wherever they stand, and a cluster's do between warps.
static bool pairs_up(Split *split, const Divergence *divergence, Found *found)
{
    const Effect *site = divergence->site, *other = divergence->elsewhere;
    bool are_alike = other != site && sync_group(site) == sync_group(other) &&
                     !site->instruction->sync.is_collective &&
                     site->operands[SYNC_OBJECT] == other->operands[SYNC_OBJECT];
    bool may_differ = (!site->instruction->sync.is_aligned && !other->instruction->sync.is_aligned) ||
                      (divergence->scope == SCOPE_CLUSTER && !divergence->splits_warp);
    return are_alike && may_differ &&
           try_goal(split, found, split_reaches(split, THREAD_FIRST, (Arrival){other, NULL}, divergence)) ==
               ANSWER_NO;
}

static bool is_grid_barrier(const Effect *effect)
{
    return sync_group(effect) == GROUP_GRID;
}

// A grid barrier counts blocks, so whole blocks may come to it in opposite arms.
static bool meets_in_other_arm(LaunchAnalysis *analysis, const Split *split)
{
    return !(analysis->launch->uniformity->values[split->cause->condition->id] & ON_THREAD) &&
           !leaves_loop(split->cause) &&
           arrivals_after(analysis->scratch, split->cause, !split->side, true, is_grid_barrier, 1).count > 0;
}

bool judge_block_split(LaunchAnalysis *analysis, Split *split, Divergence *divergence, Found *found)
{
    if (divergence->scope != SCOPE_GRID && find_elsewhere(analysis, split, divergence, found)) {
        const Term *same_warp = term_and(analysis->terms, encode_same_group(split->encoder, WARP_SIZE),
                                         encode_same_block(split->encoder));
        divergence->splits_warp = try_goal(split, found, same_warp) == ANSWER_YES;
        return !pairs_up(split, divergence, found);
    }
    if (divergence->scope == SCOPE_GRID && meets_in_other_arm(analysis, split))
        return false;
    find_return(analysis, split, divergence, found);
    return divergence->scope == SCOPE_GRID || divergence->skip != SKIP_RETURNS ||
           find_harm_of_return(analysis, split, divergence, found) || analysis->questions.harmless_returns;
}
