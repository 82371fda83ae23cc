// A host's copy of what one module's probes recorded.
#ifndef TPVERIFY_PTX_RECORDS_H
#define TPVERIFY_PTX_RECORDS_H

#include "runtime-verify/device/records.h"
#include "runtime-verify/ptx/sites.h"

typedef struct {
    ProbeSiteList sites;
    char *bytes; // records_size(sites.count) of them
    const TraceEvent *events;
    uint32_t event_count;
} Records;

size_t records_counters_offset(size_t site_count);
size_t records_size(size_t site_count);

Fault *records_fault(const Records *records, size_t site, FaultKind kind);

// Takes the events up to the first that was not written: a kernel that faults may leave gaps.
void records_set_trace(Records *records, const TraceEvent *events, size_t room);

// How many times a thread came to the site, at least: a barrier that never fails counts once for each thread.
uint64_t records_arrivals(const Records *records, size_t site);

#endif
