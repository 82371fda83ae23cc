// Joining the logs of a run's shards into the report that one run would have given.
#include "report/duplicates.h"
#include "report/fingerprint.h"
#include "report/sarif.h"
#include "report/unchecked.h"
#include "support/text.h"

static bool is_new(Arena *arena, Map *seen, const char *key)
{
    bool was_seen = map_get_text(seen, key);
    map_put_text(arena, seen, key, seen);
    return !was_seen;
}

// Only a shard lists its sites, and so shows where another did better.
static void keep_results(Report *report, bool knows_sites)
{
    Sights sights = {0};
    FOR_EACH (function, report->checked_functions)
        sights_add(report->arena, &sights, *function);
    ResultList kept = {0};
    FOR_EACH (result, report->results)
        if (!sights_overrule(report->arena, &sights, &result->subjects) &&
            (!knows_sites || !text_equal(result->finding.rule, UNCHECKED_CODE_RULE) ||
             unchecked_holds(report, &result->finding)))
            VECTOR_PUSH(report->arena, kept, *result);
    merge_duplicates(report->arena, &kept);
    report->results = kept;
    fingerprint_results(report);
}

static void keep_notices(Report *report, bool knows_sites)
{
    Arena *arena = report->arena;
    Map seen = {0};
    size_t kept = 0;
    FOR_EACH (notice, report->notices) {
        SiteOutcome outcome = outcome_for_notice(notice->kind);
        Location at = notice->location;
        bool is_outdated = knows_sites && outcome != OUTCOME_CHECKED && at.line &&
                           !coverage_has(arena, &report->coverage, at, outcome);
        if (!is_outdated && is_new(arena, &seen,
                                   text_format(arena, "%s:%u:%u:%s", at.path ? at.path : "", at.line,
                                               at.column, notice->message)))
            report->notices.items[kept++] = *notice;
    }
    report->notices.count = kept;
}

static void keep_launches(Report *report)
{
    Map seen = {0};
    size_t kept = 0;
    FOR_EACH (launch, report->launches)
        if (is_new(report->arena, &seen, launch->replay))
            report->launches.items[kept++] = *launch;
    report->launches.count = kept;
}

bool sarif_merge(Report *report, const StringList *paths)
{
    Arena *arena = report->arena;
    unsigned count = 0, logs = 0, shards = 0;
    bool *has_shard = NULL;
    FOR_EACH (path, *paths) {
        if (!sarif_read(report, *path))
            continue;
        logs++;
        if (!report->shard_count)
            continue;
        shards++;
        if (!has_shard)
            has_shard = ARENA_ARRAY(arena, bool, (count = report->shard_count) + 1);
        if (report->shard_count == count)
            has_shard[report->shard] = true;
        else
            report_notice(report, NOTICE_BAD_INPUT, (Location){.path = *path},
                          text_format(arena, "this is one of %u shards, but an earlier file is one of %u",
                                      report->shard_count, count));
    }
    for (unsigned index = 1; has_shard && index <= count; index++)
        if (!has_shard[index])
            report_notice(
                report, NOTICE_BAD_INPUT, (Location){0},
                text_format(arena, "shard %u/%u is missing, so its files are not checked", index, count));
    report->shard = report->shard_count = 0;
    keep_results(report, shards == logs);
    keep_notices(report, shards == logs);
    keep_launches(report);
    return logs > 0;
}
