// Reading tpcheck's SARIF back into a report.
#include <limits.h>
#include <string.h>

#include "report/sarif.h"
#include "report/writers.h"
#include "support/path.h"
#include "support/text.h"

enum { MOST_SHARDS = 1 << 16 };

static unsigned number_at(const json_t *value, const char *path, unsigned limit)
{
    json_int_t number = json_integer_value(member_at(value, path));
    return number < 0 || number > limit ? 0 : (unsigned)number;
}

static const char *copy_at(Report *report, const json_t *value, const char *path)
{
    const char *string = string_at(value, path);
    return string ? text_copy(report->arena, string) : NULL;
}

// Undoes what the writer does to keep braces and brackets from meaning something.
static const char *message_in(Report *report, const json_t *holder, const char *path)
{
    Text text = {.arena = report->arena};
    for (const char *at = string_at(holder, path); at && *at; at++) {
        at += ((*at == '{' || *at == '}') && at[1] == *at) || text_starts_with(at, "\\](");
        text_append_bytes(&text, at, 1);
    }
    return text_string(&text);
}

static const char *path_of(Report *report, const char *uri)
{
    return uri ? path_join(report->arena, report->root, path_from_uri(report->arena, uri)) : NULL;
}

static Location in_bytes(Report *report, Location location)
{
    if (!location.path)
        return (Location){0};
    const SourceFile *source = sources_get(&report->sources, location.path);
    location.column = source_byte_column(source, location.line, location.column);
    location.end_column = source_byte_column(source, location.end_line, location.end_column);
    return location;
}

static Location read_region(Report *report, const json_t *holder, const json_t *region)
{
    return in_bytes(
        report, (Location){path_of(report, string_at(holder, "artifactLocation.uri")),
                           number_at(region, "startLine", INT_MAX), number_at(region, "startColumn", INT_MAX),
                           number_at(region, "endLine", INT_MAX), number_at(region, "endColumn", INT_MAX)});
}

static Location read_location(Report *report, const json_t *location)
{
    const json_t *physical = member_at(location, "physicalLocation");
    return read_region(report, physical, member_at(physical, "region"));
}

typedef struct {
    Location location;
    const json_t *numbers; // the line, the column, and what is said of the place
} ShardRow;
typedef VECTOR(ShardRow) ShardRowList;

static ShardRowList read_rows(Report *report, json_t *files)
{
    ShardRowList rows = {0};
    for (void *file = json_object_iter(files); file; file = json_object_iter_next(files, file)) {
        const char *path = path_of(report, json_object_iter_key(file));
        for (size_t i = 0; i < json_array_size(json_object_iter_value(file)); i++) {
            const json_t *row = json_array_get(json_object_iter_value(file), i);
            Location location = {path, number_at(row, "0", INT_MAX), number_at(row, "1", INT_MAX), 0, 0};
            VECTOR_PUSH(report->arena, rows, (ShardRow){in_bytes(report, location), row});
        }
    }
    return rows;
}

static void read_sights(Report *report, json_t *files, CheckedFunctionList *functions)
{
    ShardRowList rows = read_rows(report, files);
    FOR_EACH (row, rows)
        VECTOR_PUSH(report->arena, *functions,
                    (CheckedFunction){row->location, number_at(row->numbers, "2", SIGHT_LAUNCH)});
}

static void read_coverage(Report *report, const json_t *properties)
{
    const json_t *shard = member_at(properties, "shard");
    report->shard_count = number_at(shard, "count", MOST_SHARDS);
    report->shard = number_at(shard, "index", report->shard_count);
    read_sights(report, member_at(shard, "sights"), &report->checked_functions);
    ShardRowList sites = read_rows(report, member_at(shard, "sites"));
    FOR_EACH (row, sites)
        coverage_add(
            report->arena, &report->coverage,
            (CoveredSite){.location = row->location,
                          .kind = sarif_site_kinds[number_at(row->numbers, "2", SITE_KIND_COUNT - 1)],
                          .outcome = sarif_outcomes[number_at(row->numbers, "3", OUTCOME_COUNT - 1)]});
    // A whole run lists no sites, so its counts can only be added.
    for (SiteKind kind = 0; !shard && kind < SITE_KIND_COUNT; kind++)
        for (SiteOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            report->coverage.counts[kind][outcome] +=
                number_at(member_at(member_at(properties, "coverage"), sarif_site_names[kind]),
                          sarif_outcome_names[outcome], INT_MAX);
}

static Verdict read_verdict(Report *report, json_t *verdict)
{
    const char *status = copy_at(report, verdict, "status"), *evidence = copy_at(report, verdict, "evidence");
    return status && evidence ? (Verdict){status, evidence, dump_json(report->arena, json_incref(verdict), 0)}
                              : (Verdict){0};
}

static const UnitOrigin *read_origin(Report *report, const json_t *replay)
{
    const char *file = string_at(replay, "unit.file");
    UnitOrigin origin = {.path = path_join(report->arena, report->root, file ? file : "")};
    return arena_copy(report->arena, &origin, sizeof origin);
}

// The related locations end with the calls, which the code flow repeats.
static void read_places(Report *report, const json_t *given, Finding *finding)
{
    const json_t *steps = member_at(given, "codeFlows.0.threadFlows.0.locations");
    Map calls = {0};
    for (size_t i = 0; i + 1 < json_array_size(steps); i++) {
        const json_t *step = member_at(json_array_get(steps, i), "location");
        Remark call = {read_location(report, step), message_in(report, step, "message.text"), false};
        *map_location_slot(report->arena, &calls, call.location) = (void *)call.message;
        VECTOR_PUSH(report->arena, finding->calls, call);
    }
    const json_t *related = member_at(given, "relatedLocations");
    for (size_t i = 0; i < json_array_size(related); i++) {
        const json_t *place = json_array_get(related, i);
        Remark remark = {read_location(report, place), message_in(report, place, "message.text"),
                         json_is_true(member_at(place, "properties.cause"))};
        bool is_call = *map_location_slot(report->arena, &calls, remark.location) &&
                       i + finding->calls.count >= json_array_size(related);
        if (!is_call)
            VECTOR_PUSH(report->arena, finding->remarks, remark);
    }
}

static void read_message(Report *report, const json_t *given, Result *result)
{
    Arena *arena = report->arena;
    Finding *finding = &result->finding;
    char *rest = text_copy(arena, message_in(report, given, "message.text"));
    finding->message = strsep(&rest, "\n");
    for (const char *line; (line = strsep(&rest, "\n"));) {
        bool is_link = line[0] == '[' && strstr(line, "](") && text_ends_with(line, ")");
        if (text_starts_with(line, "help: "))
            finding->help = line + strlen("help: ");
        else if (!is_link && !text_equal(line, verdict_sentence(arena, &result->verdict)) &&
                 !text_equal(line, configuration_sentence(arena, finding)))
            VECTOR_PUSH(arena, finding->witness, line);
    }
}

static TextFix read_fix(Report *report, const json_t *given)
{
    TextFix fix = {.description = message_in(report, given, "description.text")};
    const json_t *changes = member_at(given, "artifactChanges");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i), *list = member_at(change, "replacements");
        for (size_t j = 0; j < json_array_size(list); j++) {
            const json_t *item = json_array_get(list, j);
            Replacement replacement = {read_region(report, change, member_at(item, "deletedRegion")),
                                       copy_at(report, item, "insertedContent.text")};
            if (replacement.range.path && replacement.text)
                VECTOR_PUSH(report->arena, fix.replacements, replacement);
        }
    }
    return fix;
}

