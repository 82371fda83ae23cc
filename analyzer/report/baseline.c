// The file of findings that a project has accepted for now: JSON, sorted, with one finding a line.
#include "report/baseline.h"

#include <string.h>
#include <xxhash.h>

#include "report/json.h"
#include "support/files.h"
#include "support/path.h"
#include "support/utf8.h"
#include "support/words.h"

enum { BASELINE_VERSION = 1 };
#define ENTRY_FORMAT "{ss ss ss ss ss ss}"

static const char *text_member(Arena *arena, const json_t *object, const char *name, const char *otherwise)
{
    return text_copy(arena, string_at(object, name) ? string_at(object, name) : otherwise);
}

static BaselineEntry read_entry(Arena *arena, const json_t *given)
{
    BaselineEntry entry = {
        .signature = {text_member(arena, given, "path", ""), text_member(arena, given, "rule", ""),
                      text_member(arena, given, "function", ""), text_member(arena, given, "code", ""),
                      text_member(arena, given, "cause", ""), text_member(arena, given, "context", "")},
        .macros = text_member(arena, given, "macros", ""),
    };
    entry.unit = text_member(arena, given, "unit", entry.signature.path);
    entry.has_level = level_named(string_at(given, "level"), &entry.level);
    const json_t *uses = member_at(given, "uses");
    for (size_t i = 0; i < json_array_size(uses); i++)
        VECTOR_PUSH(arena, entry.uses, text_member(arena, json_array_get(uses, i), "", ""));
    return entry;
}

static const char *read_entries(Arena *arena, const json_t *document, Baseline *baseline)
{
    const json_t *version = member_at(document, "version"), *findings = member_at(document, "findings");
    if (json_is_integer(version) && json_integer_value(version) != BASELINE_VERSION)
        return text_format(arena, "this baseline has version %lld, and this tpcheck reads version %d",
                           json_integer_value(version), BASELINE_VERSION);
    if (!json_is_integer(version) || !json_is_array(findings))
        return "not a baseline: it needs a 'version' and 'findings'; write one with --write-baseline";
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_error_t fault;
        if (json_unpack_ex(json_array_get(findings, i), &fault, JSON_VALIDATE_ONLY, ENTRY_FORMAT, "path",
                           "rule", "function", "code", "cause", "context") != 0)
            return text_format(arena, "finding %zu of the baseline is damaged: %s", i + 1, fault.text);
        VECTOR_PUSH(arena, *baseline, read_entry(arena, json_array_get(findings, i)));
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
    FOR_EACH (entry, *baseline) {
        entry->signature.path = path_from_here(report, path, entry->signature.path);
        entry->unit = path_from_here(report, path, entry->unit);
    }
    return !error;
}

const char *baseline_unit(Report *report, const UnitOrigin *origin)
{
    return utf8_repair(report->arena, report_repository_path(report, origin->path));
}

const char *baseline_macros(Arena *arena, const UnitOrigin *origin)
{
    StringList flags = {0};
    FOR_EACH (flag, origin->flags)
        if (text_starts_with(*flag, "-D") || text_starts_with(*flag, "-U"))
            VECTOR_PUSH(arena, flags, *flag);
    if (origin->architecture)
        VECTOR_PUSH(arena, flags, origin->architecture);
    // A build's flags are long, and may hold what should not be committed.
    const char *all = text_join(arena, &flags, " ", " ");
    return *all ? text_format(arena, "%08x", (unsigned)XXH3_64bits(all, strlen(all))) : "";
}

static BaselineEntry entry_for(Report *report, const Result *result)
{
    Signature signature = signature_of(report, &result->finding);
    const UnitOrigin *origin = result->origin;
    return (BaselineEntry){.signature = signature,
                           .has_level = true,
                           .level = result->finding.level,
                           .uses = result->uses,
                           .unit = origin ? baseline_unit(report, origin) : signature.path,
                           .macros = origin ? baseline_macros(report->arena, origin) : ""};
}

// What the finding has that the entry does not accept, or NULL.
static const char *news_since(Arena *arena, const BaselineEntry *entry, const BaselineEntry *now)
{
    if (!entry->has_level)
        return NULL;
    if (now->level > entry->level)
        return text_format(arena, "only as a %s", level_name(entry->level));
    FOR_EACH (use, now->uses)
        if (!string_list_contains(&entry->uses, *use))
            return text_format(arena, "not for %s", *use);
    return NULL;
}

typedef VECTOR(const BaselineEntry *) EntryPointers;

static EntryPointers *entries_like(Arena *arena, Map *groups, Signature signature)
{
    const char *key = signature_key(arena, &signature);
    void **group = map_slot(arena, groups, key, strlen(key));
    if (!*group)
        *group = ARENA_NEW(arena, EntryPointers);
    return *group;
}

static const BaselineEntry *take_entry(Arena *arena, EntryPointers *entries, const BaselineEntry *now,
                                       int likeness, bool allows_news)
{
    FOR_EACH (entry, *entries)
        if (signature_likeness(&(*entry)->signature, &now->signature) >= likeness &&
            (allows_news || !news_since(arena, *entry, now))) {
            const BaselineEntry *taken = *entry;
            *entry = entries->items[--entries->count];
            return taken;
        }
    return NULL;
}

