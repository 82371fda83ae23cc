// The rule unsafe-grid-barrier: a barrier across the grid that can fail or hang.
#include "rules/kernel_replay.h"
#include "rules/kernel_wording.h"

static const char RULE[] = "unsafe-grid-barrier";

static Finding word_ordinary_launch(Arena *arena, const SiteProblem *problem)
{
    const Launch *launch = problem->witness.launch;
    Finding finding = kernel_finding(arena, RULE, LEVEL_ERROR, problem->site, launch);
    finding.message = "this grid barrier is in a kernel that is not launched cooperatively";
    add_remark(arena, &finding, launch->effect->location, true,
               "the launch is an ordinary one, so the barrier aborts the kernel");
    finding.help = "launch with cudaLaunchCooperativeKernel, and no more blocks than fit on the GPU at once; "
                   "or split the kernel in two at the barrier";
    apply_guess(arena, &finding, &problem->witness);
    finding.replay = site_replay(arena, "grid-launch", "grid", problem);
    return finding;
}

static Finding word_skipped(Arena *arena, const Divergence *divergence)
{
    Finding finding = divergence_finding(arena, RULE, LEVEL_ERROR, divergence, "threads");
    finding.message = "only some threads of the grid reach this grid barrier";
    if (divergence->elsewhere)
        add_remark(arena, &finding, divergence->elsewhere->location, true, "the others return here");
    VECTOR_PUSH(arena, finding.witness,
                "the barrier waits for every block, even one that has ended, so the kernel can hang");
    finding.help = "let every thread of every block reach the barrier, and guard only the work";
    apply_guess(arena, &finding, &divergence->witness);
    finding.replay = divergence_replay(arena, "grid-divergence", "grid", divergence);
    return finding;
}

static Finding word_spin(Arena *arena, const SiteProblem *problem)
{
    const Launch *launch = problem->witness.launch;
    Finding finding = kernel_finding(arena, RULE, LEVEL_WARNING, problem->site, launch);
    finding.message =
        "blocks spin here until all the others arrive, but nothing makes them run at the same time";
    FOR_EACH (other, problem->affected)
        add_remark(arena, &finding, (*other)->location, false, "blocks wait for each other here too");
    remark_on_launch(arena, &finding, launch,
                     "an ordinary launch may start a block only after another has ended");
    VECTOR_PUSH(arena, finding.witness,
                "with more blocks than fit on the GPU at once, those that run wait for ever for those that "
                "cannot start");
    finding.help = "split the kernel in two at the wait, or use grid.sync() with cudaLaunchCooperativeKernel";
    finding.replay = site_replay(arena, "grid-spin", "spin", problem);
    return finding;
}

void check_unsafe_grid_barrier(RuleContext *context)
{
    Arena *arena = context->arena;
    const KernelFacts *facts = kernel_facts(context);
    FOR_EACH (problem, facts->ordinary_launches)
        VECTOR_PUSH(arena, context->findings, word_ordinary_launch(arena, problem));
    FOR_EACH (divergence, facts->divergences)
        if (divergence->scope == SCOPE_GRID)
            VECTOR_PUSH(arena, context->findings, word_skipped(arena, divergence));
    FOR_EACH (problem, facts->spin_waits)
        VECTOR_PUSH(arena, context->findings, word_spin(arena, problem));
}
