// tpcheck as its users run it: inputs, outputs, exit statuses, settings, shards and --verify.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/json.h"
#include "rules/rules.h"
#include "support/files.h"
#include "support/text.h"
#include "tests/harness/program.h"
#include "tests/harness/samples.h"

static Run check(const char *arguments)
{
    return run_tpcheck(text_format(test_arena(), "--no-toolkit %s", arguments));
}

START_TEST(findings_go_to_the_output_and_the_summary_does_not)
{
    put_file("bad.cu", BUGGY_KERNEL("kernel"));
    put_file("good.cu", CLEAN_KERNEL("kernel"));
    Run run = check("bad.cu good.cu ./bad.cu");
    ASSERT_STATUS(run, 1);
    ck_assert(text_starts_with(run.out, "bad.cu:4:9: warning: "));
    ck_assert_uint_eq(count_occurrences(run.out, "[divergent-barrier]"), 1);
    ck_assert_str_eq(run.errors,
                     "tpcheck: 1 warning; checked 2 of 2 barriers and 2 of 2 kernels in 2 files\n");
    ASSERT_LACKS(run.out, "\033");
    ASSERT_HAS(check("bad.cu --color always").out, "\033[1;35mwarning:");
    run = check("-q good.cu");
    ck_assert(run.status == 0 && !*run.out && !*run.errors);
    ASSERT_STATUS(check("bad.cu --fail-on error"), 0);
    ASSERT_STATUS(check("bad.cu --ignore divergent-barrier"), 0);
    ASSERT_STATUS(check("bad.cu --select implicit-sync"), 0);
    ASSERT_HAS(check("bad.cu --dump-ir").out, "kernel");
}
END_TEST

START_TEST(a_bad_input_gets_one_line_and_the_rest_is_checked)
{
    put_file("bad.cu", BUGGY_KERNEL("kernel"));
    Run run = check("gone.cu bad.cu --fail-on never --format sarif -o out.sarif");
    ASSERT_STATUS(run, 2);
    ASSERT_HAS(run.errors, "gone.cu: error: not checked: No such file or directory\n");
    ASSERT_HAS(run.errors, "1 file could not be checked");
    const json_t *log = parse_json(get_file("out.sarif"));
    ck_assert_uint_eq(json_array_size(member_at(log, "runs.0.results")), 1);
    ck_assert(json_is_false(member_at(log, "runs.0.invocations.0.executionSuccessful")));
    const char *const mistakes[] = {"--no-toolkit",     "--bogus bad.cu",          "bad.cu -o gone/out",
                                    "-o bad.cu bad.cu", "--cuda-path gone bad.cu", "--no-toolkit -p gone"};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        run = run_tpcheck(mistakes[i]);
        ASSERT_STATUS(run, 2);
        ck_assert_msg(count_occurrences(run.errors, "\n") == 1 && !*run.out, "%s", run.errors);
    }
    ck_assert_str_eq(get_file("bad.cu"), BUGGY_KERNEL("kernel"));
}
END_TEST

START_TEST(a_lost_site_is_named_and_fails_a_strict_run)
{
    put_file("a.cu", "__global__ void kernel(int *p) { for (int i = 0 i < ; ) ] { __syncthreads(); } }\n");
    Run run = check("a.cu -q --format sarif");
    ASSERT_STATUS(run, 1);
    ASSERT_HAS(check("a.cu").out, "a.cu:1:61: warning: __syncthreads was not checked");
    const json_t *log = parse_json(run.out);
    ck_assert_int_eq(json_integer_value(member_at(log, "runs.0.properties.coverage.barriers.lost")), 1);
    ASSERT_STATUS(check("a.cu --strict"), 2);
}
END_TEST

START_TEST(help_version_and_explain_answer)
{
    assert_snapshot("help.txt", run_tpcheck("--help").out);
    ck_assert(text_starts_with(run_tpcheck("--version").out, "tpcheck " TPCHECK_VERSION "\n"));
    ASSERT_HAS(run_tpcheck("explain").out, "unsafe-grid-barrier");
    ck_assert_str_eq(run_tpcheck("explain divergent-barrier").out,
                     rule_page(rule_named("divergent-barrier")));
    ASSERT_STATUS(run_tpcheck("explain cudaMemcpy"), 0);
    ASSERT_STATUS(run_tpcheck("explain nothing_of_the_kind"), 2);
}
END_TEST

