// The rule wrong-stream: work that misses the stream on which its function's caller expects it.
#include "rules/host_fixes.h"
#include "support/text.h"

static Level level_of(const MisplacedWork *work)
{
    return work->excuse != EXCUSE_NONE ? LEVEL_NOTE : work->capture ? LEVEL_ERROR : LEVEL_WARNING;
}

static const char *expected_name(Arena *arena, const ExpectedStream *expected)
{
    if (text_equal(expected->text, CURRENT_STREAM_TEXT))
        return "PyTorch's current stream";
    if (expected->text)
        return text_format(arena, "'%s'", expected->text);
    if (expected->source == STREAM_FROM_NEIGHBOURS)
        return "a stream of the caller's";
    return expected->source == STREAM_FROM_UNIT ? "the streams of the other work" : "the function's stream";
}

static const char *message_for(Arena *arena, const MisplacedWork *work)
{
    const Step *step = work->step;
    const char *expected = expected_name(arena, &work->expected), *call = call_name(arena, step);
    if (step->stale_binding)
        return text_format(arena, "%s runs on the stream that its handle was given when it was made", call);
    if (work->other_binding)
        return text_format(arena, "%s runs on whichever stream its handle was last given, not on %s", call,
                           expected);
    if (work->dropped)
        return text_format(arena, "this call of '%s' does not pass on %s", work->dropped->function->name,
                           expected);
    if (!work->is_on_default)
        return text_format(arena, "this call of %s does not pass on %s", call, expected);
    return text_format(arena, "%s runs on the default stream, not on %s", call, expected);
}

static const char *describe_source(const MisplacedWork *work)
{
    const ExpectedStream *expected = &work->expected;
    if (work->capture)
        return "the capture begins here";
    if (work->step->stale_binding)
        return "the stream is set here, only for a new handle";
    bool is_current = text_equal(expected->text, CURRENT_STREAM_TEXT);
    switch (expected->source) {
    case STREAM_FROM_PARAMETER:
        return "the function is given the stream here";
    case STREAM_FROM_MEMBER:
        return "the function has the stream from here";
    case STREAM_FROM_PYTORCH:
        return "this makes the function a PyTorch operator, which works on the current stream";
    case STREAM_FROM_NEIGHBOURS:
        return "the other functions of this file launch on a stream that they are given, as here";
    case STREAM_FROM_USE:
        return "the function's other work is queued on it here";
    default:
        return is_current ? "this function is part of a PyTorch extension"
                          : "other work is queued on it here";
    }
}

static const char *consequence(const MisplacedWork *work)
{
    static const char *const excuses[] = {
        [EXCUSE_WAITS] = "waits keep it in order, but it holds up the host and cannot be captured in a graph",
        [EXCUSE_BLOCKING_STREAM] =
            "the stream is a blocking one, so the legacy default stream keeps it in order",
        [EXCUSE_NULL_CALLERS] = "every caller in sight passes a null stream",
        [EXCUSE_READ_BACK] = "it only fetches a result; the work that makes it has to be finished by then",
        [EXCUSE_BUILD_FLAG] = "the two are one stream if the build passes --default-stream per-thread",
        [EXCUSE_JOIN] =
            "the legacy default stream keeps it in order with those of the streams that are blocking",
        [EXCUSE_DELIBERATE] = "this looks deliberate; nothing orders it with a non-blocking stream",
    };
    if (work->excuse != EXCUSE_NONE)
        return excuses[work->excuse];
    if (work->capture)
        return "the work runs at once, and is missing from the graph";
    if (work->step->stale_binding || work->other_binding)
        return "a later call with another stream runs out of order with that stream's work";
    if (work->expected.kind == STREAM_BLOCKING)
        return "it waits for every blocking stream and holds them all up, and it breaks a graph capture";
    return work->expected.kind == STREAM_NON_BLOCKING
               ? "the stream is non-blocking, so nothing orders this work with it"
               : "nothing orders it with a non-blocking stream, and a graph capture fails or leaves it out";
}

static void remark_on_calls(Arena *arena, Finding *finding, const MisplacedWork *work, const Frame *frame)
{
    const Step *step = work->step;
    if (work->dropped)
        add_remark(arena, finding, step->effect->location, false,
                   text_format(arena, "so %s runs on %s", call_name(arena, step),
                               work->is_on_default ? "the default stream" : "another stream"));
    if (frame->depth > work->frame->depth && !step->stale_binding)
        add_remark(arena, finding, location_in(step, work->frame), false,
                   text_format(arena, "'%s' reaches it through this call", work->frame->function->name));
    if (work->other_binding)
        add_remark(arena, finding, work->other_binding->effect->location, false,
                   "this function sets the stream first");
    if (step->handle_creation)
        add_remark(arena, finding, step->handle_creation->effect->location, false,
                   "its handle is created here, and is given no stream");
}

static Finding describe(Arena *arena, const MisplacedWork *work)
{
    const Step *step = work->step;
    const Frame *frame = work->dropped ? work->dropped->caller : step->effect->frame;
    // The callers of the function that has the stream have no part in it.
    Finding finding = host_finding(arena, "wrong-stream", level_of(work), step, frame);
    size_t outer =
        (size_t)work->frame->depth < finding.calls.count ? (size_t)work->frame->depth : finding.calls.count;
    if (outer > 0)
        finding.calls = (RemarkList){finding.calls.items + outer, finding.calls.count - outer, 0};
    finding.message = message_for(arena, work);
    add_remark(arena, &finding, work->expected.step->effect->location, false, describe_source(work));
    remark_on_calls(arena, &finding, work, frame);
    VECTOR_PUSH(arena, finding.witness, consequence(work));
    advise_stream(arena, &finding, work);
    finding.replay =
        host_replay(arena, "wrong-stream", (ReplaySite){"work", step->effect->location}, (ReplaySite){0});
    return finding;
}

void check_wrong_stream(RuleContext *context)
{
    const HostFacts *facts = host_facts(context);
    Map places = {0};
    FOR_EACH (work, facts->misplaced)
        if (work->excuse == EXCUSE_NONE || context->wants_notes)
            add_once_per_place(context, &places, describe(context->arena, work));
}
