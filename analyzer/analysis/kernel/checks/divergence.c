// Finding the branches that send only some members of a group to an operation that needs them all.
#include <stdlib.h>

#include "analysis/kernel/launch_analysis.h"
#include "support/text.h"

enum { MOST_SITES_TRIED = 24, MOST_RETURNS = 32, MOST_CAUSES = 128, REPEATS_TRIED = 2 };

// Orders outcomes, so that an inner branch is only reported when it is worse than the one around it.
typedef enum {
    SEVERITY_NONE,
    SEVERITY_HARMLESS_RETURN,
    SEVERITY_UNDECIDED,
    SEVERITY_HARMFUL_RETURN,
    SEVERITY_UNDEFINED,
    SEVERITY_WORST,
} Severity;

// What is known about one operation so far.
typedef struct {
    Severity covered;  // of the worst finding that lists it
    SiteOutcome doubt; // why it is not decided, if there is a reason
    const char *reason;
} SiteState;

typedef struct {
    LaunchAnalysis *analysis;
    SiteState *sites; // by Effect.id
    int cause_count;  // of the branches that were shown to part the threads before a barrier
    int return_count; // of those among them that only send threads out of the kernel
} DivergenceSearch;

static bool is_shared_load(const Value *value)
{
    const Variable *variable = value->operation == OP_LOAD ? value_variable(value->operands[0]) : NULL;
    return variable && variable->storage == STORAGE_SHARED;
}

static void note_doubt(DivergenceSearch *search, const Effect *site, SiteOutcome outcome, const char *reason)
{
    SiteState *state = &search->sites[site->id];
    if (reason && outcome > state->doubt)
        *state = (SiteState){state->covered, outcome, reason};
}

// Returns false when the two threads cannot part here in a way that matters to the site.
static bool examine(DivergenceSearch *search, Split split, Arrival arrival, Divergence *divergence)
{
    LaunchAnalysis *analysis = search->analysis;
    Encoder *encoder = split.encoder;
    const Effect *site = arrival.effect;
    const Moment *moment = arrival_moment(encoder, split.first, arrival, NULL);
    split.goal = term_and(encoder->terms, split.goal, split_only_first_reaches(&split, arrival));
    for (ThreadName thread = THREAD_FIRST; divergence->scope == SCOPE_WARP && thread <= THREAD_SECOND;
         thread++) {
        const Term *is_named = mask_names(encoder, moment, site->operands[SYNC_MASK], thread);
        if (!is_named) {
            note_doubt(search, site, OUTCOME_UNDECIDED,
                       "a branch parts the warp before it, and its mask is not known");
            return false;
        }
        split.goal = term_and(encoder->terms, split.goal,
                              term_and(encoder->terms, is_named, mask_fits(encoder, moment, site)));
    }
    Found found = encoder_solve(encoder, split.goal);
    divergence->witness.launch = analysis->launch;
    note_doubt(search, site, OUTCOME_UNDECIDED, found_doubt(&found));
    if (found.answer != ANSWER_YES)
        return found.answer == ANSWER_UNDECIDED && divergence->scope == SCOPE_BLOCK;
    if (divergence->leaves_loop && is_even_for_some_constants(&split, arrival, divergence->scope)) {
        note_doubt(search, site, OUTCOME_GUESSED,
                   "its loop is uneven only for some template arguments, and none are in sight");
        return false;
    }
    const Term *divergent = split.goal;
    if (!(divergence->scope == SCOPE_WARP ? judge_warp_split(analysis, &split, arrival, divergence, &found)
                                          : judge_block_split(analysis, &split, divergence, &found)))
        return false;
    divergence->witness = witness_read(analysis->arena, encoder, split.goal, &found, moment);
    witness_add_arrivals(analysis->arena, encoder, &found, encode_reach(encoder, moment, site->block),
                         &divergence->witness);
    witness_add_ragged_sizes(analysis->arena, encoder, divergent, &divergence->witness);
    return true;
}

