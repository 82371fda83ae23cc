// A host's copy of what one module's probes recorded.
#include "runtime-verify/ptx/records.h"

size_t records_counters_offset(size_t site_count)
{
    return sizeof(RecordHeader) + site_count * FAULT_KINDS * sizeof(Fault);
}

size_t records_size(size_t site_count)
{
    return records_counters_offset(site_count) + site_count * COUNTER_STRIPES * sizeof(uint64_t);
}

Fault *records_fault(const Records *records, size_t site, FaultKind kind)
{
    return (Fault *)(records->bytes + sizeof(RecordHeader)) + site * FAULT_KINDS + kind;
}

void records_set_trace(Records *records, const TraceEvent *events, size_t room)
{
    records->events = events;
    for (records->event_count = 0; records->event_count < room && events[records->event_count].thread;)
        records->event_count++;
}

uint64_t records_arrivals(const Records *records, size_t site)
{
    const uint64_t *counters = (uint64_t *)(records->bytes + records_counters_offset(records->sites.count));
    uint64_t total = 0;
    for (size_t stripe = 0; stripe < COUNTER_STRIPES; stripe++)
        total += counters[stripe * records->sites.count + site];
    return total;
}
