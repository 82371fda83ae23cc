// Follows each stream capture to its end, and finds the work that it records and the calls that break it.
#include "analysis/host/host_facts.h"
#include "analysis/host/stream_order.h"

enum { RELAXED_MODE = 2 };

typedef struct {
    ProvenanceTable *provenances;
    Captures *captures;
    bool ends_in_sight, is_relaxed;
    const bool *is_thread_relaxed; // by effect id
} Capture;

static bool breaks_capture(PathPoint point, const Capture *capture, const Step *step)
{
    const Follower *followers = point.path->state;
    if (step->behaviour && step->behaviour->breaks_capture && !capture->is_relaxed &&
        !capture->is_thread_relaxed[step->effect->id])
        return true;
    if (step->behaviour && step->behaviour->is_never_captured &&
        names_follower(point, followers, step) == TRUTH_YES)
        return true;
    if (step->waits == WAITS_FOR_DEVICE)
        return step->is_promised;
    if (step->is_wait_presumed && step->action != ACTION_COPY)
        return false;
    bool waits = step->is_promised || step->action == ACTION_QUERY;
    if (waits && (step->is_stream_unknown || names_follower(point, followers, step) == TRUTH_YES))
        return true;
    bool uses_stream = step->queues_work || (waits && !step->event) || step->action == ACTION_RECORD;
    return uses_stream && is_legacy_stream(path_stream(point.walk, point.path, step)) &&
           reaches_follower(point, followers, step) == TRUTH_YES;
}

static bool visit(Walk *walk, Path *path, const Step *step)
{
    const Capture *capture = walk->context;
    PathPoint point = {walk, path, capture->provenances};
    const Follower *followers = path->state;
    if (step == walk->start || (step->action == ACTION_END_CAPTURE && names_follower(point, followers, step)))
        return false;
    // A function out of sight that is given the stream may end the capture.
    if (step->kind == STEP_UNKNOWN_CALL)
        return capture->ends_in_sight || !is_given_follower(point, followers, step);
    if (breaks_capture(point, capture, step))
        capture->captures->broken[step->effect->id] = walk->start;
    else if (step->queues_work && names_follower(point, followers, step))
        capture->captures->recorded[step->effect->id] = walk->start;
    else if (step->action == ACTION_RECORD || step->action == ACTION_ORDER)
        path->state = followers_after(point, followers, step);
    else if (step->queues_work && is_default_stream(path_stream(walk, path, step)) &&
             provenance_of(capture->provenances, walk->evaluator.host, path_stream(walk, path, walk->start))
                     .stream == STREAM_NON_BLOCKING)
        capture->captures->escaped[step->effect->id] = walk->start;
    path->rank += path->state != followers;
    return true;
}

// Exchanges come in pairs: the second puts back what the first one took out, which is no constant.
static const bool *find_relaxed_steps(HostGraph *host)
{
    bool *is_relaxed = ARENA_ARRAY(host->arena, bool, (size_t)host->graph->effect_count);
    uint64_t modes = 0; // a bit for each open exchange, the latest lowest
    FOR_EACH (step, host->steps) {
        const Value *mode = (*step)->action == ACTION_CAPTURE_MODE ? step_argument(*step, ROLE_FLAGS) : NULL;
        int64_t number = 0;
        if (mode)
            modes = value_is_constant(mode, &number) ? modes << 1 | (number == RELAXED_MODE) : modes >> 1;
        is_relaxed[(*step)->effect->id] = modes & 1;
    }
    return is_relaxed;
}

Captures find_captures(HostGraph *host, ProvenanceTable *provenances)
{
    size_t count = (size_t)host->graph->effect_count;
    Captures captures = {ARENA_ARRAY(host->arena, const Step *, count),
                         ARENA_ARRAY(host->arena, const Step *, count),
                         ARENA_ARRAY(host->arena, const Step *, count)};
    const bool *is_thread_relaxed = find_relaxed_steps(host);
    bool ends_in_sight = false;
    FOR_EACH (step, host->ordering)
        ends_in_sight |= (*step)->action == ACTION_END_CAPTURE;
    StepList allocations = {0};
    FOR_EACH (step, host->steps)
        if ((*step)->behaviour && (*step)->behaviour->breaks_capture)
            VECTOR_PUSH(host->arena, allocations, *step);
    FOR_EACH (step, host->ordering) {
        if ((*step)->action != ACTION_BEGIN_CAPTURE)
            continue;
        const Value *mode = step_argument(*step, ROLE_FLAGS);
        int64_t number = 0;
        Capture capture = {provenances, &captures, ends_in_sight,
                           mode && (!value_is_constant(mode, &number) || number == RELAXED_MODE),
                           is_thread_relaxed};
        Walk walk = {.evaluator = {.host = host, .arena = arena_create()},
                     .lists = {&host->ordering, &host->work, &allocations},
                     .avoids_waits = true,
                     .visit = visit,
                     .context = &capture};
        Path path;
        for (int way = 0; way < MOST_WAYS; way++) {
            if (!path_start(&walk, *step, 0, way, &path) && !path_start(&walk, *step, ANY_TRIP, way, &path))
                continue;
            path.state = first_follower((PathPoint){&walk, &path, provenances}, *step);
            walk_from(&walk, path);
        }
        arena_destroy(walk.evaluator.arena);
    }
    return captures;
}
