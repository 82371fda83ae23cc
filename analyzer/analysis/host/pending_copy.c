// Follows one asynchronous copy until every path has waited for it, and collects what touches its buffer
// before that. A copy in a loop is followed from each of the first trips, and from an arbitrary one.
#include <string.h>

#include "analysis/host/pursuit.h"

enum { FIRST_TRIPS = 3, MOST_HAZARDS = 8, LOOK_BACK = 64, DEEPEST_INDEX = 4, DEEPEST_RING = 32 };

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
    if (((const Pending *)path->state)->incidental_wait) {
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
    Pending state = *(const Pending *)path->state;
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
    if (step->waits == WAITS_FOR_DEVICE && !step->is_promised && !state.incidental_wait) {
        state.incidental_wait = step;
        set_pending(walk, path, state);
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
    if (wait->is_promised && would_cover && ((const Pending *)path->state)->miss.kind != MISS_SKIPPED)
        note_miss(walk, path, (Miss){.kind = MISS_SKIPPED, .step = wait, .test = path->flow->block});
}

static bool must_stay(Walk *walk, const Path *path, const Loop *loop)
{
    return sweeps_followers(walk->evaluator.host, ((const Pending *)path->state)->followers, loop);
}

// The steps of the first event that is recorded behind the copy.
static const StepList *steps_of_next_event(HostGraph *host, const Step *start)
{
    const StepList *records = map_get_pair(&host->stream_records, static_stream(host, start), NULL);
    size_t next = records ? steps_after(records, start->effect->id) : 0;
    if (!records || next == records->count)
        return NULL;
    return map_get_pair(&host->event_steps, static_form(host, records->items[next]->event), NULL);
}

static void choose_steps(Walk *walk, const Pursuit *pursuit, const Step *start)
{
    HostGraph *host = pursuit->host;
    const Access *buffer = pursuit->copy->step->host_side;
    const Family *family = family_of(host, buffer->address);
    const StepList **lists = walk->lists;
    memset(lists, 0, sizeof walk->lists);
    *lists++ = &family->accesses[ACCESS_RELEASE].all;
    for (AccessKind kind = pursuit->is_download ? ACCESS_READ : ACCESS_WRITE;
         kind <= ACCESS_WRITE && !pursuit->is_staged; kind++, lists += 2)
        find_nearby_steps(host, walk->evaluator.arena, buffer, kind, lists);
    if (!pursuit->is_staged && family->has_several_streams)
        *lists++ = &family->queued[pursuit->is_download ? ACCESS_READ : ACCESS_WRITE];
    if (pursuit->is_survey) {
        *lists++ = &host->device_waits;
        *lists++ = map_get_pair(&host->stream_waits, static_stream(host, start), NULL);
        *lists = steps_of_next_event(host, start);
    } else {
        *lists++ = &host->ordering;
        *lists = host->mixes_legacy ? &host->work : NULL;
    }
}

// The divisor in an index such as `i % depth`, or NULL.
static const Form *ring_depth(const Form *form, int depth)
{
    const Form *found = NULL;
    for (int64_t i = 0; i < form->count && depth > 0 && !found; i++) {
        const Atom *atom = form->addends[i].atom;
        if (atom->operation == OP_REMAINDER)
            return atom->operands[1];
        for (int j = 0; j < ATOM_OPERANDS && atom->operands[j] && !found; j++)
            found = ring_depth(atom->operands[j], depth - 1);
    }
    return found;
}

// A ring of unknown depth is tried with two slots, if the program allows that.
static void choose_depth(Walk *walk, Path *path, const Form *depth)
{
    const Condition *known = path->known;
    if (depth &&
        assume_range(walk->evaluator.arena, &walk->evaluator.host->forms, &known, depth, (Range){2, 2}))
        path->known = known;
}

static void follow_trip(Walk *walk, Pursuit *pursuit, const Step *start, int trip, int way)
{
    Path path;
    Forms *forms = &pursuit->host->forms;
    const Form *depth =
        ring_depth(static_form(pursuit->host, pursuit->copy->step->host_side->address), DEEPEST_INDEX);
    walk->trips_wanted =
        depth && depth->count == 0 && depth->constant <= DEEPEST_RING ? (int)depth->constant : 0;
    if (!path_start(walk, start, trip, way, &path))
        return;
    if (trip != ANY_TRIP && start->effect->block->loop)
        choose_depth(walk, &path, depth);
    pursuit->span = evaluate_span(&walk->evaluator, path.history, pursuit->copy->step->host_side);
    pursuit->device = pursuit->chosen_device ? path_form(walk, &path, pursuit->chosen_device) : NULL;
    const Form *size = form_simplify(forms, path.known, pursuit->span.size);
    if (!assume_range(walk->evaluator.arena, forms, &path.known, size, (Range){1, UNBOUNDED}))
        return;
    set_pending(walk, &path, (Pending){.followers = first_follower(moment_of(walk, &path), start)});
    // Most copies are plainly waited for, and the survey shows that without looking at other streams.
    for (int round = 0; round < 2 && (round == 0 || walk->is_stopped); round++) {
        pursuit->is_survey = round == 0;
        walk->is_stopped = false;
        choose_steps(walk, pursuit, start);
        walk_from(walk, path);
    }
}

// A default stream belongs to the current device. Other streams are taken to do so where a loop changes the
// device and the stream together.
static const Value *chosen_device(HostGraph *host, const AsyncCopy *copy)
{
    const Step *step = copy->start, *choice = earlier_step(host, step, ACTION_SET_DEVICE);
    if (!choice || !block_dominates(choice->effect->block, step->effect->block) ||
        choice->effect->block->loop != step->effect->block->loop)
        return NULL;
    bool is_repeated = choice->effect->block->loop || choice->first_of_site != *choice->site;
    return is_default_stream(static_stream(host, step)) || (is_repeated && copy->changes_stream)
               ? step_argument(choice, ROLE_FLAGS)
               : NULL;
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
    const Step *last = *step->site;
    copy->step = step;
    copy->start = start;
    copy->is_repeated = step->effect->block->loop || step->first_of_site != last;
    copy->changes_stream =
        step->stream && ((step->stream->loop && host->depends_on_path[step->stream->id]) ||
                         static_stream(host, step->first_of_site) != static_stream(host, last));
    copy->origin = origin_of(origins, host, static_form(host, step->host_side->address));
    Pursuit pursuit = {host, origins, copy, .is_download = step->direction == DEVICE_TO_HOST};
    pursuit.chosen_device = chosen_device(host, copy);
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
    arena_destroy(walk.evaluator.arena);
    return copy;
}
