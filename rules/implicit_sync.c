// The rule implicit-sync: calls that make the host, or other streams, wait without saying so. With
// --sync-debug-mode it lists every wait.
#include "analysis/host/written.h"
#include "rules/host_fixes.h"
#include "support/text.h"

static const char *what_it_waits_for(Arena *arena, const BlockingCall *call)
{
    const Step *step = call->step;
    if (step->waits == WAITS_FOR_DEVICE)
        return "every stream of the device";
    if (step->waits == WAITS_FOR_EVENT)
        return "the work before its event";
    if (step->is_stream_unknown)
        return step->action == ACTION_HANDLE_WORK ? "the stream of its handle" : "its stream";
    if (call->uses_legacy_stream)
        return "the default stream and every blocking stream";
    return stream_name(arena, step, step->effect->frame);
}

static const char *describe_wait(Arena *arena, const BlockingCall *call)
{
    const Step *step = call->step;
    if (step->waits == WAITS_FOR_NOTHING)
        return text_format(arena, "%s runs on the legacy default stream", call_name(arena, step));
    bool is_pageable = step->is_asynchronous && step->host_side && step->memory == MEMORY_PAGEABLE;
    const char *detail = !is_pageable                        ? ""
                         : step->direction == DEVICE_TO_HOST ? " to pageable memory"
                                                             : " from pageable memory";
    return text_format(arena, "%s%s %s the host wait for %s", call_name(arena, step), detail,
                       step->is_wait_presumed ? "can make" : "makes", what_it_waits_for(arena, call));
}

static const char *alternative(const Step *step)
{
    if (step->waits == WAITS_FOR_NOTHING && step->effect->kind == EFFECT_LAUNCH)
        return "pass the stream in the launch: <<<grid, block, 0, stream>>>";
    if (step->waits == WAITS_FOR_NOTHING && step->action == ACTION_HANDLE_WORK)
        return "bind the handle to the work's own stream, as cublasSetStream does";
    if (step->waits == WAITS_FOR_NOTHING &&
        (step->is_asynchronous || !step->behaviour || !step->behaviour->alternative))
        return "queue it on the work's own stream";
    return step->behaviour->alternative ? step->behaviour->alternative : "make the call beforehand";
}

static void word_capture(Arena *arena, Finding *finding, const BlockingCall *call)
{
    const Step *step = call->step;
    bool is_only_forbidden = step->waits == WAITS_FOR_NOTHING && !call->uses_legacy_stream;
    finding->message =
        is_only_forbidden
            ? text_format(arena, "%s is not allowed during stream capture", call_name(arena, step))
            : text_format(arena, "%s, which is not allowed during stream capture",
                          describe_wait(arena, call));
    add_remark(arena, finding, call->cause->effect->location, true,
               call->setting == SETTING_CALLER_CAPTURE
                   ? "this has found that the caller is capturing"
                   : text_format(arena, "the capture of %s begins here",
                                 stream_name(arena, call->cause, call->cause->effect->frame)));
    VECTOR_PUSH(arena, finding->witness, "the call fails, and the graph is lost");
    const char *stream = call->setting == SETTING_CAPTURE && call->cause->effect->frame == step->effect->frame
                             ? stream_text(arena, call->cause)
                             : NULL;
    if (stream && call->uses_legacy_stream && step->queues_work && step->waits == WAITS_FOR_NOTHING)
        add_stream_fix(arena, finding, step, stream);
    finding->help = step->action == ACTION_WAIT || step->action == ACTION_QUERY
                        ? "move it after the graph's launch, since captured work does not run until then"
                        : text_format(arena, "%s; or move it out of the capture", finding->help);
}

