// The rule grid-sync-assumption.
#include "rules/rules.h"

void check_grid_sync_assumption(RuleContext *context)
{
    program_device_graphs(context->program);
}
