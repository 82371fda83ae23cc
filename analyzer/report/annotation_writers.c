// Findings for CI services: GitHub's workflow commands and GitLab's Code Quality report.
#include <string.h>

#include "report/json.h"
#include "report/writers.h"
#include "support/utf8.h"

static void add_remarks(Report *report, StringList *lines, const RemarkList *remarks)
{
    FOR_EACH (remark, *remarks) {
        const char *line = remark->message;
        if (remark->location.path)
            line =
                text_format(report->arena, "%s:%u: %s", report_repository_path(report, remark->location.path),
                            remark->location.line, line);
        VECTOR_PUSH(report->arena, *lines, line);
    }
}

static StringList describe(Report *report, const Result *result)
{
    Arena *arena = report->arena;
    const Finding *finding = &result->finding;
    StringList lines = {0};
    VECTOR_PUSH(arena, lines, finding->message);
    add_remarks(report, &lines, &finding->remarks);
    add_remarks(report, &lines, &finding->calls);
    StringList details = result_details(arena, result);
    FOR_EACH (line, details)
        VECTOR_PUSH(arena, lines, *line);
    return lines;
}

static void put_escaped(Text *text, const char *string, const char *special)
{
    for (string = utf8_visible(text->arena, string); *string; string++)
        text_append(text, *string == '%' || strchr(special, *string) ? "%%%02X" : "%c", *string);
}

static void put_command(Report *report, Text *text, Level level, Location location, const char *title,
                        const StringList *lines)
{
    text_append(text, "::%s ", level == LEVEL_NOTE ? "notice" : level_name(level));
    if (location.path) {
        text_append(text, "file=");
        put_escaped(text, report_repository_path(report, location.path), ":,");
        text_append(text, ",");
    }
    if (location.path && location.line) {
        location = sources_in_characters(&report->sources, location);
        text_append(text, "line=%u,endLine=%u,", location.line, location.end_line);
        // GitHub takes columns only within one line.
        if (location.end_line == location.line)
            text_append(text, "col=%u,endColumn=%u,", location.column, location.end_column);
    }
    text_append(text, "title=tpcheck (%s)::", title);
    FOR_EACH (line, *lines) {
        text_append(text, "%s", line == lines->items ? "" : "%0A");
        put_escaped(text, *line, "");
    }
    text_append(text, "\n");
}

const char *write_github(Report *report)
{
    Text text = {.arena = report->arena};
    FOR_EACH (result, report->results) {
        StringList lines = describe(report, result);
        const Finding *finding = &result->finding;
        put_command(report, &text, finding->level, finding->location, finding->rule, &lines);
    }
    // These come last because a step shows only its first ten annotations of each level. A site
    // that was not checked has had its finding.
    FOR_EACH (notice, report->notices)
        if (notice_level(notice->kind) > LEVEL_NOTE && outcome_for_notice(notice->kind) == OUTCOME_CHECKED)
            put_command(report, &text, notice_level(notice->kind), notice->location, notice_id(notice->kind),
                        &(StringList){&notice->message, 1, 1});
    return text_string(&text);
}

const char *write_gitlab(Report *report)
{
    static const char *const severities[] = {"info", "major", "critical"};
    Arena *arena = report->arena;
    json_t *issues = json_array();
    FOR_EACH (result, report->results) {
        const Finding *finding = &result->finding;
        Text body = {.arena = arena};
        StringList lines = describe(report, result);
        FOR_EACH (line, lines)
            text_append(&body, "%s\n", *line);
        json_t *location =
            json_pack("{so s{si}}", "path",
                      any_bytes_to_json(arena, report_repository_path(report, finding->location.path)),
                      "lines", "begin", (int)finding->location.line);
        json_array_append_new(issues, json_pack("{so ss ss ss so s{so}}", "description",
                                                any_bytes_to_json(arena, finding->message), "check_name",
                                                finding->rule, "fingerprint", result->fingerprint, "severity",
                                                severities[finding->level], "location", location, "content",
                                                "body", any_bytes_to_json(arena, text_string(&body))));
    }
    return text_format(arena, "%s\n", dump_json(arena, issues, JSON_INDENT(2)));
}
