// The tpverify command as a user without a GPU meets it.
#include <stdlib.h>

#include "runtime-verify/findings/findings.h"
#include "tests/harness/program.h"

#define SAMPLE SOURCE_DIRECTORY "/runtime-verify/tests/samples/findings-v1.sarif"

static Run run_tpverify(const char *arguments)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    return run_line(text_format(test_arena(), "'" BUILD_DIRECTORY "/tpverify' %s", arguments));
}

static void put_result(const char *result)
{
    put_file("f.sarif", text_format(test_arena(), "{\"runs\": [{\"results\": [%s]}]}", result));
}

START_TEST(without_a_gpu_the_findings_and_their_status_stay)
{
    put_file("f.sarif", get_file(SAMPLE));
    Run run = run_tpverify("f.sarif -o f.sarif");
    ASSERT_STATUS(run, 1);
    ASSERT_HAS(run.out, "kernels.cu:17:1: warning: a static template");
    ck_assert_uint_eq(count_occurrences(run.out, "   not-run: there is no "), 10);
    ASSERT_HAS(run.errors, "0 confirmed, 0 not reproduced, 10 not run");

    json_t *before = parse_json(get_file(SAMPLE)), *after = parse_json(get_file("f.sarif"));
    json_t *results = json_object_get(json_array_get(json_object_get(after, "runs"), 0), "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *properties = json_object_get(json_array_get(results, i), "properties");
        ck_assert_str_eq(member_text(json_object_get(properties, "verdict"), "status", ""), "not-run");
        json_object_del(properties, "verdict");
    }
    ck_assert(json_equal(before, after));
}
END_TEST

START_TEST(notes_and_no_findings_pass)
{
    put_result("");
    ASSERT_STATUS(run_tpverify("f.sarif"), 0);
    put_result("{\"level\": \"note\"}");
    Run run = run_tpverify("--quiet f.sarif");
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.out, "");
}
END_TEST

static const char *const odd_results[][2] = {
    {"7", "has no properties.replay"},
    {"{\"message\": {\"text\": \"\\u001b[2J\"}}", "<U+001B>[2J"},
    {"{\"properties\": {\"replay\": {\"version\": 2}}}", "has version 2"},
    {"{\"properties\": {\"replay\": {\"version\": 1, \"kind\": \"new\"}}}", "does not know the kind 'new'"},
    {"{\"properties\": {\"replay\": {\"version\": 1, \"kind\": \"pending-copy\"}}}", "lacks a site"},
};

START_TEST(an_odd_result_costs_only_its_verdict)
{
    put_result(odd_results[_i][0]);
    Run run = run_tpverify("f.sarif -o out.sarif");
    ASSERT_STATUS(run, 1);
    ASSERT_HAS(run.out, odd_results[_i][1]);
}
END_TEST

static const char *const mistakes[][2] = {
    {"", "name a file of findings"},
    {"missing.sarif", "missing.sarif: No such file"},
    {"text", "this is not JSON"},
    {"other.json", "this is not SARIF"},
    {"f.sarif --all-sites", "lists no launches"},
    {"f.sarif --fast", "unknown option '--fast'"},
    {"f.sarif -o", "a value is missing after '-o'"},
    {"f.sarif -o no/folder/out", "cannot write no/folder/out"},
    {"f.sarif --root nowhere", "nowhere: there is no such folder"},
    {"f.sarif --timeout 0", "whole seconds, not '0'"},
    {"f.sarif text", "there is also 'text'"},
    {"run", "needs a program"},
    {"run --sync-debug-mode loud -- true", "not 'loud'"},
    {"run -- ./missing", "cannot run './missing'"},
    {"--cuda-path nowhere nvcc a.cu", "nvcc was not found"},
};

START_TEST(a_mistake_is_named)
{
    put_result("");
    put_file("text", "hello");
    put_file("other.json", "{}");
    Run run = run_tpverify(mistakes[_i][0]);
    ASSERT_STATUS(run, 2);
    ASSERT_HAS(run.errors, mistakes[_i][1]);
}
END_TEST

START_TEST(a_program_keeps_its_arguments_and_status)
{
    Run run = run_tpverify("run --sync-debug-mode warn -- sh -c 'echo \"$0\"; exit 7' '-o; $(x)'");
    ASSERT_STATUS(run, 7);
    ck_assert_str_eq(run.out, "-o; $(x)\n");
    ASSERT_HAS(run.errors, "did not start CUDA");
    ASSERT_STATUS(run_tpverify("run --timeout 1 sleep 600"), 124);
}
END_TEST

START_TEST(another_profiler_is_named)
{
    setenv("CUDA_INJECTION64_PATH", "/opt/profiler.so", 1);
    Run run = run_tpverify("run --sync-debug-mode error -- true");
    ASSERT_STATUS(run, 2);
    ASSERT_HAS(run.errors, "another profiler holds CUPTI");
}
END_TEST

START_TEST(a_run_keeps_a_weightier_verdict)
{
    put_result(
        "{\"properties\": {\"verdict\": {\"status\": \"confirmed\", \"evidence\": \"seen\", \"block\": 3},"
        "\"replay\": {\"version\": 1, \"kind\": \"warp\", \"sites\": [{}]}}}");
    Run run = run_tpverify("run --findings f.sarif -o f.sarif -- true");
    ASSERT_HAS(run.out, "confirmed: seen");
    ASSERT_HAS(get_file("f.sarif"), "\"block\": 3");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, without_a_gpu_the_findings_and_their_status_stay);
    tcase_add_test(tests, notes_and_no_findings_pass);
    tcase_add_loop_test(tests, an_odd_result_costs_only_its_verdict, 0, COUNT_OF(odd_results));
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_program_keeps_its_arguments_and_status);
    tcase_add_test(tests, another_profiler_is_named);
    tcase_add_test(tests, a_run_keeps_a_weightier_verdict);
}
