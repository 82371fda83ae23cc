// Finds work on a side stream that is not ordered after the function's own stream, or not joined back to it.
#include "analysis/host/evaluate.h"
#include "analysis/host/function_streams.h"
#include "analysis/host/written.h"
#include "support/text.h"

// Made here, taken from a pool, or asked of a function that is given nothing of the caller's.
static bool is_side_stream(const FunctionStreams *streams, const FrameStreams *frame, const Step *step)
{
    HostGraph *host = streams->host;
    const LinearForm *stream = static_stream(host, step);
    const Atom *atom = form_atom(stream);
    Provenance provenance = provenance_of(streams->provenances, host, stream);
    if (!atom || is_expected(frame, stream, STREAM_FROM_MEMBER))
        return false;
    if (stream == current_stream_form(host))
        return frame->streams.items[0].source == STREAM_FROM_PARAMETER && !makes_tensor(step) &&
               step->action != ACTION_TENSOR && step->action != ACTION_TENSOR_MOVE;
    if (atom->operation != OP_LOAD && provenance.step &&
        is_within_frame(frame->frame, provenance.step->effect->frame))
        return true;
    return frame->streams.items[0].source == STREAM_FROM_PARAMETER && is_from_elsewhere(step);
}

// The caller cannot wait for a stream that the function destroys, or takes from a pool and keeps nowhere.
static bool is_out_of_reach(const FunctionStreams *streams, const FrameStreams *frame, const Step *step)
{
    HostGraph *host = streams->host;
    const LinearForm *stream = static_stream(host, step);
    const Step *creation = provenance_of(streams->provenances, host, stream).step;
    if (!creation || step->action == ACTION_ALLOCATE || step->action == ACTION_FREE_IN_ORDER ||
        !is_within_frame(frame->frame, creation->effect->frame))
        return false;
    StepList all = {(const Step **)host->steps.items, host->steps.count, 0};
    for (size_t i = steps_after(&all, creation->effect->id);
         i < all.count && all.items[i]->effect->id <= frame->last_effect; i++) {
        const Step *later = all.items[i];
        const Variable *holder =
            later->effect->kind == EFFECT_STORE ? value_variable(later->effect->operands[0]) : NULL;
        if (later->action == ACTION_DESTROY_STREAM && static_stream(host, later) == stream)
            return true;
        if (later->effect->kind == EFFECT_STORE && later->effect->operands[1] == step->stream &&
            (!holder || (holder->storage != STORAGE_LOCAL && !text_equal(holder->name, CURRENT_STREAM))))
            return false;
    }
    return creation->call->is_non_blocking;
}

void check_side_stream(HostFacts *facts, const FunctionStreams *streams, const Step *step)
{
    const FrameStreams *frame = streams_of_frame(streams, step->effect->frame);
    StreamSource source = frame->streams.count > 0 ? frame->streams.items[0].source : STREAM_FROM_NOWHERE;
    // An upload fills memory that the caller has set aside for it.
    bool reads_device = step->direction != HOST_TO_DEVICE && step->action != ACTION_ALLOCATE &&
                        step->action != ACTION_CALLBACK &&
                        (step->action != ACTION_TENSOR || step->device_accesses.count > 1);
    if ((source != STREAM_FROM_PARAMETER && source != STREAM_FROM_PYTORCH) || !step->queues_work ||
        frame->null_offer || !is_side_stream(streams, frame, step) ||
        frame->streams.items[0].form == static_stream(streams->host, step) ||
        is_tested_null(streams->host, frame, step))
        return;
    ExpectedStream expected = frame->streams.items[0];
    if (reads_device && !uses_new_memory(streams, frame, step) && !may_follow_caller(streams, frame, step))
        VECTOR_PUSH(streams->host->arena, facts->races,
                    (StreamRace){RACE_WITH_CALLER, RACE_LIKELY, expected.step, step, .expected = expected});
    else if (is_out_of_reach(streams, frame, step) && !may_be_joined(streams, frame, step))
        VECTOR_PUSH(streams->host->arena, facts->races,
                    (StreamRace){RACE_AFTER_RETURN, RACE_LIKELY, expected.step, step, .expected = expected});
}
