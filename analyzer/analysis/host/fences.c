// Whether waits and events keep one step in order with the other work of its function. The steps around it
// are read in the order of the code, and a wait counts only if no path goes round it.
#include "analysis/host/evaluate.h"
#include "analysis/host/function_streams.h"
#include "analysis/host/paths.h"
#include "support/text.h"

enum { LONGEST_SCAN = 256 };

static const Flow *flow_of(const FunctionStreams *streams, const Step *step)
{
    return &streams->host->flows[step->effect->block->id];
}

static bool is_on_default(const FunctionStreams *streams, const Step *step)
{
    return is_default_stream(static_stream(streams->host, step)) &&
           static_stream(streams->host, step) ==
               static_stream(streams->host, &(Step){.is_per_thread = step->is_per_thread});
}

// Allocating is no work that anything has to wait for.
static bool is_other_work(const FunctionStreams *streams, const Step *step)
{
    return feeds_stream(step) && !is_on_default(streams, step) && step->action != ACTION_ALLOCATE &&
           !(makes_tensor(step) && step->device_accesses.count <= 1);
}

static bool is_new(const FunctionStreams *streams, const FrameStreams *frame, const Value *address)
{
    const Step *source =
        provenance_of(streams->provenances, streams->host, static_form(streams->host, address)).step;
    const Atom *root = form_root(static_form(streams->host, address));
    bool is_fresh =
        root && (root->operation == OP_OUTPUT || root->operation == OP_RESULT || root->operation == OP_LOAD);
    return source && is_fresh && (source->action == ACTION_ALLOCATE || makes_tensor(source)) &&
           is_within_frame(frame->frame, source->effect->frame);
}

bool uses_new_memory(const FunctionStreams *streams, const FrameStreams *frame, const Step *step)
{
    const Effect *effect = step->effect;
    int count = 0;
    if (effect->kind == EFFECT_LAUNCH) {
        for (int i = LAUNCH_ARGUMENTS; i < effect->operand_count; i++) {
            if (effect->operands[i]->type.kind != SCALAR_POINTER ||
                value_is_constant(effect->operands[i], NULL))
                continue;
            if (!is_new(streams, frame, effect->operands[i]))
                return false;
            count++;
        }
        return count > 0;
    }
    FOR_EACH (access, step->device_accesses)
        if (!is_new(streams, frame, access->range.address))
            return false;
    // Building a device_vector, or assigning its elements from the host, is set-up.
    return step->device_accesses.count > 0 || (step->is_promised && step->action == ACTION_WORK);
}

static bool follows_earlier_work(const FunctionStreams *streams, const FrameStreams *frame, const Step *step,
                                 int first_effect, bool has_caller)
{
    size_t index = steps_after(&streams->timeline, step->effect->id - 1);
    bool is_private = uses_new_memory(streams, frame, step);
    for (int i = 0; i < LONGEST_SCAN && index-- > 0; i++) {
        const Step *earlier = streams->timeline.items[index];
        if (earlier->effect->id < first_effect)
            break;
        bool is_default = is_on_default(streams, earlier) && !earlier->event;
        bool orders = earlier->action == ACTION_ORDER      ? is_on_default(streams, earlier)
                      : earlier->waits == WAITS_FOR_DEVICE ? earlier->is_promised
                                                           : earlier->is_promised && !is_default;
        const Flow *guard = flow_of(streams, earlier)->guard;
        bool is_swept = earlier->effect->block->loop &&
                        !loop_contains(earlier->effect->block->loop, step->effect->block->loop);
        if (orders && (!guard || is_swept || !is_within_frame(frame->frame, earlier->effect->frame) ||
                       flow_dominates(guard, flow_of(streams, step))))
            return true;
        // New memory can only have been used since it was allocated.
        if (is_other_work(streams, earlier) && !(is_private && step->direction != DEVICE_TO_HOST))
            return false;
    }
    return is_private || !has_caller;
}

static bool precedes_later_work(const FunctionStreams *streams, const Step *step, int last_effect,
                                bool has_caller)
{
    size_t index = steps_after(&streams->timeline, step->effect->id);
    for (int i = 0; i < LONGEST_SCAN && index < streams->timeline.count; i++) {
        const Step *later = streams->timeline.items[index++];
        if (later->effect->id > last_effect)
            break;
        bool is_default = is_on_default(streams, later);
        bool is_complete = later->is_promised && !is_staged_upload(later);
        bool orders = later->waits == WAITS_FOR_DEVICE || later->waits == WAITS_FOR_EVENT ||
                      later->action == ACTION_ORDER || (is_complete && is_default);
        const Flow *guard = flow_of(streams, later)->guard;
        if (orders && (!guard || flow_dominates(guard, flow_of(streams, step))))
            return true;
        if (is_other_work(streams, later))
            return false;
    }
    return !has_caller;
}

