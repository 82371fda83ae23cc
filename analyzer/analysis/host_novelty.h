// Choosing among the instantiations of a host function. A library may have hundreds that differ only in their
// types, and all graphs of a unit are in memory at once.
#ifndef TPCHECK_ANALYSIS_HOST_NOVELTY_H
#define TPCHECK_ANALYSIS_HOST_NOVELTY_H

#include "ir/code.h"

typedef struct HostNovelty HostNovelty;

HostNovelty *host_novelty_create(Arena *arena, const Module *module);

typedef enum { BRINGS_NOTHING, BRINGS_KERNELS, BRINGS_CODE } Novelty;

// What a function that nothing calls leads to, that none before it did. A template's first few always count
// as new code. For the others, it and the functions that only it leads to are marked in `is_covered`.
Novelty host_novelty_of(HostNovelty *novelty, const Function *function, bool *is_covered);

#endif
