// --verify: asking tpverify what the GPU makes of each finding. The two talk only through SARIF files.
#include "cli/verify.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

#include "report/sarif.h"
#include "report/writers.h"
#include "support/files.h"
#include "support/interrupts.h"
#include "support/path.h"
#include "support/subprocess.h"

static const char *find_tpverify(Arena *arena)
{
    const char *program = path_of_program(arena);
    const char *beside = program ? path_join(arena, path_folder(arena, program), "tpverify") : NULL;
    return beside && file_is_regular(beside) ? beside : "tpverify";
}

static int wait_or_stop(pid_t process)
{
    enum { WATCH_MILLISECONDS = 100 };
    siginfo_t ended = {0};
    while (waitid(P_PID, (id_t)process, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && !ended.si_pid) {
        if (interrupts_pending()) {
            kill(process, SIGTERM);
            break;
        }
        interrupts_wait_for_child(WATCH_MILLISECONDS);
    }
    return subprocess_wait(process);
}

// Returns what to say of a finding that the answer has no verdict for.
static const char *run_tpverify(Report *report, const Settings *settings, const char *folder, Report *answer)
{
    Arena *arena = report->arena;
    const char *input = path_join(arena, folder, "findings.sarif"),
               *output = path_join(arena, folder, "verdicts.sarif");
    const char *sarif = write_sarif(report);
    const char *words[] = {find_tpverify(arena), input, "-o", output, "--root", report->root, "--quiet"};
    Subprocess tpverify = {.output = "/dev/null"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        VECTOR_PUSH(arena, tpverify.arguments, words[i]);
    if (settings->wants_launches)
        VECTOR_PUSH(arena, tpverify.arguments, "--all-sites");
    if (settings->cuda_path) {
        VECTOR_PUSH(arena, tpverify.arguments, "--cuda-path");
        VECTOR_PUSH(arena, tpverify.arguments, settings->cuda_path);
    }
    if (!file_replace(arena, input, sarif, strlen(sarif)))
        return text_format(arena, "cannot write %s: %s", input, strerror(errno));
    pid_t process = subprocess_start(arena, &tpverify);
    if (process < 0)
        return errno == ENOENT ? "tpverify is neither beside tpcheck nor on PATH"
                               : text_format(arena, "cannot start tpverify: %s", strerror(errno));
    int status = wait_or_stop(process);
    sarif_read(answer, output);
    return text_format(arena, "tpverify ended with status %d and gave no verdict", status);
}

void verify_report(Report *report, const Settings *settings)
{
    Arena *arena = report->arena;
    if (!report->results.count && !report->launches.count)
        return;
    sigset_t before = interrupts_hold();
    const char *folder = folder_create_temporary(arena);
    Report answer = {.arena = arena, .sources = {.arena = arena}, .root = report->root};
    Verdict none = {.status = "not-run"};
    none.evidence = folder ? run_tpverify(report, settings, folder, &answer)
                           : text_format(arena, "cannot create a temporary folder: %s", strerror(errno));
    if (folder)
        folder_remove(folder);
    interrupts_release(&before);
    for (size_t i = 0; i < report->results.count; i++) {
        bool has_verdict = i < answer.results.count && answer.results.items[i].verdict.status;
        report->results.items[i].verdict = has_verdict ? answer.results.items[i].verdict : none;
    }
    for (size_t i = 0; i < report->launches.count; i++) {
        bool has_verdict = i < answer.launches.count && answer.launches.items[i].verdict.status;
        report->launches.items[i].verdict = has_verdict ? answer.launches.items[i].verdict : none;
    }
}
