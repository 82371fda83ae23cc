// Finds work that misses the stream of its function: on the default stream, or on one that a default
// argument, a getter or a handle's past supplies.
#include "analysis/host/evaluate.h"
#include "analysis/host/function_streams.h"
#include "analysis/host/written.h"
#include "support/text.h"

enum { NEARBY_STEPS = 4 };

typedef struct {
    HostFacts *facts;
    const FunctionStreams *streams;
    UnitStreams *unit;
    Map racing; // instructions
    const Step **stalls;
} WorkSearch;

static bool is_default_work(HostGraph *host, const Step *step)
{
    const LinearForm *stream = static_stream(host, step);
    if (!feeds_stream(step) || !is_default_stream(stream) || step->direction == HOST_TO_HOST ||
        step->action == ACTION_TENSOR || step->action == ACTION_TENSOR_MOVE)
        return false;
    // A buffer is freed on the stream that it was given, which is reported where it was built.
    if (step->action == ACTION_FREE_IN_ORDER && !host_call_is_runtime(step->name))
        return false;
    return is_legacy_stream(stream) || !step->stream || static_form(host, step->stream)->constant == 0;
}

static bool is_same_work(const Step *left, const Step *right)
{
    const Effect *first = left->effect, *second = right->effect;
    if (first->kind != second->kind || first->operand_count == 0 || second->operand_count == 0)
        return false;
    if (first->kind == EFFECT_CALL)
        return left->action == ACTION_COPY && right->action == ACTION_COPY &&
               first->operands[0] == second->operands[0];
    for (int i = 0; i < first->operand_count && first->operand_count == second->operand_count; i++)
        if (i != LAUNCH_STREAM && first->operands[i] != second->operands[i])
            return false;
    return first->operand_count == second->operand_count &&
           first->operands[LAUNCH_KERNEL]->operation == OP_FUNCTION;
}

// The same work is queued on a stream in the other arm of a choice.
static bool has_asynchronous_twin(const FunctionStreams *streams, const Step *step)
{
    HostGraph *host = streams->host;
    size_t at = steps_after(&streams->timeline, step->effect->id - 1);
    const Flow *flow = &host->flows[step->effect->block->id];
    for (size_t i = at > NEARBY_STEPS ? at - NEARBY_STEPS : 0;
         i <= at + NEARBY_STEPS && i < streams->timeline.count; i++) {
        const Step *other = streams->timeline.items[i];
        const Flow *theirs = &host->flows[other->effect->block->id];
        if (is_same_work(step, other) && !is_default_stream(static_stream(host, other)) &&
            !flow_dominates(flow, theirs) && !flow_dominates(theirs, flow))
            return true;
    }
    return false;
}

// It is given no one stream, and queues work on several.
static bool spreads_work(const WorkSearch *search, const MisplacedWork *work)
{
    const FrameStreams *frame = streams_of_frame(search->streams, work->frame);
    if (work->expected.source != STREAM_FROM_USE)
        return false;
    int count = 0;
    FOR_EACH (stream, frame->streams) {
        const Atom *atom = form_atom(stream->form);
        if (stream->source == STREAM_FROM_USE && atom && atom->operation == OP_LOAD &&
            !stream_getter(stream->step))
            count += 1 + (form_offset(&search->streams->host->forms, atom->operands[0])->count > 0 &&
                          stream->step->stream->loop);
    }
    return count > 1;
}

// A function that only has a result fetched, by a helper that waits for it, has no work to keep in order.
static bool only_reads_back(const FunctionStreams *streams, const MisplacedWork *work)
{
    if (!work->dropped || work->step->direction != DEVICE_TO_HOST ||
        work->expected.source != STREAM_FROM_MEMBER)
        return false;
    const FrameStreams *frame = streams_of_frame(streams, work->frame);
    bool waits = false;
    for (size_t i = steps_after(&streams->timeline, frame->first_effect - 1);
         i < streams->timeline.count && streams->timeline.items[i]->effect->id <= frame->last_effect; i++) {
        const Step *step = streams->timeline.items[i];
        if (feeds_stream(step) && step->direction != DEVICE_TO_HOST && step->action != ACTION_FREE_IN_ORDER)
            return false;
        waits |= step->effect->id >= work->step->effect->id && step->waits != WAITS_FOR_NOTHING &&
                 is_within_frame(work->dropped, step->effect->frame);
    }
    return waits;
}