// For each of the current entries, the old one that stands for the same finding, or NULL.
static const BaselineEntry **pair_entries(Arena *arena, const Baseline *old, const Baseline *current)
{
    Map groups = {0}, causeless = {0};
    FOR_EACH (entry, *old) {
        // A rule that named no cause when an entry without a level was written may name one now.
        Map *kind = !entry->has_level && !*entry->signature.cause ? &causeless : &groups;
        EntryPointers *group = entries_like(arena, kind, entry->signature);
        VECTOR_PUSH(arena, *group, entry);
    }
    const BaselineEntry **partners = ARENA_ARRAY(arena, const BaselineEntry *, current->count);
    // Findings that changed least take their entries first, so the new one is left over.
    for (int allows_news = 0; old->count && allows_news < 2; allows_news++)
        for (int likeness = 2; likeness >= 0; likeness--)
            for (size_t i = 0; i < current->count; i++) {
                const BaselineEntry *now = &current->items[i];
                Signature bare = now->signature;
                bare.cause = "";
                if (!partners[i])
                    partners[i] = take_entry(arena, entries_like(arena, &groups, now->signature), now,
                                             likeness, allows_news);
                if (!partners[i])
                    partners[i] =
                        take_entry(arena, entries_like(arena, &causeless, bare), now, likeness, allows_news);
            }
    return partners;
}

static Baseline current_entries(Report *report)
{
    Baseline current = {0};
    FOR_EACH (result, report->results)
        VECTOR_PUSH(report->arena, current, entry_for(report, result));
    return current;
}

size_t baseline_apply(Report *report, const Baseline *baseline)
{
    Arena *arena = report->arena;
    if (!baseline->count)
        return 0;
    Baseline current = current_entries(report);
    const BaselineEntry **partners = pair_entries(arena, baseline, &current);
    ResultList left = {0};
    for (size_t i = 0; i < current.count; i++) {
        Result result = report->results.items[i];
        const char *news = partners[i] ? news_since(arena, partners[i], &current.items[i]) : NULL;
        if (news)
            VECTOR_PUSH(arena, result.finding.witness,
                        text_format(arena, "the baseline has this finding, but %s", news));
        if (news || !partners[i])
            VECTOR_PUSH(arena, left, result);
    }
    report->results = left;
    return current.count - left.count;
}

static const char *entry_line(Arena *arena, const BaselineEntry *entry)
{
    const Signature *signature = &entry->signature;
    json_t *uses = entry->uses.count ? json_array() : NULL;
    FOR_EACH (use, entry->uses)
        json_array_append_new(uses, any_bytes_to_json(arena, *use));
    json_t *line = json_pack(ENTRY_FORMAT, "path", signature->path, "rule", signature->rule, "function",
                             signature->function, "code", signature->code, "cause", signature->cause,
                             "context", signature->context);
    json_object_update_new(
        line, json_pack("{ss* so* ss* ss*}", "level", entry->has_level ? level_name(entry->level) : NULL,
                        "uses", uses, "unit", text_equal(entry->unit, signature->path) ? NULL : entry->unit,
                        "macros", *entry->macros ? entry->macros : NULL));
    return dump_json(arena, line, 0);
}

// A run that saw less than the old entry's did must not narrow it.
static BaselineEntry widen(Arena *arena, BaselineEntry old, const BaselineEntry *now)
{
    StringList uses = {0};
    FOR_EACH (use, old.uses)
        VECTOR_PUSH(arena, uses, *use);
    FOR_EACH (use, now->uses)
        if (!string_list_contains(&old.uses, *use))
            VECTOR_PUSH(arena, uses, *use);
    words_sort(&uses);
    old.uses = old.has_level ? uses : old.uses;
    old.level = now->level > old.level ? now->level : old.level;
    return old;
}

const char *baseline_write(Report *report, const Baseline *old, size_t *kept_count)
{
    Arena *arena = report->arena;
    Baseline current = current_entries(report);
    const BaselineEntry **partners = pair_entries(arena, old, &current);
    bool *is_paired = ARENA_ARRAY(arena, bool, old->count);
    StringList lines = {0};
    for (size_t i = 0; i < current.count; i++) {
        if (partners[i])
            is_paired[partners[i] - old->items] = true;
        if (partners[i] && partners[i]->is_out_of_sight)
            current.items[i] = widen(arena, *partners[i], &current.items[i]);
        VECTOR_PUSH(arena, lines, entry_line(arena, &current.items[i]));
    }
    FOR_EACH (entry, *old)
        if (entry->is_out_of_sight && !is_paired[entry - old->items])
            VECTOR_PUSH(arena, lines, entry_line(arena, entry));
    *kept_count = lines.count - current.count;
    words_sort(&lines);
    return text_format(arena, "{\n  \"version\": %d,\n  \"findings\": [\n%s%s%s  ]\n}\n", BASELINE_VERSION,
                       lines.count ? "    " : "", text_join(arena, &lines, ",\n    ", ",\n    "),
                       lines.count ? "\n" : "");
}
