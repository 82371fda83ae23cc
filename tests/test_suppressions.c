// NOLINT comments and baselines, on reports made by hand.
#include <string.h>

#include "report/baseline.h"
#include "report/suppressions.h"
#include "support/text.h"
#include "tests/harness/program.h"
#include "tests/harness/samples.h"

static const struct {
    const char *text;
    bool is_covered;
    size_t mistakes, stale;
} comments[] = {
    {"sync(); // NOLINT", true, 0, 0},
    {"sync(); /* NOLINT(divergent-barrier): on purpose */", true, 0, 0},
    {"sync(); // NOLINT(bugprone-x, divergent-barrier)", true, 0, 0},
    {"sync(); // NOLINT(divergent-*)", true, 0, 0},
    {"sync(); // NOLINT(tpcheck-*)", true, 0, 0},
    {"sync(); // NOLINT (bugprone-x)", true, 0, 0},
    {"sync(); // NOLINT(*,-divergent-barrier)", false, 0, 0},
    {"sync(); // NOLINT()", false, 0, 0},
    {"sync(); // NOLINT(bugprone-x)", false, 0, 0},
    {"sync(); // NOLINT(implicit-sync)", false, 0, 1},
    {"sync(); // NOLINT(implicit-sync,divergent-barrier)", true, 0, 1},
    {"sync(); // NOLINT(divergent-barier)", false, 1, 0},
    {"sync(); // NOLINTED", false, 0, 0},
    {"sync(); puts(\"// NOLINT\");", false, 0, 0},
    {"sync(); puts(R\"x(\" // NOLINT )x\");", false, 0, 0},
    {"sync(); f(1'000, '\"'); // NOLINT", true, 0, 0},
    {"// NOLINTNEXTLINE(divergent-barrier)\r\nsync();", true, 0, 0},
    {"// NOLINTNEXTLINE(divergent-barrier)\n\nsync();", false, 0, 1},
    {"// NOLINT\nsync();", false, 0, 0},
    {"// NOLINTBEGIN(divergent-barrier)\nsync();\n// NOLINTEND(divergent-barrier)", true, 0, 0},
    {"// NOLINTBEGIN(divergent-barrier)\n// NOLINTEND(divergent-barrier)\nsync();", false, 0, 1},
    {"// NOLINTBEGIN\n// NOLINTBEGIN\n// NOLINTEND\nsync();\n// NOLINTEND", true, 0, 0},
    {"// NOLINTBEGIN(divergent-barrier)\nsync();\n// NOLINTEND", false, 2, 0},
    {"// NOLINTBEGIN(bugprone-x)\nsync();", false, 0, 0},
    {"if (cause) // NOLINT(divergent-barrier)\nsync();", true, 0, 0},
    {"if (cause) // NOLINT(divergent-barrier)\nsync(); // NOLINT(divergent-barrier)", true, 0, 0},
    {"sync();\nother(); // NOLINT(divergent-barrier)", false, 0, 1},
};

START_TEST(comments_cover_what_they_name)
{
    put_file("a.cu", text_format(test_arena(), "%s\n\nif (cause) other();\n", comments[_i].text));
    Report *report = sample_report();
    Finding *finding = sample_finding(report, sample_location(report, "a.cu", "sync()", 0));
    sample_remark(&finding->remarks, sample_location(report, "a.cu", "cause", 0), "the condition", true);
    sample_remark(&finding->remarks, sample_location(report, "a.cu", "other()", 0), "the rest wait here",
                  false);
    Suppressions suppressions = {.report = report};
    ck_assert_msg(suppressions_cover(&suppressions, finding) == comments[_i].is_covered, "%s",
                  comments[_i].text);
    StringList running = split_words("divergent-barrier implicit-sync");
    suppressions_report_stale(&suppressions, finding->location.path, &running);
    ck_assert_uint_eq(report_count_notices(report, NOTICE_BAD_SUPPRESSION), comments[_i].mistakes);
    ck_assert_uint_eq(report_count_notices(report, NOTICE_STALE_SUPPRESSION), comments[_i].stale);
}
END_TEST