START_TEST(a_folder_gives_its_cuda_files_and_no_build_output)
{
    const char *const wanted[] = {"a.cu", "deep/b.cuh", "c.hpp", "d.cpp"};
    const char *const unwanted[] = {".git/e.cu", "out/f.cu", "env/g.cu", "h.txt"};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        put_file(wanted[i], BUGGY_KERNEL("kernel"));
        put_file(unwanted[i], BUGGY_KERNEL("kernel"));
    }
    put_file("out/CMakeCache.txt", "");
    put_file("env/pyvenv.cfg", "");
    put_file("plain.cpp", "int main() { return 0; }\n");
    ck_assert(symlink("..", "deep/loop") == 0 && symlink("a.cu", "same.cu") == 0);
    ASSERT_HAS(check(".").errors, "4 warnings; checked 4 of 4 barriers and 4 of 4 kernels in 4 files");
    ASSERT_HAS(check("out").errors, "1 warning");
    ck_assert_int_eq(chdir("deep"), 0);
    ASSERT_HAS(check("../a.cu").out, "../a.cu:4:9:");
    ASSERT_HAS(check("b.cuh --format sarif").out, "\"uri\": \"deep/b.cuh\"");
}
END_TEST

START_TEST(a_header_is_reported_once_and_not_parsed_again)
{
    put_file("shared.cuh", CONDITIONAL_KERNEL);
    put_file("part.cu", "__device__ int part() { return only_the_includer_declares; }\n");
    put_file("a.cu", DIVERGENT
             "#include \"shared.cuh\"\nconst int only_the_includer_declares = 1;\n#include \"part.cu\"\n");
    put_file("b.cu", DIVERGENT "#include \"shared.cuh\"\n");
    Run run = check(". --stats");
    ck_assert_uint_eq(count_occurrences(run.out, "[divergent-barrier]"), 1);
    ASSERT_HAS(run.errors, "2 parsed, 0 from the cache, 2 checked where they are included");
}
END_TEST

// Alone, the kernel could get any block size; its one launch gives every thread the barrier.
static void put_kernel_that_its_launch_clears(void)
{
    put_file("kernel.cuh", BUGGY_KERNEL("kernel") "#if 0\n" CLEAN_KERNEL("unused") "#endif\n");
    put_file("main.cu", "#include \"kernel.cuh\"\nvoid run(float *data) { kernel<<<1, 16>>>(data); }\n");
}

START_TEST(the_unit_with_the_best_sight_decides)
{
    put_kernel_that_its_launch_clears();
    ASSERT_STATUS(check("kernel.cuh"), 0);
    Run run = check(". --stats");
    ASSERT_STATUS(run, 0);
    ASSERT_HAS(run.errors, "kernel.cuh:12:5: note: __syncthreads was not checked");
    ASSERT_HAS(run.errors, "checked 1 of 2 barriers and 1 of 1 kernel in 2 files");
    ASSERT_STATUS(check(". --strict"), 0);
}
END_TEST

START_TEST(a_launch_of_one_kernel_does_not_clear_another)
{
    put_file("helper.cuh", "inline __device__ void meet() { if (threadIdx.x < 16) __syncthreads(); }\n");
    put_file(
        "a.cu",
        "#include \"helper.cuh\"\n__global__ void small() { meet(); }\nvoid run() { small<<<1, 16>>>(); }\n");
    ASSERT_STATUS(check("."), 0);
    put_file("b.cu",
             "#include \"helper.cuh\"\n__global__ void any(int *p) { meet(); p[threadIdx.x] = 1; }\n");
    ASSERT_STATUS(check("."), 1);
}
END_TEST

