// Runs tpcheck on each folder below fixtures/, and holds the findings against the labels in the files:
//
//   // expect: RULE           a warning or error has this line as its location or as a related location
//   // expect: RULE (LEVEL)   the same at that level, which may be "note"
//   // allow: RULE            such a finding is neither required nor a false alarm
//
// Any other warning or error is a false alarm. TPCHECK_TEST_OPTIONS adds options, such as --no-toolkit, and
// TPCHECK_TEST_FOLDER leaves only the folders whose paths hold that text.
#include <stdlib.h>
#include <string.h>

#include "project/source_scan.h"
#include "report/json.h"
#include "report/report.h"
#include "rules/rules.h"
#include "support/files.h"
#include "support/path.h"
#include "support/text.h"
#include "support/words.h"
#include "tests/harness/program.h"

#define FIXTURES SOURCE_DIRECTORY "/fixtures"

typedef struct {
    const char *path, *rule;
    const char *level; // NULL for a warning or an error
    unsigned line;
    bool is_required, is_met;
} Label;
typedef VECTOR(Label) Labels;

static StringList sources_in(Arena *arena, const char *folder)
{
    StringList names, sources = {0};
    folder_list(arena, folder, &names);
    FOR_EACH (name, names)
        if (file_kind(*name) != FILE_OTHER)
            VECTOR_PUSH(arena, sources, path_resolve(arena, folder, *name));
    return sources;
}

static void find_folders(Arena *arena, const char *folder, StringList *folders)
{
    const char *wanted = getenv("TPCHECK_TEST_FOLDER");
    if (sources_in(arena, folder).count && (!wanted || strstr(folder + strlen(FIXTURES), wanted)))
        VECTOR_PUSH(arena, *folders, folder);
    StringList names;
    folder_list(arena, folder, &names);
    FOR_EACH (name, names)
        if (file_is_folder(path_join(arena, folder, *name)))
            find_folders(arena, path_join(arena, folder, *name), folders);
}

static void read_line_labels(const char *text, const char *path, unsigned line, Labels *labels)
{
    Arena *arena = test_arena();
    while ((text = strstr(text, "//"))) {
        text += strspn(text, "/ ");
        Label label = {.path = path, .line = line, .is_required = text_starts_with(text, "expect:")};
        if (!label.is_required && !text_starts_with(text, "allow:"))
            continue;
        text = strchr(text, ':') + 1;
        text += strspn(text, " ");
        label.rule = text_copy_bytes(arena, text, strspn(text, "abcdefghijklmnopqrstuvwxyz-"));
        ck_assert_msg(rule_named(label.rule), "%s:%u: no rule is named '%s'", path, line, label.rule);
        text += strlen(label.rule);
        Level level = LEVEL_NOTE;
        const char *word =
            text_starts_with(text, " (") ? text_copy_bytes(arena, text + 2, strcspn(text + 2, ")")) : "";
        label.level = level_named(word, &level) ? word : NULL;
        VECTOR_PUSH(arena, *labels, label);
    }
}

static void read_labels(const char *path, Labels *labels)
{
    char *rest = text_copy(test_arena(), get_file(path));
    unsigned number = 0;
    for (const char *line; (line = strsep(&rest, "\n"));)
        read_line_labels(line, path, ++number, labels);
}

static const char *path_of(const json_t *location)
{
    return string_at(location, "physicalLocation.artifactLocation.uri");
}

static unsigned line_of(const json_t *location)
{
    return (unsigned)json_integer_value(member_at(location, "physicalLocation.region.startLine"));
}

static bool points_at(const json_t *locations, const Label *label)
{
    for (size_t i = 0; i < json_array_size(locations); i++) {
        const json_t *location = json_array_get(locations, i);
        if (line_of(location) == label->line &&
            text_equal(path_name(path_of(location)), path_name(label->path)))
            return true;
    }
    return false;
}

// Marks the labels that the result meets, and returns whether any label accounts for it.
static bool match(const json_t *result, const Labels *labels)
{
    const char *level = string_at(result, "level");
    bool is_labelled = text_equal(level, "note");
    FOR_EACH (label, *labels) {
        if (!text_equal(label->rule, string_at(result, "ruleId")) ||
            !(points_at(member_at(result, "locations"), label) ||
              points_at(member_at(result, "relatedLocations"), label)))
            continue;
        label->is_met |= label->level ? text_equal(label->level, level) : !text_equal(level, "note");
        is_labelled |= !text_equal(label->level, "note");
    }
    return is_labelled;
}

START_TEST(findings_match_labels)
{
    Arena *arena = test_arena();
    StringList folders = {0}, words = {0};
    find_folders(arena, FIXTURES, &folders);
    ck_assert_msg((size_t)_i < folders.count, "there are no fixtures");
    const char *options = getenv("TPCHECK_TEST_OPTIONS");
    VECTOR_PUSH(arena, words, TPCHECK_PROGRAM);
    words_split(arena, text_format(arena, "--format sarif --notes --no-database %s", options ? options : ""),
                &words);
    Labels labels = {0};
    StringList sources = sources_in(arena, folders.items[_i]);
    FOR_EACH (path, sources) {
        VECTOR_PUSH(arena, words, *path);
        read_labels(*path, &labels);
    }
    Run run = run_words(words);
    ck_assert_msg(run.status < 2, "%s: status %d:\n%.3000s", folders.items[_i], run.status, run.errors);

    Text faults = {.arena = arena};
    const json_t *results = member_at(parse_json(run.out), "runs.0.results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i), *location = member_at(result, "locations.0");
        if (!match(result, &labels))
            text_append(&faults, "\n%s:%u: false alarm: %s (%s)", path_of(location), line_of(location),
                        string_at(result, "ruleId"), string_at(result, "level"));
    }
    FOR_EACH (label, labels)
        if (label->is_required && !label->is_met)
            text_append(&faults, "\n%s:%u: missed: %s %s", label->path, label->line, label->rule,
                        label->level ? label->level : "");
    ck_assert_msg(!faults.length, "%.6000s", text_string(&faults));
}
END_TEST

void add_tests(TCase *tests)
{
    Arena *arena = arena_create();
    StringList folders = {0};
    find_folders(arena, FIXTURES, &folders);
    tcase_add_loop_test(tests, findings_match_labels, 0, folders.count ? (int)folders.count : 1);
    arena_destroy(arena);
}
