// The rule pageable-async-copy: an asynchronous copy to or from memory that is not pinned.
#include "rules/host_wording.h"
#include "support/text.h"

static Finding describe(Arena *arena, const AsyncCopy *copy)
{
    const Step *step = copy->step;
    const Frame *frame = step->effect->frame;
    Finding finding = host_finding(arena, "pageable-async-copy",
                                   copy->is_never_awaited ? LEVEL_WARNING : LEVEL_NOTE, step, frame);
    const char *buffer = buffer_name(arena, step, frame);
    const char *subject = text_format(arena, "%s %s pageable memory (%s)", step->name,
                                      step->direction == DEVICE_TO_HOST ? "to" : "from", buffer);
    remark_on_origin(arena, &finding, copy, buffer);
    Location end = {0};
    if (copy->is_never_awaited) {
        finding.message = text_format(arena, "%s is never synchronized before the %s ends", subject,
                                      copy->buffer_end ? "buffer" : "program");
        if (copy->buffer_end)
            end = location_in(copy->buffer_end, common_frame(step, copy->buffer_end));
        add_remark(arena, &finding, end, false, "the buffer ends here, with no wait since the copy");
        VECTOR_PUSH(
            arena, finding.witness,
            "this works only while the driver happens to block, or to stage the data before it returns");
        finding.help = text_format(arena, "use %s, or allocate the buffer with cudaMallocHost and call %s",
                                   blocking_copy_name(arena, step), synchronize_call(arena, step, frame));
        add_fix(arena, &finding, "wait for the copy",
                (Edit){EDIT_AFTER_STATEMENT, finding.location,
                       text_format(arena, "%s;", synchronize_call(arena, step, frame)), 0});
    } else {
        finding.message = text_format(arena, "%s can block the host, and cannot overlap other work", subject);
        finding.help = step->behaviour->alternative;
    }
    finding.replay = host_replay(arena, "pageable-copy", (ReplaySite){"copy", finding.location},
                                 (ReplaySite){"release", end});
    return finding;
}

void check_pageable_async_copy(RuleContext *context)
{
    const HostFacts *facts = host_facts(context);
    FOR_EACH (each, facts->copies) {
        const AsyncCopy *copy = *each;
        bool can_block = copy->step->waits != WAITS_FOR_NOTHING;
        if (copy->step->memory == MEMORY_PAGEABLE && can_block && !copy_is_misused(copy) &&
            (copy->is_never_awaited || context->wants_notes))
            VECTOR_PUSH(context->arena, context->findings, describe(context->arena, copy));
    }
}
