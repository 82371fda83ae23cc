// The file of findings that a project has accepted for now: JSON, sorted, with one finding a line.
#include "report/baseline.h"

#include <string.h>

#include "report/json.h"
#include "support/text.h"
#include "support/words.h"

enum { BASELINE_VERSION = 1 };
#define ENTRY_FORMAT "{ss ss ss ss ss ss}"

static const char *read_entries(Arena *arena, const json_t *document, Baseline *baseline)
{
    const json_t *version = member_at(document, "version"), *findings = member_at(document, "findings");
    if (json_is_integer(version) && json_integer_value(version) != BASELINE_VERSION)
        return text_format(arena, "this baseline has version %lld, and this tpcheck reads version %d",
                           json_integer_value(version), BASELINE_VERSION);
    if (!json_is_integer(version) || !json_is_array(findings))
        return "not a baseline: it needs a 'version' and 'findings'; write one with --write-baseline";
    for (size_t i = 0; i < json_array_size(findings); i++) {
        Signature signature = {0};
        json_error_t fault;
        if (json_unpack_ex(json_array_get(findings, i), &fault, 0, ENTRY_FORMAT, "path", &signature.path,
                           "rule", &signature.rule, "function", &signature.function, "code", &signature.code,
                           "cause", &signature.cause, "context", &signature.context) != 0)
            return text_format(arena, "finding %zu of the baseline is damaged: %s", i + 1, fault.text);
        VECTOR_PUSH(arena, *baseline,
                    (Signature){text_copy(arena, signature.path), text_copy(arena, signature.rule),
                                text_copy(arena, signature.function), text_copy(arena, signature.code),
                                text_copy(arena, signature.cause), text_copy(arena, signature.context)});
    }
    return NULL;
}

bool baseline_read(Report *report, const char *path, Baseline *baseline)
{
    const char *error = NULL;
    Location location = {.path = path};
    json_t *document = read_json_file(report->arena, path, &error, &location.line);
    if (document)
        error = read_entries(report->arena, document, baseline);
    json_decref(document);
    if (error)
        report_notice(report, NOTICE_BAD_INPUT, location, error);
    return !error;
}

// How many entries are left with the signature, in this context or in any.
static size_t *entries_left(Arena *arena, Map *counts, const Signature *signature, bool in_context)
{
    const char *key =
        text_format(arena, "%s\n%s", signature_key(arena, signature), in_context ? signature->context : "*");
    void **count = map_slot(arena, counts, key, strlen(key));
    if (!*count)
        *count = ARENA_NEW(arena, size_t);
    return *count;
}

size_t baseline_apply(Report *report, const Baseline *baseline)
{
    Arena *arena = report->arena;
    Map counts = {0};
    FOR_EACH (entry, *baseline) {
        ++*entries_left(arena, &counts, entry, true);
        ++*entries_left(arena, &counts, entry, false);
    }
    // Findings whose surroundings are unchanged take their entries first, so the one left over is the new
    // one.
    size_t total = report->results.count;
    for (int pass = 0; pass < 2; pass++) {
        ResultList left = {0};
        FOR_EACH (result, report->results) {
            Signature signature = signature_of(report, &result->finding);
            size_t *exact = entries_left(arena, &counts, &signature, true);
            size_t *any = entries_left(arena, &counts, &signature, false);
            if (*any && (pass || *exact)) {
                *exact -= *exact > 0;
                --*any;
            } else {
                VECTOR_PUSH(arena, left, *result);
            }
        }
        report->results = left;
    }
    return total - report->results.count;
}

static const char *entry_line(Arena *arena, Signature signature)
{
    return dump_json(arena,
                     json_pack(ENTRY_FORMAT, "path", signature.path, "rule", signature.rule, "function",
                               signature.function, "code", signature.code, "cause", signature.cause,
                               "context", signature.context),
                     0);
}

const char *baseline_write(Report *report, const Baseline *kept)
{
    Arena *arena = report->arena;
    StringList lines = {0};
    FOR_EACH (entry, *kept)
        VECTOR_PUSH(arena, lines, entry_line(arena, *entry));
    FOR_EACH (result, report->results)
        VECTOR_PUSH(arena, lines, entry_line(arena, signature_of(report, &result->finding)));
    words_sort(&lines);
    Text text = {.arena = arena};
    text_append(&text, "{\n  \"version\": %d,\n  \"findings\": [\n", BASELINE_VERSION);
    for (size_t i = 0; i < lines.count; i++)
        text_append(&text, "    %s%s\n", lines.items[i], i + 1 < lines.count ? "," : "");
    text_append(&text, "  ]\n}\n");
    return text_string(&text);
}
