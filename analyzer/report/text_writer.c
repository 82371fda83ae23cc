// Findings as a compiler would print them.
#include <string.h>

#include "report/writers.h"
#include "support/utf8.h"

enum { TAB_CELLS = 4, SNIPPET_CELLS = 160, LEAD_CELLS = 40, MOST_REMARKS = 10 };

// Parameters of the terminal's "select graphic rendition".
static const char bold[] = "1", green[] = "1;32", blue[] = "34";
static const char *const level_colors[] = {"1;36", "1;35", "1;31"};

typedef struct {
    Report *report;
    Text text;
    bool in_color;
} TextWriter;

// All that may come from the user's files passes through here.
static void put(TextWriter *writer, const char *color, const char *string)
{
    string = utf8_visible(writer->text.arena, string);
    if (color && writer->in_color)
        text_append(&writer->text, "\033[%sm%s\033[0m", color, string);
    else
        text_append(&writer->text, "%s", string);
}

static void put_heading(TextWriter *writer, Location location, Level level)
{
    Report *report = writer->report;
    Text place = {.arena = report->arena};
    text_append(&place, "%s:", location.path ? report_display_path(report, location.path) : "tpcheck");
    if (location.path && location.line)
        text_append(&place, "%u:", location.line);
    if (location.path && location.line && location.column)
        text_append(&place, "%u:", sources_in_characters(&report->sources, location).column);
    put(writer, bold, text_string(&place));
    put(writer, NULL, " ");
    put(writer, level_colors[level], text_format(report->arena, "%s:", level_name(level)));
    put(writer, NULL, " ");
}

// The part of a source line that is shown, and the cells of it to underline.
typedef struct {
    Text text;
    unsigned first_cell, end_cell;
} Snippet;

static Snippet cut_snippet(Arena *arena, Span line, size_t start, size_t end)
{
    Snippet snippet = {.text = {.arena = arena}};
    size_t at = 0;
    unsigned cell = 0;
    if (start > SNIPPET_CELLS - LEAD_CELLS) {
        at = start - LEAD_CELLS;
        while (at < start && ((unsigned char)line.bytes[at] & 0xC0) == 0x80)
            at++;
        text_append(&snippet.text, "...");
        snippet.first_cell = cell = (unsigned)snippet.text.length;
    }
    while (at < line.length && (cell < SNIPPET_CELLS || at <= start)) {
        uint32_t character = 0;
        at += utf8_read(line.bytes + at, line.length - at, &character);
        if (character == '\t') {
            text_append(&snippet.text, "%*s", (int)(TAB_CELLS - cell % TAB_CELLS), "");
            cell += TAB_CELLS - cell % TAB_CELLS;
        } else {
            cell += utf8_write_visible(&snippet.text, character);
        }
        if (at <= start)
            snippet.first_cell = cell;
        if (at <= end)
            snippet.end_cell = cell;
    }
    if (at < line.length)
        text_append(&snippet.text, "...");
    return snippet;
}

static void put_snippet(TextWriter *writer, Location location)
{
    Arena *arena = writer->text.arena;
    const SourceFile *source = sources_get(&writer->report->sources, location.path);
    Span line = source_line(source, location.line), range = source_span(source, location);
    if (!line.length)
        return;
    size_t start = (size_t)(range.bytes - line.bytes);
    Snippet snippet = cut_snippet(arena, line, start, start + range.length);
    const char *margin = text_format(arena, "%5u |", location.line);
    put(writer, blue, margin);
    text_append(&writer->text, " %s\n", text_string(&snippet.text));
    put(writer, blue, text_format(arena, "%*s", (int)strlen(margin), "|"));
    text_append(&writer->text, " %*s", (int)snippet.first_cell, "");
    Text underline = {.arena = arena};
    text_append(&underline, "^");
    for (unsigned cell = snippet.first_cell + 1; cell < snippet.end_cell; cell++)
        text_append(&underline, "~");
    put(writer, green, text_string(&underline));
    text_append(&writer->text, "\n");
}

