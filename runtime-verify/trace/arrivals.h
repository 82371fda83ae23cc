// Counts the arrivals at a trace's named barriers and mbarriers against what each expects.
#ifndef TPVERIFY_TRACE_ARRIVALS_H
#define TPVERIFY_TRACE_ARRIVALS_H

#include "runtime-verify/ptx/records.h"

typedef enum {
    MISMATCH_NONE,
    MISMATCH_UNFINISHED, // the trace ends in the middle of a phase, which is a fault only if threads still
                         // wait
    MISMATCH_TOO_MANY,   // more threads came between two of the block's barriers than one phase takes
    MISMATCH_BEFORE_INIT // nothing orders a use after the initialization
} ArrivalFault;

typedef struct {
    ArrivalFault kind;
    const TraceEvent *event; // the use that shows it
    const TraceEvent *init;  // or NULL
    unsigned expected, arrived;
    uint64_t uses; // at the chosen sites
} TracedMismatch;

// Looks at the barriers that one of the chosen sites uses. `is_chosen` has an entry for each site.
TracedMismatch trace_find_mismatch(const Records *records, const bool *is_chosen);

#endif
