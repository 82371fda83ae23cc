// Finding two threads of a block that touch the same bytes with nothing to order them.
#include <stdlib.h>
#include <string.h>

#include "analysis/kernel/launch_analysis.h"
#include "analysis/kernel/race/trials.h"
#include "support/text.h"

enum { MOST_TRIALS = 10, MOST_CONFIRMATIONS = 24, MOST_OTHERS = 4 };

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

// NULL when nothing can race.
static const bool *choose_watched(const LaunchAnalysis *analysis, const AccessTable *table)
{
    bool *is_watched = ARENA_ARRAY(analysis->scratch, bool, table->accesses.count + 1), has_write = false;
    FOR_EACH (object, table->objects) {
        if (!can_race(*object) || !is_common_to_block(analysis, *object))
            continue;
        has_write |= (*object)->is_written;
        FOR_EACH (access, (*object)->accesses)
            is_watched[(*access)->index] = true;
    }
    return has_write ? is_watched : NULL;
}

// A kernel that never asks which thread it is, and whose launch does not say otherwise, runs as one.
static bool has_several_threads(const Launch *launch)
{
    if (launch->block[0] && launch->block[1] && launch->block[2])
        return launch->block[0] * launch->block[1] * launch->block[2] > 1;
    FOR_EACH (value, launch->graph->values)
        if ((*value)->operation == OP_THREAD_INDEX)
            return true;
    FOR_EACH (block, launch->graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if ((*effect)->kind == EFFECT_SYNC && (*effect)->instruction->sync.is_collective)
                return true;
    return false;
}

static const char *line_of(Arena *arena, const Effect *effect)
{
    Text text = {.arena = arena};
    text_append(&text, "%s:%u", effect->location.path ? effect->location.path : "", effect->location.line);
    for (const Frame *frame = effect->frame; frame->caller; frame = frame->caller)
        text_append(&text, "<%u", frame->call ? frame->call->line : 0);
    return text_string(&text);
}

// Instantiations, launches and unrolled trips all give the same pair of lines.
static int *mark_of(LaunchAnalysis *analysis, const Collision *collision)
{
    const char *one = line_of(analysis->scratch, collision->earlier.access->effect);
    const char *other = line_of(analysis->scratch, collision->later.access->effect);
    bool is_sorted = strcmp(one, other) < 0;
    return analysis_mark(
        analysis,
        text_format(analysis->scratch, "race %s %s", is_sorted ? one : other, is_sorted ? other : one),
        analysis->launch->graph->function->location);
}

// Reads of what was just written come before writes that collide with each other, at the same step.
static int compare_times(const void *left, const void *right)
{
    const Collision *one = *(const Collision *const *)left, *other = *(const Collision *const *)right;
    if (one->later.time != other->later.time)
        return one->later.time < other->later.time ? -1 : 1;
    if (one->earlier.writes != other->earlier.writes)
        return one->earlier.writes ? 1 : -1;
    if (one->earlier.time != other->earlier.time)
        return one->earlier.time > other->earlier.time ? -1 : 1;
    return one->earlier.access->index - other->earlier.access->index;
}

typedef struct {
    const Collision *collision;
    size_t race; // in KernelFacts.races; SIZE_MAX for one that an earlier trial or launch gave
} Reported;
typedef VECTOR(Reported) ReportedList;

// The barrier that an earlier finding asks for would order this pair too.
static const Reported *covering(ReportedList reported, const Collision *collision)
{
    FOR_EACH (earlier, reported) {
        const Collision *other = earlier->collision;
        bool is_between =
            collision->earlier.time < other->later.time && other->later.time <= collision->later.time;
        if ((other->kind == RACE_UNORDERED) == (collision->kind == RACE_UNORDERED) &&
            (is_between || (other->later.access->effect->frame == collision->later.access->effect->frame &&
                            location_same_line(other->later.access->effect->location,
                                               collision->later.access->effect->location))) &&
            (collision_spans_warps(other) || !collision_spans_warps(collision) || !is_between))
            return earlier;
    }
    return NULL;
}

static void add_other(Arena *arena, Race *race, const Effect *effect)
{
    bool is_new = !location_same_line(effect->location, race->later.effect->location) &&
                  !location_same_line(effect->location, race->earlier.effect->location);
    FOR_EACH (other, race->others)
        is_new &= !location_same_line((*other)->location, effect->location);
    if (is_new && race->others.count < MOST_OTHERS)
        VECTOR_PUSH(arena, race->others, effect);
}

typedef struct {
    LaunchAnalysis *analysis;
    RaceSearch search;
    Map is_dismissed; // by mark, for this launch
    int confirmations;
} RaceCheck;

static bool is_candidate(RaceCheck *check, const Trial *trial, const Collision *collision)
{
    const char *presumption = why_intended(&check->search, trial, collision);
    if (presumption)
        check_log_presumption(check->search.log, presumption);
    return !presumption;
}

static void report_trial(RaceCheck *check, const Trial *trial)
{
    LaunchAnalysis *analysis = check->analysis;
    CollisionList collisions = trial->shadow.collisions;
    ReportedList reported = {0};
    if (collisions.count)
        qsort(collisions.items, collisions.count, sizeof(Collision *), compare_times);
    FOR_EACH (each, collisions) {
        Collision *collision = *each;
        int *is_reported = mark_of(analysis, collision);
        void **is_dismissed =
            map_pair_slot(analysis->scratch, &check->is_dismissed, is_reported, trial->parent ? trial : NULL);
        if (*is_dismissed || !is_candidate(check, trial, collision))
            continue;
        const Reported *cover = covering(reported, collision);
        if (*is_reported) {
            if (!cover)
                VECTOR_PUSH(analysis->scratch, reported, (Reported){collision, SIZE_MAX});
            continue;
        }
        bool is_listed = cover && cover->race != SIZE_MAX &&
                         analysis->facts->races.items[cover->race].others.count < MOST_OTHERS;
        if (cover && (!is_listed || check->confirmations >= MOST_CONFIRMATIONS / 2)) {
            *is_reported = true;
            continue;
        }
        if (check->confirmations++ >= MOST_CONFIRMATIONS)
            return;
        const char *presumption = why_unconfirmed(&check->search, trial, collision);
        if (presumption) {
            check_log_presumption(check->search.log, presumption);
            *is_dismissed = check;
            continue;
        }
        *is_reported = true;
        if (cover) {
            add_other(analysis->arena, &analysis->facts->races.items[cover->race],
                      collision->later.access->effect);
            add_other(analysis->arena, &analysis->facts->races.items[cover->race],
                      collision->earlier.access->effect);
            continue;
        }
        VECTOR_PUSH(analysis->scratch, reported, (Reported){collision, analysis->facts->races.count});
        VECTOR_PUSH(analysis->arena, analysis->facts->races,
                    describe_race(analysis->arena, &check->search, trial, collision));
    }
}

static bool has_new_candidate(RaceCheck *check, TrialList trials)
{
    FOR_EACH (trial, trials)
        FOR_EACH (collision, (*trial)->shadow.collisions)
            if (!why_intended(&check->search, *trial, *collision) && !*mark_of(check->analysis, *collision))
                return true;
    return false;
}

static void log_outcome(const RaceCheck *check, TrialList trials)
{
    const Graph *graph = check->analysis->launch->graph;
    const char *reason = NULL;
    if (check->confirmations > MOST_CONFIRMATIONS)
        reason = "too many of its accesses collide in the launches that were tried";
    FOR_EACH (trial, trials) {
        const Run *run = &(*trial)->run;
        const Effect *unknown = run->deadlock ? run->deadlock : run->unknown_sync;
        if (run->is_unfinished)
            reason = "it is too long to run to its end";
        else if (unknown && !reason)
            reason = text_format(check->search.arena, "what line %u synchronizes is not known",
                                 unknown->location.line);
    }
    check_log_races(check->search.log, graph, reason ? OUTCOME_UNDECIDED : OUTCOME_CHECKED, reason);
}

void find_races(LaunchAnalysis *analysis)
{
    const Launch *launch = analysis->launch;
    Arena *arena = analysis->scratch;
    CheckLog *log = unit_graphs_log(analysis->unit);
    const AccessTable *table = accesses_of(arena, launch->graph, launch);
    const bool *is_watched = has_several_threads(launch) ? choose_watched(analysis, table) : NULL;
    if (!is_watched) {
        check_log_races(log, launch->graph, OUTCOME_CHECKED, NULL);
        return;
    }
    RaceCheck check = {
        analysis, {arena, log, slice_of(arena, launch, table, is_watched, false), NULL, {0}}, {0}, 0};
    RaceSearch *search = &check.search;
    search->space = setting_space(analysis_encoder(analysis, false), search->slice);
    if (search->space->has_open_block)
        search->shapes = likely_block_shapes(arena, search->slice);
    Trial *first = first_trial(search);
    if (!first) {
        check_log_races(log, launch->graph, OUTCOME_UNDECIDED,
                        "no arguments were found that pass the tests before its launch");
        return;
    }
    // Most kernels show nothing in the first launch that comes to mind, and need no better one.
    TrialList trials = explore_paths(search, first, MOST_TRIALS);
    if (has_new_candidate(&check, trials)) {
        Trial *best = best_trial(search, first);
        trials = best == first ? trials : explore_paths(search, best, MOST_TRIALS);
        FOR_EACH (trial, trials)
            report_trial(&check, *trial);
    }
    log_outcome(&check, trials);
}
