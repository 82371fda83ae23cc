// Follows each piece of queued work until the host has waited for it, and finds what uses its memory
// meanwhile without being ordered behind it: work on another stream, a free, or the host itself.
#include "analysis/host/buffer_users.h"
#include "analysis/host/footprints.h"
#include "analysis/host/host_facts.h"
#include "analysis/host/stream_order.h"

enum { FIRST_TRIPS = 2, DEEPEST_TEST = 4 };

typedef struct {
    const Follower *followers;
    const Step *skipped;
    bool is_doubtful; // that test was of something that may well record whether the order is needed
    bool is_unseen;   // a call out of sight lies between
} RaceState;

typedef struct {
    HostGraph *host;
    ProvenanceTable *provenances;
    Captures captures;
    Map users; // BufferUsers by key

    const Step *step;
    const DeviceAccess *access;
    const void *key;
    Provenance memory;
    const LinearForm *stream; // the step's, on the trip that is followed
    FootprintList footprints;
    StreamRace best;
} RaceSearch;

static void set_state(Walk *walk, Path *path, RaceState state)
{
    path->state = arena_copy(walk->evaluator.arena, &state, sizeof state);
    path->rank = state.is_doubtful + 2 * state.is_unseen;
    for (const Follower *follower = state.followers; follower; follower = follower->next)
        path->rank += 8;
}

// Scattered accesses meet only what starts at their own pointer, which is presumably all of the array.
static bool overlap(Forms *forms, const Path *path, const Footprint *first, const Footprint *second)
{
    if (!form_root(first->span.start) || form_root(first->span.start) != form_root(second->span.start))
        return false;
    if (first->is_whole || second->is_whole)
        return true;
    if (first->is_scattered || second->is_scattered)
        return first->is_scattered != second->is_scattered && first->span.start == second->span.start;
    ByteSpan fixed = {form_simplify(forms, path->known, first->span.start),
                      form_simplify(forms, path->known, first->span.size)};
    return spans_overlap(forms, path->known, fixed, second->span) == TRUTH_YES;
}

static bool is_known_stream(RaceSearch *search, const LinearForm *stream)
{
    return is_default_stream(stream) ||
           (stream && provenance_of(search->provenances, search->host, stream).stream);
}

// A launcher's caller mostly passes it PyTorch's current stream. One that orders streams knows of two.
static bool may_be_current_stream(HostGraph *host, const LinearForm *stream, const Step *other)
{
    const Atom *atom = stream ? form_atom(stream) : NULL;
    if (!atom || atom->operation != OP_PARAMETER || other->action != ACTION_TENSOR ||
        static_stream(host, other) != current_stream_form(host))
        return false;
    FOR_EACH (step, host->ordering)
        if ((*step)->action == ACTION_RECORD || (*step)->action == ACTION_ORDER)
            return false;
    return true;
}

static void note_race(Walk *walk, const Path *path, StreamRace race, bool is_certain)
{
    RaceSearch *search = walk->context;
    const RaceState *state = path->state;
    const Step *earlier = search->step;
    const Flow *guard = search->host->flows[race.later->effect->block->id].guard;
    is_certain &=
        !state->is_unseen && !state->skipped && !earlier->is_promised && race.kind != RACE_WITH_TENSOR_END &&
        (!guard || flow_dominates(guard, &search->host->flows[earlier->effect->block->id])) &&
        (race.kind == RACE_WITH_HOST || (is_known_stream(search, search->stream) &&
                                         is_known_stream(search, path_stream(walk, path, race.later))));
    const Step *rival = race.kind == RACE_WITH_TENSOR_END ? search->memory.step : race.later;
    const LinearForm *other = feeds_stream(rival) ? path_stream(walk, path, rival) : NULL;
    // A library's buffer is freed on the stream that it was built with, which memory no longer tells.
    bool is_forgotten = other && rival->action == ACTION_FREE_IN_ORDER &&
                        !host_call_is_runtime(rival->name) && form_atom(other) &&
                        form_atom(other)->operation == OP_LOAD;
    bool may_be_one = is_forgotten || (other && !are_distinct_streams(search->provenances, search->host,
                                                                      search->stream, other));
    may_be_one |= may_be_current_stream(search->host, other, earlier) ||
                  may_be_current_stream(search->host, search->stream, rival);
    race.certainty = state->is_doubtful || may_be_one ? RACE_POSSIBLE
                     : is_certain                     ? RACE_CERTAIN
                                                      : RACE_LIKELY;
    race.earlier = earlier;
    race.memory = search->access;
    race.skipped = state->skipped;
    if (!search->best.later || race.certainty > search->best.certainty)
        search->best = race;
    walk->is_stopped = race.certainty != RACE_POSSIBLE;
}