static void put_line(TextWriter *writer, const char *color, const char *label, const char *string)
{
    put(writer, NULL, "   ");
    if (label) {
        put(writer, color, label);
        put(writer, NULL, " ");
    }
    put(writer, label ? NULL : color, string);
    text_append(&writer->text, "\n");
}

static void put_remarks(TextWriter *writer, const RemarkList *remarks)
{
    size_t shown = remarks->count > MOST_REMARKS + 1 ? MOST_REMARKS : remarks->count;
    for (size_t i = 0; i < shown; i++) {
        const Remark *remark = &remarks->items[i];
        if (!remark->location.path) {
            put_line(writer, level_colors[LEVEL_NOTE], "note:", remark->message);
            continue;
        }
        put_heading(writer, remark->location, LEVEL_NOTE);
        put(writer, NULL, remark->message);
        text_append(&writer->text, "\n");
    }
    if (shown < remarks->count)
        text_append(&writer->text, "   and %zu more places, which --format sarif lists\n",
                    remarks->count - shown);
}

const char *verdict_sentence(Arena *arena, const Verdict *verdict)
{
    if (!verdict->status)
        return NULL;
    const char *lead = "not run on a GPU";
    if (text_equal(verdict->status, "confirmed"))
        lead = "confirmed on the GPU";
    else if (text_equal(verdict->status, "not-reproduced"))
        lead = "not reproduced on the GPU";
    return text_format(arena, "%s: %s", lead, verdict->evidence);
}

const char *configuration_sentence(Arena *arena, const Finding *finding)
{
    return finding->configuration ? text_format(arena, "when compiled with %s", finding->configuration)
                                  : NULL;
}

StringList result_details(Arena *arena, const Result *result)
{
    const Finding *finding = &result->finding;
    StringList lines = {0};
    FOR_EACH (line, finding->witness)
        VECTOR_PUSH(arena, lines, *line);
    const char *rest[] = {configuration_sentence(arena, finding), verdict_sentence(arena, &result->verdict),
                          finding->help ? text_format(arena, "help: %s", finding->help) : NULL};
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        if (rest[i])
            VECTOR_PUSH(arena, lines, rest[i]);
    return lines;
}

static void put_result(TextWriter *writer, const Result *result)
{
    Arena *arena = writer->text.arena;
    const Finding *finding = &result->finding;
    put_heading(writer, finding->location, finding->level);
    put(writer, bold, finding->message);
    text_append(&writer->text, " [%s]\n", finding->rule);
    put_snippet(writer, finding->location);
    put_remarks(writer, &finding->remarks);
    put_remarks(writer, &finding->calls);
    FOR_EACH (line, finding->witness)
        put_line(writer, NULL, NULL, *line);
    if (finding->configuration)
        put_line(writer, NULL, NULL, configuration_sentence(arena, finding));
    if (result->verdict.status)
        put_line(writer, text_equal(result->verdict.status, "confirmed") ? bold : NULL, NULL,
                 verdict_sentence(arena, &result->verdict));
    if (finding->help)
        put_line(writer, green, "help:", finding->help);
}

const char *write_notice(Report *report, const Notice *notice, bool in_color)
{
    TextWriter writer = {report, {.arena = report->arena}, in_color};
    put_heading(&writer, notice->location, notice_level(notice->kind));
    put(&writer, NULL, notice->message);
    text_append(&writer.text, "\n");
    return text_string(&writer.text);
}

const char *write_text(Report *report, bool in_color)
{
    TextWriter writer = {report, {.arena = report->arena}, in_color};
    FOR_EACH (result, report->results) {
        put_result(&writer, result);
        text_append(&writer.text, "\n");
    }
    FOR_EACH (notice, report->notices)
        if (notice->kind == NOTICE_STALE_SUPPRESSION)
            text_append(&writer.text, "%s", write_notice(report, notice, in_color));
    return text_string(&writer.text);
}