static Excuse excuse_for(const WorkSearch *search, const MisplacedWork *work)
{
    const Step *step = work->step;
    HostGraph *host = search->streams->host;
    bool is_transfer = step->action == ACTION_FILL || (step->action == ACTION_COPY && !step->is_asynchronous);
    bool is_per_thread = work->expected.form && is_default_stream(work->expected.form);
    bool is_given = work->expected.source == STREAM_FROM_PARAMETER;
    if ((step->stream &&
         static_form(host, step->stream) == form_constant(&host->forms, NAMED_DEFAULT_STREAM)) ||
        has_asynchronous_twin(search->streams, step))
        return EXCUSE_DELIBERATE;
    if (is_fenced(search->streams, streams_of_frame(search->streams, work->frame), &work->expected, step))
        return EXCUSE_WAITS;
    if (is_per_thread && step->effect->kind == EFFECT_LAUNCH && !launches_mostly_per_thread(search->unit))
        return EXCUSE_BUILD_FLAG;
    if (only_reads_back(search->streams, work))
        return EXCUSE_READ_BACK;
    if (spreads_work(search, work) && work->expected.kind != STREAM_NON_BLOCKING && !step->is_per_thread)
        return EXCUSE_JOIN;
    // The threads' own streams are there to run side by side, which work on the legacy stream prevents.
    if (is_transfer && work->expected.kind == STREAM_BLOCKING && !step->is_per_thread && !is_per_thread &&
        !(is_given && !text_equal(host->graph->function->name, "main")))
        return EXCUSE_BLOCKING_STREAM;
    return EXCUSE_NONE;
}

// Outside main, the callers in sight need not be all. Their null has folded the function's tests away, so one
// that has any is left alone.
static void blame_null_callers(WorkSearch *search, const Step *step, const FrameStreams *frame)
{
    const Step *offer = frame->null_offer;
    const char *name = offer->effect->instruction->callee->passing[0].source;
    if (offered_source(offer) != STREAM_FROM_PARAMETER || !is_written_null(step) || !name ||
        step->action == ACTION_HANDLE_WORK || tests_variable(frame->frame->function, name))
        return;
    bool is_closed =
        text_equal(search->streams->host->graph->function->name, "main") || step->waits != WAITS_FOR_NOTHING;
    VECTOR_PUSH(search->unit->arena, search->facts->misplaced,
                (MisplacedWork){step, frame->frame,
                                .expected = {STREAM_FROM_PARAMETER, offer, name, NULL, STREAM_UNKNOWN},
                                .is_on_default = true,
                                .excuse = is_closed ? EXCUSE_NULL_CALLERS : EXCUSE_NONE});
}

static bool has_stream(const FrameStreams *frame)
{
    StreamSource source = frame->streams.count > 0 ? frame->streams.items[0].source : STREAM_FROM_NOWHERE;
    return source > STREAM_FROM_UNIT &&
           (!frame->owns_streams || source == STREAM_FROM_PYTORCH || source == STREAM_FROM_PARAMETER);
}

