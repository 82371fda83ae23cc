// How many of the sites in the source were analysed and decided.
#include "report/coverage.h"

#include <stdlib.h>

#include "support/text.h"

void coverage_add(Arena *arena, Coverage *coverage, CoveredSite site)
{
    void **position = map_location_slot(arena, &coverage->positions[site.kind == SITE_KERNEL], site.location);
    if (*position) {
        CoveredSite *known = &coverage->sites.items[*(size_t *)*position];
        if (known->outcome >= site.outcome)
            return;
        coverage->counts[known->kind][known->outcome]--;
        *known = site;
    } else {
        *position = arena_copy(arena, &coverage->sites.count, sizeof coverage->sites.count);
        VECTOR_PUSH(arena, coverage->sites, site);
    }
    coverage->counts[site.kind][site.outcome]++;
}

bool coverage_has(Arena *arena, Coverage *coverage, Location location, SiteOutcome outcome)
{
    for (size_t i = 0; i < COUNT_OF(coverage->positions); i++) {
        const size_t *position = *map_location_slot(arena, &coverage->positions[i], location);
        if (position && coverage->sites.items[*position].outcome == outcome)
            return true;
    }
    return false;
}

size_t coverage_total(const Coverage *coverage, SiteKind kind)
{
    size_t total = 0;
    for (SiteOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        total += coverage->counts[kind][outcome];
    return total;
}

size_t coverage_count(const Coverage *coverage, SiteOutcome outcome)
{
    size_t total = 0;
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++)
        total += coverage->counts[kind][outcome];
    return total;
}

static int compare_sites(const void *left_item, const void *right_item)
{
    const CoveredSite *left = left_item, *right = right_item;
    int order = location_compare(left->location, right->location);
    return order ? order : (int)left->kind - (int)right->kind;
}

CoveredSiteList coverage_unchecked(Arena *arena, const Coverage *coverage)
{
    CoveredSiteList sites = {0};
    FOR_EACH (site, coverage->sites)
        if (site->outcome != OUTCOME_CHECKED)
            VECTOR_PUSH(arena, sites, *site);
    if (sites.count)
        qsort(sites.items, sites.count, sizeof *sites.items, compare_sites);
    return sites;
}

bool outcome_fails_strict(SiteOutcome outcome)
{
    return outcome >= OUTCOME_DROPPED && outcome != OUTCOME_CHECKED;
}

const char *site_noun(SiteKind kind, size_t count)
{
    static const char *const nouns[SITE_KIND_COUNT][2] = {
        [SITE_BARRIER] = {"barrier", "barriers"}, [SITE_WARP] = {"warp operation", "warp operations"},
        [SITE_WAIT] = {"wait", "waits"},          [SITE_COPY] = {"copy", "copies"},
        [SITE_KERNEL] = {"kernel", "kernels"},    [SITE_OTHER] = {"other site", "other sites"},
    };
    return nouns[kind][count != 1];
}

const char *coverage_phrase(Arena *arena, const Coverage *coverage)
{
    StringList parts = {0};
    for (SiteKind kind = 0; kind < SITE_OTHER; kind++) {
        size_t total = coverage_total(coverage, kind);
        if (total)
            VECTOR_PUSH(arena, parts,
                        text_format(arena, "%zu of %zu %s", coverage->counts[kind][OUTCOME_CHECKED], total,
                                    site_noun(kind, total)));
    }
    return parts.count ? text_join(arena, &parts, ", ", " and ") : NULL;
}

const char *site_sentence(Arena *arena, const CoveredSite *site)
{
    const char *extent = "was not checked";
    if (site->kind == SITE_KERNEL)
        extent = "was not fully checked for races";
    else if (site->kind == SITE_OTHER)
        extent = "was not fully checked";
    return text_format(arena, "%s %s: %s", site->name ? site->name : "this code", extent,
                       site->reason ? site->reason : "no reason is known");
}
