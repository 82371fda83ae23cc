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
        coverage->counts[known->subject][known->outcome]--;
        *known = site;
    } else {
        *position = arena_copy(arena, &coverage->sites.count, sizeof coverage->sites.count);
        VECTOR_PUSH(arena, coverage->sites, site);
    }
    coverage->counts[site.subject][site.outcome]++;
}

size_t coverage_total(const Coverage *coverage, Subject subject)
{
    size_t total = 0;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        total += coverage->counts[subject][outcome];
    return total;
}

size_t coverage_count(const Coverage *coverage, Outcome outcome)
{
    return coverage->counts[SUBJECT_BARRIER][outcome] + coverage->counts[SUBJECT_COPY][outcome];
}

const char *coverage_phrase(Arena *arena, const Coverage *coverage)
{
    static const char *const nouns[SUBJECT_COUNT][2] = {{"barrier", "barriers"}, {"copy", "copies"}};
    Text text = {.arena = arena};
    for (Subject subject = 0; subject < SUBJECT_COUNT; subject++) {
        size_t total = coverage_total(coverage, subject);
        if (total)
            text_append(&text, "%s%zu of %zu %s", text.length ? " and " : "",
                        coverage->counts[subject][OUTCOME_CHECKED], total, nouns[subject][total != 1]);
    }
    return text.bytes;
}
