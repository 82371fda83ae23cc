// The rule divergent-barrier.
#include "rules/rules.h"

void check_divergent_barrier(RuleContext *context)
{
    program_device_graphs(context->program);
}