START_TEST(merged_shards_give_what_one_run_gives)
{
    put_kernel_that_its_launch_clears();
    put_file("shared.cuh", BUGGY_KERNEL("shared"));
    put_file("a.cu", "#include \"shared.cuh\"\n" BUGGY_KERNEL("first"));
    put_file("b.cu", "#include \"shared.cuh\"\n" BUGGY_KERNEL("second"));
    Run whole = check(". --format sarif -j1");
    ck_assert(text_equal(check(". --format sarif -j4 --no-cache").out, whole.out));
    check(". --format sarif --shard 1/2 -o 1.sarif");
    check(". --format sarif --shard 2/2 -o 2.sarif");
    Run merged = run_tpcheck("merge 2.sarif 1.sarif");
    ASSERT_STATUS(merged, 1);
    ASSERT_HAS(merged.errors, "3 warnings; checked 4 of 5 barriers");
    ck_assert(json_equal(parse_json(merged.out), parse_json(whole.out)));
    merged = run_tpcheck("merge 1.sarif");
    ASSERT_STATUS(merged, 2);
    ASSERT_HAS(merged.errors, "shard 2/2 is missing");
    put_file("other.json", "{}");
    ASSERT_HAS(run_tpcheck("merge other.json").errors,
               "other.json: error: not a SARIF file that tpcheck wrote");
}
END_TEST

START_TEST(a_shard_of_version_1_still_merges)
{
    Run run = run_tpcheck("merge '" SOURCE_DIRECTORY "/tests/samples/shard-v1.sarif'");
    ASSERT_STATUS(run, 1);
    ck_assert_str_eq(run.errors, "tpcheck: 1 warning; checked 1 of 1 barrier\n");
}
END_TEST

START_TEST(the_config_applies_and_options_win)
{
    put_file("src/a.cu", "#if WAY == 1\n" DIVERGENT "#else\n" UNIFORM "#endif\n" CONDITIONAL_KERNEL);
    put_file("vendor/b.cu", BUGGY_KERNEL("kernel"));
    put_file("vendor/.tpcheck.yaml", "");
    put_file(".tpcheck.yaml", "flags: -DWAY=1\nexclude: [vendor]\nrules: {divergent-barrier: error}\n");
    ASSERT_HAS(check(".").errors, "tpcheck: 1 error; checked 1 of 1 barrier and 1 of 1 kernel in 1 file");
    ASSERT_STATUS(check("vendor/b.cu"), 0);
    ASSERT_STATUS(check(". -DWAY=2"), 0);
    ASSERT_STATUS(check(". --exclude src"), 0);
    put_file(".tpcheck.yaml", "rules: {divergent-barrier: off}\n");
    ASSERT_STATUS(check("src -DWAY=1"), 0);
    ASSERT_STATUS(check("src -DWAY=1 --select divergent-barrier"), 1);
    put_file(".tpcheck.yaml", "notes: false\nflag: -DWAY=1\n");
    Run run = check("src");
    ASSERT_STATUS(run, 2);
    ASSERT_HAS(run.errors, ".tpcheck.yaml:2: error: unknown key 'flag'; did you mean 'flags'?");
}
END_TEST

START_TEST(the_config_names_the_projects_barrier)
{
    put_file("a.cu", "__device__ void meet();\n__global__ void kernel(int *p) { if (threadIdx.x < 16) "
                     "meet(); p[0] = 1; }\n");
    ASSERT_STATUS(check("a.cu"), 0);
    put_file(".tpcheck.yaml", "functions:\n  barriers: [meet]\n");
    ASSERT_STATUS(check("a.cu"), 1);
}
END_TEST

START_TEST(comments_silence_findings_and_stale_ones_are_listed)
{
    put_file("a.cu", "// NOLINTBEGIN(divergent-barrier)\n" BUGGY_KERNEL(
                         "kernel") "// NOLINTEND(divergent-barrier)\n"
                                   "int x; // NOLINT(divergent-barrier)\n#if 0\n__syncthreads(); // "
                                   "NOLINT(divergent-barrier)\n#endif\n");
    Run run = check("a.cu");
    ASSERT_STATUS(run, 0);
    ASSERT_HAS(run.errors, "no findings (1 suppressed)");
    run = check("a.cu --stale-suppressions");
    ASSERT_STATUS(run, 1);
    ck_assert_str_eq(run.out, "a.cu:10:11: warning: NOLINT(divergent-barrier) silences nothing; remove it\n");
}
END_TEST

