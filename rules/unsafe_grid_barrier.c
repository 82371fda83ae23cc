// The rule unsafe-grid-barrier.
#include "rules/rules.h"

void check_unsafe_grid_barrier(RuleContext *context)
{
    program_device_graphs(context->program);
}
