// The rule divergent-warp-sync: a warp intrinsic's mask does not match the lanes that call it.
#include <inttypes.h>
#include <string.h>

#include "rules/kernel_replay.h"
#include "rules/kernel_wording.h"

static const char RULE[] = "divergent-warp-sync";

static Finding word_absent_lanes(Arena *arena, const Divergence *divergence)
{
    Finding finding = divergence_finding(arena, RULE, LEVEL_WARNING, divergence, "lanes");
    const char *name = operation_name(arena, divergence->site);
    bool has_mask = !strstr(divergence->site->instruction->name, "::");
    if (divergence->reads_absent_lane) {
        finding.message = text_format(arena, "%s reads a lane that has left", name);
        VECTOR_PUSH(arena, finding.witness,
                    text_format(arena, "lane %" PRId64 " reads lane %" PRId64 ", and gets an undefined value",
                                witness_rank(&divergence->witness, THREAD_FIRST) % WARP_SIZE,
                                witness_rank(&divergence->witness, THREAD_SECOND) % WARP_SIZE));
        finding.help = "let every lane take part, giving those with no work a neutral value";
    } else {
        finding.message = text_format(arena,
                                      has_mask ? "the mask of %s names lanes that are elsewhere"
                                               : "only some lanes of the group reach %s",
                                      name);
        if (divergence->elsewhere == divergence->site)
            VECTOR_PUSH(arena, finding.witness,
                        "the others come to it on a later trip, so values from different trips are mixed");
        else
            remark_on_effect(arena, &finding, divergence->elsewhere, divergence->site,
                             "the other lanes wait here instead, so the warp can hang or mix up the two");
        finding.help =
            has_mask ? "call it from every lane, with a neutral value for those with no work; or take the "
                       "mask from __ballot_sync before the branch"
                     : "call it from every lane of the group, with a neutral value for those with no work";
    }
    apply_guess(arena, &finding, &divergence->witness);
    finding.replay = divergence_replay(arena, "warp", "warp", divergence);
    return finding;
}

static Finding word_absent_caller(Arena *arena, const SiteProblem *problem)
{
    Finding finding = kernel_finding(arena, RULE, LEVEL_ERROR, problem->site, problem->witness.launch);
    const Value *mask = problem->site->operands[SYNC_MASK];
    finding.message = text_format(arena, "a lane calls %s with a mask that does not name it",
                                  operation_name(arena, problem->site));
    if (mask->location && mask->variable)
        add_remark(arena, &finding, *mask->location, true,
                   text_format(arena, "'%s' is set here", mask->variable));
    FOR_EACH (other, problem->affected)
        add_remark(arena, &finding, (*other)->location, false, "this call has the same mask");
    VECTOR_PUSH(arena, finding.witness, describe_setting(arena, &problem->witness, false));
    VECTOR_PUSH(arena, finding.witness,
                text_format(arena,
                            "%s, lane %" PRId64
                            " of its warp, makes the call but is not in the mask; the result is undefined",
                            describe_thread(arena, &problem->witness, THREAD_FIRST),
                            witness_rank(&problem->witness, THREAD_FIRST) % WARP_SIZE));
    finding.help = "make the call only under the condition that the mask stands for, or widen the mask to "
                   "every lane that calls";
    apply_guess(arena, &finding, &problem->witness);
    finding.replay = site_replay(arena, "warp", "warp", problem);
    return finding;
}

static Finding word_absent_source(Arena *arena, const AbsentSource *problem)
{
    Finding finding = kernel_finding(arena, RULE, LEVEL_WARNING, problem->site, problem->witness.launch);
    finding.message = text_format(arena, "%s reads a lane that %s", operation_name(arena, problem->site),
                                  problem->is_beyond_block ? "the block's last warp does not have"
                                                           : "its mask does not name");
    remark_on_effect(arena, &finding, problem->use, problem->site, "the undefined value ends up here");
    if (problem->is_beyond_block)
        remark_on_launch(arena, &finding, problem->witness.launch,
                         "the block is not a whole number of warps");
    VECTOR_PUSH(arena, finding.witness, describe_setting(arena, &problem->witness, false));
    VECTOR_PUSH(arena, finding.witness,
                text_format(arena, "in warp %" PRId64 ", lane %d reads lane %d, and gets an undefined value",
                            witness_rank(&problem->witness, THREAD_FIRST) / WARP_SIZE, problem->reader,
                            problem->source));
    finding.help = problem->is_beyond_block
                       ? "round the block up to whole warps, giving the extra threads a neutral value; or "
                         "use the result only where its source lane exists"
                       : "let every lane take part, with a neutral value for those with no work; or use the "
                         "result only where its source lane is in the mask";
    apply_guess(arena, &finding, &problem->witness);
    finding.replay = site_replay(arena, "warp", "shuffle",
                                 &(SiteProblem){.site = problem->site, .witness = problem->witness});
    return finding;
}

void check_divergent_warp_sync(RuleContext *context)
{
    Arena *arena = context->arena;
    const KernelFacts *facts = kernel_facts(context);
    FOR_EACH (problem, facts->callers_outside_mask)
        VECTOR_PUSH(arena, context->findings, word_absent_caller(arena, problem));
    FOR_EACH (problem, facts->absent_sources)
        VECTOR_PUSH(arena, context->findings, word_absent_source(arena, problem));
    FOR_EACH (divergence, facts->divergences)
        if (divergence->scope == SCOPE_WARP)
            VECTOR_PUSH(arena, context->findings, word_absent_lanes(arena, divergence));
}
