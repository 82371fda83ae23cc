// A shuffle reads a lane that takes no part in it.
#ifndef TPCHECK_ANALYSIS_KERNEL_CHECKS_ABSENT_SOURCE_H
#define TPCHECK_ANALYSIS_KERNEL_CHECKS_ABSENT_SOURCE_H

#include "analysis/kernel/witness.h"

typedef struct {
    const Effect *site;
    int reader, source;   // lanes
    bool is_beyond_block; // the lane does not exist, rather than being outside the mask
    const Effect *use;    // the store or atomic that the undefined value reaches
    Witness witness;
} AbsentSource;

#endif
