// Collects the streams that each function has: those that lowering marked, and those that its work is queued
// on. A stream that the function creates is not one of them, since nobody outside expects work there.
#include "analysis/host/function_streams.h"

#include "analysis/host/evaluate.h"
#include "analysis/host/written.h"
#include "support/text.h"

enum { MOST_STREAMS = 8, DEEPEST_HOLDER = 4 };

bool is_within_frame(const Frame *outer, const Frame *inner)
{
    while (inner && inner->depth > outer->depth)
        inner = inner->caller;
    return inner == outer;
}

// A lambda with no stream among its parameters works for the function that it is written in.
static const Frame *home_of(const Frame *frame)
{
    const Function *function = frame->function;
    while (function->is_lambda && (function->enclosing || function->pattern))
        function = function->enclosing ? function->enclosing : function->pattern;
    for (const Frame *home = frame; home; home = home->caller)
        if (home->function == function)
            return home;
    return frame;
}

static FrameStreams *entry_for(FunctionStreams *streams, const Frame *frame)
{
    void **slot = map_pair_slot(streams->host->arena, &streams->frames, frame, NULL);
    if (!*slot)
        *slot = arena_copy(streams->host->arena, &(FrameStreams){.frame = frame, .first_effect = -1},
                           sizeof(FrameStreams));
    return *slot;
}

static const Frame *owner_of(const FunctionStreams *streams, const Frame *frame)
{
    const FrameStreams *own = map_get_pair(&streams->frames, frame, NULL);
    return own && (own->streams.count > 0 || own->null_offer) ? frame : home_of(frame);
}

const FrameStreams *streams_of_frame(const FunctionStreams *streams, const Frame *frame)
{
    static const FrameStreams none = {0};
    const FrameStreams *found = map_get_pair(&streams->frames, owner_of(streams, frame), NULL);
    return found ? found : &none;
}

bool is_expected(const FrameStreams *frame, const LinearForm *stream, StreamSource weakest)
{
    FOR_EACH (expected, frame->streams)
        if (expected->source >= weakest && expected->form == stream)
            return true;
    return false;
}

bool is_in_operator(const FunctionStreams *streams, const Step *step)
{
    for (const Frame *frame = step->effect->frame; frame; frame = frame->caller)
        if (streams_of_frame(streams, frame)->is_operator)
            return !text_equal(streams->host->graph->function->name, "main");
    return false;
}

// Created within the frame, or held by one of its locals that nothing in sight filled in.
static bool is_own_stream(FunctionStreams *streams, const Frame *frame, const LinearForm *stream)
{
    const Step *creation = provenance_of(streams->provenances, streams->host, stream).step;
    if (creation && is_within_frame(frame, creation->effect->frame))
        return true;
    const Atom *atom = form_root(stream) ? form_root(stream) : form_atom(stream);
    for (int i = 0; atom && atom->operands[0] && atom->operation != OP_SELECT && i < DEEPEST_HOLDER; i++)
        atom = form_root(atom->operands[0]);
    if (!atom || !atom->value)
        return false;
    if (atom->operation == OP_ADDRESS)
        return atom->value->object->frame && is_within_frame(frame, atom->value->object->frame);
    bool is_made = atom->operation == OP_OUTPUT ||
                   (atom->operation == OP_RESULT && streams->host->calls[atom->value->effect->id]);
    return is_made && is_within_frame(frame, atom->value->effect->frame);
}

static void add_stream(FunctionStreams *streams, FrameStreams *frame, ExpectedStream stream)
{
    size_t at = 0;
    while (at < frame->streams.count && frame->streams.items[at].form != stream.form)
        at++;
    if (at < frame->streams.count && frame->streams.items[at].source >= stream.source) {
        // A local's name is the shorter way to say it.
        if (stream.text &&
            (!frame->streams.items[at].text ||
             (stream.source == STREAM_FROM_USE && frame->streams.items[at].source == STREAM_FROM_MEMBER)))
            frame->streams.items[at].text = stream.text;
        return;
    }
    stream.kind = stream.form->count == 0
                      ? STREAM_BLOCKING
                      : provenance_of(streams->provenances, streams->host, stream.form).stream;
    at -= at == MOST_STREAMS;
    if (at == frame->streams.count)
        VECTOR_PUSH(streams->host->arena, frame->streams, stream);
    for (; at > 0 && frame->streams.items[at - 1].source < stream.source; at--)
        frame->streams.items[at] = frame->streams.items[at - 1];
    frame->streams.items[at] = stream;
}

