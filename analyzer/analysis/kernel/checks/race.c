// Finding two threads of a block that touch the same bytes with nothing to order them.
#include <inttypes.h>

#include "analysis/kernel/emulate/unknown_calls.h"
#include "analysis/kernel/race/grouping.h"
#include "support/text.h"

// A template can have thousands of instantiations. Of the launches that have the same statements and block,
// the first gets a full search, the next few one trial each, and the rest are taken to be like those.
enum {
    MOST_TRIALS = 10,
    FULL_SEARCHES = 1,
    FULL_SEARCHES_PER_KERNEL = 4,
    LAUNCHES_TRIED = 4,
    SMALL_LAUNCHES_TRIED = 32,
    SMALL_GRAPH = 400
};

static const char no_arguments[] = "no arguments were found that pass the tests before its launch";

static bool depends_on_thread(const Launch *launch, const Value *value)
{
    return launch->uniformity->values[value->id] & ON_THREAD;
}

// A helper's pointer may be each thread's own, unless the helper is one that a whole block calls together.
static bool is_common_to_block(const LaunchAnalysis *analysis, const MemoryObject *object)
{
    const Launch *launch = analysis->launch;
    if (launch->graph->function->is_kernel || object->space == SPACE_SHARED)
        return true;
    bool synchronizes = false, is_divided = false;
    FOR_EACH (sync, analysis->kernel->syncs)
        synchronizes |= (*sync)->instruction->sync.orders_memory;
    FOR_EACH (access, object->accesses)
        is_divided |= (*access)->writes &&
                      (depends_on_thread(launch, (*access)->address) || (*access)->kind == ACCESS_STORAGE);
    return synchronizes && is_divided;
}

// Global memory that one statement writes and none reads is the kernel's output, where a barrier changes
// nothing.
static bool can_race(const MemoryObject *object)
{
    if (object->space != SPACE_GLOBAL)
        return true;
    bool has_plain = false, has_second = false;
    FOR_EACH (access, object->accesses) {
        has_plain |= (*access)->kind != ACCESS_ATOMIC;
        has_second |= (*access)->reads || !location_same_line((*access)->effect->location,
                                                              object->accesses.items[0]->effect->location);
    }
    return object->is_written && has_plain && has_second;
}

static bool has_signal(const Graph *graph, const AccessTable *table)
{
    FOR_EACH (access, table->accesses)
        if (may_signal(graph, (*access)->effect))
            return true;
    return false;
}

// NULL when nothing can race.
static const bool *choose_watched(const LaunchAnalysis *analysis, const AccessTable *table)
{
    bool *is_watched = ARENA_ARRAY(analysis->scratch, bool, table->accesses.count + 1), has_write = false;
    bool signals = has_signal(analysis->launch->graph, table);
    FOR_EACH (object, table->objects) {
        if (!(can_race(*object) || (signals && (*object)->is_written)) ||
            !is_common_to_block(analysis, *object))
            continue;
        has_write |= (*object)->is_written;
        FOR_EACH (access, (*object)->accesses)
            is_watched[(*access)->index] = true;
    }
    return has_write ? is_watched : NULL;
}

