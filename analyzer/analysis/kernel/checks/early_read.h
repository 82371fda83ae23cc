// A kernel that may start before the one before it has finished reads that one's results too early.
#ifndef TPCHECK_ANALYSIS_KERNEL_CHECKS_EARLY_READ_H
#define TPCHECK_ANALYSIS_KERNEL_CHECKS_EARLY_READ_H

#include "analysis/kernel/witness.h"

typedef struct {
    const Effect *read;
    const char *buffer;           // NULL when it has no name
    const Effect *wait;           // the kernel's first dependency wait; NULL if it has none
    const Effect *earlier_launch; // NULL when what runs before it is out of sight
    const Effect *write;          // in the kernel that this launches
    Witness witness;
} EarlyRead;

#endif
