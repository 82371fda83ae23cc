// Gathers the evidence for findings about streams.
//
// For a race, the earlier work goes behind a hold on its stream. If the later work ends, or the host comes to
// its own access, while that hold lasts, then nothing ordered them. For a wrong stream it is enough to see
// where the work went.
#include "runtime-verify/inject/stream_watch.h"

#include "runtime-verify/gpu/child.h"
#include "runtime-verify/inject/order.h"
#include "runtime-verify/inject/process.h"

enum { GIVEN_LIMIT = 64 };

typedef struct {
    Followers followers;
    Hold *hold;
    Allocations memory;
} HeldWork;

typedef struct {
    VECTOR(HeldWork) held;
    bool has_waited;         // for some of it, so that the host may be using only that part
    CUstream previous;       // where the latest work of any other line went
    CUstream latest_default; // where the flagged line's went, if to a default stream and no work came since
} StreamTracker;

static StreamTracker *trackers;

static struct {
    CUstream streams[GIVEN_LIMIT];
    size_t count, first_current;
} given;

static StreamTracker *tracker_at(size_t index)
{
    Process *process = process_get();
    if (!trackers)
        trackers = ARENA_ARRAY(process->arena, StreamTracker, process->session->watch_count);
    return &trackers[index];
}

void stream_watch_note_given(CUstream stream)
{
    if (!stream)
        given.first_current = given.count;
    else if (given.count < GIVEN_LIMIT)
        given.streams[given.count++] = stream;
}

static bool was_given_earlier(CUstream stream)
{
    for (size_t i = 0; i < given.first_current; i++)
        if (given.streams[i] == stream)
            return true;
    return false;
}

static void judge_stream(HostEvidence *seen, StreamTracker *tracker, const DriverCall *call, bool is_flagged)
{
    bool is_default = call->stream == CU_STREAM_LEGACY || call->stream == CU_STREAM_PER_THREAD;
    if (is_flagged) {
        seen->calls++;
        seen->on_default += is_default;
        tracker->latest_default = is_default ? call->stream : NULL;
    } else {
        tracker->previous = call->stream;
    }
    if (given.count > given.first_current) {
        if (is_flagged)
            seen->misplaced = is_default                        ? MISPLACED_DESPITE_ARGUMENT
                              : was_given_earlier(call->stream) ? MISPLACED_ON_EARLIER_ARGUMENT
                                                                : MISPLACED_NOT;
    } else if (tracker->latest_default && tracker->previous && tracker->previous != tracker->latest_default &&
               tracker->previous != CU_STREAM_LEGACY) {
        seen->misplaced = MISPLACED_BESIDE_OTHER_WORK;
    }
    tracker->latest_default = is_flagged ? tracker->latest_default : NULL;
}

static bool is_unordered(const HeldWork *work, const WatchedCall *watched)
{
    return !work->hold->is_released && !work->hold->is_over &&
           allocations_may_meet(&work->memory, &watched->memory);
}

void stream_watch_before_call(size_t index, const WatchedCode *code, WatchedCall *watched)
{
    Watch *watch = &process_get()->session->watches[index];
    const DriverCall *call = &watched->call;
    if (watch->kind != FINDING_STREAM_RACE || host_evidence_confirms(&watch->seen))
        return;
    bool is_later = call_is_work(call) && ranges_hold_call(&code->later_calls, &watched->stack);
    bool is_earlier = call_is_work(call) && ranges_hold_call(&code->calls, &watched->stack);
    if (is_later || is_earlier)
        watched->memory = call_find_allocations(&process_get()->driver, call);
    // What is ordered after a hold need not sit it out.
    bool has_rival = false;
    FOR_EACH (work, tracker_at(index)->held) {
        Followers followers = work->followers;
        bool is_blocking = streams_is_blocking(call->stream);
        if ((is_later && order_follows(&followers, call->stream, is_blocking)) ||
            (call_waits(call) && order_advance(&followers, call, is_blocking)))
            work->hold->is_released = true;
        has_rival |= is_later && is_unordered(work, watched);
    }
    if (is_earlier && !has_rival && !watched->hold && watch->seen.holds < HOLD_LIMIT &&
        streams_capture_status() == CU_STREAM_CAPTURE_STATUS_NONE && streams_prepare_holds())
        watched->hold = streams_hold(call->stream);
}

static bool has_unordered(const StreamTracker *tracker, const WatchedCall *watched)
{
    FOR_EACH (work, tracker->held)
        if (is_unordered(work, watched))
            return true;
    return false;
}

static bool overtakes(const StreamTracker *tracker, const WatchedCall *watched)
{
    const Driver *driver = &process_get()->driver;
    CUevent done = has_unordered(tracker, watched) ? streams_mark(watched->call.stream) : NULL;
    if (!done)
        return false;
    CUresult result = CUDA_SUCCESS;
    for (double end = clock_seconds() + 2 * HOLD_MILLISECONDS / 1e3;
         (result = driver->cuEventQuery(done)) == CUDA_ERROR_NOT_READY && has_unordered(tracker, watched) &&
         clock_seconds() < end;)
        clock_sleep(0.001);
    driver->cuEventDestroy(done);
    return result == CUDA_SUCCESS && has_unordered(tracker, watched);
}

static void advance_held(StreamTracker *tracker, const DriverCall *call)
{
    bool is_blocking = call->kind == CALL_DESTROY_STREAM || streams_is_blocking(call->stream),
         has_covered = false;
    size_t kept = 0;
    FOR_EACH (work, tracker->held) {
        bool is_covered = order_advance(&work->followers, call, is_blocking);
        has_covered |= is_covered;
        if (!is_covered && !work->hold->is_over)
            tracker->held.items[kept++] = *work;
    }
    tracker->held.count = kept;
    tracker->has_waited = kept && (tracker->has_waited || has_covered);
}

bool stream_watch_after_call(size_t index, const WatchedCode *code, const WatchedCall *watched)
{
    Watch *watch = &process_get()->session->watches[index];
    HostEvidence *seen = &watch->seen;
    StreamTracker *tracker = tracker_at(index);
    const DriverCall *call = &watched->call;
    if (call->kind == CALL_DESTROY_CONTEXT)
        tracker->held.count = 0;
    if (host_evidence_confirms(seen) || call->result != CUDA_SUCCESS)
        return false;
    bool is_flagged = call_is_work(call) && ranges_hold_call(&code->calls, &watched->stack);
    if (watch->kind == FINDING_WRONG_STREAM) {
        if (call_is_work(call))
            judge_stream(seen, tracker, call, is_flagged);
        return false;
    }
    if (seen->calls && call_is_work(call) && ranges_hold_call(&code->later_calls, &watched->stack)) {
        seen->reached++;
        seen->overtook = overtakes(tracker, watched);
    }
    if (tracker->held.count)
        advance_held(tracker, call);
    seen->calls += is_flagged;
    if (!is_flagged || !watched->hold)
        return false;
    seen->holds++;
    seen->blocked += watched->hold->is_over != 0;
    VECTOR_PUSH(process_get()->arena, tracker->held,
                (HeldWork){order_start(call->stream, streams_is_blocking(call->stream)), watched->hold,
                           watched->memory});
    return true;
}

void stream_watch_judge_use(size_t index, unsigned line)
{
    HostEvidence *seen = &process_get()->session->watches[index].seen;
    const StreamTracker *tracker = tracker_at(index);
    seen->reached++;
    seen->reached_line = line;
    seen->overtook |= !tracker->has_waited && has_unordered(tracker, &(WatchedCall){0});
}
