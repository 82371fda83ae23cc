// The steps of a reduction that leaves its result in every lane.
#ifndef TPCHECK_ANALYSIS_KERNEL_BUTTERFLY_H
#define TPCHECK_ANALYSIS_KERNEL_BUTTERFLY_H

#include "ir/graph.h"

// The shuffle in `v op shuffle_xor(v, d)`, after which lanes d apart agree; NULL for any other value.
const Effect *butterfly_step(const Value *value);

// The same for `v || w` and `v && w`, which are joins of constants behind a branch on each. The deciders are
// the branches of each join, by Block.id.
const Effect *logical_butterfly_step(const Value *phi, const BlockList *deciders);

#endif
