// A depth-first search that keeps the conditions of the branches it takes. It follows a loop's first trips
// one by one, then one trip that stands for all the rest. Every bound on it drops paths, and so can only lose
// findings.
#include "analysis/host/paths.h"

#include <stdint.h>

enum {
    TRIPS_AFTER_START = 8, // of the innermost loop around the first step
    TRIPS_WITH_WAITS = 3,  // of other loops, after their first, if they hold a wait
    TRIPS_AFTER_ANY = 2,
    MOST_GUARDS = 32,     // tests above the first step
    MOST_VISITS = 6,      // of one join, on one trip and with one rank
    MOST_EFFORT = 100000, // steps, blocks and conditions, per walk
    LEAST_EFFORT = 500,   // once the function has used up its share
};

static Forms *forms_of(Walk *walk)
{
    return &walk->evaluator.host->forms;
}

const LinearForm *path_form(Walk *walk, const Path *path, const Value *value)
{
    return form_simplify(forms_of(walk), path->known, evaluate(&walk->evaluator, path->history, value));
}

const LinearForm *path_stream(Walk *walk, const Path *path, const Step *step)
{
    const LinearForm *stream = evaluate_stream(&walk->evaluator, path->history, step);
    if (!stream)
        return NULL;
    stream = form_simplify(forms_of(walk), path->known, stream);
    bool is_null = form_is_true(forms_of(walk), path->known, stream) == TRUTH_NO;
    return is_null ? form_constant(forms_of(walk), step->is_per_thread ? PER_THREAD_STREAM : LEGACY_STREAM)
                   : stream;
}

static void record(Walk *walk, Path *path, History entry)
{
    entry.older = path->history;
    entry.serial = ++walk->serial;
    entry.known = path->known;
    path->history = arena_copy(walk->evaluator.arena, &entry, sizeof entry);
}

static bool assume_side(Walk *walk, Path *path, const Block *branch, int side)
{
    const LinearForm *condition = evaluate(&walk->evaluator, path->history, branch->condition);
    return assume_truth(walk->evaluator.arena, forms_of(walk), &path->known, condition, side == 0);
}

static void start_loops(Walk *walk, Path *path, const Loop *loop, int trip)
{
    if (!loop)
        return;
    start_loops(walk, path, loop->parent, trip);
    int distance = path->flow->block->loop->depth - loop->depth;
    int trips_left = distance == 0 ? TRIPS_AFTER_START : distance == 1 ? TRIPS_WITH_WAITS : 0;
    if (distance == 0 && walk->trips_wanted > trips_left)
        trips_left = walk->trips_wanted;
    if (trip == ANY_TRIP)
        record(walk, path,
               (History){.kind = ENTRY_ANY_TRIP,
                         .block = loop->header,
                         .trips_left = TRIPS_AFTER_ANY,
                         .has_skipped = true});
    for (int i = 0; i <= trip; i++)
        record(walk, path,
               (History){.kind = i == 0 ? ENTRY_FIRST_TRIP : ENTRY_NEXT_TRIP,
                         .block = loop->header,
                         .trip = i,
                         .trips_left = trips_left});
}

bool path_start(Walk *walk, const Step *step, int trip, int way, Path *path)
{
    const Flow *flows = walk->evaluator.host->flows;
    const Block *block = step->effect->block;
    *path = (Path){.flow = &flows[block->id], .position = step->effect->id};
    walk->start = step;
    start_loops(walk, path, block->loop, trip);
    const Flow *guard = path->flow->guard;
    for (int i = 0; guard && i < MOST_GUARDS; i++) {
        const Block *branch = guard->dominator->block;
        if (guard->predecessor_count > 1) {
            branch = guard->block->predecessors.items[way % guard->predecessor_count];
            way /= guard->predecessor_count;
        }
        walk->evaluator.host->effort_left -= 1 + i;
        if (!assume_side(walk, path, branch, branch->successors[0] == guard->block ? 0 : 1))
            return false;
        guard = flows[branch->id].guard;
    }
    return way == 0;
}

