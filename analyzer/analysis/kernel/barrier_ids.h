// Named barriers whose id is out of range as it is written, also in code that no graph holds: a kernel for a
// newer GPU often returns at once in the configuration that was parsed.
#ifndef TPCHECK_ANALYSIS_KERNEL_BARRIER_IDS_H
#define TPCHECK_ANALYSIS_KERNEL_BARRIER_IDS_H

#include "ir/code.h"

enum { NAMED_BARRIERS = 16 };

typedef struct {
    const Function *function;
    const Instruction *barrier;
    int64_t id;
} WrongBarrierId;
typedef VECTOR(WrongBarrierId) WrongBarrierIdList;

WrongBarrierIdList find_wrong_barrier_ids(Arena *arena, const Module *module);

#endif
