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
        if (stream.text && (!frame->streams.items[at].text || stream.source == STREAM_FROM_USE))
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

static bool is_named(const Step *step, const LinearForm *stream)
{
    return stream && !is_legacy_stream(stream) && !(is_default_stream(stream) && step->is_per_thread);
}

static void note_use(FunctionStreams *streams, const Frame *user, const Step *step, const char *text)
{
    const LinearForm *stream = static_stream(streams->host, step);
    FrameStreams *frame = entry_for(streams, owner_of(streams, user));
    if (is_named(step, stream) && !is_own_stream(streams, frame->frame, stream))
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
    if (!is_named(step, stream))
        frame->null_offer = step;
    else if (source != STREAM_FROM_MEMBER || !is_own_stream(streams, frame->frame, stream))
        add_stream(streams, frame,
                   (ExpectedStream){source, step, step->effect->instruction->callee->passing[0].source,
                                    stream, STREAM_UNKNOWN});
    if (source == STREAM_FROM_PARAMETER && own->caller)
        note_use(streams, own->caller, step, NULL);
}

static void add_path(Arena *arena, StringList *paths, const char *path)
{
    if (path && !string_list_contains(paths, path))
        VECTOR_PUSH(arena, *paths, path);
}

static bool describe_shared(FunctionStreams *streams, const Step *step, SharedStream *shared)
{
    const LinearForm *stream = static_stream(streams->host, step);
    const Atom *atom = form_atom(stream);
    const Atom *holder = atom && atom->operation == OP_LOAD ? form_root(atom->operands[0]) : NULL;
    const Variable *global =
        holder && holder->operation == OP_ADDRESS ? holder->value->object->variable : NULL;
    *shared = (SharedStream){.stream = {STREAM_FROM_UNIT, step, NULL, stream, STREAM_BLOCKING},
                             .is_getter = stream_getter(step) != NULL,
                             .is_per_thread = is_default_stream(stream)};
    if (shared->is_getter)
        shared->stream.text = text_format(streams->host->arena, "%s()", stream_getter(step));
    else if (shared->is_per_thread)
        shared->stream.text = "cudaStreamPerThread";
    else if (global && global->storage == STORAGE_STATIC)
        shared->stream.text = global->name;
    if (!shared->is_per_thread)
        shared->stream.kind = provenance_of(streams->provenances, streams->host, stream).stream;
    shared->is_element = !shared->is_getter && global && !global->is_scalar;
    return shared->stream.text != NULL;
}

static void note_shared(FunctionStreams *streams, UnitStreams *unit, const Step *step)
{
    const LinearForm *stream = static_stream(streams->host, step);
    void **is_counted = map_pair_slot(unit->arena, &unit->counted, step->effect->instruction, NULL);
    bool is_launch = step->effect->kind == EFFECT_LAUNCH && !*is_counted;
    SharedStream found;
    if (!is_named(step, stream)) {
        unit->default_launches += is_launch && stream && is_written_null(step);
        *is_counted = is_written_null(step) ? unit : *is_counted;
    } else if (!describe_shared(streams, step, &found)) {
        add_path(unit->arena, &unit->other_paths, step->effect->location.path);
    } else {
        size_t at = 0;
        while (at < unit->shared.count && !text_equal(unit->shared.items[at].stream.text, found.stream.text))
            at++;
        if (at == unit->shared.count)
            VECTOR_PUSH(unit->arena, unit->shared, found);
        unit->shared.items[at].launches += is_launch;
        add_path(unit->arena, &unit->shared.items[at].paths, step->effect->location.path);
        *is_counted = unit;
    }
}

// A global is the unit's stream only if most launches go there. The thread's own stream is the file's if the
// file uses no other.
static bool is_meant_for(const UnitStreams *unit, const SharedStream *shared, const Step *step)
{
    const char *path = step->effect->location.path;
    if (shared->is_per_thread)
        return string_list_contains(&shared->paths, path) && !string_list_contains(&unit->other_paths, path);
    if (shared->is_getter)
        return shared->launches >= unit->default_launches || string_list_contains(&shared->paths, path);
    return shared->launches > unit->default_launches &&
           (!shared->is_element || shared->stream.kind == STREAM_NON_BLOCKING);
}

ExpectedStream unit_stream_for(const UnitStreams *unit, const Step *step)
{
    const SharedStream *best = NULL;
    FOR_EACH (shared, unit->shared)
        if (is_meant_for(unit, shared, step) && (!best || shared->launches > best->launches))
            best = shared;
    ExpectedStream stream = best ? best->stream : (ExpectedStream){0};
    stream.text = best && best->is_element ? NULL : stream.text;
    return stream;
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
            entry_for(streams, owner_of(streams, frame))->owns_streams |= !step->call->is_non_blocking;
        } else if ((feeds_stream(step) || step->action == ACTION_BIND_STREAM) && !is_tensor &&
                   step->action != ACTION_HANDLE_WORK && step->action != ACTION_FREE_IN_ORDER) {
            if (step->stream && !step->is_stream_defaulted)
                note_use(streams, frame, step, stream_text(host->arena, step));
            note_shared(streams, unit, step);
        }
        if (feeds_stream(step) || step->waits != WAITS_FOR_NOTHING || step->action == ACTION_RECORD ||
            step->action == ACTION_ORDER)
            VECTOR_PUSH(host->arena, streams->timeline, step);
    }
    return streams;
}
