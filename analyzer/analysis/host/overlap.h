// Whether two ranges of bytes overlap.
#ifndef TPCHECK_ANALYSIS_HOST_OVERLAP_H
#define TPCHECK_ANALYSIS_HOST_OVERLAP_H

#include "analysis/host/conditions.h"

typedef struct {
    const LinearForm *start, *size;
} ByteSpan;

// Sizes and strides are presumed to be positive and not tiny. A span that moves with a loop stands for all
// of that loop's trips. Different pointers never overlap.
Truth spans_overlap(Forms *forms, const Condition *known, ByteSpan fixed, ByteSpan moving);

#endif
