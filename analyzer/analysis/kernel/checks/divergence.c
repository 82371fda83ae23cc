// Finding the branches that send only some members of a group to an operation that needs them all.
#include <stdlib.h>

#include "analysis/kernel/launch_analysis.h"
#include "support/text.h"

enum { MOST_SITES_TRIED = 24, MOST_PLACES_AHEAD = 8, REPEATS_TRIED = 2 };

// Orders outcomes, so that an inner branch is only reported when it is worse than the one around it.
typedef enum {
    SEVERITY_NONE,
    SEVERITY_HARMLESS_RETURN,
    SEVERITY_UNDECIDED,
    SEVERITY_HARMFUL_RETURN,
    SEVERITY_UNDEFINED,
    SEVERITY_WORST,
} Severity;

static Scope scope_of(const Effect *effect)
{
    int64_t group = sync_group(effect);
    return group == GROUP_GRID ? SCOPE_GRID : group > 0 && group <= WARP_SIZE ? SCOPE_WARP : SCOPE_BLOCK;
}

static bool needs_group(const Effect *effect)
{
    return sync_group(effect) != 0 && sync_group(effect) != 1;
}

static bool is_large_barrier(const Effect *effect)
{
    return needs_group(effect) && scope_of(effect) != SCOPE_WARP;
}

static bool is_shared_load(const Value *value)
{
    const Variable *variable = value->operation == OP_LOAD ? value_variable(value->operands[0]) : NULL;
    return variable && variable->storage == STORAGE_SHARED;
}

static bool leaves_loop(const Block *cause)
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
    bool (*waits)(const Effect *) = divergence->scope == SCOPE_WARP ? needs_group : is_large_barrier;
    ArrivalList ahead =
        arrivals_after(analysis->scratch, split->cause, !split->side, false, waits, MOST_PLACES_AHEAD);
    FOR_EACH (arrival, ahead) {
        bool is_tried = arrival != ahead.items && arrival[-1].effect->block == arrival->effect->block &&
                        arrival[-1].around == arrival->around;
        if (is_tried ||
            try_goal(split, found, split_reaches(split, THREAD_SECOND, *arrival, divergence)) == ANSWER_NO)
            continue;
        ArrivalList own = arrivals_after(analysis->scratch, split->cause, split->side, true, waits, SIZE_MAX);
        ArrivalList other =
            arrivals_after(analysis->scratch, split->cause, !split->side, true, waits, SIZE_MAX);
        bool is_opposite =
            !arrival->around && is_listed(other, arrival->effect) && !is_listed(own, arrival->effect);
        divergence->fate = is_opposite ? FATE_WAITS_IN_OTHER_ARM : FATE_WAITS_ELSEWHERE;
        divergence->elsewhere = arrival->effect;
        return true;
    }
    return false;
}

static void find_return(LaunchAnalysis *analysis, Split *split, Divergence *divergence, Found *found)
{
    divergence->fate = FATE_ENDS;
    ArrivalList returns =
        arrivals_after(analysis->scratch, split->cause, !split->side, true, ends_thread, MOST_PLACES_AHEAD);
    FOR_EACH (arrival, returns)
        if (try_goal(split, found, split_reaches(split, THREAD_SECOND, *arrival, divergence)) != ANSWER_NO) {
            divergence->fate = FATE_RETURNS;
            divergence->elsewhere = arrival->effect;
            return;
        }
}

// Lanes that have left hold nobody up, so they matter only if a shuffle reads them (CUDA Programming Guide,
// "Warp __sync Intrinsic Constraints").
static bool judge_warp(LaunchAnalysis *analysis, Split *split, Arrival arrival, Divergence *divergence,
                       Found *found)
{
    if (find_elsewhere(analysis, split, divergence, found)) {
        // Unlike the rest, __syncwarp may meet another __syncwarp in the opposite arm.
        return divergence->fate != FATE_WAITS_IN_OTHER_ARM ||
               divergence->site->instruction->sync.kind != SYNC_BARRIER ||
               divergence->elsewhere->instruction->sync.kind != SYNC_BARRIER ||
               scope_of(divergence->elsewhere) != SCOPE_WARP;
    }
    const Moment *moment = arrival_moment(split->encoder, split->first, arrival, NULL);
    divergence->reads_absent_lane =
        try_goal(split, found, shuffle_reads_second(split->encoder, moment, arrival.effect)) == ANSWER_YES;
    if (divergence->reads_absent_lane)
        find_return(analysis, split, divergence, found);
    return divergence->reads_absent_lane;
}