bool is_fenced(const FunctionStreams *streams, const FrameStreams *frame, const ExpectedStream *expected,
               const Step *step)
{
    // A stream that is handed over comes with the caller's work on it. One that is kept is used in sight.
    bool is_handed = expected->source == STREAM_FROM_PARAMETER || expected->source == STREAM_FROM_PYTORCH;
    bool is_shared = expected->source <= STREAM_FROM_UNIT;
    bool has_caller =
        !text_equal((is_handed ? frame->frame->function : streams->host->graph->function)->name, "main");
    bool is_awaited = precedes_later_work(streams, step, is_shared ? INT32_MAX : frame->last_effect,
                                          has_caller || !is_shared);
    // With no stream to name, a wait afterwards is the best that the function can do.
    if (is_awaited && expected->source == STREAM_FROM_NEIGHBOURS)
        return true;
    bool is_set_up = is_awaited && !is_handed &&
                     (step->action == ACTION_FILL || step->direction == HOST_TO_DEVICE) &&
                     expected->source != STREAM_FROM_USE;
    // What is left of a blocking upload is a short transfer, which only the function's own work can overtake.
    bool is_short =
        is_staged_upload(step) && expected->kind != STREAM_NON_BLOCKING &&
        (expected->source < STREAM_FROM_PYTORCH || streams_of_frame(streams, step->effect->frame) != frame);
    return (is_awaited || is_short || (step->is_promised && !is_staged_upload(step))) &&
           follows_earlier_work(streams, frame, step, is_handed ? frame->first_effect : 0,
                                has_caller && !is_set_up);
}

static bool may_order(const HostGraph *host, int after, int before, HostAction action)
{
    size_t index = steps_after(&host->ordering, after);
    for (int i = 0; index < host->ordering.count && host->ordering.items[index]->effect->id < before; i++) {
        const Step *step = host->ordering.items[index++];
        if (i == LONGEST_SCAN || step->is_promised || step->action == action ||
            step->action == ACTION_QUERY || step->action == ACTION_BEGIN_CAPTURE ||
            step->action == ACTION_END_CAPTURE ||
            (step->kind == STEP_UNKNOWN_CALL && (step->stream || argument_of_kind(step, HOST_TYPE_EVENT))))
            return true;
    }
    return false;
}

bool may_follow_caller(const FunctionStreams *streams, const Step *step)
{
    return may_order(streams->host, -1, step->effect->id, ACTION_ORDER);
}

bool may_be_joined(const FunctionStreams *streams, const FrameStreams *frame, const Step *step)
{
    return may_order(streams->host, step->effect->id - 1, frame->last_effect + 1, ACTION_RECORD);
}

bool orders_streams(const FunctionStreams *streams, const FrameStreams *frame)
{
    const StepList *timeline = &streams->timeline;
    size_t index = steps_after(timeline, frame->first_effect - 1);
    for (int i = 0; index < timeline->count && timeline->items[index]->effect->id <= frame->last_effect;
         i++) {
        const Step *step = timeline->items[index++];
        if (i == LONGEST_SCAN || step->action == ACTION_ORDER || step->is_promised)
            return true;
    }
    return false;
}

bool is_tested_null(HostGraph *host, const FrameStreams *frame, const Step *step)
{
    if (!host->flows[step->effect->block->id].guard)
        return false;
    Walk walk = {.evaluator = {.host = host, .arena = arena_create()}};
    Path path;
    bool is_reached = false, is_null = true;
    for (int way = 0; way < MOST_WAYS; way++) {
        if (!path_start(&walk, step, ANY_TRIP, way, &path))
            continue;
        bool has_null = false;
        FOR_EACH (stream, frame->streams) {
            Range range = form_range(&host->forms, path.known,
                                     evaluate(&walk.evaluator, path.history, stream->step->stream));
            has_null |= stream->form->count > 0 && range.low >= 0 && range.high <= NAMED_DEFAULT_STREAM;
        }
        is_reached = true;
        is_null &= has_null;
    }
    arena_destroy(walk.evaluator.arena);
    return is_null || !is_reached;
}
