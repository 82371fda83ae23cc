// How many of the barriers and copies in the source were analysed, over all translation units.
#ifndef TPCHECK_REPORT_COVERAGE_H
#define TPCHECK_REPORT_COVERAGE_H

#include "support/map.h"
#include "support/site.h"

typedef SiteOutcome Outcome;
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"

typedef struct {
    CoveredSiteList sites;
    Map positions;
    size_t counts[SITE_KIND_COUNT][OUTCOME_COUNT];
} Coverage;

void coverage_add(Arena *arena, Coverage *coverage, CoveredSite site);
size_t coverage_total(const Coverage *coverage, SiteKind kind);
size_t coverage_count(const Coverage *coverage, Outcome outcome);

// "412 of 415 barriers and 7 of 7 copies", or NULL when there is neither.
const char *coverage_phrase(Arena *arena, const Coverage *coverage);

// The place of a value in a map that is keyed by where locations start.
void **location_slot(Arena *arena, Map *map, Location location);

#endif
