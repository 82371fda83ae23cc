// Running the kernel checks that the wanted rules need, once for a translation unit.
#include "rules/kernel_facts.h"

#include "rules/kernel_replay.h"
#include "support/words.h"

Sight sight_of(const Launch *launch)
{
    const Function *function = launch->graph->function;
    if (function->is_pattern)
        return SIGHT_TEMPLATE;
    return !function->is_kernel ? SIGHT_FUNCTION : launch->effect ? SIGHT_LAUNCH : SIGHT_KERNEL;
}

static bool is_wanted(const RuleContext *context, const char *rule_ids)
{
    StringList ids = {0};
    words_split(context->arena, rule_ids, &ids);
    FOR_EACH (id, ids)
        if (!string_list_contains(&context->skipped, *id))
            return true;
    return false;
}

#define CHECK_IS_WANTED(name, type, subjects, rule_ids) .name = is_wanted(context, rule_ids),

const KernelFacts *kernel_facts(RuleContext *context)
{
    if (context->kernel_facts)
        return context->kernel_facts;
    KernelQuestions questions = {KERNEL_CHECKS(CHECK_IS_WANTED).harmless_returns = context->wants_notes};
    questions.launches = context->wants_launches;
    KernelFacts *facts = context->kernel_facts = kernel_facts_find(context->arena, context->unit, questions);
    FOR_EACH (kernel, facts->kernels)
        FOR_EACH (function, kernel->graph->inlined)
            VECTOR_PUSH(context->arena, context->checked_functions,
                        (CheckedFunction){(*function)->location, sight_of(kernel->launches.items)});
    FOR_EACH (witness, facts->launches)
        VECTOR_PUSH(context->arena, context->launches,
                    kernel_replay(context->arena, "launch", witness, (ReplaySiteList){0}));
    return facts;
}
