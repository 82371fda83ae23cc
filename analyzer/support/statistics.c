// Named counts and times, for --stats.
#include "support/statistics.h"

#include <time.h>

void statistics_add(Arena *arena, StatisticList *list, Statistic statistic)
{
    FOR_EACH (known, *list)
        if (known->kind == statistic.kind && text_equal(known->name, statistic.name)) {
            known->amount += statistic.amount;
            return;
        }
    VECTOR_PUSH(arena, *list, statistic);
}

uint64_t statistics_clock(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

uint64_t statistics_time(Arena *arena, StatisticList *list, const char *stage, uint64_t start)
{
    uint64_t now = statistics_clock();
    statistics_add(arena, list, (Statistic){STATISTIC_TIME, stage, now - start});
    return now;
}

void record_statistics(Record *record, StatisticList *list)
{
    RECORD_VECTOR(record, *list);
    FOR_EACH (statistic, *list) {
        RECORD_MEMBER(record, statistic->kind, STATISTIC_COUNT);
        record_string(record, &statistic->name);
        RECORD_MEMBER(record, statistic->amount, UINT64_MAX);
    }
}
