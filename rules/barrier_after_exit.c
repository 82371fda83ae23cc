// The rule barrier-after-exit.
#include "rules/rules.h"

void check_barrier_after_exit(RuleContext *context)
{
    program_device_graphs(context->program);
}
