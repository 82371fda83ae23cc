// Checking one document, and putting the results as diagnostics and code actions.
#include "lsp/checker.h"

#include "fix/diff.h"
#include "lsp/positions.h"
#include "lsp/transport.h"
#include "report/writers.h"
#include "run/mend.h"
#include "support/path.h"

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFORMATION };

typedef struct {
    Report *report;
    const char *path, *uri;
    int descriptor;
} DocumentCheck;

// The editor knows the document by its own spelling, which may lead through a link.
static const char *uri_of(const DocumentCheck *check, const char *path)
{
    return text_equal(path, check->path) ? check->uri : path_to_uri(check->report->arena, path);
}

static json_t *range_of(const DocumentCheck *check, Location location)
{
    const SourceFile *source = sources_get(&check->report->sources, location.path);
    location.line = location.line ? location.line : 1;
    return lsp_range(source, source_span(source, location));
}

static const Location *cause_in_document(const DocumentCheck *check, const Finding *finding)
{
    FOR_EACH (remark, finding->remarks)
        if (remark->is_cause && text_equal(remark->location.path, check->path))
            return &remark->location;
    return NULL;
}

// A finding in a header is shown where the document leads to it. NULL if the document has no part in it.
static const Location *anchor_of(const DocumentCheck *check, const Finding *finding)
{
    if (text_equal(finding->location.path, check->path))
        return &finding->location;
    for (size_t i = finding->calls.count; i-- > 0;)
        if (text_equal(finding->calls.items[i].location.path, check->path))
            return &finding->calls.items[i].location;
    const Location *anchor = cause_in_document(check, finding);
    FOR_EACH (remark, finding->remarks)
        if (!anchor && text_equal(remark->location.path, check->path))
            anchor = &remark->location;
    return anchor;
}

static void add_related(const DocumentCheck *check, json_t *related, Location location, const char *message)
{
    if (location.path)
        json_array_append_new(related,
                              json_pack("{s{ss so} so}", "location", "uri", uri_of(check, location.path),
                                        "range", range_of(check, location), "message",
                                        any_bytes_to_json(check->report->arena, message)));
}

static json_t *diagnostic(const DocumentCheck *check, Location anchor, Level level, const char *code,
                          const char *message, json_t *related)
{
    static const int severities[] = {[LEVEL_NOTE] = SEVERITY_INFORMATION,
                                     [LEVEL_WARNING] = SEVERITY_WARNING,
                                     [LEVEL_ERROR] = SEVERITY_ERROR};
    return json_pack("{so si ss ss so so*}", "range", range_of(check, anchor), "severity", severities[level],
                     "source", "tpcheck", "code", code, "message",
                     any_bytes_to_json(check->report->arena, message), "relatedInformation", related);
}

static json_t *diagnostic_of(const DocumentCheck *check, const Result *result)
{
    Arena *arena = check->report->arena;
    const Finding *finding = &result->finding;
    const Location *anchor = anchor_of(check, finding);
    json_t *related = json_array();
    if (anchor != &finding->location)
        add_related(check, related, finding->location, "the finding is here");
    FOR_EACH (remark, finding->remarks)
        add_related(check, related, remark->location, remark->message);
    FOR_EACH (call, finding->calls)
        add_related(check, related, call->location, call->message);
    StringList details = result_details(arena, result);
    const char *message = text_format(arena, "%s%s%s", finding->message, details.count ? "\n" : "",
                                      text_join(arena, &details, "\n", "\n"));
    return diagnostic(check, *anchor, finding->level, finding->rule, message, related);
}

// A file that could not be checked must not look clean. Its parse errors are clangd's to show.
static void add_notices(const DocumentCheck *check, json_t *diagnostics)
{
    Report *report = check->report;
    FOR_EACH (notice, report->notices) {
        bool is_here = text_equal(notice->location.path, check->path);
        if (notice_level(notice->kind) != LEVEL_ERROR && !(is_here && notice->kind == NOTICE_BAD_SUPPRESSION))
            continue;
        const char *message = notice->message;
        json_t *related = json_array();
        if (!is_here && notice->location.path) {
            add_related(check, related, notice->location, message);
            message = text_format(report->arena, "%s: %s", report_display_path(report, notice->location.path),
                                  message);
        }
        json_array_append_new(diagnostics,
                              diagnostic(check, is_here ? notice->location : (Location){.path = check->path},
                                         LEVEL_WARNING, notice_id(notice->kind), message, related));
    }
}