static bool check_footprints(Walk *walk, const Path *path, const Step *step, FootprintList later,
                             StreamRaceKind kind)
{
    const RaceSearch *search = walk->context;
    FOR_EACH (first, search->footprints)
        FOR_EACH (second, later)
            if ((first->writes || second->writes) && !(first->is_atomic && second->is_atomic) &&
                overlap(&search->host->forms, path, first, second)) {
                note_race(walk, path,
                          (StreamRace){kind, .later = step, .earlier_writes = first->writes,
                                       .later_writes = second->writes},
                          first->is_certain && second->is_certain);
                return true;
            }
    return false;
}

static bool is_shared_with_host(const RaceSearch *search)
{
    return (search->memory.memory == MEMORY_MANAGED || search->memory.memory == MEMORY_PINNED) &&
           search->step->action != ACTION_COPY && search->step->action != ACTION_TENSOR &&
           search->step->action != ACTION_TENSOR_MOVE && !search->captures.recorded[search->step->effect->id];
}

// cudaFree does not wait for memory that came from cudaMallocAsync.
static bool check_host(Walk *walk, const Path *path, const Step *step)
{
    RaceSearch *search = walk->context;
    FOR_EACH (access, step->accesses) {
        bool frees = access->kind == USE_RELEASE && step->action == ACTION_FREE &&
                     search->memory.memory == MEMORY_POOLED;
        bool touches = access->kind != USE_RELEASE && !access->is_presumed && !step->queues_work &&
                       is_shared_with_host(search) && !step->effect->instruction->is_volatile;
        if (family_of(search->host, access->address) != search->key || (!frees && !touches))
            continue;
        ByteSpan span = evaluate_span(&walk->evaluator, path->history, access);
        Footprint used = {{path_form(walk, path, access->address),
                           form_simplify(&search->host->forms, path->known, span.size)},
                          access->kind != USE_READ,
                          .is_whole = frees,
                          .is_certain = true};
        if (check_footprints(walk, path, step, (FootprintList){&used, 1, 1},
                             frees ? RACE_WITH_FREE : RACE_WITH_HOST))
            return true;
    }
    return false;
}

// The caching allocator reuses a tensor's memory on the stream that allocated it, as soon as it dies.
static bool check_tensor_end(PathPoint point, const Step *step)
{
    Walk *walk = point.walk;
    RaceSearch *search = walk->context;
    const Step *creation = search->memory.step;
    const BufferUsers *users = users_of(search->host, &search->users, search->key);
    if (step != users->last_drop || users->is_kept || !creation || !makes_tensor(creation) ||
        creation->action != ACTION_TENSOR ||
        reaches_follower(point, ((const RaceState *)point.path->state)->followers, creation) != TRUTH_NO)
        return false;
    Footprint dead = {{path_form(walk, point.path, step_argument(step, ROLE_BUFFER)), NULL},
                      .writes = true,
                      .is_whole = true};
    return check_footprints(walk, point.path, step, (FootprintList){&dead, 1, 1}, RACE_WITH_TENSOR_END);
}

static bool check_work(PathPoint point, const Step *step)
{
    Walk *walk = point.walk;
    RaceSearch *search = walk->context;
    const Step *const *recorded = search->captures.recorded;
    if (recorded[step->effect->id] != recorded[search->step->effect->id] || step->action == ACTION_ALLOCATE ||
        reaches_follower(point, ((const RaceState *)point.path->state)->followers, step) != TRUTH_NO)
        return false;
    FOR_EACH (access, step->device_accesses)
        if (access_key(search->host, access) == search->key &&
            check_footprints(walk, point.path, step, footprints_of(walk, point.path, step, access),
                             access->range.kind == USE_RELEASE ? RACE_WITH_FREE : RACE_BETWEEN_STREAMS))
            return true;
    return false;
}

