// Where a stream goes in each kind of call, in words and as edits.
#include "rules/host_fixes.h"

#include <string.h>

#include "analysis/host/written.h"
#include "support/text.h"

enum { LAUNCH_STREAM_ARGUMENT = 3 };

static const Passing *passing_of(const Step *step)
{
    return step->effect->instruction->callee->passing;
}

static bool is_stream_kind(HostType kind)
{
    return kind == HOST_TYPE_STREAM || kind == HOST_TYPE_DEFAULTED_STREAM || kind == HOST_TYPE_STREAM_OBJECT;
}

static void add_edit(Arena *arena, Fix *fix, EditKind kind, Location location, const char *text,
                     unsigned index)
{
    VECTOR_PUSH(arena, fix->edits, (Edit){kind, location, text, index});
}

static Fix *start_fix(Arena *arena, Finding *finding, const char *stream, Edit edit)
{
    Fix *fix = add_fix(arena, finding, text_format(arena, "queue it on %s", stream), edit);
    if (text_equal(stream, CURRENT_STREAM_TEXT))
        add_edit(arena, fix, EDIT_INCLUDE, edit.location, "<ATen/cuda/CUDAContext.h>", 0);
    return fix;
}

// An earlier argument that is left to its default would have to be made up.
static void fix_argument(Arena *arena, Finding *finding, const Instruction *call, const char *stream)
{
    const Passing *passing = call->callee->passing;
    int index = call->operand_count - 1;
    while (index >= 0 && !is_stream_kind(passing[index].kind))
        index--;
    if (index >= call->callee->is_method && call->location &&
        (index == 0 || passing[index - 1].kind != HOST_TYPE_DEFAULTED))
        start_fix(
            arena, finding, stream,
            (Edit){EDIT_ARGUMENT, *call->location, stream, (unsigned)(index - call->callee->is_method)});
}

// A radix sort takes the range of bits before the stream.
static void fix_cub(Arena *arena, Finding *finding, const Step *step, const char *stream)
{
    const Passing *passing = passing_of(step);
    int written = 0, counts = 0;
    for (; written < step->effect->operand_count && passing[written].kind != HOST_TYPE_DEFAULTED &&
           !is_stream_kind(passing[written].kind);
         written++)
        counts += written > 1 && !passing[written].is_address;
    const char *text = stream;
    int missing = 0;
    if (text_starts_with(step->name, "cub::DeviceRadixSort"))
        missing = 3 - counts;
    else if (text_starts_with(step->name, "cub::DeviceSegmentedRadixSort"))
        missing = 4 - counts;
    if (missing > 2 || (missing > 0 && (passing[2].kind != HOST_TYPE_POINTER || !passing[2].source)) ||
        (missing <= 0 && written < step->effect->operand_count &&
         passing[written].kind == HOST_TYPE_DEFAULTED))
        return;
    if (missing > 0)
        text = text_format(arena, "%ssizeof(*(%s)) * 8, %s", missing > 1 ? "0, " : "", passing[2].source,
                           stream);
    start_fix(arena, finding, stream, (Edit){EDIT_ARGUMENT, step->effect->location, text, (unsigned)written});
}

static const char *policy_for(Arena *arena, const Step *step, const char *stream)
{
    return text_format(arena, "thrust::cuda::%s.on(%s)",
                       argument_kind(step, 0) >= HOST_TYPE_NOSYNC_POLICY ? "par_nosync" : "par", stream);
}

// A policy would put the host's side of a copy on the device, and one that is built with arguments has more
// to it than its stream.
static void fix_algorithm(Arena *arena, Finding *finding, const Step *step, const char *stream)
{
    const char *policy = step->stream ? passing_of(step)[0].source : NULL;
    if (step->stream ? !policy || strchr(policy, '(') : argument_of_kind(step, HOST_TYPE_POINTER) != NULL)
        return;
    Location at = step->effect->location;
    Fix *fix = start_fix(
        arena, finding, stream,
        (Edit){policy ? EDIT_ARGUMENT : EDIT_FIRST_ARGUMENT, at, policy_for(arena, step, stream), 0});
    add_edit(arena, fix, EDIT_INCLUDE, at, "<thrust/execution_policy.h>", 0);
}

static bool is_blocking_call(const Step *step)
{
    return (step->action == ACTION_COPY || step->action == ACTION_FILL) && !step->is_asynchronous;
}

// The host's buffer is free again when a blocking copy returns, and the fix keeps that so.
static void fix_blocking_call(Arena *arena, Finding *finding, const Step *step, const char *stream)
{
    const Effect *effect = step->effect;
    if (!text_starts_with(step->name, "cudaMem") || step->call->fields || step->call->direction ||
        argument_of_kind(step, HOST_TYPE_DEFAULTED))
        return;
    Location at = effect->location, name_end = at;
    name_end.column += (unsigned)strlen(step->name);
    Fix *fix = start_fix(arena, finding, stream, (Edit){EDIT_INSERT, name_end, "Async", 0});
    add_edit(arena, fix, EDIT_ARGUMENT, at, stream, (unsigned)effect->operand_count);
    if (step->waits != WAITS_FOR_NOTHING)
        add_edit(arena, fix, EDIT_AFTER_STATEMENT, at,
                 text_format(arena, "cudaStreamSynchronize(%s);", stream), 0);
}

