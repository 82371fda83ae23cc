// What tpverify needs to run a kernel finding again (docs/sarif.md).
#ifndef TPCHECK_RULES_KERNEL_REPLAY_H
#define TPCHECK_RULES_KERNEL_REPLAY_H

#include "analysis/kernel/facts.h"
#include "rules/wording.h"

const char *kernel_replay(Arena *arena, const char *kind, const Witness *witness, ReplaySiteList sites);

// The site and the others behind its branch get the role; where the rest wait is "other".
const char *divergence_replay(Arena *arena, const char *kind, const char *role, const Divergence *divergence);

const char *site_replay(Arena *arena, const char *kind, const char *role, const SiteProblem *problem);

// Two effects that nothing orders: accesses, copies or collectives. The later one is the finding's own.
const char *race_replay(Arena *arena, const Race *race);

#endif
