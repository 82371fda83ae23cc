// What a run showed about a finding.
#ifndef TPVERIFY_FINDINGS_VERDICT_H
#define TPVERIFY_FINDINGS_VERDICT_H

#include <stdint.h>

#include "support/text.h"

// In order of weight: when several runs speak about a finding, the weightiest stands.
typedef enum { VERDICT_NOT_RUN, VERDICT_NOT_REPRODUCED, VERDICT_CONFIRMED } VerdictStatus;

typedef struct {
    const char *name;
    uint64_t value;
} Counter;

typedef struct {
    VerdictStatus status;
    const char *evidence;
    Counter counters[6]; // up to the first without a name
} GpuVerdict;

#define VERDICT(arena, outcome, ...)                                                                         \
    ((GpuVerdict){.status = (outcome), .evidence = text_format(arena, __VA_ARGS__)})

const char *verdict_status_name(VerdictStatus status);

void verdict_count(GpuVerdict *verdict, const char *name, uint64_t value);
uint64_t verdict_counter(const GpuVerdict *verdict, const char *name);

// Keeps the weightier, or of two alike the one whose probes saw more.
void verdict_keep_best(GpuVerdict *best, GpuVerdict other);

// "1 time", "2 times".
const char *verdict_quantity(Arena *arena, uint64_t count, const char *singular, const char *plural);

#endif