static bool judge_block(LaunchAnalysis *analysis, Split *split, Divergence *divergence, Found *found)
{
    if (divergence->scope == SCOPE_BLOCK && find_elsewhere(analysis, split, divergence, found)) {
        divergence->splits_warp =
            try_goal(split, found, encode_same_group(split->encoder, WARP_SIZE)) == ANSWER_YES;
        return true;
    }
    find_return(analysis, split, divergence, found);
    return divergence->scope == SCOPE_GRID || divergence->fate != FATE_RETURNS ||
           find_harm_of_return(analysis, split, divergence, found) || analysis->questions.harmless_returns;
}

// Returns false when the two threads cannot part here in a way that matters to the site.
static bool examine(LaunchAnalysis *analysis, Split split, Arrival arrival, Divergence *divergence)
{
    Encoder *encoder = split.encoder;
    const Effect *site = arrival.effect;
    const Moment *moment = arrival_moment(encoder, split.first, arrival, NULL);
    split.goal = term_and(encoder->terms, split.goal, split_only_first_reaches(&split, arrival));
    for (ThreadName thread = THREAD_FIRST; divergence->scope == SCOPE_WARP && thread <= THREAD_SECOND;
         thread++) {
        const Term *is_named = mask_names(encoder, moment, site->operands[SYNC_MASK], thread);
        if (!is_named)
            return false;
        split.goal = term_and(encoder->terms, split.goal, is_named);
    }
    Found found = encoder_solve(encoder, split.goal);
    divergence->witness.launch = analysis->launch;
    if (found.answer != ANSWER_YES)
        return found.answer == ANSWER_UNDECIDED && divergence->scope == SCOPE_BLOCK;
    const Term *divergent = split.goal;
    if (!(divergence->scope == SCOPE_WARP ? judge_warp(analysis, &split, arrival, divergence, &found)
                                          : judge_block(analysis, &split, divergence, &found)))
        return false;
    divergence->witness = witness_read(analysis->arena, encoder, split.goal, &found, moment);
    witness_add_arrivals(analysis->arena, encoder, &found, encode_reach(encoder, moment, site->block),
                         &divergence->witness);
    witness_add_ragged_sizes(analysis->arena, encoder, divergent, &divergence->witness);
    return true;
}

static Severity severity(const Divergence *divergence)
{
    if (divergence->fate == FATE_UNDECIDED)
        return SEVERITY_UNDECIDED;
    if (divergence->scope != SCOPE_BLOCK || divergence->fate == FATE_WAITS_ELSEWHERE ||
        divergence->splits_warp)
        return SEVERITY_WORST;
    if (divergence->fate != FATE_RETURNS)
        return SEVERITY_UNDEFINED;
    return divergence->skipped_store || divergence->collective ? SEVERITY_HARMFUL_RETURN
                                                               : SEVERITY_HARMLESS_RETURN;
}

static int compare_arrivals(const void *left, const void *right)
{
    const Arrival *one = left, *other = right;
    if (!one->around != !other->around)
        return one->around ? 1 : -1;
    return one->effect->id - other->effect->id;
}

static void record(LaunchAnalysis *analysis, Divergence divergence, ArrivalList sites, Severity *covered)
{
    const Launch *launch = analysis->launch;
    Dependence bits = launch->uniformity->values[divergence.cause->condition->id] &
                      group_dependence(sync_group(divergence.site));
    divergence.origin = trace_origin(analysis->arena, launch->graph, launch->uniformity,
                                     divergence.cause->condition, bits & ON_THREAD ? bits & ON_THREAD : bits);
    FOR_EACH (site, sites) {
        if (scope_of(site->effect) != divergence.scope)
            continue;
        if (site->effect != divergence.site && (!site->around || site->effect->id < divergence.site->id ||
                                                site->effect->block == divergence.cause))
            VECTOR_PUSH(analysis->arena, divergence.affected, site->effect);
        if (severity(&divergence) == SEVERITY_WORST)
            *analysis_mark(analysis, "divergence", site->effect->location) = SEVERITY_WORST;
        if (covered[site->effect->id] < severity(&divergence))
            covered[site->effect->id] = severity(&divergence);
    }
    if (divergence.fate == FATE_WAITS_IN_OTHER_ARM && divergence.elsewhere)
        covered[divergence.elsewhere->id] = severity(&divergence);
    divergence.is_undecided = divergence.fate == FATE_UNDECIDED;
    VECTOR_PUSH(analysis->arena, analysis->facts->divergences, divergence);
}

