// Whether a step waits for a pending copy, and if it only seems to, why it does not.
#include "analysis/host/pending.h"

void set_pending(Walk *walk, Path *path, PendingCopy state)
{
    path->state = arena_copy(walk->evaluator.arena, &state, sizeof state);
    path->rank = (state.incidental_wait != NULL) + 2 * state.has_callback + 4 * state.is_elsewhere;
    for (const Follower *follower = state.followers; follower; follower = follower->next)
        path->rank += 8;
}

void note_miss(Walk *walk, Path *path, Miss miss)
{
    PendingCopy state = *(const PendingCopy *)path->state;
    if (miss.kind < state.miss.kind)
        return;
    state.miss = miss;
    set_pending(walk, path, state);
}

static bool may_wait_unseen(PathPoint point, const PendingCopy *state, const Step *step)
{
    if (step->action == ACTION_THREAD)
        return state->has_callback || step->effect->kind == EFFECT_LOAD;
    if (step->kind != STEP_UNKNOWN_CALL || step->effect->instruction->callee->is_library)
        return false;
    return state->has_callback || is_given_follower(point, state->followers, step);
}

static MissKind miss_of_wait(PathPoint point, const Step *step)
{
    if (step->event)
        return MISS_EVENT;
    if (((const PendingCopy *)point.path->state)->is_elsewhere && !step->stream)
        return MISS_OTHER_DEVICE;
    if (is_legacy_stream(path_stream(point.walk, point.path, step)))
        return MISS_NON_BLOCKING;
    return step->action == ACTION_WAIT || step->action == ACTION_COPY ? MISS_OTHER_STREAM : MISS_NONE;
}

static bool is_elsewhere_after(Walk *walk, const Path *path, const Step *step)
{
    const CopySearch *search = walk->context;
    const Value *device = step->action == ACTION_SET_DEVICE ? step_argument(step, ROLE_FLAGS) : NULL;
    if (!device || !search->device)
        return ((const PendingCopy *)path->state)->is_elsewhere && step->action != ACTION_SET_DEVICE &&
               step->kind != STEP_UNKNOWN_CALL;
    const LinearForm *distance =
        form_subtract(&search->host->forms, path_form(walk, path, device), search->device);
    return distance->count == 0 && distance->constant != 0;
}

static bool reaches_copy(PathPoint point, const PendingCopy *state, const Step *step)
{
    if (step->waits == WAITS_FOR_DEVICE)
        return !state->is_elsewhere;
    if (!step->is_promised && step->action != ACTION_QUERY && step->action != ACTION_CALLBACK)
        return false;
    // Each device has a default stream of its own.
    if (state->is_elsewhere && !step->event && is_default_stream(path_stream(point.walk, point.path, step)))
        return false;
    return reaches_follower(point, state->followers, step);
}

bool apply_order(Walk *walk, Path *path, const Step *step)
{
    PathPoint point = point_of(walk, path);
    PendingCopy state = *(const PendingCopy *)path->state, before = state;
    if (may_wait_unseen(point, &state, step)) {
        if (step->kind == STEP_UNKNOWN_CALL)
            ((CopySearch *)walk->context)->copy->guess = "a function out of sight is taken to wait for it";
        return false;
    }
    state.followers = followers_after(point, state.followers, step);
    // A stream that waits for the copy may be on any device.
    state.is_elsewhere = is_elsewhere_after(walk, path, step) && !has_other_stream(state.followers);
    bool is_query = step->action == ACTION_QUERY, reaches = reaches_copy(point, &state, step);
    if (reaches && step->is_promised)
        return false;
    state.has_callback |= reaches && step->action == ACTION_CALLBACK;
    if (state.followers != before.followers || state.has_callback != before.has_callback ||
        state.is_elsewhere != before.is_elsewhere)
        set_pending(walk, path, state);
    if (step->is_promised || (is_query && !reaches))
        note_miss(walk, path, (Miss){.kind = miss_of_wait(point, step), .step = step});
    else if (step->action == ACTION_DESTROY_STREAM || (step->action == ACTION_COPY && !step->is_asynchronous))
        note_miss(walk, path, (Miss){.kind = MISS_NO_WAIT, .step = step});
    if (!is_query || !reaches || !step->effect->result)
        return true;
    // The copy is pending only where the query said so.
    note_miss(walk, path, (Miss){.kind = MISS_QUERY, .step = step});
    return assume_not_ready(walk, path, step);
}