// A kernel that gives no thread a place of its own and never synchronizes runs as one, unless its launch says
// otherwise.
static bool has_several_threads(const Launch *launch, const AccessTable *table)
{
    if (launch->block[0] && launch->block[1] && launch->block[2])
        return launch->block[0] * launch->block[1] * launch->block[2] > 1;
    bool asks = false;
    FOR_EACH (value, launch->graph->values)
        asks |= (*value)->operation == OP_THREAD_INDEX;
    FOR_EACH (access, table->accesses)
        if (asks && (depends_on_thread(launch, (*access)->address) || access_is_in(*access, SPACE_SHARED)))
            return true;
    FOR_EACH (block, launch->graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if ((*effect)->kind == EFFECT_SYNC && (asks || (*effect)->instruction->sync.is_collective))
                return true;
    return false;
}

// How many trials the launch gets.
static int ration_trials(LaunchAnalysis *analysis, const AccessTable *table, const bool *is_watched)
{
    const Launch *launch = analysis->launch;
    uint64_t statements = scramble((uint64_t)launch->block[0], (uint64_t)launch->block[1]);
    Map seen = {0};
    FOR_EACH (block, launch->graph->blocks)
        FOR_EACH (effect, (*block)->effects) {
            const AccessList *accesses = &table->of_effect[(*effect)->id];
            bool counts = accesses->count
                              ? is_watched[accesses->items[0]->index]
                              : (*effect)->kind == EFFECT_SYNC && (*effect)->instruction->sync.orders_memory;
            unsigned line = (*effect)->location.line;
            void **mark = counts ? map_slot(analysis->scratch, &seen, &line, sizeof line) : NULL;
            statements += mark && !*mark ? scramble(line, 0) : 0;
            if (mark)
                *mark = analysis;
        }
    Location kernel = launch->graph->function->location;
    int *alike =
        analysis_mark(analysis, text_format(analysis->scratch, "launches %" PRIx64, statements), kernel);
    int *searched = analysis_mark(analysis, "searched for races", kernel);
    if (++*alike > (launch->graph->values.count <= SMALL_GRAPH ? SMALL_LAUNCHES_TRIED : LAUNCHES_TRIED))
        return 0;
    return *alike <= FULL_SEARCHES && ++*searched <= FULL_SEARCHES_PER_KERNEL ? MOST_TRIALS : 1;
}

// A template's calls may yet be followed in another unit, where clang instantiates it.
static void log_unknown_sync(Arena *arena, CheckLog *log, const Graph *graph, const Effect *effect)
{
    const Frame *root = frame_root(effect->frame);
    bool is_guess = graph->function->is_pattern && effect->kind == EFFECT_CALL;
    check_log_races(
        log, graph, is_guess ? OUTCOME_GUESSED : OUTCOME_UNDECIDED,
        text_format(arena, "what line %u synchronizes is not known", location_in_frame(effect, root).line));
}

// A barrier with no access in sight to order means that the accesses lie in calls that were not followed.
static const Effect *call_that_hides_accesses(LaunchAnalysis *analysis, const AccessTable *table)
{
    bool has_barrier = false;
    FOR_EACH (sync, analysis->kernel->syncs)
        has_barrier |= is_block_barrier(*sync);
    if (!has_barrier || !has_several_threads(analysis->launch, table))
        return NULL;
    const bool *synchronizes = find_synchronizing_calls(analysis->scratch, analysis->launch);
    FOR_EACH (block, analysis->launch->graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if (synchronizes[(*effect)->id])
                return *effect;
    return NULL;
}

static void log_outcome(const BlockRaceSearch *search, RaceTrialList trials, bool has_judged_all)
{
    const Graph *graph = search->slice->launch->graph;
    const char *reason = search->space->waived_guards.count ? no_arguments : NULL;
    if (!has_judged_all)
        reason = "too many of its accesses collide in the launches that were tried";
    const Effect *unknown = NULL;
    FOR_EACH (trial, trials) {
        const BlockRun *run = &(*trial)->run;
        if (run->is_unfinished)
            reason = "it is too long to run to its end";
        if (!unknown)
            unknown = run->deadlock ? run->deadlock : run->unknown_sync;
    }
    if (reason || !unknown)
        check_log_races(search->log, graph, reason ? OUTCOME_UNDECIDED : OUTCOME_CHECKED, reason);
    else
        log_unknown_sync(search->arena, search->log, graph, unknown);
}

static void search_launch(LaunchAnalysis *analysis)
{
    const Launch *launch = analysis->launch;
    Arena *arena = analysis->scratch;
    CheckLog *log = unit_graphs_log(analysis->unit);
    const AccessTable *table = accesses_of(arena, launch->graph, launch);
    const bool *is_watched = has_several_threads(launch, table) ? choose_watched(analysis, table) : NULL;
    int most_trials = is_watched ? ration_trials(analysis, table, is_watched) : 0;
    if (is_watched && !most_trials)
        check_log_presumption(log, "instantiations-alike");
    if (!most_trials) {
        const Effect *call = is_watched ? NULL : call_that_hides_accesses(analysis, table);
        if (call)
            log_unknown_sync(arena, log, launch->graph, call);
        else
            check_log_races(log, launch->graph, OUTCOME_CHECKED, NULL);
        return;
    }
    BlockRaceSearch *search = ARENA_NEW(arena, BlockRaceSearch);
    *search = (BlockRaceSearch){
        .arena = arena, .log = log, .slice = slice_of(arena, launch, table, is_watched, false)};
    search->space = setting_space(analysis_encoder(analysis, false), search->slice);
    if (search->space->has_open_block)
        search->shapes = likely_block_shapes(arena, search->slice);
    RaceTrial *first = first_trial(search);
    if (!first) {
        check_log_races(log, launch->graph, OUTCOME_UNDECIDED, no_arguments);
        return;
    }
    // Most kernels show nothing in the first launch that comes to mind, and need no better one. Template
    // parameters that are all alike make too little sense for that.
    bool is_fitted = search->space->has_open_constants, has_judged_all = true;
    RaceTrialList trials = explore_paths(search, is_fitted ? best_trial(search, first) : first, most_trials);
    if (has_new_collision(analysis, search, trials)) {
        RaceTrial *best = is_fitted ? first : best_trial(search, first);
        trials = best == first ? trials : explore_paths(search, best, most_trials);
        has_judged_all = add_races(analysis, search, trials);
    }
    add_unwaited_copies(analysis, search, first);
    log_outcome(search, trials, has_judged_all);
}

void find_races(LaunchAnalysis *analysis)
{
    uint64_t start = statistics_clock();
    search_launch(analysis);
    check_log_time(unit_graphs_log(analysis->unit), "races", start);
}