static bool may_split(LaunchAnalysis *analysis, const Block *cause, const Effect *site)
{
    Dependence dependence =
        analysis->launch->uniformity->values[cause->condition->id] & group_dependence(sync_group(site));
    // A flag that each block copies to shared memory may well be the same in all of them.
    return dependence & ON_THREAD ||
           (dependence && !find_among_inputs(analysis->scratch, cause->condition, is_shared_load));
}

static const char *cause_key(LaunchAnalysis *analysis, const Block *cause)
{
    Location at = cause->location ? *cause->location : (Location){0};
    return text_format(analysis->scratch, "cause %u:%u", at.line, at.column);
}

static bool examine_side(LaunchAnalysis *analysis, const Block *cause, int side, Scope scope,
                         ArrivalList sites, Severity *covered)
{
    const Effect *previous = NULL;
    int tried = 0;
    FOR_EACH (arrival, sites) {
        const Effect *site = arrival->effect;
        bool is_alike = previous && previous->block == site->block && scope != SCOPE_WARP &&
                        sync_group(previous) == sync_group(site);
        if (scope_of(site) != scope || is_alike || covered[site->id] == SEVERITY_WORST ||
            !may_split(analysis, cause, site))
            continue;
        previous = site;
        int *shown = analysis_mark(analysis, "divergence", site->location);
        if (*shown == SEVERITY_WORST) {
            covered[site->id] = SEVERITY_WORST;
            continue;
        }
        // A few instantiations or launches are enough to show what this branch does to this barrier.
        if (*analysis_mark(analysis, cause_key(analysis, cause), site->location) > REPEATS_TRIED)
            return true;
        Split split =
            split_at(analysis_encoder(analysis, scope == SCOPE_GRID), cause, side, sync_group(site));
        if (encoder_solve(split.encoder, split.goal).answer == ANSWER_NO || tried++ == MOST_SITES_TRIED)
            return false;
        Divergence divergence = {
            .scope = scope, .cause = cause, .site = site, .leaves_loop = leaves_loop(cause)};
        if (!examine(analysis, split, *arrival, &divergence)) {
            // Threads that return harmlessly miss every later barrier just as harmlessly.
            if (scope == SCOPE_BLOCK && divergence.fate == FATE_RETURNS)
                return false;
            continue;
        }
        if (severity(&divergence) <= covered[site->id])
            return true;

        record(analysis, divergence, sites, covered);
        *analysis_mark(analysis, cause_key(analysis, cause), site->location) +=
            severity(&divergence) >= SEVERITY_HARMFUL_RETURN;
        return true;
    }
    return false;
}

void find_divergences(LaunchAnalysis *analysis)
{
    const Graph *graph = analysis->launch->graph;
    Dependence relevant = 0;
    FOR_EACH (sync, analysis->kernel->syncs)
        relevant |= needs_group(*sync) ? group_dependence(sync_group(*sync)) : 0;
    // By Effect.id, the severity of the finding that already lists the operation.
    Severity *covered = ARENA_ARRAY(analysis->scratch, Severity, (size_t)graph->effect_count);
    FOR_EACH (each, graph->blocks) {
        const Block *cause = *each;
        if (cause->ending != END_BRANCH ||
            !(analysis->launch->uniformity->values[cause->condition->id] & relevant))
            continue;
        ArrivalList sites[2];
        for (int side = 0; side < 2; side++) {
            sites[side] = arrivals_after(analysis->scratch, cause, side, true, needs_group, SIZE_MAX);
            if (sites[side].count)
                qsort(sites[side].items, sites[side].count, sizeof(Arrival), compare_arrivals);
        }
        for (Scope scope = SCOPE_WARP; scope <= SCOPE_GRID; scope++)
            for (int side = 0; side < 2 && !examine_side(analysis, cause, side, scope, sites[side], covered);
                 side++)
                continue;
    }
}