static bool is_admitted(Walk *walk, const Path *path)
{
    const Block *block = path->flow->block;
    uint64_t key[] = {(uint64_t)block->id, walk->is_coarse ? 0 : (uint64_t)path->rank, 0};
    for (const Loop *loop = block->loop; loop; loop = loop->parent) {
        const History *trip = current_trip(path->history, loop);
        key[2] = key[2] * 512 + (trip ? (uint64_t)trip->trip * 8 + trip->kind : 0);
    }
    void **slot = map_slot(walk->evaluator.arena, &walk->visits, key, sizeof key);
    if (!*slot)
        *slot = ARENA_NEW(walk->evaluator.arena, int);
    return ++*(int *)*slot <= (walk->is_coarse ? 1 : MOST_VISITS);
}

static void arrive(Walk *walk, Path path, const Block *block)
{
    path.flow = &walk->evaluator.host->flows[block->id];
    path.position = path.flow->first_effect - 1;
    path.careful_steps -= path.careful_steps > 0;
    if (block->predecessors.count < 2 || is_admitted(walk, &path))
        VECTOR_PUSH(walk->evaluator.arena, walk->waiting, path);
}

static bool holds_wait(const HostGraph *host, const Loop *loop)
{
    size_t first = steps_after(&host->ordering, host->flows[loop->header->id].first_effect - 1);
    return first < host->ordering.count && host->ordering.items[first]->effect->block->id <= loop->latch->id;
}

static void go_round(Walk *walk, Path path, const Block *header)
{
    const History *trip = current_trip(path.history, header->loop);
    if (!trip || trip->trips_left < 0 || (trip->trips_left == 0 && trip->has_skipped))
        return;
    int trips_left = walk->is_coarse && !trip->has_skipped ? 0 : trip->trips_left;
    History next = {.kind = ENTRY_NEXT_TRIP,
                    .block = header,
                    .trip = trip->trip + 1,
                    .trips_left = trips_left - 1,
                    .has_skipped = trip->has_skipped};
    if (trips_left == 0) {
        Path later = path;
        record(walk, &later,
               (History){.kind = ENTRY_LATER_TRIP,
                         .block = header,
                         .trip = next.trip,
                         .trips_left = 1,
                         .has_skipped = true});
        arrive(walk, later, header);
    }
    record(walk, &path, next);
    arrive(walk, path, header);
}

static void take_edge(Walk *walk, Path path, const Block *to)
{
    const Block *from = path.flow->block;
    if (to->id <= from->id) {
        go_round(walk, path, to);
        return;
    }
    if (to->loop && to->loop->header == to) {
        int trips = holds_wait(walk->evaluator.host, to->loop) ? TRIPS_WITH_WAITS : 0;
        record(walk, &path, (History){.kind = ENTRY_FIRST_TRIP, .block = to, .trips_left = trips});
    } else if (to->phis.count > 0) {
        int predecessor = 0;
        while (to->predecessors.items[predecessor] != from)
            predecessor++;
        record(walk, &path, (History){.kind = ENTRY_EDGE, .block = to, .predecessor = predecessor});
    }
    arrive(walk, path, to);
}

// The trip that stands for all the rest runs to its end, since the last real one may hold a wait.
static bool may_leave_loops(Walk *walk, const Path *path, const Block *to, bool is_decided)
{
    for (const Loop *loop = path->flow->block->loop; loop && !loop_contains(loop, to->loop);
         loop = loop->parent) {
        const History *trip = current_trip(path->history, loop);
        if (trip && trip->kind == ENTRY_LATER_TRIP)
            return false;
        if (trip && !is_decided && !trip->has_skipped && walk->must_stay &&
            !loop_contains(loop, walk->start->effect->block->loop) && walk->must_stay(walk, path, loop))
            return false;
    }
    return true;
}

// The first wait that only this side of a test leads to.
static const Step *wait_behind(const Walk *walk, const Block *branch, int side)
{
    const Flow *flow = &walk->evaluator.host->flows[branch->successors[side]->id];
    return flow->predecessor_count == 1 && flow->block->id > branch->id ? flow->wait : NULL;
}

// The side of a doubtful test that would lead to a finding, or -1. A flag in memory or a queue's length may
// well record that a copy is pending.
static int distrusted_side(const Walk *walk, const Path *path, const LinearForm *condition)
{
    const Block *branch = path->flow->block;
    bool waits[] = {wait_behind(walk, branch, 0) != NULL, wait_behind(walk, branch, 1) != NULL};
    if (waits[0] == waits[1] || !(form_traits(condition) & TRAIT_DOUBTFUL))
        return -1;
    int waiting = waits[1];
    if (branch->loop && !loop_contains(branch->loop, branch->successors[waiting]->loop))
        return -1;
    if (branch->loop && !loop_contains(branch->loop, branch->successors[!waiting]->loop)) {
        const History *trip = current_trip(path->history, branch->loop);
        if (!trip || trip->has_skipped)
            return -1;
    }
    return walk->avoids_waits ? waiting : !waiting;
}

