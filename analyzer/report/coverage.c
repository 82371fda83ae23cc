// How many of the barriers and copies in the source were analysed.
#include "report/coverage.h"

#include <string.h>

#include "support/text.h"

void **location_slot(Arena *arena, Map *map, Location location)
{
    const char *path = location.path ? location.path : "";
    void **file = map_slot(arena, map, path, strlen(path));
    if (!*file)
        *file = ARENA_NEW(arena, Map);
    unsigned start[] = {location.line, location.column};
    return map_slot(arena, *file, start, sizeof start);
}

void coverage_add(Arena *arena, Coverage *coverage, CoveredSite site)
{
    void **position = location_slot(arena, &coverage->positions, site.location);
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

size_t coverage_total(const Coverage *coverage, SiteKind kind)
{
    size_t total = 0;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        total += coverage->counts[kind][outcome];
    return total;
}

size_t coverage_count(const Coverage *coverage, Outcome outcome)
{
    size_t total = 0;
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++)
        total += coverage->counts[kind][outcome];
    return total;
}

const char *coverage_phrase(Arena *arena, const Coverage *coverage)
{
    static const char *const nouns[SITE_KIND_COUNT][2] = {
        {"barrier", "barriers"}, {"warp operation", "warp operations"}, {"wait", "waits"}, {"copy", "copies"},
        {"kernel", "kernels"},   {"other site", "other sites"}};
    Text text = {.arena = arena};
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++) {
        size_t total = coverage_total(coverage, kind);
        if (total)
            text_append(&text, "%s%zu of %zu %s", text.length ? " and " : "",
                        coverage->counts[kind][OUTCOME_CHECKED], total, nouns[kind][total != 1]);
    }
    return text.bytes;
}