static void word_pipeline(Arena *arena, Finding *finding, const BlockingCall *call)
{
    finding->message =
        text_format(arena, "%s, in a loop that feeds several streams", describe_wait(arena, call));
    add_remark(arena, finding, location_in(call->cause, common_frame(call->step, call->cause)), false,
               "the loop queues work on its streams here");
    const char *stream =
        call->cause->effect->frame == call->step->effect->frame ? stream_text(arena, call->cause) : NULL;
    if (stream && call->step->queues_work && call->step->waits == WAITS_FOR_NOTHING)
        add_stream_fix(arena, finding, call->step, stream);
    if (call->copy)
        remark_on_origin(arena, finding, call->copy,
                         buffer_name(arena, call->step, call->step->effect->frame));
    VECTOR_PUSH(arena, finding->witness,
                call->step->waits == WAITS_FOR_NOTHING
                    ? "it waits for every blocking stream, and they all wait for it, so they cannot overlap"
                    : "no more work is queued until it returns, so the streams cannot overlap");
    if (call->speaks_for_more)
        VECTOR_PUSH(arena, finding->witness, "the loop's helpers stall it at more places, which are notes");
}

static void word_element_loop(Arena *arena, Finding *finding, const BlockingCall *call)
{
    finding->message =
        text_format(arena, "%s, once for each element that the loop reads", describe_wait(arena, call));
    VECTOR_PUSH(arena, finding->witness, "each trip pays for a copy and a wait of its own");
    finding->help = call->step->action == ACTION_TENSOR
                        ? "call cpu() on the tensor once, before the loop, and index the result"
                        : "copy the whole array to the host once, before the loop";
}

static Finding describe(Arena *arena, const BlockingCall *call, Level level)
{
    const Step *step = call->step;
    Finding finding = host_finding(arena, "implicit-sync", level, step, step->effect->frame);
    finding.help = alternative(step);
    if (call->setting >= SETTING_CALLER_CAPTURE)
        word_capture(arena, &finding, call);
    else if (call->setting == SETTING_PIPELINE)
        word_pipeline(arena, &finding, call);
    else if (call->setting == SETTING_ELEMENT_LOOP)
        word_element_loop(arena, &finding, call);
    else
        finding.message = describe_wait(arena, call);
    if (call->setting == SETTING_OPERATOR)
        VECTOR_PUSH(arena, finding.witness,
                    "this is a PyTorch operator, so it fails if its caller is capturing a CUDA graph");
    if (step->waits != WAITS_FOR_NOTHING && step->behaviour->evidence == EVIDENCE_OBSERVED)
        VECTOR_PUSH(arena, finding.witness, "this wait is observed, and not promised by CUDA");
    finding.replay =
        host_replay(arena, "implicit-sync", (ReplaySite){"call", finding.location}, (ReplaySite){0});
    return finding;
}

void check_implicit_sync(RuleContext *context)
{
    static const Level setting_levels[] = {
        [SETTING_PLAIN] = LEVEL_NOTE,           [SETTING_OPERATOR] = LEVEL_NOTE,
        [SETTING_ELEMENT_LOOP] = LEVEL_WARNING, [SETTING_PIPELINE] = LEVEL_WARNING,
        [SETTING_CALLER_CAPTURE] = LEVEL_ERROR, [SETTING_CAPTURE] = LEVEL_ERROR};
    static const Level debug_levels[] = {LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR};
    const HostFacts *facts = host_facts(context);
    FOR_EACH (each, facts->blocking_calls) {
        BlockingCall call = *each;
        // A pageable download that is never awaited relies on its wait, which is the other rule's finding.
        if (call.setting == SETTING_PIPELINE && copy_is_misused(call.copy))
            call.setting = SETTING_PLAIN;
        bool is_listed =
            context->sync_debug_mode != SYNC_DEBUG_DEFAULT && call.step->waits != WAITS_FOR_NOTHING;
        bool is_noted = context->wants_notes &&
                        (call.step->action != ACTION_WAIT || call.setting == SETTING_OPERATOR) && !call.copy;
        if (call.setting <= SETTING_OPERATOR && !is_listed && !is_noted)
            continue;
        Level level = call.is_spoken_for ? LEVEL_NOTE : setting_levels[call.setting];
        if (is_listed && debug_levels[context->sync_debug_mode] > level)
            level = debug_levels[context->sync_debug_mode];
        VECTOR_PUSH(context->arena, context->findings, describe(context->arena, &call, level));
    }
}