bool names_stream(const Step *step, const LinearForm *stream)
{
    return stream && !is_legacy_stream(stream) && !(is_default_stream(stream) && step->is_per_thread);
}

static void note_use(FunctionStreams *streams, const Frame *user, const Step *step, const char *text)
{
    const LinearForm *stream = static_stream(streams->host, step);
    FrameStreams *frame = entry_for(streams, owner_of(streams, user));
    if (names_stream(step, stream) && !is_own_stream(streams, frame->frame, stream))
        add_stream(streams, frame, (ExpectedStream){STREAM_FROM_USE, step, text, stream, STREAM_UNKNOWN});
}

static void note_offer(FunctionStreams *streams, const Step *step)
{
    const Frame *own = step->effect->frame;
    StreamSource source = offered_source(step);
    FrameStreams *frame = entry_for(streams, source == STREAM_FROM_PARAMETER ? own : owner_of(streams, own));
    const LinearForm *stream = static_stream(streams->host, step);
    frame->is_operator |= source == STREAM_FROM_PYTORCH;
    // A field that is not set yet is about to be.
    if (step->stream->operation == OP_UNDEFINED)
        return;
    if (!names_stream(step, stream))
        frame->null_offer = step;
    else if (source != STREAM_FROM_MEMBER || !is_own_stream(streams, frame->frame, stream))
        add_stream(streams, frame,
                   (ExpectedStream){source, step, step->effect->instruction->callee->passing[0].source,
                                    stream, STREAM_UNKNOWN});
    if (source == STREAM_FROM_PARAMETER && own->caller)
        note_use(streams, own->caller, step, NULL);
}

// A stream that a function is given only to fill in or to destroy is not for its work.
static void note_ownership(FunctionStreams *streams, const Step *step)
{
    FrameStreams *frame = entry_for(streams, owner_of(streams, step->effect->frame));
    const Value *place = step_argument(step, ROLE_CREATED);
    if (step->action == ACTION_CREATE_STREAM && !place)
        return;
    frame->owns_streams = true;
    size_t kept = 0;
    FOR_EACH (stream, frame->streams) {
        const Atom *atom = form_atom(stream->form);
        if (place ? !atom || atom->operation != OP_LOAD ||
                        atom->operands[0] != static_form(streams->host, place)
                  : stream->form != static_stream(streams->host, step))
            frame->streams.items[kept++] = *stream;
    }
    frame->streams.count = kept;
}

static void note_extent(FunctionStreams *streams, const Step *step)
{
    for (const Frame *frame = step->effect->frame; frame; frame = frame->caller) {
        FrameStreams *entry = entry_for(streams, frame);
        entry->first_effect = entry->first_effect < 0 ? step->effect->id : entry->first_effect;
        entry->last_effect = step->effect->id;
    }
}

const FunctionStreams *find_function_streams(HostGraph *host, ProvenanceTable *provenances, UnitStreams *unit)
{
    FunctionStreams *streams = ARENA_NEW(host->arena, FunctionStreams);
    *streams = (FunctionStreams){.host = host, .provenances = provenances};
    FOR_EACH (each, host->steps) {
        const Step *step = *each;
        const Frame *frame = step->effect->frame;
        if (step->kind == STEP_MEMORY || step->kind == STEP_END_OF_LIFE)
            continue;
        note_extent(streams, step);
        bool is_tensor = step->action == ACTION_TENSOR || step->action == ACTION_TENSOR_MOVE;
        if (step->action == ACTION_OFFER_STREAM) {
            note_offer(streams, step);
        } else if (step->action == ACTION_CREATE_STREAM || step->action == ACTION_DESTROY_STREAM) {
            note_ownership(streams, step);
        } else if ((feeds_stream(step) || step->action == ACTION_BIND_STREAM) && !is_tensor &&
                   step->action != ACTION_HANDLE_WORK && step->action != ACTION_FREE_IN_ORDER) {
            if (step->stream && !step->is_stream_defaulted)
                note_use(streams, frame, step, stream_text(host->arena, step));
            note_unit_work(unit, streams, step);
        }
        if (feeds_stream(step) || step->waits != WAITS_FOR_NOTHING || step->action == ACTION_RECORD ||
            step->action == ACTION_ORDER)
            VECTOR_PUSH(host->arena, streams->timeline, step);
    }
    return streams;
}