// A free waits for the device in practice, and a function out of sight may do anything with a stream or an
// event.
static bool ends_search(PathPoint point, const RaceState *state, const Step *step)
{
    const RaceSearch *search = point.walk->context;
    // Work that is handed the same stream is there to use the new memory, not to wait for it.
    if (step->kind == STEP_UNKNOWN_CALL && search->step->action == ACTION_ALLOCATE && step->stream &&
        step->device_accesses.count > 0)
        return argument_of_kind(step, HOST_TYPE_EVENT) != NULL;
    if (step->kind == STEP_UNKNOWN_CALL)
        return !step->effect->instruction->callee->is_library &&
               is_given_follower(point, state->followers, step);
    if (step->action == ACTION_THREAD || step->action == ACTION_CALLBACK)
        return step->action == ACTION_THREAD || reaches_follower(point, state->followers, step);
    if (step->action == ACTION_END_CAPTURE)
        return search->captures.recorded[search->step->effect->id] != NULL;
    // What is left of a blocking upload takes less time than any wait.
    return step->waits == WAITS_FOR_DEVICE || (search->step->is_promised && step->action == ACTION_WAIT) ||
           (step->waits != WAITS_FOR_NOTHING && reaches_follower(point, state->followers, step));
}

// Once every stream that uses the buffer is behind the work, only the host is left to race with it.
static bool leaves_no_rival(PathPoint point, const RaceState *state)
{
    RaceSearch *search = point.walk->context;
    const BufferUsers *users = users_of(search->host, &search->users, search->key);
    if (users->has_more_streams || is_shared_with_host(search) || search->memory.memory == MEMORY_POOLED)
        return false;
    FOR_EACH (user, users->streams)
        if (!names_follower(point, state->followers, *user))
            return false;
    return true;
}

static bool visit(Walk *walk, Path *path, const Step *step)
{
    RaceSearch *search = walk->context;
    PathPoint point = {walk, path, search->provenances};
    RaceState state = *(const RaceState *)path->state, before = state;
    state.followers = followers_after(point, state.followers, step);
    if (ends_search(point, &state, step) ||
        (state.followers != before.followers && leaves_no_rival(point, &state)))
        return false;
    state.is_unseen |=
        step->kind == STEP_UNKNOWN_CALL && !step->effect->instruction->callee->is_library && !step->stream;
    if (state.followers != before.followers || state.is_unseen != before.is_unseen)
        set_state(walk, path, state);
    if (step->action == ACTION_QUERY && step->effect->result &&
        reaches_follower(point, state.followers, step))
        return assume_not_ready(walk, path, step);
    if (step->action == ACTION_DROP_TENSOR)
        return !check_tensor_end(point, step);
    return !check_host(walk, path, step) && !(step->device_accesses.count > 0 && check_work(point, step));
}

static bool reads_memory(const LinearForm *form, int depth)
{
    for (int64_t i = 0; i < form->count; i++) {
        const Atom *atom = form->addends[i].atom;
        if (atom->operation == OP_LOAD || atom->operation == OP_RESULT || atom->operation == OP_OPAQUE ||
            atom->operation == OP_OUTPUT || (atom->traits & TRAIT_DOUBTFUL) || depth == 0)
            return true;
        for (int j = 0; j < ATOM_OPERANDS && atom->operands[j]; j++)
            if (reads_memory(atom->operands[j], depth - 1))
                return true;
    }
    return false;
}

static void pass_by(Walk *walk, Path *path, const Step *wait)
{
    RaceState state = *(const RaceState *)path->state;
    state.skipped = wait;
    state.is_doubtful |=
        reads_memory(evaluate(&walk->evaluator, path->history, path->flow->block->condition), DEEPEST_TEST);
    set_state(walk, path, state);
}

