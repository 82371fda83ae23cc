// Follows one asynchronous copy until every path has waited for it, and collects what touches its buffer
// before that. A copy in a loop is followed from each of the first trips, and from an arbitrary one.
#include <ctype.h>
#include <string.h>

#include "analysis/host/host_facts.h"
#include "analysis/host/stream_order.h"
#include "support/text.h"

enum { FIRST_TRIPS = 3, MOST_HAZARDS = 8, LOOK_BACK = 64, NOT_READY = 600, BLOCKS_AFTER_QUERY = 8 };

typedef struct {
    const Follower *followers;
    bool has_callback; // a host function behind the copy may tell the host that it is done
    const Step *incidental_wait;
    Miss miss;
} State;

typedef struct {
    HostGraph *host;
    Origins *origins;
    AsyncCopy *copy;
    bool is_download;
    bool is_staged;           // a pageable upload, whose source only matters when it ends
    bool is_survey;           // a quick look at the likeliest waits alone, which stops at the first hazard
    bool is_awaited, can_end; // on some path
    Span span;
} Pursuit;

static Moment moment_of(Walk *walk, const Path *path)
{
    return (Moment){walk, path, ((const Pursuit *)walk->context)->origins};
}

static void set_state(Walk *walk, Path *path, State state)
{
    path->state = arena_copy(walk->evaluator.arena, &state, sizeof state);
    path->rank = (state.incidental_wait != NULL) + 2 * state.has_callback;
    for (const Follower *follower = state.followers; follower; follower = follower->next)
        path->rank += 4;
}

static void note_miss(Walk *walk, Path *path, Miss miss)
{
    State state = *(const State *)path->state;
    if (miss.kind < state.miss.kind)
        return;
    state.miss = miss;
    set_state(walk, path, state);
}

// A function out of sight whose own name says that it synchronizes.
static bool is_named_as_wait(const char *name)
{
    const char *last = strrchr(name, ':');
    name = last ? last : name;
    for (const char *found = name; (found = strcasestr(found, "sync")); found++)
        if (found == name || tolower((unsigned char)found[-1]) != 'a' || isupper((unsigned char)*found))
            return true;
    return false;
}

static bool may_wait_unseen(Moment moment, const State *state, const Step *step)
{
    if (step->action == ACTION_THREAD)
        return state->has_callback || step->effect->kind == EFFECT_LOAD;
    if (step->kind != STEP_UNKNOWN_CALL || step->effect->instruction->callee->is_library)
        return false;
    return state->has_callback || (!step->effect->instruction->function && is_named_as_wait(step->name)) ||
           is_given_follower(moment, state->followers, step);
}

static MissKind miss_of_wait(Moment moment, const Step *step)
{
    if (step->event)
        return MISS_EVENT;
    if (is_legacy_stream(path_stream(moment.walk, moment.path, step)))
        return MISS_NON_BLOCKING;
    return step->action == ACTION_WAIT || step->action == ACTION_COPY ? MISS_OTHER_STREAM : MISS_NONE;
}

// Returns false once the host has waited for the copy.
static bool apply_order(Walk *walk, Path *path, const Step *step)
{
    Moment moment = moment_of(walk, path);
    State state = *(const State *)path->state, before = state;
    if (may_wait_unseen(moment, &state, step))
        return false;
    state.followers = followers_after(moment, state.followers, step);
    bool is_query = step->action == ACTION_QUERY;
    bool reaches = step->waits == WAITS_FOR_DEVICE ||
                   ((step->is_promised || is_query || step->action == ACTION_CALLBACK) &&
                    reaches_follower(moment, state.followers, step));
    if (reaches && step->is_promised)
        return false;
    state.has_callback |= reaches && step->action == ACTION_CALLBACK;
    if (state.followers != before.followers || state.has_callback != before.has_callback)
        set_state(walk, path, state);
    if (step->is_promised || (is_query && !reaches))
        note_miss(walk, path, (Miss){.kind = miss_of_wait(moment, step), .step = step});
    else if (text_ends_with(step->name, "StreamDestroy") ||
             (step->action == ACTION_COPY && !step->is_asynchronous))
        note_miss(walk, path, (Miss){.kind = MISS_NO_WAIT, .step = step});
    if (!is_query || !reaches || !step->effect->result)
        return true;
    // The copy is pending only where the query said so.
    note_miss(walk, path, (Miss){.kind = MISS_QUERY, .step = step});
    path->careful_steps = BLOCKS_AFTER_QUERY;
    return assume_range(walk->evaluator.arena, &walk->evaluator.host->terms, &path->known,
                        path_term(walk, path, step->effect->result), (Range){NOT_READY, NOT_READY});
}

