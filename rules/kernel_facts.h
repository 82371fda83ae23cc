// Running the kernel checks that the wanted rules need, once for a translation unit.
#ifndef TPCHECK_RULES_KERNEL_FACTS_H
#define TPCHECK_RULES_KERNEL_FACTS_H

#include "analysis/kernel/facts.h"
#include "rules/rules.h"

const KernelFacts *kernel_facts(RuleContext *context);

Sight sight_of(const Launch *launch);

#endif
