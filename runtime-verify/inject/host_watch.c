// Gathers the evidence for host findings.
//
// A flagged copy goes behind a hold on its stream and arms a breakpoint at the flagged use, which asks
// whether the copy is still pending. A flagged call runs with the program's streams held, to see whether it
// waits.
#include "runtime-verify/inject/host_watch.h"

#include <string.h>

#include "runtime-verify/gpu/child.h"
#include "runtime-verify/inject/breakpoints.h"
#include "runtime-verify/inject/order.h"
#include "runtime-verify/inject/process.h"
#include "runtime-verify/inject/stream_watch.h"

enum { COPY_LIMIT = 64 };
// The GPU's clock is not the host's.
enum { TIMER_SLACK_MILLISECONDS = 5 };

// A copy that no synchronize has covered.
typedef struct {
    Followers followers;
    Hold *hold;   // or NULL
    CUevent done; // NULL if the driver was finished with the host's buffer on return
    bool is_pageable;
} OpenCopy;

typedef struct {
    VECTOR(OpenCopy) copies;
    bool awaits_use;
    bool has_waited; // a synchronize has covered a copy since the last use
} Tracker;

// One of each for each of the session's watches.
static WatchedCode *codes;
static Tracker *trackers;

static bool is_about_streams(const Watch *watch)
{
    return watch->kind == FINDING_WRONG_STREAM || watch->kind == FINDING_STREAM_RACE;
}

// A made-up call passes managed memory, so a copy need not name host memory to be pending.
static bool is_watching(const Session *session, size_t index, const WatchedCall *current)
{
    const Watch *watch = &session->watches[index];
    bool is_copy = current->call.kind == CALL_COPY && current->call.names_stream;
    return !host_evidence_confirms(&watch->seen) && !is_about_streams(watch) &&
           (watch->kind == FINDING_IMPLICIT_SYNC ? current->call.kind <= CALL_QUERY_EVENT : is_copy) &&
           ranges_hold_call(&codes[index].calls, &current->stack);
}

static void hold_streams(WatchedCall *current, bool holds_others)
{
    const DriverCall *call = &current->call;
    if (!streams_prepare_holds())
        return;
    double until = clock_seconds() + HOLD_MILLISECONDS / 1e3;
    HeldStreams held = holds_others ? streams_hold_recent(call->stream) : (HeldStreams){0};
    // Holding the legacy stream would hold every other, and hide whether the call does.
    if (call->stream != CU_STREAM_LEGACY || !held.any_blocking)
        current->hold = streams_hold(call->stream);
    held.any |= current->hold != NULL;
    current->held_until = held.any ? until : 0;
    current->held_blocking_stream = held.any_blocking;
}

// A wait that covers a copy need not sit out its hold; that would also use up the holds of the copies that it
// does not cover.
static void release_covered(const Tracker *tracker, const DriverCall *call)
{
    FOR_EACH (copy, tracker->copies) {
        Followers followers = copy->followers;
        if (copy->hold && order_advance(&followers, call, streams_is_blocking(call->stream)))
            copy->hold->is_released = true;
    }
}

void host_watch_before_call(WatchedCall *current)
{
    Process *process = process_get();
    Session *session = process->session;
    const DriverCall *call = &current->call;
    if (!codes) {
        codes = ARENA_ARRAY(process->arena, WatchedCode, session->watch_count);
        trackers = ARENA_ARRAY(process->arena, Tracker, session->watch_count);
    }
    watched_code_update(process->arena, session, codes);
    bool holds = false, holds_others = false;
    for (size_t i = 0; i < session->watch_count; i++) {
        if (call_waits(call))
            release_covered(&trackers[i], call);
        if (!is_watching(session, i, current))
            continue;
        bool may_hold = session->watches[i].seen.holds < HOLD_LIMIT;
        current->is_watched = true;
        holds |= may_hold;
        holds_others |= may_hold && session->watches[i].kind == FINDING_IMPLICIT_SYNC;
    }
    current->capture = current->is_watched ? streams_capture_status() : CU_STREAM_CAPTURE_STATUS_NONE;
    if (holds && current->capture == CU_STREAM_CAPTURE_STATUS_NONE)
        hold_streams(current, holds_others);
    for (size_t i = 0; i < session->watch_count; i++)
        stream_watch_before_call(i, &codes[i], current);
    current->start = clock_seconds();
}

static bool is_in_flight(const OpenCopy *copy)
{
    if (copy->done)
        return process_get()->driver.cuEventQuery(copy->done) == CUDA_ERROR_NOT_READY;
    return !copy->is_pageable && copy->hold && !copy->hold->is_released && !copy->hold->is_over;
}

// A line that follows a wait for some of the copies may use only those, and the rest after their own waits.
// So what it shows then stands only if it is the line's last word.
static void judge_use(Watch *watch, Tracker *tracker, unsigned line)
{
    HostEvidence *seen = &watch->seen;
    if (host_evidence_confirms(seen))
        return;
    unsigned pending = 0, unsynchronized = 0;
    FOR_EACH (copy, tracker->copies) {
        if (watch->kind == FINDING_PENDING_COPY && is_in_flight(copy))
            pending++;
        else
            unsynchronized += copy->is_pageable;
    }
    seen->reached++;
    seen->reached_line = line;
    seen->is_provisional = tracker->has_waited;
    seen->pending = pending;
    seen->unsynchronized = unsynchronized;
    tracker->has_waited = false;
}