static void take_branch(Walk *walk, const Path *path)
{
    const Flow *flow = path->flow;
    const Block *block = flow->block;
    const LinearForm *condition = path_form(walk, path, block->condition);
    Truth answer = form_is_true(forms_of(walk), path->known, condition);
    bool forks = answer == TRUTH_MAYBE && flow->takes[0] && flow->takes[1];
    int distrusted = forks ? distrusted_side(walk, path, condition) : -1;
    walk->has_distrusted_test |= distrusted >= 0;
    // The false side is pushed last and so followed first: it leaves a loop, and small counts come first.
    for (int side = 0; side < 2; side++) {
        Path next = *path;
        if (!flow->takes[side] || side == distrusted || answer == (side == 0 ? TRUTH_NO : TRUTH_YES) ||
            !may_leave_loops(walk, path, block->successors[side], !forks) ||
            (answer == TRUTH_MAYBE && !assume_side(walk, &next, block, side)))
            continue;
        // Staying in a loop only puts off the waits after it.
        bool stays = block->loop && !loop_contains(block->loop, block->successors[!side]->loop);
        const Step *missed = flow->takes[!side] && !stays ? wait_behind(walk, block, !side) : NULL;
        if (missed && walk->pass_by)
            walk->pass_by(walk, &next, missed);
        take_edge(walk, next, block->successors[side]);
    }
}

static const Step *next_step(const Walk *walk, int position)
{
    const Step *next = NULL;
    for (int i = 0; i < MOST_LISTS; i++) {
        const StepList *list = walk->lists[i];
        size_t index = list ? steps_after(list, position) : 0;
        if (list && index < list->count && (!next || list->items[index]->effect->id < next->effect->id))
            next = list->items[index];
    }
    return next;
}

// Everything on a path costs more the more conditions it has gathered.
static bool spend(Walk *walk, const Path *path)
{
    int64_t cost = 1;
    for (const Condition *condition = path->known; condition; condition = condition->older)
        cost++;
    cost = 1 + cost / 8 + path->rank / 8;
    walk->effort -= cost;
    walk->evaluator.host->effort_left -= cost;
    return walk->effort >= 0;
}

static void advance(Walk *walk, Path path)
{
    const Block *block = path.flow->block;
    const Step *step = next_step(walk, path.position);
    for (; step && step->effect->block == block; step = next_step(walk, path.position)) {
        path.position = step->effect->id;
        if (!spend(walk, &path))
            return;
        if (!walk->visit(walk, &path, step))
            return;
    }
    const Flow *skip =
        path.careful_steps ? path.flow : flow_skip(path.flow, step ? step->effect->id : INT32_MAX);
    if (skip != path.flow)
        arrive(walk, path, skip->block);
    else if (block->successor_count == 2)
        take_branch(walk, &path);
    else if (block->successor_count == 1)
        take_edge(walk, path, block->successors[0]);
    else if (walk->finish)
        walk->finish(walk, &path);
}

static bool search(Walk *walk, Path path, int64_t effort, bool is_coarse)
{
    walk->visits = (Map){0};
    walk->waiting.count = 0;
    walk->effort = effort;
    walk->is_coarse = is_coarse;
    VECTOR_PUSH(walk->evaluator.arena, walk->waiting, path);
    while (walk->waiting.count > 0 && !walk->is_stopped && spend(walk, &VECTOR_LAST(walk->waiting)))
        advance(walk, walk->waiting.items[--walk->waiting.count]);
    return walk->effort >= 0;
}

// Half of a function's effort goes to thorough searches. A coarse one still reaches all the code.
void walk_from(Walk *walk, Path path)
{
    HostGraph *host = walk->evaluator.host;
    if (host->effort_left > host->effort_allowed / 2 && search(walk, path, MOST_EFFORT / 4, false))
        return;
    host->hit_limit |= !search(walk, path, host->effort_left > 0 ? MOST_EFFORT : LEAST_EFFORT, true);
}
