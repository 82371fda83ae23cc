// How many of the sites in the source were analysed and decided, over all translation units.
#ifndef TPCHECK_REPORT_COVERAGE_H
#define TPCHECK_REPORT_COVERAGE_H

#include "support/map.h"
#include "support/site.h"

// A zeroed one is empty.
typedef struct {
    CoveredSiteList sites;
    Map positions[2]; // a kernel that was cut short is two sites in one place
    size_t counts[SITE_KIND_COUNT][OUTCOME_COUNT];
} Coverage;

void coverage_add(Arena *arena, Coverage *coverage, CoveredSite site);

// Whether a site that starts there has this outcome.
bool coverage_has(Arena *arena, Coverage *coverage, Location location, SiteOutcome outcome);

size_t coverage_total(const Coverage *coverage, SiteKind kind);
size_t coverage_count(const Coverage *coverage, SiteOutcome outcome);

// The sites that were not checked, in the order of their places.
CoveredSiteList coverage_unchecked(Arena *arena, const Coverage *coverage);

// Whether the outcome leaves a doubt about code that the file, as it is configured, holds.
bool outcome_fails_strict(SiteOutcome outcome);

// "barrier", "barriers"
const char *site_noun(SiteKind kind, size_t count);

// "412 of 415 barriers, 7 of 7 copies and 9 of 9 kernels", or NULL when there is no site.
const char *coverage_phrase(Arena *arena, const Coverage *coverage);

// "__syncthreads was not checked: ..."
const char *site_sentence(Arena *arena, const CoveredSite *site);

#endif
