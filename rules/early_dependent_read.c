// The rule early-dependent-read: a kernel reads the results of the one before it without waiting for them.
#include <string.h>

#include "rules/kernel_replay.h"
#include "rules/kernel_wording.h"

// A wait is often compiled only for the architectures that have one.
static bool may_lack_a_wait(const RuleContext *context)
{
    FOR_EACH (site, context->sites)
        if (site->kind == SITE_WAIT && (site->outcome == OUTCOME_DISABLED || site->outcome == OUTCOME_LOST) &&
            site->name &&
            (strstr(site->name, "asm") || text_equal(site->name, "cudaGridDependencySynchronize")))
            return true;
    return false;
}

static Finding word_early_read(Arena *arena, const EarlyRead *early)
{
    const Launch *launch = early->witness.launch;
    Finding finding = kernel_finding(arena, "early-dependent-read",
                                     early->write ? LEVEL_ERROR : LEVEL_WARNING, early->read, launch);
    const char *buffer = early->buffer ? text_format(arena, "'%s'", early->buffer) : "global memory";
    finding.message = text_format(
        arena,
        early->write ? "this reads %s, which the kernel before it in the stream may still be writing"
                     : "this reads %s, but the kernel may start early and never waits for the one before it",
        buffer);
    add_remark(arena, &finding, launch->effect->location, false,
               "this launch allows programmatic stream serialization");
    if (early->write) {
        add_remark(arena, &finding, early->earlier_launch->location, false,
                   "the kernel before it is launched here");
        add_remark(arena, &finding, early->write->location, true, "and writes the buffer here");
    }
    if (early->wait)
        remark_on_effect(arena, &finding, early->wait, early->read,
                         "a thread can get to the read without passing this wait");
    VECTOR_PUSH(arena, finding.witness, describe_setting(arena, &early->witness, false));
    VECTOR_PUSH(arena, finding.witness,
                text_format(arena, "%s reads before any dependency wait",
                            describe_thread(arena, &early->witness, THREAD_FIRST)));
    finding.help = early->wait
                       ? "move the read after cudaGridDependencySynchronize(), or the wait before the read"
                       : "call cudaGridDependencySynchronize() before the first read of what an earlier "
                         "kernel writes, or "
                         "launch without the attribute";
    add_fix(arena, &finding, "wait for the kernel before this one",
            (Edit){.kind = EDIT_BEFORE_STATEMENT,
                   .location = early->read->location,
                   .text = "cudaGridDependencySynchronize();"});
    apply_guess(arena, &finding, &early->witness);
    ReplaySiteList sites = {0};
    VECTOR_PUSH(arena, sites, (ReplaySite){"read", early->read->location});
    finding.replay = kernel_replay(arena, "early-read", &early->witness, sites);
    return finding;
}

void check_early_dependent_read(RuleContext *context)
{
    FOR_EACH (early, kernel_facts(context)->early_reads)
        if (early->wait || !may_lack_a_wait(context))
            VECTOR_PUSH(context->arena, context->findings, word_early_read(context->arena, early));
}