START_TEST(a_baseline_hides_only_old_findings)
{
    put_file(_i ? ".git/HEAD" : "no-repository", "");
    put_file("src/a.cu", BUGGY_KERNEL("old"));
    put_file("src/b.cu", BUGGY_KERNEL("other"));
    ASSERT_STATUS(check(". --write-baseline known.json"), 0);
    put_file("src/a.cu", BUGGY_KERNEL("added") BUGGY_KERNEL("old"));
    put_file(".tpcheck.yaml", "baseline: known.json\n");
    ck_assert_int_eq(chdir("src"), 0);
    Run run = check("a.cu");
    ck_assert(text_starts_with(run.out, "a.cu:4:9:"));
    ASSERT_HAS(run.errors, "1 warning (1 in the baseline)");
    ASSERT_HAS(check("a.cu --no-baseline").errors, "2 warnings");
    ASSERT_HAS(check("a.cu --write-baseline ../known.json").errors,
               "wrote 2 findings to ../known.json, and kept 1");
    ASSERT_STATUS(check("."), 0);
    ASSERT_STATUS(check(". --write-baseline ../.tpcheck.yaml"), 2);
    ck_assert_str_eq(get_file(".tpcheck.yaml"), "baseline: known.json\n");
}
END_TEST

START_TEST(verify_shows_the_verdict_or_why_there_is_none)
{
    put_file("a.cu", BUGGY_KERNEL("kernel"));
    ck_assert(folder_create(test_arena(), "bin", 0700));
    ASSERT_STATUS(run_line("cp '" TPCHECK_PROGRAM "' '" BUILD_DIRECTORY "/tpcheck-engine.so' bin"), 0);
    setenv("PATH", "/nonexistent", 1);
    const char *command = "bin/tpcheck --no-toolkit --verify a.cu";
    Run run = run_line(command);
    ASSERT_STATUS(run, 1);
    ASSERT_HAS(run.out, "not run on a GPU: tpverify is neither beside tpcheck nor on PATH");
    put_file("bin/tpverify", "#!/bin/sh\n/bin/sed 's/\"replay\": {/\"verdict\": {\"status\": \"confirmed\", "
                             "\"evidence\": \"16 arrived\", "
                             "\"arrived\": 16}, &/' \"$1\" > \"$3\"\n");
    chmod("bin/tpverify", 0700);
    run = run_line(command);
    ASSERT_HAS(run.out, "confirmed on the GPU: 16 arrived");
    ASSERT_HAS(run.errors, "(1 confirmed on the GPU)");
    ASSERT_HAS(run_line(text_format(test_arena(), "%s --format sarif", command)).out, "\"arrived\": 16");
    put_file("bin/tpverify", "#!/bin/sh\nexit 2\n");
    ASSERT_HAS(run_line(command).out, "tpverify ended with status 2");
    unlink("bin/tpcheck-engine.so");
    run = run_line(command);
    ASSERT_STATUS(run, 2);
    ASSERT_HAS(run.errors, "the installation is incomplete");
}
END_TEST

START_TEST(all_sites_lists_the_launches)
{
    put_file("a.cu", CLEAN_KERNEL("kernel") "void run(float *data) { kernel<<<2, 64>>>(data); }\n");
    const json_t *launch =
        member_at(parse_json(check("a.cu --all-sites --format sarif").out), "runs.0.properties.launches.0");
    ck_assert_pstr_eq(string_at(launch, "unit.file"), "a.cu");
    ck_assert_pstr_eq(string_at(launch, "kernel.file"), "a.cu");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_lost_site_is_named_and_fails_a_strict_run);
    tcase_add_test(tests, a_launch_of_one_kernel_does_not_clear_another);
    tcase_add_test(tests, findings_go_to_the_output_and_the_summary_does_not);
    tcase_add_test(tests, a_bad_input_gets_one_line_and_the_rest_is_checked);
    tcase_add_test(tests, help_version_and_explain_answer);
    tcase_add_test(tests, a_folder_gives_its_cuda_files_and_no_build_output);
    tcase_add_test(tests, a_header_is_reported_once_and_not_parsed_again);
    tcase_add_test(tests, the_unit_with_the_best_sight_decides);
    tcase_add_test(tests, merged_shards_give_what_one_run_gives);
    tcase_add_test(tests, a_shard_of_version_1_still_merges);
    tcase_add_test(tests, the_config_applies_and_options_win);
    tcase_add_test(tests, the_config_names_the_projects_barrier);
    tcase_add_test(tests, comments_silence_findings_and_stale_ones_are_listed);
    tcase_add_loop_test(tests, a_baseline_hides_only_old_findings, 0, 2);
    tcase_add_test(tests, verify_shows_the_verdict_or_why_there_is_none);
    tcase_add_test(tests, all_sites_lists_the_launches);
}