static void read_result(Report *report, const json_t *given)
{
    json_t *properties = member_at(given, "properties"), *replay = member_at(properties, "replay");
    const json_t *sight = member_at(properties, "sight"), *fixes = member_at(given, "fixes");
    const char *fingerprint = copy_at(report, given, "partialFingerprints.tpcheck/v1");
    Result result = {
        .finding = {.rule = copy_at(report, given, "ruleId"),
                    .level = LEVEL_WARNING,
                    .location = read_location(report, member_at(given, "locations.0")),
                    .function = copy_at(report, given, "locations.0.logicalLocations.0.fullyQualifiedName"),
                    .replay = replay ? dump_json(report->arena, json_incref(replay), 0) : NULL,
                    .configuration = copy_at(report, properties, "configuration"),
                    .sight = sight ? number_at(sight, "own", SIGHT_LAUNCH) : SIGHT_LAUNCH},
        .origin = read_origin(report, replay),
        .fingerprint = fingerprint ? fingerprint : "",
        .line_hash = copy_at(report, given, "partialFingerprints.primaryLocationLineHash"),
        .verdict = read_verdict(report, member_at(properties, "verdict")),
    };
    level_named(string_at(given, "level"), &result.finding.level);
    read_places(report, given, &result.finding);
    read_message(report, given, &result);
    read_sights(report, member_at(sight, "subjects"), &result.subjects);
    for (size_t i = 0; i < json_array_size(fixes); i++)
        VECTOR_PUSH(report->arena, result.fixes, read_fix(report, json_array_get(fixes, i)));
    if (result.finding.rule && result.finding.location.path)
        VECTOR_PUSH(report->arena, report->results, result);
}

static void read_notification(Report *report, const json_t *given)
{
    for (NoticeKind kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        if (text_equal(string_at(given, "descriptor.id"), notice_id(kind)))
            report_notice(report, kind, read_location(report, member_at(given, "locations.0")),
                          message_in(report, given, "message.text"));
}

static const char *read_run(Report *report, const json_t *run)
{
    const json_t *results = member_at(run, "results"), *launches = member_at(run, "properties.launches"),
                 *notifications = member_at(run, "invocations.0.toolExecutionNotifications");
    if (!text_equal(string_at(run, "tool.driver.name"), "tpcheck") || !json_is_array(results))
        return "not a SARIF file that tpcheck wrote";
    if (number_at(run, "properties.version", INT_MAX) != SARIF_PROPERTIES_VERSION)
        return "another version of tpcheck wrote this file, in a form that this one cannot read";
    read_coverage(report, member_at(run, "properties"));
    for (size_t i = 0; i < json_array_size(results); i++)
        read_result(report, json_array_get(results, i));
    for (size_t i = 0; i < json_array_size(notifications); i++)
        read_notification(report, json_array_get(notifications, i));
    report->has_launches |= launches != NULL;
    for (size_t i = 0; i < json_array_size(launches); i++) {
        json_t *launch = json_array_get(launches, i);
        VECTOR_PUSH(report->arena, report->launches,
                    (ReportedLaunch){dump_json(report->arena, json_incref(launch), 0),
                                     read_origin(report, launch),
                                     read_verdict(report, member_at(launch, "verdict"))});
    }
    return NULL;
}

bool sarif_read(Report *report, const char *path)
{
    Location location = {.path = path};
    const char *error = NULL;
    json_t *log = read_json_file(report->arena, path, &error, &location.line);
    if (log)
        error = read_run(report, member_at(log, "runs.0"));
    json_decref(log);
    if (error)
        report_notice(report, NOTICE_BAD_INPUT, location, error);
    return !error;
}