static Span simplified(Terms *terms, const Path *path, Span span)
{
    return (Span){term_simplify(terms, path->known, span.start),
                  term_simplify(terms, path->known, span.size)};
}

// A block or a loop that starts at an unknown offset looks like a part of the buffer with its own purpose.
static bool starts_a_run(HostGraph *host, const Access *access)
{
    const Term *offset = term_offset(&host->terms, static_term(host, access->address));
    bool is_run = access->bytes || access->end || access->is_presumed, has_fixed_part = false;
    for (int64_t i = 0; i < offset->count; i++) {
        const Value *value = offset->addends[i].atom->value;
        bool moves = value && host->depends_on_path[value->id];
        is_run |= moves && value->operation == OP_PHI;
        has_fixed_part |= !moves;
    }
    return is_run && has_fixed_part;
}

// Chunks that a loop copied from the buffer's start on, with no wait since, are taken to make up all of it.
static bool follows_every_chunk(const Walk *walk, const Path *path)
{
    const Pursuit *pursuit = walk->context;
    const Step *copy = pursuit->copy->step, *last = *copy->site;
    const Loop *loop = copy->effect->block->loop;
    bool moves = loop && pursuit->host->depends_on_path[copy->host_side->address->id];
    return ((const State *)path->state)->miss.kind == MISS_NONE && path->position > last->effect->id &&
           (moves ? !loop_contains(loop, path->flow->block->loop) : last != copy);
}

static bool touches_buffer(Walk *walk, const Path *path, const Access *access)
{
    Pursuit *pursuit = walk->context;
    Terms *terms = &pursuit->host->terms;
    const Family *family = family_of(pursuit->host, pursuit->copy->step->host_side->address);
    if (family_of(pursuit->host, access->address) != family)
        return false;
    Span copied = simplified(terms, path, pursuit->span);
    Span used = simplified(terms, path, evaluate_span(&walk->evaluator, path->history, access));
    if (!term_root(copied.start) || term_root(copied.start) != term_root(used.start))
        return false;
    if (access->kind == ACCESS_RELEASE)
        return true;
    Answer answer = spans_overlap(terms, path->known, copied, used);
    if (answer == ANSWER_MAYBE && family->is_partitioned)
        return term_atom(copied.start) && follows_every_chunk(walk, path) &&
               !starts_a_run(pursuit->host, access);
    if (answer == ANSWER_YES || family->is_partitioned)
        return answer == ANSWER_YES;
    // Where no copy uses a part of the buffer, a single element of it is taken to be among those copied.
    if (!pursuit->copy->step->host_side->bytes)
        return true;
    const Term *beyond = term_subtract(terms, term_offset(terms, used.start), copied.size);
    return answer == ANSWER_MAYBE && term_range(terms, path->known, beyond).low < 0 &&
           !starts_a_run(pursuit->host, access);
}

static bool conflicts(Walk *walk, const Path *path, const Step *step, const Access *access)
{
    const Pursuit *pursuit = walk->context;
    const Step *copy = pursuit->copy->step;
    if ((access->kind == ACCESS_READ && !pursuit->is_download) ||
        (pursuit->is_staged && access->kind != ACCESS_RELEASE))
        return false;
    // Without a sure direction, the buffer may be on the device, where the host only passes it around.
    if (copy->is_direction_presumed &&
        (access->is_presumed || access->kind == ACCESS_RELEASE || step->queues_work))
        return false;
    if (step->is_direction_presumed ||
        (step->action == ACTION_FREE && step->memory == MEMORY_DEVICE && copy->memory != MEMORY_MANAGED))
        return false;
    // Queued work conflicts only if it reads what the copy writes or the reverse, on an unordered stream.
    if (step->is_asynchronous && step->queues_work &&
        ((access->kind == ACCESS_WRITE) == pursuit->is_download ||
         reaches_follower(moment_of(walk, path), ((const State *)path->state)->followers, step)))
        return false;
    return touches_buffer(walk, path, access);
}

static const Step *earlier_step(const HostGraph *host, const Step *from, HostAction action)
{
    size_t index = steps_after(&host->ordering, from->effect->id - 1);
    for (int i = 0; i < LOOK_BACK && index > 0; i++) {
        const Step *step = host->ordering.items[--index];
        if (step->action == action && (action != ACTION_RECORD || step->event == from->event))
            return step;
    }
    return NULL;
}

