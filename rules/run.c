// Running the rules over one translation unit.
#include "rules/rules.h"

#define CHECK(id, check, level, summary) check,

void rules_run(RuleContext *context)
{
    static void (*const checks[])(RuleContext *) = {RULE_LIST(CHECK)};
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (!string_list_contains(&context->skipped, rules[i].id))
            checks[i](context);
}