static bool must_stay(Walk *walk, const Path *path, const Loop *loop)
{
    return sweeps_followers(walk->evaluator.host, ((const RaceState *)path->state)->followers, loop);
}

static void follow_work(RaceSearch *search)
{
    HostGraph *host = search->host;
    const Step *step = search->step;
    // Even the start of a search is costly where a function makes hundreds of launches.
    if (host->effort_left < -host->effort_allowed) {
        host->hit_limit = true;
        return;
    }
    const Family *family = family_of(host, search->access->range.address);
    Walk walk = {.evaluator = {.host = host, .arena = arena_create()},
                 .lists = {&host->ordering, &users_of(search->host, &search->users, search->key)->steps,
                           host->mixes_legacy ? &host->work : NULL},
                 .visit = visit,
                 .pass_by = pass_by,
                 .must_stay = must_stay,
                 .context = search};
    for (BufferUse use = USE_READ; family && use < USE_COUNT; use++)
        if (use == USE_RELEASE || is_shared_with_host(search))
            walk.lists[3 + use] = &family->accesses[use].all;
    int trips = step->effect->block->loop ? FIRST_TRIPS : 1;
    for (int way = 0; way < MOST_WAYS && (way == 0 || host->has_alternatives); way++)
        for (int trip = 0; trip < trips && !walk.is_stopped; trip++) {
            Path path;
            if (!path_start(&walk, step, trip, way, &path) ||
                !(search->stream = path_stream(&walk, &path, step)))
                continue;
            search->footprints = footprints_of(&walk, &path, step, search->access);
            set_state(&walk, &path,
                      (RaceState){first_follower((PathPoint){&walk, &path, search->provenances}, step),
                                  .skipped = NULL});
            if (search->footprints.count > 0)
                walk_from(&walk, path);
        }
    arena_destroy(walk.evaluator.arena);
}

static bool is_pending(const Step *step)
{
    if (is_staged_upload(step))
        return step->memory == MEMORY_PAGEABLE;
    return step->queues_work && !step->is_promised &&
           !(step->waits != WAITS_FOR_NOTHING && step->direction == DEVICE_TO_HOST);
}

// Of the work on one stream that a step races with, the latest is the one to wait for.
static void add_race(HostFacts *facts, const RaceSearch *search, Map *by_later)
{
    HostGraph *host = search->host;
    StreamRace race = search->best;
    void **slot = map_pair_slot(host->arena, by_later, race.later, static_stream(host, race.earlier));
    if (!*slot) {
        *slot = arena_copy(host->arena, &facts->races.count, sizeof(size_t));
        VECTOR_PUSH(host->arena, facts->races, race);
    } else if (facts->races.items[*(size_t *)*slot].certainty <= race.certainty) {
        facts->races.items[*(size_t *)*slot] = race;
    }
}

void find_stream_races(HostFacts *facts, HostGraph *host, ProvenanceTable *provenances, Captures captures)
{
    RaceSearch search = {.host = host, .provenances = provenances, .captures = captures};
    if (host->work.count == 0 || !can_race(host, provenances))
        return;
    add_kernel_accesses(host);
    index_users(host, &search.users);
    Map reported = {0}, by_later = {0};
    FOR_EACH (each, host->work) {
        const Step *step = search.step = *each;
        void **slot = map_pair_slot(host->arena, &reported, step->effect->instruction, step->effect->frame);
        search.best = (StreamRace){0};
        FOR_EACH (access, step->device_accesses) {
            if (*slot || !is_pending(step) || search.best.certainty != RACE_POSSIBLE)
                break;
            search.access = access;
            search.key = access_key(host, access);
            search.memory = access->range.address
                                ? provenance_of(provenances, host, static_form(host, access->range.address))
                                : (Provenance){0};
            const BufferUsers *users = users_of(host, &search.users, search.key);
            if (((users->streams.count > 1 || users->has_more_streams) &&
                 (users->is_written || users->last_drop)) ||
                is_shared_with_host(&search) || search.memory.memory == MEMORY_POOLED)
                follow_work(&search);
        }
        if (search.best.later)
            add_race(facts, &search, &by_later);
        *slot = search.best.certainty != RACE_POSSIBLE ? host : *slot;
    }
}
