// Findings as SARIF 2.1.0, in the form that GitHub's code scanning takes.
#include <string.h>

#include "report/fingerprint.h"
#include "report/sarif.h"
#include "report/writers.h"
#include "support/path.h"
#include "support/text.h"

// GitHub rejects a result with more locations.
enum { MOST_RELATED_LOCATIONS = 1000 };

const char *sarif_uri(const Report *report, const char *path)
{
    return path_to_uri(report->arena, report_repository_path(report, path));
}

static json_t *folder_location(Arena *arena, const char *folder)
{
    const char *uri = path_to_uri(arena, folder);
    return json_pack("{ss+}", "uri", uri, text_ends_with(uri, "/") ? "" : "/");
}

// In a message, braces mark a placeholder and "[text](target)" is a link.
static void append_literal(Text *text, const char *string, bool in_link)
{
    for (; *string; string++) {
        if (*string == '{' || *string == '}')
            text_append_bytes(text, string, 1);
        else if (in_link ? strchr("[]\\", *string) != NULL : text_starts_with(string, "]("))
            text_append(text, "\\");
        text_append_bytes(text, string, 1);
    }
}

static json_t *message_of(Arena *arena, const char *string)
{
    Text text = {.arena = arena};
    append_literal(&text, string, false);
    return json_pack("{so}", "text", any_bytes_to_json(arena, text_string(&text)));
}

static json_t *artifact_of(Report *report, const char *path)
{
    return json_pack("{ss ss*}", "uri", sarif_uri(report, path), "uriBaseId",
                     report_repository_path(report, path)[0] != '/' ? "SRCROOT" : NULL);
}

static json_t *region_of(Location in_characters)
{
    return json_pack("{si si si si}", "startLine", (int)in_characters.line, "startColumn",
                     (int)in_characters.column, "endLine", (int)in_characters.end_line, "endColumn",
                     (int)in_characters.end_column);
}

static json_t *location_of(Report *report, Location location, const char *message)
{
    return json_pack("{s{so so*} so*}", "physicalLocation", "artifactLocation",
                     artifact_of(report, location.path), "region",
                     location.line ? region_of(sources_in_characters(&report->sources, location)) : NULL,
                     "message", message ? message_of(report->arena, message) : NULL);
}

static json_t *fix_of(Report *report, const TextFix *fix)
{
    json_t *changes = json_array(), *in_file = NULL;
    FOR_EACH (replacement, fix->replacements) {
        Location range = replacement->range;
        if (!in_file || !text_equal(range.path, replacement[-1].range.path))
            json_array_append_new(changes,
                                  json_pack("{so so}", "artifactLocation", artifact_of(report, range.path),
                                            "replacements", in_file = json_array()));
        const SourceFile *source = sources_get(&report->sources, range.path);
        range.column = source_character_column(source, range.line, range.column);
        range.end_column = source_character_column(source, range.end_line, range.end_column);
        json_array_append_new(in_file,
                              json_pack("{so s{so}}", "deletedRegion", region_of(range), "insertedContent",
                                        "text", any_bytes_to_json(report->arena, replacement->text)));
    }
    return json_pack("{so so}", "description", message_of(report->arena, fix->description), "artifactChanges",
                     changes);
}

static json_t *fixes_of(Report *report, const Result *result)
{
    json_t *fixes = result->fixes.count ? json_array() : NULL;
    FOR_EACH (fix, result->fixes)
        json_array_append_new(fixes, fix_of(report, fix));
    return fixes;
}

// GitHub shows a related location only if the message links to it.
static void link_remarks(Report *report, const RemarkList *remarks, json_t *related, Text *message)
{
    FOR_EACH (remark, *remarks) {
        bool is_linked = remark->location.path != NULL;
        if (is_linked && json_array_size(related) == MOST_RELATED_LOCATIONS)
            continue;
        text_append(message, "\n%s", is_linked ? "[" : "");
        append_literal(message, remark->message, is_linked);
        if (!is_linked)
            continue;
        size_t id = json_array_size(related) + 1;
        text_append(message, "](%zu)", id);
        json_t *location = location_of(report, remark->location, remark->message);
        json_object_set_new(location, "id", json_integer((json_int_t)id));
        if (remark->is_cause)
            json_object_set_new(location, "properties", json_pack("{sb}", "cause", true));
        json_array_append_new(related, location);
    }
}

static json_t *result_message(Report *report, const Result *result, json_t *related)
{
    Arena *arena = report->arena;
    const Finding *finding = &result->finding;
    Text message = {.arena = arena}, rest = {.arena = arena};
    append_literal(&message, finding->message, false);
    link_remarks(report, &finding->remarks, related, &message);
    link_remarks(report, &finding->calls, related, &message);
    StringList details = result_details(arena, result);
    FOR_EACH (line, details)
        text_append(&rest, "\n%s", *line);
    append_literal(&message, text_string(&rest), false);
    return json_pack("{so}", "text", any_bytes_to_json(arena, text_string(&message)));
}

static void add_step(Report *report, json_t *steps, Location location, const char *message)
{
    if (location.path)
        json_array_append_new(steps, json_pack("{so si}", "location", location_of(report, location, message),
                                               "nestingLevel", (int)json_array_size(steps)));
}

static json_t *code_flows(Report *report, const Finding *finding)
{
    if (!finding->calls.count)
        return NULL;
    json_t *steps = json_array();
    FOR_EACH (call, finding->calls)
        add_step(report, steps, call->location, call->message);
    add_step(report, steps, finding->location, finding->message);
    return json_pack("[{s[{so}]}]", "threadFlows", "locations", steps);
}

