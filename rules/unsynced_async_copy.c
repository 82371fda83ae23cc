// The rule unsynced-async-copy: the host reads, overwrites or releases a buffer before waiting for its copy.
#include <string.h>

#include "rules/host_fixes.h"
#include "support/text.h"

static Level level_of(const AsyncCopy *copy, const Hazard *hazard)
{
    if (hazard->incidental_wait)
        return LEVEL_NOTE;
    return copy->step->memory == MEMORY_PINNED && hazard->kind != USE_RELEASE ? LEVEL_ERROR : LEVEL_WARNING;
}

static const char *what_happens(Arena *arena, const Hazard *hazard)
{
    const Step *step = hazard->step;
    if (hazard->is_presumed)
        return text_format(arena, "is passed to %s", call_name(arena, step));
    if (hazard->kind != USE_RELEASE)
        return hazard->kind == USE_READ ? "is read" : "is overwritten";
    return step->kind == STEP_END_OF_LIFE      ? "goes out of scope"
           : step->action == ACTION_UNREGISTER ? "is unpinned"
                                               : "is freed";
}

static const char *event_reason(Arena *arena, const AsyncCopy *copy, Miss miss, const Frame *frame)
{
    if (!miss.record)
        return "this event was not recorded behind the copy, so it does not cover it";
    unsigned line = miss.record->effect->location.line;
    if (miss.record->effect->id < copy->step->effect->id)
        return text_format(
            arena, "this event was recorded before the copy (line %u), so it does not cover it", line);
    return text_format(arena, "this event was recorded on %s (line %u), which is not ordered after the copy",
                       stream_name(arena, miss.record, frame), line);
}

static const char *reason_for(Arena *arena, const AsyncCopy *copy, Miss miss, const Frame *frame)
{
    const char *stream = stream_name(arena, copy->step, frame), *call = call_name(arena, miss.step);
    const char *other = stream_name(arena, miss.step, frame);
    switch (miss.kind) {
    case MISS_TOO_EARLY:
        return "this wait comes before the copy is queued, so it does not cover it";
    case MISS_NO_WAIT:
        return text_format(arena, "%s returns without waiting%s", call,
                           miss.step->action == ACTION_COPY ? ", as it copies from device to device" : "");
    case MISS_SKIPPED:
        return "this wait is on one path only";
    case MISS_NON_BLOCKING:
        return text_format(
            arena, "%s waits for the legacy default stream, which does not wait for %s: it is non-blocking",
            call, stream);
    case MISS_OTHER_DEVICE:
        return text_format(arena, "%s waits for the current device, and the copy was queued on another",
                           call);
    case MISS_EVENT:
        return event_reason(arena, copy, miss, frame);
    case MISS_QUERY:
        return text_format(arena, "%s does not wait, and the code goes on when it answers cudaErrorNotReady",
                           call);
    default:
        if (text_equal(other, stream) || copy->changes_stream)
            return text_format(arena, "this waits for %s alone, and the copy can be on another stream",
                               other);
        return text_format(arena, "this waits for %s, but the copy is on %s", other, stream);
    }
}

static void remark_on_waits(Arena *arena, Finding *finding, const AsyncCopy *copy, const Hazard *hazard,
                            const Frame *frame)
{
    Miss miss = hazard->miss;
    // Work on another stream needs an order between the streams, and no wait by the host.
    if (hazard->step->is_asynchronous && hazard->step->queues_work)
        miss.kind = MISS_NONE;
    if (miss.kind != MISS_NONE)
        add_remark(arena, finding, location_in(miss.step, miss.step->effect->frame), false,
                   reason_for(arena, copy, miss, frame));
    if (miss.kind == MISS_SKIPPED && miss.test->location) {
        bool is_loop = miss.test->loop && !loop_contains(miss.test->loop, miss.test->successors[1]->loop);
        add_remark(arena, finding, *miss.test->location, false,
                   is_loop ? "this loop can end without reaching the wait"
                           : "this test can lead past the wait");
    }
    if (hazard->incidental_wait)
        add_remark(arena, finding, hazard->incidental_wait->effect->location, false,
                   text_format(arena, "%s happens to wait for the device, but CUDA does not promise that",
                               call_name(arena, hazard->incidental_wait)));
}

