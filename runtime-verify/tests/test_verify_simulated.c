// `tpverify run` from end to end, against a simulated driver. This tests the logic, and says nothing of a
// real GPU.
#include <stdio.h>
#include <string.h>

#include "runtime-verify/findings/findings.h"
#include "tests/harness/program.h"

#define PROGRAM_SOURCE SOURCE_DIRECTORY "/runtime-verify/tests/simulated/program.c"

static Run run_simulated(const char *options)
{
    return run_line(text_format(test_arena(),
                                "env 'LD_LIBRARY_PATH=" SIMULATED "' '" BUILD_DIRECTORY
                                "/tpverify' run %s -- '" SIMULATED "/program'",
                                options));
}

// A result for each name among the program's marks, with the verdict that is due.
static json_t *read_marks(void)
{
    json_t *results = json_array(), *replay = NULL;
    const char *text = get_file(PROGRAM_SOURCE);
    char latest = 0;
    for (int line = 1; *text; text = strchr(text, '\n') + 1, line++) {
        const char *mark = strstr(text_copy_bytes(test_arena(), text, strcspn(text, "\n")), "// site: ");
        char name = 0, kind[32], role[32], due[32] = "";
        if (!mark || sscanf(mark, "// site: %c %31s %31s %31s", &name, kind, role, due) < 3)
            continue;
        if (name != latest) {
            replay = json_pack("{sisss[]}", "version", 1, "kind", kind, "sites");
            json_array_append_new(results, json_pack("{s{so}}", "properties", "replay", replay));
        }
        latest = name;
        json_array_insert_new(json_object_get(replay, "sites"), 0,
                              json_pack("{sssssi}", "role", role, "file", "program.c", "line", line));
        json_object_set_new(replay, "due", json_string(due));
    }
    return results;
}

START_TEST(bugs_are_confirmed_and_their_fixes_are_not)
{
    json_t *sarif = json_pack("{s[{so}]}", "runs", "results", read_marks());
    json_dump_file(sarif, "findings.sarif", 0);
    json_decref(sarif);
    Run run = run_simulated("--findings findings.sarif -o findings.sarif");
    ASSERT_HAS(run.errors, "6 confirmed, 7 not reproduced, 0 not run");
    ASSERT_LACKS(run.out, "ended with status");
    SarifFindings findings;
    ck_assert_pstr_eq(findings_read(test_arena(), "findings.sarif", NULL, false, &findings), NULL);
    FOR_EACH (finding, findings.list) {
        GpuVerdict verdict = finding_earlier_verdict(test_arena(), finding);
        ck_assert_msg(
            text_equal(verdict_status_name(verdict.status), member_text(finding->replay, "due", "")), "%s",
            verdict.evidence);
    }
    findings_close(&findings);
}
END_TEST

START_TEST(waits_are_listed_at_the_programs_lines)
{
    Run run = run_simulated("--sync-debug-mode warn");
    ASSERT_STATUS(run, 0);
    ASSERT_HAS(run.errors,
               "/simulated/program.c:17: warning: the host waited in cuStreamSynchronize: 7 calls");
    ASSERT_HAS(run.errors, "the host waited in cuMemFree: 1 call");
    ASSERT_LACKS(run.errors, "cuMemcpy");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, bugs_are_confirmed_and_their_fixes_are_not);
    tcase_add_test(tests, waits_are_listed_at_the_programs_lines);
}
