// The output formats, on reports made by hand. The snapshots hold the wording; the assertions hold the facts.
#include <string.h>

#include "report/duplicates.h"
#include "report/fingerprint.h"
#include "report/sarif.h"
#include "report/writers.h"
#include "support/text.h"
#include "tests/harness/program.h"
#include "tests/harness/samples.h"

static Report *full_report(void)
{
    Arena *arena = test_arena();
    const char *name = "src/blur, 100%.cu";
    put_file(name, "__device__ void wait_for_tile()\n{\n    __syncthreads();\n}\n"
                   "__global__ void blur(float *data, int n)\n{\n"
                   "    for (int i = threadIdx.x; i < n; i += blockDim.x)\n        wait_for_tile();\n}\n");
    Report *report = sample_report();
    while (!text_equal(report->rules.items[0].id, "divergent-barrier"))
        report->rules.items++;
    report->rules.count = 1;
    report->rules.items[0].page = "# divergent-barrier\n\nEvery thread must\nreach a barrier.\n\nMore.\n";
    Finding *finding = sample_finding(report, sample_location(report, name, "__syncthreads()", 0));
    finding->level = LEVEL_ERROR;
    finding->function = "wait_for_tile";
    sample_remark(&finding->remarks, sample_location(report, name, "i < n", 0), "data[i] ends the loop",
                  true);
    sample_remark(&finding->calls, sample_location(report, name, "wait_for_tile()", 1), "called here", false);
    VECTOR_PUSH(arena, finding->witness, "with 256 threads per block and n = 1000, on trip 4:");
    VECTOR_PUSH(arena, finding->witness, "███████▒  threads 0-231 arrive, 232-255 do not");
    finding->help = "guard the work with 'if (i < n) { ... }'";
    finding->replay = text_format(arena, "{\"kind\": \"barrier\", \"sites\": [{\"file\": \"%s\"}]}",
                                  finding->location.path);
    UnitOrigin *origin = ARENA_NEW(arena, UnitOrigin);
    *origin = (UnitOrigin){finding->location.path, split_words("-DN=4"), "sm_90"};
    report->results.items[0].origin = origin;
    report->results.items[0].verdict = (Verdict){"confirmed", "232 of 256 threads arrived", NULL};
    coverage_add(
        arena, &report->coverage,
        (CoveredSite){.location = finding->location, .kind = SITE_BARRIER, .outcome = OUTCOME_CHECKED});
    report_notice(report, NOTICE_BAD_SUPPRESSION, (Location){.path = finding->location.path},
                  "no rule is named so");
    Location before = sample_location(report, name, "wait_for_tile()", 1);
    before.end_column = before.column;
    TextFix fix = {.description = "wait first"};
    VECTOR_PUSH(arena, fix.replacements, (Replacement){before, "wait(); "});
    VECTOR_PUSH(arena, report->results.items[0].fixes, fix);
    finding->configuration = "-DFAST";
    fingerprint_results(report);
    return report;
}

static const char *replaced(const char *text, const char *part, const char *replacement)
{
    Text result = {.arena = test_arena()};
    for (const char *found; (found = strstr(text, part)); text = found + strlen(part))
        text_append(&result, "%.*s%s", (int)(found - text), text, replacement);
    text_append(&result, "%s", text);
    return text_string(&result);
}

START_TEST(each_format_keeps_its_wording)
{
    Report *report = full_report();
    assert_snapshot("finding.txt", write_text(report, false));
    assert_snapshot("finding-in-color.txt", replaced(write_text(report, true), "\033", "\\e"));
    assert_snapshot("finding.github", write_github(report));
    assert_snapshot("finding.gitlab.json", write_gitlab(report));
    const char *sarif = replaced(write_sarif(report), test_folder(), "/repository");
    assert_snapshot("finding.sarif", replaced(sarif, TPCHECK_VERSION, "0.0.0"));
}
END_TEST

START_TEST(sarif_has_what_github_and_tpverify_need)
{
    const json_t *run = member_at(parse_json(write_sarif(full_report())), "runs.0");
    const json_t *result = member_at(run, "results.0");
    ck_assert_str_eq(string_at(run, "tool.driver.rules.0.fullDescription.text"),
                     "Every thread must reach a barrier.");
    ck_assert_str_eq(string_at(result, "locations.0.physicalLocation.artifactLocation.uri"),
                     "src/blur%2C%20100%25.cu");
    ASSERT_HAS(string_at(result, "message.text"), "[data\\[i\\] ends the loop](1)");
    ck_assert_uint_eq(json_array_size(member_at(result, "codeFlows.0.threadFlows.0.locations")), 2);
    ck_assert_str_eq(string_at(result, "properties.replay.sites.0.file"), "src/blur, 100%.cu");
    ck_assert_str_eq(string_at(result, "properties.replay.unit.flags.0"), "-DN=4");
    ck_assert_str_eq(string_at(result, "properties.verdict.status"), "confirmed");
}
END_TEST

START_TEST(sarif_that_is_read_back_gives_the_same_in_each_format)
{
    Report *report = full_report(), *again = sample_report();
    again->rules = report->rules;
    put_file("run.sarif", write_sarif(report));
    ck_assert(sarif_read(again, "run.sarif"));
    ck_assert_str_eq(write_text(again, false), write_text(report, false));
    ck_assert_str_eq(write_github(again), write_github(report));
    ck_assert_str_eq(write_gitlab(again), write_gitlab(report));
    ck_assert(text_equal(write_sarif(again), write_sarif(report)));
}
END_TEST

