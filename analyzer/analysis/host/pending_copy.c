// Follows one asynchronous copy until every path has waited for it, and collects what touches its buffer
// before that. A copy in a loop is followed from each of the first trips, and from an arbitrary one.
#include <string.h>

#include "analysis/host/pending.h"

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

static Miss explain(const CopySearch *search, Miss miss)
{
    const Step *copy = search->copy->step, *wait = earlier_step(search->host, copy, ACTION_WAIT);
    if (miss.kind == MISS_EVENT)
        miss.record = earlier_step(search->host, miss.step, ACTION_RECORD);
    size_t index = steps_after(&search->host->work, copy->effect->id - 1);
    bool follows_wait =
        wait && (index == 0 || search->host->work.items[index - 1]->effect->id < wait->effect->id);
    if (miss.kind == MISS_NONE && follows_wait && block_dominates(wait->effect->block, copy->effect->block))
        return (Miss){.kind = MISS_TOO_EARLY, .step = wait};
    return miss;
}

static int weight(const Hazard *hazard)
{
    return (hazard->incidental_wait ? 0 : 2) + (hazard->kind != USE_RELEASE);
}

// Keeps the hazards in order: the weightiest first, and among equals the first after the copy.
static bool comes_before(const Hazard *left, const Hazard *right, int copy)
{
    if (weight(left) != weight(right))
        return weight(left) > weight(right);
    return (unsigned)(left->step->effect->id - copy) < (unsigned)(right->step->effect->id - copy);
}

static void add_hazard(CopySearch *search, Hazard hazard)
{
    AsyncCopy *copy = search->copy;
    size_t at = 0;
    while (at < copy->hazards.count &&
           (copy->hazards.items[at].step->effect->instruction != hazard.step->effect->instruction ||
            copy->hazards.items[at].step->effect->frame != hazard.step->effect->frame))
        at++;
    at -= at == MOST_HAZARDS;
    if (at == copy->hazards.count)
        VECTOR_PUSH(search->host->arena, copy->hazards, hazard);
    else if (!comes_before(&hazard, &copy->hazards.items[at], copy->step->effect->id))
        return;
    hazard.miss = explain(search, hazard.miss);
    for (; at > 0 && comes_before(&hazard, &copy->hazards.items[at - 1], copy->step->effect->id); at--)
        copy->hazards.items[at] = copy->hazards.items[at - 1];
    copy->hazards.items[at] = hazard;
}

static void note_end(Walk *walk, const Path *path, const Step *release)
{
    CopySearch *search = walk->context;
    AsyncCopy *copy = search->copy;
    if (copy->step->memory != MEMORY_PAGEABLE || copy->is_never_awaited ||
        conditions_show_failure(path->known))
        return;
    walk->is_stopped = search->is_first_pass;
    if (search->is_first_pass)
        return;
    if (((const PendingCopy *)path->state)->incidental_wait) {
        search->is_awaited = true;
        return;
    }
    // Giving up after another call's error is no reason to warn, as long as the usual path waits.
    copy->is_never_awaited = release && path->flow->block->ending != END_THROW &&
                             !conditions_test_result(path->known, copy->step->effect);
    copy->buffer_end = release;
    search->can_end = true;
}