// Nothing changes between two uses unless a copy or a wait comes, and each of those arms the breakpoints.
static void judge_uses(void *data)
{
    Session *session = process_get()->session;
    for (size_t i = 0; i < session->watch_count; i++) {
        FOR_EACH (use, codes[i].uses) {
            if (use->address != *(const uintptr_t *)data || !trackers[i].awaits_use)
                continue;
            trackers[i].awaits_use = false;
            if (is_about_streams(&session->watches[i]))
                stream_watch_judge_use(i, use->line);
            else
                judge_use(&session->watches[i], &trackers[i], use->line);
        }
    }
}

static void on_use(uintptr_t address)
{
    process_hand_over(judge_uses, &address, sizeof address);
}

static void await_use(size_t index)
{
    Session *session = process_get()->session;
    trackers[index].awaits_use = true;
    FOR_EACH (use, codes[index].uses)
        if (!breakpoint_arm(use->address, on_use))
            snprintf(session->problem, sizeof session->problem,
                     "the system allows no breakpoint in the program's code");
}

static void open_copy(size_t index, const WatchedCall *current, bool has_waited)
{
    const DriverCall *call = &current->call;
    Process *process = process_get();
    HostEvidence *seen = &process->session->watches[index].seen;
    Tracker *tracker = &trackers[index];
    bool is_pageable = call->target_kind == MEMORY_PAGEABLE || call->source_kind == MEMORY_PAGEABLE;
    seen->bytes = call->bytes;
    seen->pageable += is_pageable;
    seen->blocked += is_pageable && has_waited;
    if (tracker->copies.count < COPY_LIMIT) {
        // A pageable download is in flight only where the driver was seen not to block.
        bool may_be_in_flight =
            !is_pageable || (call->target_kind == MEMORY_PAGEABLE && current->held_until && !has_waited);
        VECTOR_PUSH(process->arena, tracker->copies,
                    (OpenCopy){order_start(call->stream, streams_is_blocking(call->stream)), current->hold,
                               may_be_in_flight ? streams_mark(call->stream) : NULL, is_pageable});
        seen->uncovered += is_pageable;
    }
    await_use(index);
}

static void close_copies(size_t index, const DriverCall *call)
{
    HostEvidence *seen = &process_get()->session->watches[index].seen;
    Tracker *tracker = &trackers[index];
    bool is_blocking = call->kind == CALL_DESTROY_STREAM || streams_is_blocking(call->stream);
    size_t kept = 0;
    FOR_EACH (copy, tracker->copies) {
        if (!order_advance(&copy->followers, call, is_blocking)) {
            tracker->copies.items[kept++] = *copy;
            continue;
        }
        seen->uncovered -= copy->is_pageable;
        if (copy->done)
            process_get()->driver.cuEventDestroy(copy->done);
    }
    if (kept < tracker->copies.count) {
        // A wait that leaves none open says nothing about the copies that follow it.
        tracker->has_waited = kept > 0;
        await_use(index);
    }
    tracker->copies.count = kept;
}

// An asynchronous copy is only flagged for its pageable memory. One between two made-up, managed buffers
// blocks too.
static bool is_meant_not_to_wait(const DriverCall *call)
{
    return call->kind == CALL_COPY && strstr(call->name, "Async") && call->target_kind != MEMORY_PAGEABLE &&
           call->source_kind != MEMORY_PAGEABLE;
}

static void judge_call(HostEvidence *seen, const WatchedCall *current, double end, bool has_waited)
{
    const DriverCall *call = &current->call;
    bool is_legacy_work =
        call->stream == CU_STREAM_LEGACY && call->result == CUDA_SUCCESS && call_is_work(call);
    if (current->capture == CU_STREAM_CAPTURE_STATUS_ACTIVE)
        seen->broke_capture = streams_capture_status() == CU_STREAM_CAPTURE_STATUS_INVALIDATED ||
                              call->result == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED ||
                              call->result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    else if (has_waited && !is_meant_not_to_wait(call))
        seen->waited_milliseconds = (unsigned)((end - current->start) * 1e3) + 1;
    else if (is_legacy_work && current->held_until && current->held_blocking_stream)
        seen->held_back = streams_idle_one_waits(current->held_until - HOLD_MILLISECONDS / 2e3);
    const char *name = call->kind == CALL_LAUNCH ? "the launch" : call->name;
    snprintf(seen->call, sizeof seen->call, "%.*s", (int)strcspn(name, "_"), name);
}

void host_watch_after_call(const WatchedCall *current)
{
    const DriverCall *call = &current->call;
    Session *session = process_get()->session;
    double end = clock_seconds();
    // Setting the holds up may itself have used most of their time.
    bool has_waited = current->held_until && end >= current->held_until - TIMER_SLACK_MILLISECONDS / 1e3 &&
                      end - current->start > HOLD_MILLISECONDS / 2e3;
    for (size_t i = 0; i < session->watch_count; i++) {
        HostEvidence *seen = &session->watches[i].seen;
        if (call->kind == CALL_DESTROY_CONTEXT)
            trackers[i].copies.count = 0;
        else if (call->result == CUDA_SUCCESS && trackers[i].copies.count)
            close_copies(i, call);
        if (is_about_streams(&session->watches[i]) && stream_watch_after_call(i, &codes[i], current))
            await_use(i);
        if (!current->is_watched || !is_watching(session, i, current))
            continue;
        seen->calls++;
        seen->holds += current->held_until > 0;
        if (session->watches[i].kind == FINDING_IMPLICIT_SYNC)
            judge_call(seen, current, end, has_waited);
        else if (call->result == CUDA_SUCCESS && current->capture == CU_STREAM_CAPTURE_STATUS_NONE)
            open_copy(i, current, has_waited);
    }
    streams_note(call);
}