START_TEST(workflow_commands_escape_their_separators)
{
    Report *report = full_report();
    report->results.items[0].finding.message = "50%\n::error::injected";
    const char *text = write_github(report);
    ASSERT_HAS(text, "::error file=src/blur%2C 100%25.cu,line=3,endLine=3,col=5,endColumn=20,");
    ASSERT_HAS(text, "::50%25<U+000A>::error::injected%0A");
    ck_assert_uint_eq(count_occurrences(text, "\n"), 2);
}
END_TEST

static Report *report_on_line(const char *line)
{
    put_file("a.cu", line);
    Report *report = sample_report();
    sample_finding(report, sample_location(report, "a.cu", "sync()", 0));
    fingerprint_results(report);
    return report;
}

START_TEST(carets_follow_tabs_and_wide_characters)
{
    const char *text = write_text(report_on_line("\t/* 漢字 e\xCC\x81 */\tsync();\n"), false);
    ASSERT_HAS(text, "a.cu:1:14: ");
    ASSERT_HAS(text, "    1 |     /* 漢字 e\xCC\x81 */    sync();\n      |                     ^~~~~~\n");
}
END_TEST

START_TEST(a_long_line_is_cut_around_the_caret)
{
    const char *text =
        write_text(report_on_line(text_format(test_arena(), "%*ssync();%*s;", 5000, "", 5000, "")), false);
    ck_assert_uint_lt(strlen(text), 400);
    ASSERT_HAS(text, text_format(test_arena(), "| ...%*ssync();", 40, ""));
    ASSERT_HAS(text, text_format(test_arena(), "| %*s^~~~~~\n", 43, ""));
}
END_TEST

START_TEST(no_control_character_or_bad_byte_gets_out)
{
    Report *report = report_on_line("/* \033[2J \xE2\x80\x8F \xC2\x9B caf\xE9 */ sync();\n");
    report->results.items[0].finding.message = "\033]0;title\a \xFF \xC2\x9B";
    const char *outputs[] = {write_text(report, false), write_github(report), write_sarif(report),
                             write_gitlab(report)};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        ck_assert_ptr_null(strpbrk(outputs[i], "\033\a\xFF"));
        ASSERT_LACKS(outputs[i], "\xE2\x80\x8F");
        ASSERT_LACKS(outputs[i], "\xC2\x9B");
    }
    ASSERT_HAS(outputs[0], "/* <U+001B>[2J <U+200F> <U+009B> café */");
    ASSERT_HAS(string_at(parse_json(outputs[2]), "runs.0.results.0.message.text"), "\033]0;title\a ÿ");
}
END_TEST

START_TEST(the_line_hash_is_githubs)
{
    // Vectors from the tests of github/codeql-action.
    put_file("empty.cu", "");
    put_file("lines.cu", " a\r\nb\r\n  \t\tc\r\n d");
    Report *report = sample_report();
    const char *lines = sample_location(report, "lines.cu", "a", 0).path;
    ck_assert_str_eq(fingerprint_line(&report->sources, "empty.cu", 1), "c129715d7a2bc9a3:1");
    ck_assert_str_eq(fingerprint_line(&report->sources, lines, 1), "271789c17abda88f:1");
    ck_assert_str_eq(fingerprint_line(&report->sources, lines, 4), "a23a3dc5e078b07b:1");
}
END_TEST

START_TEST(duplicates_keep_the_best_and_gain_the_others_places)
{
    put_file("a.cu", "one\ntwo\nthree\nfour\nsync()\n");
    Report *report = sample_report();
    const struct {
        Sight sight;
        Level level;
        const char *word;
    } duplicates[] = {{SIGHT_KERNEL, LEVEL_ERROR, "one"},
                      {SIGHT_LAUNCH, LEVEL_NOTE, "two"},
                      {SIGHT_LAUNCH, LEVEL_WARNING, "three"},
                      {SIGHT_LAUNCH, LEVEL_WARNING, "three"}};
    for (size_t i = 0; i < COUNT_OF(duplicates); i++) {
        Finding *finding = sample_finding(report, sample_location(report, "a.cu", "sync()", 0));
        finding->sight = duplicates[i].sight;
        finding->level = duplicates[i].level;
        sample_remark(&finding->remarks, sample_location(report, "a.cu", duplicates[i].word, 0), "here",
                      false);
    }
    sample_finding(report, sample_location(report, "a.cu", "four", 0));
    merge_duplicates(report->arena, &report->results);
    ck_assert_uint_eq(report->results.count, 2);
    const Finding *merged = &report->results.items[1].finding;
    ck_assert_int_eq(merged->level, LEVEL_WARNING);
    ck_assert_uint_eq(merged->remarks.count, 2);
    ck_assert_uint_eq(merged->remarks.items[0].location.line, 3);
    ck_assert_uint_eq(merged->remarks.items[1].location.line, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_format_keeps_its_wording);
    tcase_add_test(tests, sarif_has_what_github_and_tpverify_need);
    tcase_add_test(tests, sarif_that_is_read_back_gives_the_same_in_each_format);
    tcase_add_test(tests, workflow_commands_escape_their_separators);
    tcase_add_test(tests, carets_follow_tabs_and_wide_characters);
    tcase_add_test(tests, a_long_line_is_cut_around_the_caret);
    tcase_add_test(tests, no_control_character_or_bad_byte_gets_out);
    tcase_add_test(tests, the_line_hash_is_githubs);
    tcase_add_test(tests, duplicates_keep_the_best_and_gain_the_others_places);
}