static Severity severity(const Divergence *divergence)
{
    if (divergence->skip == SKIP_UNDECIDED)
        return SEVERITY_UNDECIDED;
    if (divergence->scope == SCOPE_WARP || divergence->scope == SCOPE_GRID ||
        divergence->skip == SKIP_WAITS_ELSEWHERE || divergence->splits_warp)
        return SEVERITY_WORST;
    if (divergence->skip != SKIP_RETURNS)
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

static void cover(DivergenceSearch *search, ArrivalList sites, Scope scope, Severity level)
{
    FOR_EACH (site, sites) {
        Severity *covered = &search->sites[site->effect->id].covered;
        *covered = sync_scope(site->effect) == scope && *covered < level ? level : *covered;
    }
}

static void record(DivergenceSearch *search, Divergence divergence, ArrivalList sites)
{
    LaunchAnalysis *analysis = search->analysis;
    const Launch *launch = analysis->launch;
    Dependence bits = launch->uniformity->values[divergence.cause->condition->id] &
                      group_dependence(sync_group(divergence.site));
    divergence.origin = trace_origin(analysis->arena, launch->graph, launch->uniformity,
                                     divergence.cause->condition, bits & ON_THREAD ? bits & ON_THREAD : bits);
    divergence.is_undecided = divergence.skip == SKIP_UNDECIDED;
    divergence.is_fallback = severity(&divergence) <= search->sites[divergence.site->id].covered;
    FOR_EACH (site, sites)
        if (sync_scope(site->effect) == divergence.scope && site->effect != divergence.site &&
            (!site->around || site->effect->id < divergence.site->id ||
             site->effect->block == divergence.cause))
            VECTOR_PUSH(analysis->arena, divergence.affected, site->effect);
    cover(search, sites, divergence.scope, severity(&divergence));
    if (divergence.skip == SKIP_WAITS_IN_OTHER_ARM && divergence.elsewhere)
        search->sites[divergence.elsewhere->id].covered = severity(&divergence);
    VECTOR_PUSH(analysis->arena, analysis->facts->divergences, divergence);
}

// A barrier with no count also meets those that name its id and give one.
static bool has_named_partner(const LaunchAnalysis *analysis, const Effect *site)
{
    FOR_EACH (other, analysis->kernel->syncs)
        if ((*other)->instruction->sync.kind == SYNC_NAMED &&
            (*other)->operands[SYNC_OBJECT] == site->operands[SYNC_OBJECT])
            return true;
    return false;
}

static bool is_cluster_size(const Value *value)
{
    return text_equal(value->name, CLUSTER_SIZE);
}

static bool is_unknown_result(const Value *value)
{
    return value->operation == OP_OPAQUE || value->operation == OP_RESULT;
}

// Few calls are entered there, and one that is not may well give all threads the same.
static bool is_plain_branch_of_dropped_arm(LaunchAnalysis *analysis, const Block *cause)
{
    return cause->location &&
           !*map_location_slot(analysis->arena, &analysis->live_branches, *cause->location) &&
           !find_among_inputs(analysis->scratch, cause->condition, is_unknown_result);
}

static bool may_split(LaunchAnalysis *analysis, const Block *cause, const Effect *site)
{
    if (analysis->launch->graph->takes_every_arm &&
        (sync_scope(site) != SCOPE_BLOCK || !is_plain_branch_of_dropped_arm(analysis, cause)))
        return false;
    Dependence dependence =
        analysis->launch->uniformity->values[cause->condition->id] & group_dependence(sync_group(site));
    if (!dependence || (sync_group(site) == GROUP_BLOCK && has_named_partner(analysis, site)))
        return false;
    // Where the cluster's size is out of sight, a test of the block's index may well be written for it.
    if (sync_group(site) == GROUP_CLUSTER && !analysis->launch->cluster[0] && !(dependence & ON_THREAD) &&
        !find_among_inputs(analysis->scratch, cause->condition, is_cluster_size))
        return false;
    if (dependence & ON_THREAD || !find_among_inputs(analysis->scratch, cause->condition, is_shared_load))
        return true;
    check_log_presumption(analysis->log, PRESUME_SAME_SHARED_FLAG);
    return false;
}

// What earlier launches and instantiations showed of one branch and one operation.
typedef struct {
    int *findings, *severity;
} CauseMarks;

static CauseMarks marks_of(LaunchAnalysis *analysis, const Block *cause, const Effect *site)
{
    Location at = cause->location ? *cause->location : (Location){0};
    const char *place = text_format(analysis->scratch, "%u %s", at.line, at.path ? at.path : "");
    return (CauseMarks){
        analysis_effect_mark(analysis, text_format(analysis->scratch, "findings %u %s", at.column, place),
                             site),
        analysis_effect_mark(analysis, text_format(analysis->scratch, "severity %s", place), site)};
}

static void doubt_rest(DivergenceSearch *search, ArrivalList sites, const Arrival *first, SiteOutcome outcome,
                       const char *reason)
{
    for (const Arrival *site = first; site < sites.items + sites.count; site++)
        if (sync_scope(site->effect) == sync_scope(first->effect))
            note_doubt(search, site->effect, outcome, reason);
}

// Returns whether the branch is settled for this scope, so that its other side need not be looked at.
static bool examine_side(DivergenceSearch *search, const Block *cause, int side, Scope scope,
                         ArrivalList sites)
{
    LaunchAnalysis *analysis = search->analysis;
    const Effect *previous = NULL;
    int tried = 0;
    FOR_EACH (arrival, sites) {
        const Effect *site = arrival->effect;
        bool is_alike = previous && previous->block == site->block && scope != SCOPE_WARP &&
                        sync_group(previous) == sync_group(site);
        if (sync_scope(site) != scope || is_alike || !may_split(analysis, cause, site))
            continue;
        previous = site;
        // A few instantiations or launches are enough to show what this branch does to this barrier.
        CauseMarks marks = marks_of(analysis, cause, site);
        if (*marks.severity == SEVERITY_WORST || *marks.findings > REPEATS_TRIED) {
            cover(search, sites, scope, *marks.severity);
            return true;
        }
        if (search->cause_count >= MOST_CAUSES || search->return_count >= MOST_RETURNS) {
            doubt_rest(search, sites, arrival, OUTCOME_CUT_SHORT,
                       "the threads part at too many branches before it");
            return true;
        }
        Split split = split_at(analysis, analysis_encoder(analysis, scope > SCOPE_BLOCK), cause, side,
                               sync_group(site));
        Found parts = encoder_solve(split.encoder, split.goal);
        if (parts.answer == ANSWER_NO) {
            doubt_rest(search, sites, arrival, OUTCOME_UNDECIDED, found_doubt(&parts));
            return false;
        }
        if (term_is_false(split_only_first_reaches(&split, *arrival)))
            continue;
        if (tried++ == MOST_SITES_TRIED) {
            doubt_rest(search, sites, arrival, scope == SCOPE_WARP ? OUTCOME_UNDECIDED : OUTCOME_CUT_SHORT,
                       "more than 24 others lie behind the same branch");
            return false;
        }
        Divergence divergence = {
            .scope = scope, .cause = cause, .site = site, .leaves_loop = leaves_loop(cause)};
        bool matters = examine(search, split, *arrival, &divergence);
        note_doubt(search, site, OUTCOME_UNDECIDED, divergence.doubt);
        // Threads that return harmlessly miss every later barrier just as harmlessly.
        bool returns = scope != SCOPE_WARP && scope != SCOPE_GRID && divergence.skip == SKIP_RETURNS;
        search->cause_count += matters || returns;
        search->return_count += returns;
        if (!matters && !returns)
            continue;
        Severity level = matters ? severity(&divergence) : SEVERITY_NONE;
        if (level > search->sites[site->id].covered ||
            (level >= SEVERITY_HARMFUL_RETURN && (int)level > *marks.severity))
            record(search, divergence, sites);
        *marks.findings += level >= SEVERITY_HARMFUL_RETURN;
        *marks.severity = (int)level > *marks.severity ? (int)level : *marks.severity;
        return matters;
    }
    return false;
}

void find_divergences(LaunchAnalysis *analysis)
{
    const Graph *graph = analysis->launch->graph;
    Dependence relevant = 0;
    FOR_EACH (sync, analysis->kernel->syncs)
        relevant |= needs_group(*sync) ? group_dependence(sync_group(*sync)) : 0;
    DivergenceSearch search = {.analysis = analysis,
                               .sites =
                                   ARENA_ARRAY(analysis->scratch, SiteState, (size_t)graph->effect_count)};
    FOR_EACH (each, graph->blocks) {
        const Block *cause = *each;
        if (cause->ending != END_BRANCH ||
            !(analysis->launch->uniformity->values[cause->condition->id] & relevant))
            continue;
        Arena *scratch = arena_create();
        ArrivalList sites[2];
        for (int side = 0; side < 2; side++) {
            sites[side] = arrivals_after(scratch, cause, side, true, needs_group, SIZE_MAX);
            if (sites[side].count)
                qsort(sites[side].items, sites[side].count, sizeof(Arrival), compare_arrivals);
        }
        for (Scope scope = SCOPE_WARP; scope <= SCOPE_GRID; scope++)
            for (int side = 0; side < 2 && !examine_side(&search, cause, side, scope, sites[side]); side++)
                continue;
        arena_destroy(scratch);
    }
    FOR_EACH (sync, analysis->kernel->syncs) {
        const SiteState *state = &search.sites[(*sync)->id];
        if (state->reason && state->covered < SEVERITY_HARMFUL_RETURN)
            check_log_effect(analysis->log, *sync, state->doubt, state->reason);
    }
}