static void remark_on_copy(Arena *arena, Finding *finding, const Step *copy, const Frame *frame)
{
    add_remark(
        arena, finding, copy->effect->location, true,
        text_format(arena, "the copy is queued here, on %s", stream_name(arena, copy, copy->effect->frame)));
    if (frame != copy->effect->frame)
        add_remark(arena, finding, location_in(copy, frame), true,
                   "this call returns with the copy still pending");
}

// Every place on the way from the shared frame down to the step.
static void remark_on_use(Arena *arena, Finding *finding, const Step *step, const Frame *frame,
                          const char *message)
{
    for (const Frame *inner = step->effect->frame; inner; inner = inner == frame ? NULL : inner->caller) {
        Location location = location_in(step, inner);
        bool is_shown = location_same_line(location, finding->location);
        FOR_EACH (remark, finding->remarks)
            is_shown |=
                location_same_line(remark->location, location) && text_starts_with(remark->message, "it ");
        if (!is_shown)
            add_remark(arena, finding, location, false, message);
    }
}

static void remark_on_uses(Arena *arena, Finding *finding, const AsyncCopy *copy, bool is_first)
{
    FOR_EACH (hazard, copy->hazards) {
        bool is_main = is_first && hazard == copy->hazards.items;
        remark_on_use(arena, finding, hazard->step, common_frame(copy->step, hazard->step),
                      text_format(arena, "it %s here%s", what_happens(arena, hazard),
                                  is_main ? "" : ", also with no wait"));
    }
}

static bool is_on_later_trip(const AsyncCopy *copy, const Hazard *hazard, const Frame *frame)
{
    return hazard->step->effect->id <= copy->step->effect->id ||
           (copy->is_repeated &&
            location_compare(location_in(hazard->step, frame), location_in(copy->step, frame)) < 0);
}

static const char *where_to_wait(Arena *arena, const AsyncCopy *copy, const Hazard *hazard,
                                 const Frame *frame)
{
    const char *call = synchronize_call(arena, copy->start, frame);
    unsigned line = location_in(hazard->step, frame).line;
    if (is_on_later_trip(copy, hazard, frame))
        return text_format(arena, "call %s between the copy and line %u on the next trip", call, line);
    if (copy->changes_stream)
        return text_format(
            arena, "call %s for each stream in use, or cudaDeviceSynchronize(), before line %u", call, line);
    return text_format(arena, "call %s before line %u", call, line);
}

static const char *advice(Arena *arena, const AsyncCopy *copy, const Hazard *hazard, const Frame *frame)
{
    const Step *step = copy->step;
    const char *wait = where_to_wait(arena, copy, hazard, frame),
               *stream = stream_name(arena, copy->start, frame);
    if (step->memory == MEMORY_PAGEABLE && step->direction == DEVICE_TO_HOST)
        return text_format(arena, "use %s, or allocate the buffer with cudaMallocHost and %s",
                           blocking_copy_name(arena, step), wait);
    if (hazard->step->is_asynchronous && hazard->step->queues_work)
        return text_format(
            arena, "queue both on %s, or order the streams with cudaEventRecord and cudaStreamWaitEvent",
            stream);
    if (hazard->miss.kind == MISS_EVENT)
        return text_format(arena, "record the event on %s after the copy, or %s", stream, wait);
    return hazard->miss.kind == MISS_QUERY
               ? text_format(arena, "poll until the answer is cudaSuccess, or %s", wait)
               : wait;
}

