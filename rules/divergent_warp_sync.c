// The rule divergent-warp-sync.
#include "rules/rules.h"

void check_divergent_warp_sync(RuleContext *context)
{
    program_device_graphs(context->program);
}
