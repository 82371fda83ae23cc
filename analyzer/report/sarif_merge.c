// Joining the SARIF logs of a run's shards into the log that one run would have given.
#include <stdlib.h>
#include <string.h>

#include "report/duplicates.h"
#include "report/sarif.h"
#include "support/text.h"

enum { MOST_SHARDS = 1 << 16 };

typedef struct {
    json_t *result;
    Location location; // the path is a URI
    const char *rule;
    Level level;
    Sight sight;
    CheckedFunctionList subjects;
    size_t order;
} Entry;

typedef struct {
    Report *report;
    json_t *logs; // keeps alive all that the members below point into
    VECTOR(Entry) entries;
    Sights sights;
    size_t shard_count;
    bool *has_shard;
} Merger;

static unsigned number_at(const json_t *value, const char *path, unsigned limit)
{
    json_int_t number = json_integer_value(member_at(value, path));
    return number < 0 || number > limit ? 0 : (unsigned)number;
}

static Location place_of(const json_t *location)
{
    const json_t *region = member_at(location, "physicalLocation.region");
    return (Location){.path = string_at(location, "physicalLocation.artifactLocation.uri"),
                      .line = number_at(region, "startLine", ~0U),
                      .column = number_at(region, "startColumn", ~0U)};
}

typedef struct {
    Location location;
    const json_t *numbers; // the line, the column, and what is said of the place
} Row;
typedef VECTOR(Row) Rows;

static Rows read_rows(Arena *arena, json_t *files)
{
    Rows rows = {0};
    for (void *file = json_object_iter(files); file; file = json_object_iter_next(files, file)) {
        const char *uri = text_copy(arena, json_object_iter_key(file));
        for (size_t i = 0; i < json_array_size(json_object_iter_value(file)); i++) {
            const json_t *row = json_array_get(json_object_iter_value(file), i);
            VECTOR_PUSH(arena, rows,
                        (Row){{uri, number_at(row, "0", ~0U), number_at(row, "1", ~0U), 0, 0}, row});
        }
    }
    return rows;
}

static CheckedFunctionList read_sights(Arena *arena, json_t *files)
{
    CheckedFunctionList sites = {0};
    Rows rows = read_rows(arena, files);
    FOR_EACH (row, rows)
        VECTOR_PUSH(arena, sites,
                    (CheckedFunction){row->location, number_at(row->numbers, "2", SIGHT_LAUNCH)});
    return sites;
}

static const char *read_shard(Merger *merger, const json_t *shard)
{
    Arena *arena = merger->report->arena;
    unsigned count = number_at(shard, "count", MOST_SHARDS), index = number_at(shard, "index", count);
    if (!merger->shard_count) {
        merger->shard_count = count;
        merger->has_shard = ARENA_ARRAY(arena, bool, count + 1);
    }
    if (count != merger->shard_count)
        return text_format(arena, "this is one of %u shards, but an earlier file is one of %zu", count,
                           merger->shard_count);
    merger->has_shard[index] = true;
    CheckedFunctionList sights = read_sights(arena, member_at(shard, "sights"));
    FOR_EACH (site, sights)
        sights_add(arena, &merger->sights, *site);
    Rows sites = read_rows(arena, member_at(shard, "sites"));
    FOR_EACH (row, sites)
        coverage_add(arena, &merger->report->coverage,
                     (CoveredSite){row->location, number_at(row->numbers, "2", SITE_COPY),
                                   number_at(row->numbers, "3", OUTCOME_CHECKED)});
    return NULL;
}

// A whole run lists no sites, so its counts can only be added.
static void add_counts(Coverage *coverage, const json_t *counts)
{
    for (int kind = 0; kind < SITE_KIND_COUNT; kind++)
        for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            coverage->counts[kind][outcome] +=
                number_at(member_at(counts, sarif_site_names[kind]), sarif_outcome_names[outcome], ~0U);
}

