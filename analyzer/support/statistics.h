// Named counts and times, for --stats.
#ifndef TPCHECK_SUPPORT_STATISTICS_H
#define TPCHECK_SUPPORT_STATISTICS_H

#include "support/record.h"

typedef enum {
    STATISTIC_TIME,        // microseconds of processor time that a stage took
    STATISTIC_PRESUMPTION, // how often an analysis took something for granted
    STATISTIC_COUNT,       // anything else, such as the solver's queries
} StatisticKind;

typedef struct {
    StatisticKind kind;
    const char *name; // not copied
    uint64_t amount;
} Statistic;

// In the order of their first mention. A zeroed list is empty.
typedef VECTOR(Statistic) StatisticList;

void statistics_add(Arena *arena, StatisticList *list, Statistic statistic);

// The processor time of this process, in microseconds.
uint64_t statistics_clock(void);

// Charges the stage with the time since `start`, and returns the clock for the next stage.
uint64_t statistics_time(Arena *arena, StatisticList *list, const char *stage, uint64_t start);

void record_statistics(Record *record, StatisticList *list);

#endif
