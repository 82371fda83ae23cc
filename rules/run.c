// Running the rules over one translation unit.
#include "analysis/site_outcomes.h"
#include "rules/rules.h"

#define CHECK(id, check, level, summary) check,

void rules_run(RuleContext *context)
{
    static void (*const checks[])(RuleContext *) = {RULE_LIST(CHECK)};
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (!string_list_contains(&context->skipped, rules[i].id))
            checks[i](context);
    AnalysedSides sides = {context->kernel_facts != NULL, context->host_facts != NULL};
    context->sites = site_outcomes(context->arena, context->module, context->unit, context->sites, sides);
}
