// The rule barrier-after-exit: threads return from the kernel before a barrier.
#include "rules/kernel_replay.h"
#include "rules/kernel_wording.h"

static void word_harm(Arena *arena, Finding *finding, const Divergence *divergence)
{
    finding->help = "replace the return by a flag: let every thread take part, and guard only the accesses "
                    "that would be out of bounds";
    if (divergence->collective) {
        finding->message = text_format(arena, "threads return early, but %s needs every thread of the block",
                                       operation_name(arena, divergence->collective));
        add_remark(arena, finding, divergence->collective->location, false,
                   "this uses a share from each thread, and theirs is missing");
    } else if (divergence->skipped_store) {
        const char *name = value_variable(divergence->skipped_store->operands[0])->name;
        finding->message =
            text_format(arena, "threads return before this barrier and leave part of '%s' unwritten", name);
        remark_on_effect(arena, finding, divergence->skipped_store, divergence->site, "they skip this store");
        remark_on_effect(arena, finding, divergence->reader, divergence->site,
                         "and the rest read it here, getting whatever was there");
    } else {
        finding->message =
            "threads return before this barrier; they skip nothing in shared memory that the rest read";
        finding->help = "hardware counts threads that have returned as arrived; to rely on documented "
                        "behaviour alone, replace the return by a flag";
    }
}

void check_barrier_after_exit(RuleContext *context)
{
    Arena *arena = context->arena;
    FOR_EACH (divergence, kernel_facts(context)->divergences) {
        if (divergence->scope == SCOPE_WARP || divergence->scope == SCOPE_GRID ||
            divergence->skip != SKIP_RETURNS)
            continue;
        Level level = divergence->collective || divergence->skipped_store ? LEVEL_WARNING : LEVEL_NOTE;
        Finding finding = divergence_finding(arena, "barrier-after-exit", level, divergence, "threads");
        if (!location_same_line(divergence->elsewhere->location, finding.remarks.items[0].location))
            add_remark(arena, &finding, divergence->elsewhere->location, true, "they return here");
        word_harm(arena, &finding, divergence);
        apply_guess(arena, &finding, &divergence->witness);
        finding.replay = divergence_replay(arena, "barrier", "barrier", divergence);
        VECTOR_PUSH(arena, context->findings, finding);
    }
}
