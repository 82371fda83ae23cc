// Making one finding of the many that instantiations and translation units give for one cause.
#include "report/duplicates.h"

#include <stdlib.h>
#include <string.h>

#include "report/fingerprint.h"
#include "support/text.h"
#include "support/words.h"

bool sights_add(Arena *arena, Sights *sights, CheckedFunction site)
{
    void **slot = map_location_slot(arena, &sights->best, site.location);
    bool is_new = !*slot;
    if (is_new)
        *slot = ARENA_NEW(arena, Sight);
    Sight *best = *slot;
    if (site.sight > *best)
        *best = site.sight;
    return is_new;
}

Sight sights_at(Arena *arena, Sights *sights, Location location)
{
    const Sight *best = *map_location_slot(arena, &sights->best, location);
    return best ? *best : SIGHT_TEMPLATE;
}

bool sights_overrule(Arena *arena, Sights *sights, const CheckedFunctionList *subjects)
{
    FOR_EACH (subject, *subjects)
        if (sights_at(arena, sights, subject->location) <= subject->sight)
            return false;
    return subjects->count > 0;
}

static Location cause_of(const Finding *finding)
{
    const Remark *cause = finding_cause(finding);
    return cause ? cause->location : (Location){0};
}

static int compare_identity(const Finding *left, const Finding *right)
{
    int order = location_compare(left->location, right->location);
    if (!order)
        order = strcmp(left->rule, right->rule);
    return order ? order : location_compare(cause_of(left), cause_of(right));
}

static int compare_results(const void *left_item, const void *right_item)
{
    const Result *left = *(const Result *const *)left_item, *right = *(const Result *const *)right_item;
    int order = compare_identity(&left->finding, &right->finding);
    if (!order)
        order = (int)right->finding.sight - (int)left->finding.sight;
    if (!order)
        order = (int)right->finding.level - (int)left->finding.level;
    if (!order)
        order = (left->finding.configuration != NULL) - (right->finding.configuration != NULL);
    if (!order && left->origin && right->origin)
        order = strcmp(left->origin->path, right->origin->path);
    return order ? order : (left > right) - (left < right);
}

// A place is spoken of by one duplicate only, though it may have several things to say.
static void adopt_remark(Arena *arena, Map *owners, const Finding *owner, Remark remark, RemarkList *remarks)
{
    void **slot = map_location_slot(arena, owners, remark.location);
    if (*slot && *slot != owner)
        return;
    *slot = (void *)owner;
    VECTOR_PUSH(arena, *remarks, remark);
}

// Takes the first `count` of the duplicates, which start with the best.
static Result merge(Arena *arena, const Result *const *duplicates, size_t count)
{
    Result merged = *duplicates[0];
    merged.finding.remarks = (RemarkList){0};
    merged.subjects = (CheckedFunctionList){0};
    merged.uses = (StringList){0};
    Map owners = {0}, uses = {0};
    FOR_EACH (call, merged.finding.calls)
        *map_location_slot(arena, &owners, call->location) = (void *)&duplicates[0]->finding;
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = &duplicates[i]->finding;
        merged.finding.is_follow_up &= finding->is_follow_up;
        FOR_EACH (subject, duplicates[i]->subjects)
            VECTOR_PUSH(arena, merged.subjects, *subject);
        // What explains a harmless case would only confuse a harmful one.
        if (finding->level == LEVEL_NOTE && merged.finding.level != LEVEL_NOTE)
            continue;
        FOR_EACH (remark, finding->remarks)
            adopt_remark(arena, &owners, finding, *remark, &merged.finding.remarks);
        if (i && finding->calls.count)
            adopt_remark(arena, &owners, finding,
                         (Remark){finding->calls.items[0].location, "this call leads there too", false},
                         &merged.finding.remarks);
        FOR_EACH (use, duplicates[i]->uses)
            if (!map_get_text(&uses, *use)) {
                map_put_text(arena, &uses, *use, &uses);
                VECTOR_PUSH(arena, merged.uses, *use);
            }
    }
    words_sort(&merged.uses);
    return merged;
}

void merge_duplicates(Arena *arena, ResultList *results)
{
    const Result **order = ARENA_ARRAY(arena, const Result *, results->count);
    for (size_t i = 0; i < results->count; i++)
        order[i] = &results->items[i];
    qsort((void *)order, results->count, sizeof(const Result *), compare_results);
    ResultList merged = {0};
    for (size_t first = 0, end = 0; first < results->count; first = end) {
        while (end < results->count && compare_identity(&order[first]->finding, &order[end]->finding) == 0)
            end++;
        VECTOR_PUSH(arena, merged, merge(arena, order + first, end - first));
    }
    *results = merged;
}

static Result **teller_at(Arena *arena, Map *rules, const Finding *finding, Location place)
{
    void **places = map_slot(arena, rules, finding->rule, strlen(finding->rule));
    if (!*places)
        *places = ARENA_NEW(arena, Map);
    return (Result **)map_location_slot(arena, *places, place);
}

static void tell_of(Arena *arena, Map *rules, Result *result, Location place)
{
    Result **teller = teller_at(arena, rules, &result->finding, place);
    if (place.path && (!*teller || (*teller)->finding.level < result->finding.level))
        *teller = result;
}

static void tell_of_places(Arena *arena, Map *rules, Result *result)
{
    tell_of(arena, rules, result, result->finding.location);
    FOR_EACH (remark, result->finding.remarks)
        tell_of(arena, rules, result, remark->location);
}

void fold_follow_ups(Report *report, ResultList *results)
{
    Arena *arena = report->arena;
    Map rules = {0};
    FOR_EACH (result, *results)
        if (!result->finding.is_follow_up)
            tell_of_places(arena, &rules, result);
    FOR_EACH (result, *results) {
        Finding *finding = &result->finding;
        if (!finding->is_follow_up)
            continue;
        Result *by_cause = *teller_at(arena, &rules, finding, cause_of(finding));
        Result *teller = by_cause ? by_cause : *teller_at(arena, &rules, finding, finding->location);
        if (!teller || teller->finding.level < finding->level) {
            finding->is_follow_up = false;
            tell_of_places(arena, &rules, result);
            continue;
        }
        Signature signature = signature_of(report, finding);
        const char *use = by_cause ? signature.code : signature.cause;
        if (!string_list_contains(&teller->uses, use))
            VECTOR_PUSH(arena, teller->uses, use);
    }
    size_t kept = 0;
    FOR_EACH (result, *results)
        if (!result->finding.is_follow_up)
            results->items[kept++] = *result;
    results->count = kept;
}
