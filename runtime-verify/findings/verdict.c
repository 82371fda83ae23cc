// What a run showed about a finding.
#include "runtime-verify/findings/verdict.h"

#include <inttypes.h>

const char *verdict_status_name(VerdictStatus status)
{
    static const char *const names[] = {"not-run", "not-reproduced", "confirmed"};
    return names[status];
}

void verdict_count(GpuVerdict *verdict, const char *name, uint64_t value)
{
    for (size_t i = 0; i < COUNT_OF(verdict->counters); i++) {
        if (!verdict->counters[i].name) {
            verdict->counters[i] = (Counter){name, value};
            return;
        }
    }
}

uint64_t verdict_counter(const GpuVerdict *verdict, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(verdict->counters); i++)
        if (text_equal(verdict->counters[i].name, name))
            return verdict->counters[i].value;
    return 0;
}

void verdict_keep_best(GpuVerdict *best, GpuVerdict other)
{
    bool saw_more = verdict_counter(&other, "arrivals") > verdict_counter(best, "arrivals");
    if (!best->evidence || other.status > best->status || (other.status == best->status && saw_more))
        *best = other;
}

const char *verdict_quantity(Arena *arena, uint64_t count, const char *singular, const char *plural)
{
    return text_format(arena, "%" PRIu64 " %s", count, count == 1 ? singular : plural);
}