static const char *binding_call(Arena *arena, const Step *step, const char *stream)
{
    const char *library = library_of(arena, step), *handle = passing_of(step)[0].source;
    return text_format(arena, "%s%sSetStream(%s, %s)", library, text_equal(library, "cusolver") ? "Dn" : "",
                       handle ? handle : "handle", stream);
}

void add_stream_fix(Arena *arena, Finding *finding, const Step *step, const char *stream)
{
    const Effect *effect = step->effect;
    if (effect->kind == EFFECT_LAUNCH)
        start_fix(arena, finding, stream,
                  (Edit){EDIT_LAUNCH_ARGUMENT, effect->location, stream, LAUNCH_STREAM_ARGUMENT});
    else if (step->action == ACTION_CUB)
        fix_cub(arena, finding, step, stream);
    else if (step->action == ACTION_ALGORITHM)
        fix_algorithm(arena, finding, step, stream);
    else if (is_blocking_call(step))
        fix_blocking_call(arena, finding, step, stream);
    else if (step->action != ACTION_HANDLE_WORK)
        fix_argument(arena, finding, effect->instruction, stream);
    else if (passing_of(step)[0].source)
        start_fix(arena, finding, stream,
                  (Edit){EDIT_BEFORE_STATEMENT, effect->location,
                         text_format(arena, "%s;", binding_call(arena, step, stream)), 0});
}

static const char *how_to_queue(Arena *arena, const Step *step, const char *stream)
{
    if (step->effect->kind == EFFECT_LAUNCH)
        return text_format(arena, "name the stream in the launch: <<<grid, block, shared bytes, %s>>>",
                           stream);
    if (step->action == ACTION_ALGORITHM && (step->stream || !argument_of_kind(step, HOST_TYPE_POINTER)))
        return text_format(arena, "pass the policy %s", policy_for(arena, step, stream));
    if (step->action == ACTION_HANDLE_WORK)
        return text_format(arena, "call %s before it, each time", binding_call(arena, step, stream));
    if (step->action == ACTION_CUB || step->stream)
        return text_format(arena, "pass %s as its stream argument", stream);
    const char *twin = is_blocking_call(step) ? text_format(arena, "%sAsync", step->name) : "cudaMemcpyAsync";
    return step->waits == WAITS_FOR_NOTHING
               ? text_format(arena, "use %s on %s", twin, stream)
               : text_format(arena, "use %s on %s, and then cudaStreamSynchronize(%s)", twin, stream, stream);
}

void advise_stream(Arena *arena, Finding *finding, const MisplacedWork *work)
{
    const char *text = work->expected.text, *stream = text ? text : "stream";
    const Frame *frame = work->dropped ? work->dropped->caller : work->step->effect->frame;
    while (frame->function->is_lambda && frame->depth > work->frame->depth)
        frame = frame->caller;
    bool is_in_scope = (frame == work->frame && work->expected.source != STREAM_FROM_NEIGHBOURS) ||
                       work->expected.source == STREAM_FROM_UNIT || text_equal(text, CURRENT_STREAM_TEXT);
    const char *advice = work->dropped ? text_format(arena, "give '%s' the stream argument %s",
                                                     work->dropped->function->name, stream)
                                       : how_to_queue(arena, work->step, stream);
    finding->help = is_in_scope ? advice
                                : text_format(arena, "give '%s' the stream as a parameter, and %s",
                                              frame->function->name, advice);
    if (!text || !is_in_scope)
        return;
    const Instruction *call = work->dropped ? call_of_frame(arena, &(Map){0}, work->dropped) : NULL;
    if (call)
        fix_argument(arena, finding, call, text);
    else if (!work->dropped)
        add_stream_fix(arena, finding, work->step, text);
}

bool has_several_streams(Arena *arena, const Step *work)
{
    const char *text = work->stream ? stream_text(arena, work) : NULL;
    return text && strchr(text, '[') && is_repeated(work);
}

void add_wait_fixes(Arena *arena, Finding *finding, const Step *work, const Frame *frame, Location before)
{
    bool is_driver = host_call_is_runtime(work->name) && !text_starts_with(work->name, "cuda") &&
                     !text_starts_with(work->name, "hip");
    const char *stream = !work->stream || value_is_constant(work->stream, NULL) ? default_stream_text(work)
                         : (work->passed ? work->passed : work)->effect->frame == frame
                             ? stream_text(arena, work)
                             : NULL;
    if (stream && !work->is_stream_unknown && !has_several_streams(arena, work))
        add_fix(arena, finding, text_format(arena, "wait for %s first", stream_name(arena, work, frame)),
                (Edit){EDIT_BEFORE_STATEMENT, before,
                       text_format(arena, "%sStreamSynchronize(%s);", is_driver ? "cu" : "cuda", stream), 0});
    add_fix(arena, finding, "wait for the device first",
            (Edit){EDIT_BEFORE_STATEMENT, before,
                   is_driver ? "cuCtxSynchronize();" : "cudaDeviceSynchronize();", 0});
}