static Miss explain(const Pursuit *pursuit, Miss miss)
{
    const Step *copy = pursuit->copy->step, *wait = earlier_step(pursuit->host, copy, ACTION_WAIT);
    if (miss.kind == MISS_EVENT)
        miss.record = earlier_step(pursuit->host, miss.step, ACTION_RECORD);
    size_t index = steps_after(&pursuit->host->work, copy->effect->id - 1);
    bool follows_wait =
        wait && (index == 0 || pursuit->host->work.items[index - 1]->effect->id < wait->effect->id);
    if (miss.kind == MISS_NONE && follows_wait && block_dominates(wait->effect->block, copy->effect->block))
        return (Miss){.kind = MISS_TOO_EARLY, .step = wait};
    return miss;
}

static int weight(const Hazard *hazard)
{
    return (hazard->incidental_wait ? 0 : 2) + (hazard->kind != ACCESS_RELEASE);
}

// Keeps the hazards in order: the weightiest first, and among equals the first after the copy.
static bool comes_before(const Hazard *left, const Hazard *right, int copy)
{
    if (weight(left) != weight(right))
        return weight(left) > weight(right);
    return (unsigned)(left->step->effect->id - copy) < (unsigned)(right->step->effect->id - copy);
}

static void add_hazard(Pursuit *pursuit, Hazard hazard)
{
    AsyncCopy *copy = pursuit->copy;
    size_t at = 0;
    while (at < copy->hazards.count &&
           (copy->hazards.items[at].step->effect->instruction != hazard.step->effect->instruction ||
            copy->hazards.items[at].step->effect->frame != hazard.step->effect->frame))
        at++;
    at -= at == MOST_HAZARDS;
    if (at == copy->hazards.count)
        VECTOR_PUSH(pursuit->host->arena, copy->hazards, hazard);
    else if (!comes_before(&hazard, &copy->hazards.items[at], copy->step->effect->id))
        return;
    hazard.miss = explain(pursuit, hazard.miss);
    for (; at > 0 && comes_before(&hazard, &copy->hazards.items[at - 1], copy->step->effect->id); at--)
        copy->hazards.items[at] = copy->hazards.items[at - 1];
    copy->hazards.items[at] = hazard;
}

static void note_end(Walk *walk, const Path *path, const Step *release)
{
    Pursuit *pursuit = walk->context;
    AsyncCopy *copy = pursuit->copy;
    if (copy->step->memory != MEMORY_PAGEABLE || copy->is_never_awaited ||
        conditions_show_failure(path->known))
        return;
    walk->is_stopped = pursuit->is_survey;
    if (pursuit->is_survey)
        return;
    if (((const State *)path->state)->incidental_wait) {
        pursuit->is_awaited = true;
        return;
    }
    // Giving up after another call's error is no reason to warn, as long as the usual path waits.
    copy->is_never_awaited = release && path->flow->block->ending != END_THROW &&
                             !conditions_test_result(path->known, copy->step->effect);
    copy->buffer_end = release;
    pursuit->can_end = true;
}

static bool visit(Walk *walk, Path *path, const Step *step)
{
    Pursuit *pursuit = walk->context;
    if (!apply_order(walk, path, step)) {
        pursuit->is_awaited = true;
        return false;
    }
    State state = *(const State *)path->state;
    FOR_EACH (access, step->accesses) {
        if (!conflicts(walk, path, step, access))
            continue;
        if (access->kind == ACCESS_RELEASE)
            note_end(walk, path, step);
        if (pursuit->is_survey)
            walk->is_stopped = true;
        else if (!pursuit->is_staged)
            add_hazard(pursuit,
                       (Hazard){step, access->kind, access->is_presumed, state.miss, state.incidental_wait});
        if (access->kind == ACCESS_RELEASE || pursuit->is_survey)
            return false;
    }
    if (step->waits == WAITS_FOR_DEVICE && !state.incidental_wait) {
        state.incidental_wait = step;
        set_state(walk, path, state);
    }
    return true;
}

static void finish(Walk *walk, const Path *path)
{
    if (ends_program(walk->evaluator.host, path->flow->block))
        note_end(walk, path, NULL);
}