// The innermost function that has a stream is to blame. One that was given a null stream passes the blame on.
static bool find_blame(WorkSearch *search, MisplacedWork *work)
{
    const Step *step = work->step;
    const FrameStreams *own = streams_of_frame(search->streams, step->effect->frame);
    ExpectedStream shared = {0};
    for (const Frame *each = step->effect->frame; each; each = each->caller) {
        const FrameStreams *frame = streams_of_frame(search->streams, each);
        // A lambda works for the function that it is written in, and not for those that call it back.
        each = frame->frame ? frame->frame : each;
        if (frame->null_offer && offered_source(frame->null_offer) == STREAM_FROM_PYTORCH)
            return false;
        if (frame->null_offer) {
            work->dropped = each;
        } else if (has_stream(frame)) {
            work->frame = each;
            work->expected = frame->streams.items[0];
            return !is_tested_null(search->streams->host, frame, step);
        } else if (frame->owns_streams) {
            if (frame == own)
                return false;
        } else if (frame->streams.count > 0) {
            shared = frame->streams.items[0];
        }
    }
    if (work->dropped) {
        if (own->null_offer)
            blame_null_callers(search, step, own);
        return false;
    }
    bool is_program = text_equal(search->streams->host->graph->function->name, "main");
    work->frame = own->frame;
    work->expected = shared.source && !is_program ? shared : unit_stream_for(search->unit, step);
    if (work->expected.source)
        check_log_presumption(unit_graphs_log(search->streams->host->unit), "stream-of-the-file");
    return work->expected.source && !text_equal(own->frame->function->name, "main");
}

static void check_default_work(WorkSearch *search, const Step *step, const Step *capture)
{
    MisplacedWork work = {.step = step, .capture = capture, .is_on_default = true};
    if (capture) {
        work.frame = step->effect->frame;
        while (!is_within_frame(work.frame, capture->effect->frame))
            work.frame = work.frame->caller;
        const FrameStreams *own = streams_of_frame(search->streams, step->effect->frame);
        work.dropped = own->null_offer && own->frame != work.frame ? own->frame : NULL;
        work.expected = (ExpectedStream){STREAM_FROM_USE, capture, stream_text(search->unit->arena, capture),
                                         static_stream(search->streams->host, capture), STREAM_NON_BLOCKING};
        work.excuse = step->waits != WAITS_FOR_NOTHING && step->direction == HOST_TO_DEVICE ? EXCUSE_WAITS
                                                                                            : EXCUSE_NONE;
    } else if (find_blame(search, &work) &&
               (work.dropped || !is_written_call(step) || step->is_stream_defaulted ||
                static_form(search->streams->host, step->stream)->constant == NAMED_DEFAULT_STREAM)) {
        const FrameStreams *frame = streams_of_frame(search->streams, work.frame);
        if (search->stalls[step->effect->id] &&
            (work.expected.source == STREAM_FROM_USE ||
             (frame->streams.count > 1 && frame->streams.items[1].source == work.expected.source)))
            return;
        work.excuse = excuse_for(search, &work);
        if (work.excuse == EXCUSE_NONE && work.expected.source == STREAM_FROM_UNIT)
            search->stalls[step->effect->id] = NULL;
    } else {
        return;
    }
    VECTOR_PUSH(search->unit->arena, search->facts->misplaced, work);
}

static bool leaves_stream_out(const Instruction *call)
{
    for (int i = 0; i < call->operand_count; i++)
        if (call->callee->passing[i].kind == HOST_TYPE_DEFAULTED_STREAM)
            return true;
    return false;
}