static void add_witness(Arena *arena, Finding *finding, const AsyncCopy *copy, const Hazard *hazard,
                        const Frame *frame)
{
    const Step *step = copy->step;
    if (is_on_later_trip(copy, hazard, frame))
        VECTOR_PUSH(arena, finding->witness,
                    "the copy from one trip of the loop is still pending on a later one");
    if (step->memory == MEMORY_PAGEABLE && step->direction == DEVICE_TO_HOST)
        VECTOR_PUSH(arena, finding->witness,
                    "with pageable memory this works only while the driver happens to block");
    else if (step->memory == MEMORY_UNKNOWN)
        VECTOR_PUSH(arena, finding->witness,
                    "this is a race if the memory is pinned; if not, it works only while the driver happens "
                    "to block");
    else if (hazard->kind == USE_RELEASE && hazard->step->waits != WAITS_FOR_NOTHING)
        VECTOR_PUSH(arena, finding->witness,
                    text_format(arena, "%s happens to wait, but CUDA does not promise that",
                                call_name(arena, hazard->step)));
}

static Finding describe(Arena *arena, const AsyncCopy *copy, const Hazard *hazard)
{
    const Frame *frame = common_frame(copy->step, hazard->step);
    Finding finding = host_finding(arena, "unsynced-async-copy", level_of(copy, hazard), hazard->step, frame);
    finding.message =
        text_format(arena, "%s %s while %s may still be %s it", buffer_name(arena, copy->step, frame),
                    what_happens(arena, hazard), copy->step->name,
                    copy->step->direction == DEVICE_TO_HOST ? "writing" : "reading");
    remark_on_copy(arena, &finding, copy->step, frame);
    remark_on_waits(arena, &finding, copy, hazard, frame);
    finding.is_follow_up = hazard != copy->hazards.items;
    if (finding.is_follow_up)
        remark_on_use(arena, &finding, hazard->step, frame,
                      text_format(arena, "it %s here", what_happens(arena, hazard)));
    else
        remark_on_uses(arena, &finding, copy, true);
    if (copy->start != copy->step)
        add_remark(arena, &finding, copy->start->effect->location, true,
                   "it was captured, and runs when the graph is launched here");
    add_witness(arena, &finding, copy, hazard, frame);
    finding.help = advice(arena, copy, hazard, frame);
    add_wait_fixes(arena, &finding, copy->start, frame, finding.location);
    finding.replay =
        host_replay(arena, "pending-copy",
                    (ReplaySite){hazard->kind == USE_RELEASE ? "release" : "use", finding.location},
                    (ReplaySite){"copy", copy->step->effect->location});
    return finding;
}

void check_unsynced_async_copy(RuleContext *context)
{
    Arena *arena = context->arena;
    const HostFacts *facts = host_facts(context);
    // An unrolled loop repeats one copy in the source, which is still one cause.
    Map by_site = {0}, by_lines = {0};
    FOR_EACH (each, facts->copies) {
        const AsyncCopy *copy = *each;
        if (copy->hazards.count == 0)
            continue;
        Finding finding = describe(arena, copy, copy->hazards.items);
        void **slot = map_pair_slot(arena, &by_site, copy->step->site, NULL);
        // Instantiations of one template can use the buffer at different columns of a line.
        Location at = copy->step->effect->location;
        const char *key = text_format(arena, "%s:%u:%u %s:%u", at.path, at.line, at.column,
                                      finding.location.path, finding.location.line);
        void **twin = map_slot(arena, &by_lines, key, strlen(key));
        *slot = *slot ? *slot : *twin;
        Finding *earlier = *slot ? &context->findings.items[*(size_t *)*slot] : NULL;
        if (earlier && earlier->level >= finding.level) {
            remark_on_uses(arena, earlier, copy, false);
        } else if (earlier) {
            *earlier = finding;
        } else {
            *slot = *twin = arena_copy(arena, &context->findings.count, sizeof(size_t));
            VECTOR_PUSH(arena, context->findings, finding);
        }
        // These are shown if a comment hides the first use.
        for (size_t i = 1; !earlier && i < copy->hazards.count; i++)
            VECTOR_PUSH(arena, context->findings, describe(arena, copy, &copy->hazards.items[i]));
    }
}