static const char *read_run(Merger *merger, const json_t *run)
{
    const json_t *results = member_at(run, "results"), *shard = member_at(run, "properties.shard");
    if (!text_equal(string_at(run, "tool.driver.name"), "tpcheck") || !json_is_array(results) ||
        !json_is_object(member_at(run, "invocations.0")))
        return "not a SARIF file that tpcheck wrote";
    if (number_at(run, "properties.version", ~0U) != SARIF_PROPERTIES_VERSION)
        return "another version of tpcheck wrote this file, in a form that this one cannot merge";
    const char *error = shard ? read_shard(merger, shard) : NULL;
    if (!shard)
        add_counts(&merger->report->coverage, member_at(run, "properties.coverage"));
    for (size_t i = 0; !error && i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        Entry entry = {.result = result,
                       .location = place_of(member_at(result, "locations.0")),
                       .rule = string_at(result, "ruleId"),
                       .level = LEVEL_WARNING,
                       .sight = SIGHT_LAUNCH,
                       .order = merger->entries.count};
        if (!entry.rule || !entry.location.path)
            continue;
        level_named(string_at(result, "level"), &entry.level);
        if (shard) {
            entry.sight = number_at(result, "properties.sight.own", SIGHT_LAUNCH);
            entry.subjects =
                read_sights(merger->report->arena, member_at(result, "properties.sight.subjects"));
        }
        VECTOR_PUSH(merger->report->arena, merger->entries, entry);
    }
    return error;
}

static int compare_identity(const Entry *left, const Entry *right)
{
    int order = location_compare(left->location, right->location);
    return order ? order : strcmp(left->rule, right->rule);
}

static int compare_entries(const void *left_item, const void *right_item)
{
    const Entry *left = left_item, *right = right_item;
    int order = compare_identity(left, right);
    if (!order)
        order = (int)right->sight - (int)left->sight;
    if (!order)
        order = (int)right->level - (int)left->level;
    // A whole run prefers the translation unit whose path comes first.
    const char *path = "properties.replay.unit.file";
    const char *left_unit = string_at(left->result, path), *right_unit = string_at(right->result, path);
    if (!order)
        order = strcmp(left_unit ? left_unit : "", right_unit ? right_unit : "");
    return order ? order : (left->order > right->order) - (left->order < right->order);
}

static bool has_place(const json_t *locations, Location place)
{
    for (size_t i = 0; i < json_array_size(locations); i++)
        if (location_compare(place_of(json_array_get(locations, i)), place) == 0)
            return true;
    return false;
}

static void adopt_related(Arena *arena, json_t *result, const json_t *duplicate)
{
    json_t *related = member_at(result, "relatedLocations");
    const json_t *others = member_at(duplicate, "relatedLocations");
    for (size_t i = 0; i < json_array_size(others); i++) {
        json_t *other = json_array_get(others, i);
        const char *message = string_at(result, "message.text"), *label = string_at(other, "message.text");
        if (!message || !label || has_place(related, place_of(other)) || json_array_append(related, other))
            continue;
        json_object_set_new(other, "id", json_integer((json_int_t)json_array_size(related)));
        Text text = {.arena = arena};
        text_append(&text, "%s\n[", message);
        for (; *label; label++)
            text_append(&text, strchr("[]\\", *label) ? "\\%c" : "%c", *label);
        text_append(&text, "](%zu)", json_array_size(related));
        json_object_set_new(member_at(result, "message"), "text", json_string(text_string(&text)));
    }
}

static json_t *merge_results(Merger *merger)
{
    Arena *arena = merger->report->arena;
    if (merger->entries.count)
        qsort(merger->entries.items, merger->entries.count, sizeof(Entry), compare_entries);
    json_t *results = json_array();
    const Entry *best = NULL;
    FOR_EACH (entry, merger->entries) {
        if (sights_overrule(arena, &merger->sights, &entry->subjects))
            continue;
        if (!best || compare_identity(best, entry) != 0) {
            best = entry;
            json_object_del(member_at(entry->result, "properties"), "sight");
            json_array_append(results, entry->result);
        } else if (entry->level != LEVEL_NOTE || best->level == LEVEL_NOTE) {
            adopt_related(arena, best->result, entry->result);
        }
    }
    return results;
}