static void send_action(const DocumentCheck *check, const Result *result, const char *title, json_t *changes,
                        bool is_fix)
{
    message_send(check->descriptor,
                 json_pack("{s{so ss s[o] sb s{so}}}", "action", "title",
                           any_bytes_to_json(check->report->arena, title), "kind", "quickfix", "diagnostics",
                           diagnostic_of(check, result), "isPreferred", is_fix, "edit", "changes", changes));
}

static json_t *text_edit(Arena *arena, const SourceFile *source, Span old, Span new)
{
    return json_pack("{so so}", "range", lsp_range(source, old), "newText",
                     any_bytes_to_json(arena, text_copy_bytes(arena, new.bytes, new.length)));
}

static void offer_fix(const DocumentCheck *check, const CheckRun *run, const Result *result)
{
    Arena *arena = check->report->arena;
    Mending mending = mend_results(arena, run, result, 1);
    if (!mending.files.count)
        return;
    json_t *changes = json_object();
    FOR_EACH (file, mending.files) {
        const SourceFile *old = source_create(arena, file->before.bytes, file->before.length),
                         *new = source_create(arena, file->after.bytes, file->after.length);
        json_t *edits = json_array();
        LineChangeList lines = diff_lines(arena, old, new);
        FOR_EACH (change, lines)
            json_array_append_new(edits,
                                  text_edit(arena, old, diff_span(old, change->old_start, change->old_end),
                                            diff_span(new, change->new_start, change->new_end)));
        json_object_set_new(changes, uri_of(check, file->path), edits);
    }
    send_action(check, result,
                text_format(arena, "Fix: %s", text_join(arena, &mending.descriptions, ", ", ", and ")),
                changes, true);
}

// On a barrier that several callers share, the comment would hide them all.
static void offer_suppression(const DocumentCheck *check, const Result *result)
{
    Arena *arena = check->report->arena;
    const Finding *finding = &result->finding;
    const Location *place = anchor_of(check, finding);
    FOR_EACH (other, check->report->results)
        if (other != result && location_same_line(other->finding.location, finding->location) &&
            cause_in_document(check, finding))
            place = cause_in_document(check, finding);
    const SourceFile *source = sources_get(&check->report->sources, check->path);
    Span line = source_line(source, place->line);
    if (!line.length || line.bytes[line.length - 1] == '\\')
        return;
    Text comment = {.arena = arena};
    text_append(&comment, " // NOLINT(%s)", finding->rule);
    json_t *edit =
        text_edit(arena, source, (Span){line.bytes + line.length, 0}, (Span){comment.bytes, comment.length});
    send_action(check, result, text_format(arena, "Suppress %s on line %u", finding->rule, place->line),
                json_pack("{s[o]}", check->uri, edit), false);
}

void check_document(Arena *arena, const Settings *settings, const char *uri, int descriptor)
{
    CheckRun run = check_run(arena, settings);
    check_apply_baseline(&run);
    DocumentCheck check = {run.project->report, settings->paths.items[0], uri, descriptor};
    json_t *diagnostics = json_array(), *files = json_object();
    ResultList shown = {0};
    FOR_EACH (result, check.report->results)
        if (anchor_of(&check, &result->finding))
            VECTOR_PUSH(arena, shown, *result);
    check.report->results = shown;
    FOR_EACH (result, shown)
        json_array_append_new(diagnostics, diagnostic_of(&check, result));
    add_notices(&check, diagnostics);
    FOR_EACH (path, run.tally.seen_paths)
        json_object_set_new(files, path_to_uri(arena, *path), json_true());
    if (!message_send(descriptor, json_pack("{so so}", "diagnostics", diagnostics, "files", files)))
        return;
    FOR_EACH (result, shown) {
        offer_fix(&check, &run, result);
        offer_suppression(&check, result);
    }
}