static json_t *result_properties(Report *report, const Result *result)
{
    json_t *properties = json_object();
    json_t *replay =
        result->finding.replay ? sarif_replay(report, result->finding.replay, result->origin) : NULL;
    if (replay)
        json_object_set_new(properties, "replay", replay);
    if (result->finding.configuration)
        json_object_set_new(properties, "configuration",
                            any_bytes_to_json(report->arena, result->finding.configuration));
    sarif_add_verdict(report->arena, properties, &result->verdict);
    if (report->shard_count)
        json_object_set_new(properties, "sight", sarif_sight(report, result));
    return properties;
}

static json_t *result_of(Report *report, const Result *result)
{
    const Finding *finding = &result->finding;
    size_t index = 0;
    while (index < report->rules.count && !text_equal(report->rules.items[index].id, finding->rule))
        index++;
    json_t *location = location_of(report, finding->location, NULL);
    if (finding->function && *finding->function)
        json_object_set_new(location, "logicalLocations",
                            json_pack("[{so ss}]", "fullyQualifiedName",
                                      any_bytes_to_json(report->arena, finding->function), "kind",
                                      "function"));
    json_t *related = json_array();
    json_t *message = result_message(report, result, related);
    json_t *fingerprints =
        json_pack("{ss ss}", "primaryLocationLineHash",
                  result->line_hash
                      ? result->line_hash
                      : fingerprint_line(&report->sources, finding->location.path, finding->location.line),
                  "tpcheck/v1", result->fingerprint);
    return json_pack("{ss si ss so s[o] so so* so* so so}", "ruleId", finding->rule, "ruleIndex",
                     index < report->rules.count ? (int)index : -1, "level", level_name(finding->level),
                     "message", message, "locations", location, "relatedLocations", related, "codeFlows",
                     code_flows(report, finding), "fixes", fixes_of(report, result), "partialFingerprints",
                     fingerprints, "properties", result_properties(report, result));
}

// The page's first paragraph of prose, on one line.
static const char *full_description(Arena *arena, const RuleDescription *rule)
{
    enum { LONGEST = 1024 }; // GitHub's limit
    const char *start = rule->page;
    while (*start == '#' || *start == '\n')
        start += *start == '\n' ? 1 : strcspn(start, "\n");
    const char *end = strstr(start, "\n\n");
    size_t length = end ? (size_t)(end - start) : strlen(start);
    if (!length || length > LONGEST)
        return rule->summary;
    char *paragraph = text_copy_bytes(arena, start, length);
    for (char *at = paragraph; (at = strchr(at, '\n'));)
        *at = ' ';
    return paragraph;
}

static json_t *driver_of(Report *report)
{
    Arena *arena = report->arena;
    json_t *rules = json_array();
    FOR_EACH (rule, report->rules)
        json_array_append_new(
            rules, json_pack("{ss ss s{ss} s{so} s{so so} s{ss} s{s[ss] ss ss}}", "id", rule->id, "name",
                             rule->id, "shortDescription", "text", rule->summary, "fullDescription", "text",
                             any_bytes_to_json(arena, full_description(arena, rule)), "help", "text",
                             any_bytes_to_json(arena, rule->page), "markdown",
                             any_bytes_to_json(arena, rule->page), "defaultConfiguration", "level",
                             level_name(rule->level), "properties", "tags", "correctness", "cuda",
                             "precision", "high", "problem.severity", level_name(rule->level)));
    json_t *notifications = json_array();
    for (NoticeKind kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        json_array_append_new(notifications, json_pack("{ss}", "id", notice_id(kind)));
    return json_pack("{ss ss ss so so}", "name", "tpcheck", "version", TPCHECK_VERSION, "semanticVersion",
                     TPCHECK_VERSION, "rules", rules, "notifications", notifications);
}

static json_t *notification_of(Report *report, const Notice *notice)
{
    json_t *locations =
        notice->location.path ? json_pack("[o]", location_of(report, notice->location, NULL)) : NULL;
    return json_pack("{s{ss} ss so so*}", "descriptor", "id", notice_id(notice->kind), "level",
                     level_name(notice_level(notice->kind)), "message",
                     message_of(report->arena, notice->message), "locations", locations);
}

static json_t *run_properties(Report *report)
{
    json_t *launches = report->has_launches ? json_array() : NULL;
    FOR_EACH (launch, report->launches) {
        json_t *replay = sarif_replay(report, launch->replay, launch->origin);
        sarif_add_verdict(report->arena, replay, &launch->verdict);
        json_array_append_new(launches, replay);
    }
    return json_pack("{si so so* so*}", "version", SARIF_PROPERTIES_VERSION, "coverage",
                     sarif_coverage(&report->coverage), "launches", launches, "shard",
                     report->shard_count ? sarif_shard(report) : NULL);
}

const char *write_sarif(Report *report)
{
    Arena *arena = report->arena;
    json_t *results = json_array(), *notifications = json_array();
    FOR_EACH (result, report->results)
        json_array_append_new(results, result_of(report, result));
    FOR_EACH (notice, report->notices)
        json_array_append_new(notifications, notification_of(report, notice));
    json_t *invocation =
        json_pack("{sb so so}", "executionSuccessful", !report_has_failed(report), "workingDirectory",
                  folder_location(arena, report->root), "toolExecutionNotifications", notifications);
    json_t *run = json_pack("{s{so} s[o] s{so} ss so so}", "tool", "driver", driver_of(report), "invocations",
                            invocation, "originalUriBaseIds", "SRCROOT", folder_location(arena, report->root),
                            "columnKind", "unicodeCodePoints", "results", results, "properties",
                            run_properties(report));
    json_t *log = json_pack("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                            "version", "2.1.0", "runs", run);
    return text_format(arena, "%s\n", dump_json(arena, log, JSON_INDENT(2)));
}
