// The rule divergent-barrier: only some threads of a block reach a barrier.
#include "rules/kernel_replay.h"
#include "rules/kernel_wording.h"

static Level level_of(const Divergence *divergence)
{
    if (divergence->skip == SKIP_UNDECIDED)
        return LEVEL_NOTE;
    bool pairs_warps = divergence->skip == SKIP_WAITS_IN_OTHER_ARM && !divergence->splits_warp;
    return divergence->skip == SKIP_ENDS || pairs_warps ? LEVEL_WARNING : LEVEL_ERROR;
}

static const char *fix_for(Arena *arena, const Divergence *divergence)
{
    const Witness *witness = &divergence->witness;
    const Value *source = divergence->origin.source;
    if (divergence->origin.update)
        return "let thread 0 read it once into shared memory, and branch on that after a barrier";
    if (divergence->skip == SKIP_WAITS_IN_OTHER_ARM)
        return "a barrier in each arm is no fix, since different barriers do not pair up: close the branch, "
               "put one barrier after it, and reopen the branch for the rest";
    if (source && source->operation == OP_RESULT && source->effect->kind == EFFECT_SYNC &&
        source->effect->instruction->sync.is_collective)
        return "let thread 0 publish the result in shared memory, and branch on that after a barrier";
    if (divergence->leaves_loop && witness->needs_data)
        return "keep finished threads in the loop, idle, and leave together with 'if "
               "(__syncthreads_and(done)) break;'";
    if (divergence->leaves_loop)
        return tested_variable(divergence)
                   ? text_format(arena,
                                 "loop on a start that all threads share, compute '%s' from it, and guard "
                                 "only the work with the old test",
                                 tested_variable(divergence))
                   : "loop on a start that all threads share, and guard only the work with the old test";
    if (divergence->site->frame->depth > divergence->cause->frame->depth)
        return "make the call from every thread, and pass the condition in so that it guards only the work";
    return "move the barrier out of the branch, and guard only the work before and after it";
}

static void add_consequence(Arena *arena, Finding *finding, const Divergence *divergence)
{
    const char *consequence =
        "the other threads wait here instead, so the kernel can hang or go on too early";
    if (divergence->skip == SKIP_WAITS_IN_OTHER_ARM && !divergence->splits_warp)
        consequence =
            "the other warps wait here; hardware lets the two meet today, but CUDA leaves that undefined";
    else if (divergence->skip == SKIP_WAITS_IN_OTHER_ARM)
        consequence = "the other threads wait here, at a different barrier, so the kernel can hang";
    if (divergence->elsewhere == divergence->site)
        VECTOR_PUSH(arena, finding->witness,
                    "the others come to it on a later trip, so the threads fall out of step");
    else if (divergence->elsewhere)
        remark_on_effect(arena, finding, divergence->elsewhere, divergence->site, consequence);
    else if (divergence->skip == SKIP_ENDS)
        VECTOR_PUSH(arena, finding->witness,
                    "the others run on to the end, so the barrier does not order their work, and CUDA leaves "
                    "the outcome undefined");
}

void check_divergent_barrier(RuleContext *context)
{
    Arena *arena = context->arena;
    FOR_EACH (divergence, kernel_facts(context)->divergences) {
        if (divergence->scope == SCOPE_WARP || divergence->scope == SCOPE_GRID ||
            divergence->skip == SKIP_RETURNS)
            continue;
        Finding finding =
            divergence_finding(arena, "divergent-barrier", level_of(divergence), divergence, "threads");
        const char *what =
            divergence->site->instruction->sync.is_collective
                ? text_format(arena, "%s, which contains a barrier", operation_name(arena, divergence->site))
                : "this barrier";
        if (divergence->skip == SKIP_UNDECIDED)
            finding.message =
                text_format(arena, "could not decide whether every thread of a block reaches %s", what);
        else if (divergence->skip == SKIP_WAITS_IN_OTHER_ARM && !divergence->splits_warp)
            finding.message =
                text_format(arena, "some warps reach %s, and the others a barrier in the opposite arm", what);
        else
            finding.message = text_format(arena, "only some threads of a %s reach %s",
                                          divergence->scope == SCOPE_CLUSTER ? "cluster"
                                          : sync_group(divergence->site) > 0 ? "tile"
                                                                             : "block",
                                          what);
        add_consequence(arena, &finding, divergence);
        finding.help = fix_for(arena, divergence);
        apply_guess(arena, &finding, &divergence->witness);
        finding.replay = divergence_replay(arena, "barrier", "barrier", divergence);
        VECTOR_PUSH(arena, context->findings, finding);
    }
}