static void pass_by(Walk *walk, Path *path, const Step *wait)
{
    const Pursuit *pursuit = walk->context;
    bool would_cover =
        wait->waits == WAITS_FOR_DEVICE || wait->event ||
        static_stream(pursuit->host, wait) == static_stream(pursuit->host, pursuit->copy->step);
    if (wait->is_promised && would_cover && ((const State *)path->state)->miss.kind != MISS_SKIPPED)
        note_miss(walk, path, (Miss){.kind = MISS_SKIPPED, .step = wait, .test = path->flow->block});
}

static bool must_stay(Walk *walk, const Path *path, const Loop *loop)
{
    return sweeps_followers(walk->evaluator.host, ((const State *)path->state)->followers, loop);
}

static void choose_steps(Walk *walk, const Pursuit *pursuit, const Step *start)
{
    HostGraph *host = pursuit->host;
    const Family *family = family_of(host, pursuit->copy->step->host_side->address);
    const Term *stream = static_stream(host, start);
    walk->lists[0] = &family->steps[ACCESS_RELEASE];
    walk->lists[1] = pursuit->is_staged ? NULL : &family->steps[ACCESS_WRITE];
    walk->lists[2] = pursuit->is_download ? &family->steps[ACCESS_READ] : NULL;
    walk->lists[3] = pursuit->is_survey ? &host->device_waits : &host->ordering;
    walk->lists[4] = pursuit->is_survey   ? map_get_pair(&host->stream_waits, stream, NULL)
                     : host->mixes_legacy ? &host->work
                                          : NULL;
}

static void follow_trip(Walk *walk, Pursuit *pursuit, const Step *start, int trip, int way)
{
    Path path;
    Terms *terms = &pursuit->host->terms;
    if (!path_start(walk, start, trip, way, &path))
        return;
    pursuit->span = evaluate_span(&walk->evaluator, path.history, pursuit->copy->step->host_side);
    const Term *size = term_simplify(terms, path.known, pursuit->span.size);
    if (!assume_range(walk->evaluator.arena, terms, &path.known, size, (Range){1, UNBOUNDED}))
        return;
    set_state(walk, &path, (State){.followers = first_follower(moment_of(walk, &path), start)});
    // Most copies are plainly waited for, and the survey shows that without looking at other streams.
    for (int round = 0; round < 2 && (round == 0 || walk->is_stopped); round++) {
        pursuit->is_survey = round == 0;
        walk->is_stopped = false;
        choose_steps(walk, pursuit, start);
        walk_from(walk, path);
    }
}

static bool reads_source_later(const Step *copy)
{
    enum { DURING_CALL = 2 };
    const Value *order = step_argument(copy, ROLE_FLAGS);
    int64_t number = DURING_CALL;
    return order && value_is_constant(order, &number) && number != DURING_CALL;
}

AsyncCopy *follow_copy(HostGraph *host, Origins *origins, const Step *step, const Step *start)
{
    AsyncCopy *copy = ARENA_NEW(host->arena, AsyncCopy);
    copy->step = step;
    copy->origin = origin_of(origins, host, static_term(host, step->host_side->address));
    Pursuit pursuit = {host, origins, copy, .is_download = step->direction == DEVICE_TO_HOST};
    bool is_batch = step_argument(step, ROLE_FLAGS) != NULL;
    bool is_read_later =
        is_batch ? reads_source_later(step) : step->memory == MEMORY_PINNED || step->memory == MEMORY_MANAGED;
    pursuit.is_staged = !pursuit.is_download && !is_read_later;
    if (step->memory == MEMORY_DEVICE || step->memory == MEMORY_POOLED ||
        (pursuit.is_staged && (is_batch || step->memory != MEMORY_PAGEABLE)))
        return NULL;
    Walk walk = {.evaluator = {.host = host, .arena = arena_create()},
                 .visit = visit,
                 .pass_by = pass_by,
                 .must_stay = must_stay,
                 .finish = finish,
                 .context = &pursuit};
    int trips = start->effect->block->loop ? FIRST_TRIPS + 1 : 1;
    for (int way = 0; way < MOST_WAYS && (way == 0 || host->has_alternatives); way++)
        for (int trip = 0; trip < trips; trip++)
            follow_trip(&walk, &pursuit, start, trip == FIRST_TRIPS ? ANY_TRIP : trip, way);
    copy->is_never_awaited |= pursuit.can_end && !pursuit.is_awaited;
    host->hit_limit |= walk.hit_limit;
    arena_destroy(walk.evaluator.arena);
    return copy;
}