static bool visit(Walk *walk, Path *path, const Step *step)
{
    CopySearch *search = walk->context;
    if (!apply_order(walk, path, step)) {
        search->is_awaited = true;
        return false;
    }
    PendingCopy state = *(const PendingCopy *)path->state;
    FOR_EACH (access, step->accesses) {
        if (!conflicts(walk, path, step, access))
            continue;
        if (access->kind == USE_RELEASE)
            note_end(walk, path, step);
        if (search->is_first_pass)
            walk->is_stopped = true;
        else if (!search->is_staged)
            add_hazard(search,
                       (Hazard){step, access->kind, access->is_presumed, state.miss, state.incidental_wait});
        if (access->kind == USE_RELEASE || search->is_first_pass)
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
    const CopySearch *search = walk->context;
    bool would_cover = wait->waits == WAITS_FOR_DEVICE || wait->event ||
                       static_stream(search->host, wait) == static_stream(search->host, search->copy->step);
    if (wait->is_promised && would_cover && ((const PendingCopy *)path->state)->miss.kind != MISS_SKIPPED)
        note_miss(walk, path, (Miss){.kind = MISS_SKIPPED, .step = wait, .test = path->flow->block});
}

static bool must_stay(Walk *walk, const Path *path, const Loop *loop)
{
    return sweeps_followers(walk->evaluator.host, ((const PendingCopy *)path->state)->followers, loop);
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

static void choose_steps(Walk *walk, const CopySearch *search, const Step *start)
{
    HostGraph *host = search->host;
    const BufferAccess *buffer = search->copy->step->host_side;
    const Family *family = family_of(host, buffer->address);
    const StepList **lists = walk->lists;
    memset(lists, 0, sizeof walk->lists);
    *lists++ = &family->accesses[USE_RELEASE].all;
    for (BufferUse kind = search->is_download ? USE_READ : USE_WRITE; kind <= USE_WRITE && !search->is_staged;
         kind++, lists += 2)
        find_nearby_steps(host, walk->evaluator.arena, buffer, kind, lists);
    if (!search->is_staged && family->has_several_streams)
        *lists++ = &family->queued[search->is_download ? USE_READ : USE_WRITE];
    if (search->is_first_pass) {
        *lists++ = &host->device_waits;
        *lists++ = map_get_pair(&host->stream_waits, static_stream(host, start), NULL);
        *lists = steps_of_next_event(host, start);
    } else {
        *lists++ = &host->ordering;
        *lists = host->mixes_legacy ? &host->work : NULL;
    }
}

// The divisor in an index such as `i % depth`, or NULL.
static const LinearForm *ring_depth(const LinearForm *form, int depth)
{
    const LinearForm *found = NULL;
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
static void choose_depth(Walk *walk, Path *path, const LinearForm *depth)
{
    const Condition *known = path->known;
    if (depth &&
        assume_range(walk->evaluator.arena, &walk->evaluator.host->forms, &known, depth, (Range){2, 2}))
        path->known = known;
}

static void follow_trip(Walk *walk, CopySearch *search, const Step *start, int trip, int way)
{
    Path path;
    Forms *forms = &search->host->forms;
    const LinearForm *depth =
        ring_depth(static_form(search->host, search->copy->step->host_side->address), DEEPEST_INDEX);
    walk->trips_wanted =
        depth && depth->count == 0 && depth->constant <= DEEPEST_RING ? (int)depth->constant : 0;
    if (!path_start(walk, start, trip, way, &path))
        return;
    if (trip != ANY_TRIP && start->effect->block->loop)
        choose_depth(walk, &path, depth);
    search->span = evaluate_span(&walk->evaluator, path.history, search->copy->step->host_side);
    search->device = search->chosen_device ? path_form(walk, &path, search->chosen_device) : NULL;
    const LinearForm *size = form_simplify(forms, path.known, search->span.size);
    if (!assume_range(walk->evaluator.arena, forms, &path.known, size, (Range){1, UNBOUNDED}))
        return;
    set_pending(walk, &path, (PendingCopy){.followers = first_follower(point_of(walk, &path), start)});
    // Most copies are plainly waited for, and a first pass shows that without looking at other streams.
    for (int round = 0; round < 2 && (round == 0 || walk->is_stopped); round++) {
        search->is_first_pass = round == 0;
        walk->is_stopped = false;
        choose_steps(walk, search, start);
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
    return is_default_stream(static_stream(host, step)) || (is_repeated(choice) && copy->changes_stream)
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

AsyncCopy *follow_copy(HostGraph *host, ProvenanceTable *provenances, const Step *step, const Step *start)
{
    AsyncCopy *copy = ARENA_NEW(host->arena, AsyncCopy);
    const Step *last = *step->site;
    copy->step = step;
    copy->start = start;
    copy->is_repeated = is_repeated(step);
    copy->changes_stream =
        step->stream && ((step->stream->loop && host->depends_on_path[step->stream->id]) ||
                         static_stream(host, step->first_of_site) != static_stream(host, last));
    copy->origin = provenance_of(provenances, host, static_form(host, step->host_side->address));
    CopySearch search = {host, provenances, copy, .is_download = step->direction == DEVICE_TO_HOST};
    search.chosen_device = chosen_device(host, copy);
    bool is_batch = step_argument(step, ROLE_FLAGS) != NULL;
    bool is_read_later =
        is_batch ? reads_source_later(step) : step->memory == MEMORY_PINNED || step->memory == MEMORY_MANAGED;
    search.is_staged = !search.is_download && !is_read_later;
    if (step->memory == MEMORY_DEVICE || step->memory == MEMORY_POOLED ||
        (search.is_staged && (is_batch || step->memory != MEMORY_PAGEABLE)))
        return NULL;
    Walk walk = {.evaluator = {.host = host, .arena = arena_create()},
                 .visit = visit,
                 .pass_by = pass_by,
                 .must_stay = must_stay,
                 .finish = finish,
                 .context = &search};
    int trips = start->effect->block->loop ? FIRST_TRIPS + 1 : 1;
    for (int way = 0; way < MOST_WAYS && (way == 0 || host->has_alternatives); way++)
        for (int trip = 0; trip < trips; trip++)
            follow_trip(&walk, &search, start, trip == FIRST_TRIPS ? ANY_TRIP : trip, way);
    copy->is_never_awaited |= search.can_end && !search.is_awaited;
    if (walk.has_distrusted_test && !copy->guess)
        copy->guess = "a wait behind a flag in memory is taken to happen";
    arena_destroy(walk.evaluator.arena);
    return copy;
}