// Whether it speaks of a site with which another shard did better.
static bool is_outdated(Merger *merger, const json_t *notification)
{
    Coverage *coverage = &merger->report->coverage;
    const size_t *position = *location_slot(merger->report->arena, &coverage->positions,
                                            place_of(member_at(notification, "locations.0")));
    for (Outcome outcome = 0; position && outcome < OUTCOME_CHECKED; outcome++)
        if (text_equal(string_at(notification, "descriptor.id"), notice_id(notice_for_outcome(outcome))))
            return coverage->sites.items[*position].outcome != outcome;
    return false;
}

static json_t *merge_lists(Merger *merger, const char *path)
{
    Arena *arena = merger->report->arena;
    json_t *merged = json_array();
    Map seen = {0};
    for (size_t i = 0; i < json_array_size(merger->logs); i++) {
        const json_t *list = member_at(json_array_get(merger->logs, i), path);
        for (size_t j = 0; j < json_array_size(list); j++) {
            json_t *item = json_array_get(list, j);
            const char *key = dump_json(arena, json_incref(item), JSON_COMPACT);
            if (!map_get_text(&seen, key) && !is_outdated(merger, item))
                json_array_append(merged, item);
            map_put_text(arena, &seen, key, item);
        }
    }
    return merged;
}

static json_t *assemble(Merger *merger)
{
    Report *report = merger->report;
    json_t *notifications = merge_lists(merger, "runs.0.invocations.0.toolExecutionNotifications");
    json_t *launches = merge_lists(merger, "runs.0.properties.launches");
    FOR_EACH (notice, report->notices)
        json_array_append_new(notifications, sarif_notification(report, notice));
    bool is_successful = !report_has_failed(report);
    for (size_t i = 0; i < json_array_size(merger->logs); i++)
        is_successful &= json_is_true(
            member_at(json_array_get(merger->logs, i), "runs.0.invocations.0.executionSuccessful"));

    json_t *log = json_deep_copy(json_array_get(merger->logs, 0));
    json_t *invocation = member_at(log, "runs.0.invocations.0"),
           *properties = member_at(log, "runs.0.properties");
    json_object_set_new(member_at(log, "runs.0"), "results", merge_results(merger));
    json_object_set_new(invocation, "executionSuccessful", json_boolean(is_successful));
    json_object_set_new(invocation, "toolExecutionNotifications", notifications);
    json_object_set_new(properties, "coverage", sarif_coverage(&report->coverage));
    json_object_del(properties, "shard");
    if (json_array_size(launches))
        json_object_set(properties, "launches", launches);
    json_decref(launches);
    return log;
}

json_t *sarif_merge(Report *report, const StringList *paths)
{
    Merger merger = {.report = report, .logs = json_array()};
    FOR_EACH (path, *paths) {
        Location location = {.path = *path};
        const char *error = NULL;
        json_t *log = read_json_file(report->arena, *path, &error, &location.line);
        if (log)
            error = read_run(&merger, member_at(log, "runs.0"));
        if (error)
            report_notice(report, NOTICE_BAD_INPUT, location, error);
        else
            json_array_append(merger.logs, log);
        json_decref(log);
    }
    for (size_t index = 1; index <= merger.shard_count; index++)
        if (!merger.has_shard[index])
            report_notice(report, NOTICE_BAD_INPUT, (Location){0},
                          text_format(report->arena, "shard %zu/%zu is missing, so its files are not checked",
                                      index, merger.shard_count));
    json_t *log = json_array_size(merger.logs) ? assemble(&merger) : NULL;
    json_decref(merger.logs);
    return log;
}