static const char original[] = "void kernel() {\n  load(a);\n  if (t < 4) sync();\n  store(a);\n}\n";

// One finding for each sync(), with the condition as its cause.
static Report *report_for(const char *text, const char *cause)
{
    put_file("a.cu", text);
    Report *report = sample_report();
    for (size_t i = 0; i < count_occurrences(text, "sync()"); i++) {
        Finding *finding = sample_finding(report, sample_location(report, "a.cu", "sync()", (int)i));
        sample_remark(&finding->remarks, sample_location(report, "a.cu", cause, (int)i), "the condition",
                      true);
    }
    return report;
}

static size_t apply_sample(Report *report)
{
    Baseline baseline = {0};
    ck_assert(baseline_read(report, SOURCE_DIRECTORY "/tests/samples/baseline-v1.json", &baseline));
    return baseline_apply(report, &baseline);
}

START_TEST(a_baseline_keeps_the_members_of_its_version)
{
    const char *sample = get_file(SOURCE_DIRECTORY "/tests/samples/baseline-v1.json");
    ASSERT_HAS(baseline_write(report_for(original, "t < 4"), &(Baseline){0}, &(size_t){0}),
               text_format(test_arena(), "%.*s, \"level\": \"warning\"}", (int)strcspn(sample, "}"), sample));
}
END_TEST

START_TEST(a_baseline_survives_moving_and_reformatting)
{
    Report *report = report_for(
        "// new\r\n\r\nvoid kernel()\r\n{\r\n\tother();\r\n\tif (t<4) { // why\r\n\t\tsync();\r\n\t}\r\n}",
        "t<4");
    ck_assert_uint_eq(apply_sample(report), 1);
    ck_assert_uint_eq(report->results.count, 0);
}
END_TEST

START_TEST(the_new_one_of_two_equal_bugs_shows)
{
    Report *report =
        report_for("void kernel() {\n  if (t < 4) sync();\n  first();\n}\nvoid kernel() {\n  load(a);\n"
                   "  if (t < 4)\n    sync();\n  store(a);\n}\n",
                   "t < 4");
    ck_assert_uint_eq(apply_sample(report), 1);
    ck_assert_uint_eq(report->results.count, 1);
    ck_assert_uint_eq(report->results.items[0].finding.location.line, 2);
}
END_TEST

START_TEST(another_cause_is_another_bug)
{
    ck_assert_uint_eq(apply_sample(report_for("void kernel() { if (t % 2) sync(); }", "t % 2")), 0);
}
END_TEST

START_TEST(a_broken_baseline_is_named)
{
    const char *const cases[][2] = {
        {"{\n\"version\": 1,\n<<<<<<< HEAD\n", "not valid JSON"},
        {"{\"version\": 2, \"findings\": []}", "has version 2"},
        {"[]", "not a baseline"},
        {"{\"version\": 1, \"findings\": [{\"path\": \"a.cu\"}]}", "finding 1 of the baseline is damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("baseline.json", cases[i][0]);
        Report *report = sample_report();
        ck_assert(!baseline_read(report, "baseline.json", &(Baseline){0}));
        ASSERT_HAS(report->notices.items[0].message, cases[i][1]);
        ck_assert_uint_eq(report->notices.items[0].location.line, i == 0 ? 3 : 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_baseline_keeps_the_members_of_its_version);
    tcase_add_test(tests, a_baseline_survives_moving_and_reformatting);
    tcase_add_test(tests, the_new_one_of_two_equal_bugs_shows);
    tcase_add_test(tests, another_cause_is_another_bug);
    tcase_add_test(tests, a_broken_baseline_is_named);
    tcase_add_loop_test(tests, comments_cover_what_they_name, 0, COUNT_OF(comments));
}
