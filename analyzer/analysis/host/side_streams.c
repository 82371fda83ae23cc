// Finds work on a side stream that is not ordered after the function's own stream, or not joined back to it.
#include "analysis/host/evaluate.h"
#include "analysis/host/function_streams.h"
#include "analysis/host/written.h"
#include "support/text.h"

// The stream that the caller's work is on: a parameter, or in an operator the current one.
static ExpectedStream handed_stream(const FunctionStreams *streams, const FrameStreams *frame)
{
    FOR_EACH (stream, frame->streams)
        if (stream->source == STREAM_FROM_PARAMETER)
            return *stream;
    FOR_EACH (stream, frame->streams)
        if (stream->source == STREAM_FROM_PYTORCH)
            return (ExpectedStream){STREAM_FROM_PYTORCH, stream->step, CURRENT_STREAM_TEXT,
                                    current_stream_form(streams->host), STREAM_UNKNOWN};
    return (ExpectedStream){0};
}

// Created in sight, or asked of a function that is given nothing of the caller's. One that an outer call made
// is that call's business.
static bool is_side_stream(const FunctionStreams *streams, const FrameStreams *frame, ExpectedStream handed,
                           const Step *step)
{
    HostGraph *host = streams->host;
    const LinearForm *stream = static_stream(host, step);
    const Atom *atom = form_atom(stream);
    const Step *creation = provenance_of(streams->provenances, host, stream).step;
    bool is_own_choice =
        streams_of_frame(streams, step->effect->frame) == frame && handed.source == STREAM_FROM_PARAMETER;
    if (!atom || stream == handed.form || is_expected(frame, stream, STREAM_FROM_PARAMETER))
        return false;
    if (stream == current_stream_form(host))
        return is_own_choice && step->action != ACTION_TENSOR && step->action != ACTION_TENSOR_MOVE;
    if (creation)
        return atom->operation == OP_LOAD || is_within_frame(frame->frame, creation->effect->frame);
    return is_own_choice && is_from_elsewhere(step) && !is_expected(frame, stream, STREAM_FROM_MEMBER);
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
    const FrameStreams *frame = NULL;
    ExpectedStream handed = {0};
    for (const Frame *each = step->effect->frame; each && step->queues_work && !frame; each = each->caller) {
        frame = streams_of_frame(streams, each);
        handed = handed_stream(streams, frame);
        if (!handed.source || frame->null_offer || !is_side_stream(streams, frame, handed, step))
            frame = NULL;
    }
    if (!frame || is_tested_null(streams->host, frame, step))
        return;
    // An upload fills memory that the caller has set aside for it.
    bool reads_device = step->direction != HOST_TO_DEVICE && step->action != ACTION_ALLOCATE &&
                        step->action != ACTION_FREE_IN_ORDER && step->action != ACTION_CALLBACK &&
                        (step->action != ACTION_TENSOR || step->device_accesses.count > 1);
    StreamRace race = {RACE_WITH_CALLER, RACE_LIKELY, handed.step, step, .expected = handed};
    if (!reads_device || uses_new_memory(streams, frame, step) || may_follow_caller(streams, step)) {
        if (!is_out_of_reach(streams, frame, step) || may_be_joined(streams, frame, step))
            return;
        race.kind = RACE_AFTER_RETURN;
    }
    VECTOR_PUSH(streams->host->arena, facts->races, race);
}
