// The integer functions that the IR leaves opaque, and that a run can still work out.
#ifndef TPCHECK_ANALYSIS_KERNEL_EMULATE_INTRINSICS_H
#define TPCHECK_ANALYSIS_KERNEL_EMULATE_INTRINSICS_H

#include "ir/graph.h"

// A function of one argument gets it twice.
typedef int64_t Intrinsic(int64_t first, int64_t second);

// NULL when the value is none of them.
Intrinsic *intrinsic_of(const Value *value);

#endif
