// The file of findings that a project has accepted for now: JSON, sorted, with one finding a line.
#include "report/baseline.h"

#include <string.h>

#include "report/json.h"
#include "support/files.h"
#include "support/path.h"
#include "support/utf8.h"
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

// Outside git, paths start at the working directory. A baseline that was written where it lies still serves
// a run from another one.
static const char *path_from_here(Report *report, const char *baseline, const char *path)
{
    Arena *arena = report->arena;
    if (file_is_regular(path_join(arena, report->root, path)))
        return path;
    const char *beside = path_resolve(arena, path_folder(arena, baseline), path);
    return file_is_regular(beside) ? utf8_repair(arena, report_repository_path(report, beside)) : path;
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
    FOR_EACH (entry, *baseline)
        entry->path = path_from_here(report, path, entry->path);
    return !error;
}

static Baseline *entries_like(Arena *arena, Map *groups, const Signature *signature)
{
    const char *key = signature_key(arena, signature);
    void **group = map_slot(arena, groups, key, strlen(key));
    if (!*group)
        *group = ARENA_NEW(arena, Baseline);
    return *group;
}

static bool take_entry(Baseline *entries, const Signature *signature, int likeness)
{
    FOR_EACH (entry, *entries)
        if (signature_likeness(entry, signature) >= likeness) {
            *entry = entries->items[--entries->count];
            return true;
        }
    return false;
}

size_t baseline_apply(Report *report, const Baseline *baseline)
{
    Arena *arena = report->arena;
    Map groups = {0};
    FOR_EACH (entry, *baseline) {
        Baseline *group = entries_like(arena, &groups, entry);
        VECTOR_PUSH(arena, *group, *entry);
    }
    // Findings whose surroundings changed least take their entries first, so the new one is left over.
    size_t total = report->results.count;
    for (int likeness = 2; baseline->count && likeness >= 0; likeness--) {
        ResultList left = {0};
        FOR_EACH (result, report->results) {
            Signature signature = signature_of(report, &result->finding);
            if (!take_entry(entries_like(arena, &groups, &signature), &signature, likeness))
                VECTOR_PUSH(arena, left, *result);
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