// A parameter's default, or a getter's stream, need not be null to miss the caller's. Returns whether the
// step's does.
static bool check_default_argument(WorkSearch *search, const Step *step)
{
    const LinearForm *stream = static_stream(search->streams->host, step);
    const Frame *dropped = NULL, *caller = step->effect->frame;
    bool is_direct = step->is_stream_defaulted || (step->kind == STEP_UNKNOWN_CALL && stream_getter(step));
    if (!is_direct) {
        while (caller->caller && !dropped) {
            const FrameStreams *frame = streams_of_frame(search->streams, caller);
            if (!is_expected(frame, stream, STREAM_FROM_PARAMETER))
                return false;
            dropped = passes_other_stream(caller->caller->function,
                                          call_of_frame(search->unit->arena, &search->unit->calls, caller))
                          ? caller
                          : NULL;
            caller = caller->caller;
        }
    }
    const FrameStreams *frame = streams_of_frame(search->streams, caller);
    if ((!dropped && !is_direct) || !has_stream(frame) || frame->null_offer ||
        frame->streams.items[0].source < STREAM_FROM_MEMBER ||
        is_expected(frame, stream, STREAM_FROM_MEMBER) ||
        (stream == current_stream_form(search->streams->host) && frame->is_operator))
        return false;
    // A getter's stream may be the object's own, or a side stream that the function has forked.
    bool is_left_out =
        step->is_stream_defaulted ||
        (dropped && leaves_stream_out(call_of_frame(search->unit->arena, &search->unit->calls, dropped)));
    if (!is_left_out &&
        (frame->streams.items[0].source != STREAM_FROM_PARAMETER || orders_streams(search->streams, frame)))
        return false;
    VECTOR_PUSH(search->unit->arena, search->facts->misplaced,
                (MisplacedWork){step, frame->frame, dropped, .expected = frame->streams.items[0]});
    return true;
}

// A handle may have been bound out of sight, but not in a unit whose functions each bind it to their
// parameter.
static void check_unbound_handle(WorkSearch *search, const Step *step)
{
    const FrameStreams *frame = streams_of_frame(search->streams, step->effect->frame);
    const Step *example =
        map_get_text(&search->streams->provenances->per_call_bindings, library_of(search->unit->arena, step));
    if (example && frame->streams.count > 0 && frame->streams.items[0].source == STREAM_FROM_PARAMETER)
        VECTOR_PUSH(search->unit->arena, search->facts->misplaced,
                    (MisplacedWork){step, frame->frame, .expected = frame->streams.items[0],
                                    .other_binding = example});
}

// What the handle was given when it was new, if that can be named where the work is.
static const char *stream_of_binding(Arena *arena, const Step *step)
{
    const Step *binding = step->stale_binding;
    const char *text = stream_getter(binding) ? getter_text(arena, binding) : stream_text(arena, binding);
    return stream_getter(binding) || text_equal(text, CURRENT_STREAM_TEXT) ||
                   binding->effect->frame == step->effect->frame
               ? text
               : NULL;
}

void find_misplaced_work(HostFacts *facts, const FunctionStreams *streams, UnitStreams *unit,
                         Captures captures, const Step **stalls, size_t first_race)
{
    HostGraph *host = streams->host;
    WorkSearch search = {.facts = facts, .streams = streams, .unit = unit, .stalls = stalls};
    for (size_t i = first_race; i < facts->races.count; i++) {
        if (facts->races.items[i].certainty == RACE_POSSIBLE)
            continue;
        *map_pair_slot(host->arena, &search.racing, facts->races.items[i].earlier->effect->instruction,
                       NULL) = host;
        *map_pair_slot(host->arena, &search.racing, facts->races.items[i].later->effect->instruction, NULL) =
            host;
    }
    FOR_EACH (each, streams->timeline) {
        const Step *step = *each;
        int id = step->effect->id;
        if (!feeds_stream(step) || captures.broken[id] ||
            map_get_pair(&search.racing, step->effect->instruction, NULL))
            continue;
        if (step->stale_binding)
            VECTOR_PUSH(
                unit->arena, facts->misplaced,
                (MisplacedWork){step, step->effect->frame,
                                .expected = {STREAM_FROM_USE, step->stale_binding,
                                             stream_of_binding(unit->arena, step), NULL, STREAM_UNKNOWN}});
        else if (step->has_unbound_handle && step->is_stream_unknown)
            check_unbound_handle(&search, step);
        else if (is_default_work(host, step))
            check_default_work(&search, step, captures.escaped[id]);
        else if (static_stream(host, step) && !check_default_argument(&search, step))
            check_side_stream(facts, streams, step);
    }
}
