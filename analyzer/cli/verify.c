// --verify: asking tpverify what the GPU makes of each finding. The two talk only through SARIF files.
#include "cli/verify.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

#include "report/json.h"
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

// Returns the log that tpverify wrote, or NULL with the reason.
static json_t *run_tpverify(Report *report, const Settings *settings, const char *folder, const char **reason)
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
    if (!file_replace(arena, input, sarif, strlen(sarif))) {
        *reason = text_format(arena, "cannot write %s: %s", input, strerror(errno));
        return NULL;
    }
    pid_t process = subprocess_start(arena, &tpverify);
    if (process < 0) {
        *reason = errno == ENOENT ? "tpverify is neither beside tpcheck nor on PATH"
                                  : text_format(arena, "cannot start tpverify: %s", strerror(errno));
        return NULL;
    }
    *reason = text_format(arena, "tpverify ended with status %d and gave no verdict", wait_or_stop(process));
    const char *error = NULL;
    unsigned line = 0;
    return read_json_file(arena, output, &error, &line);
}

static Verdict read_verdict(Arena *arena, json_t *verdict, const char *reason)
{
    const char *status = string_at(verdict, "status"), *evidence = string_at(verdict, "evidence");
    if (!status || !evidence)
        return (Verdict){"not-run", reason, NULL};
    return (Verdict){text_copy(arena, status), text_copy(arena, evidence),
                     dump_json(arena, json_incref(verdict), 0)};
}

void verify_report(Report *report, const Settings *settings)
{
    Arena *arena = report->arena;
    if (!report->results.count && !report->launches.count)
        return;
    sigset_t before = interrupts_hold();
    const char *folder = folder_create_temporary(arena);
    const char *reason = text_format(arena, "cannot create a temporary folder: %s", strerror(errno));
    json_t *log = folder ? run_tpverify(report, settings, folder, &reason) : NULL;
    if (folder)
        folder_remove(folder);
    interrupts_release(&before);
    for (size_t i = 0; i < report->results.count; i++)
        report->results.items[i].verdict = read_verdict(
            arena, member_at(log, text_format(arena, "runs.0.results.%zu.properties.verdict", i)), reason);
    for (size_t i = 0; i < report->launches.count; i++)
        report->launches.items[i].verdict = read_verdict(
            arena, member_at(log, text_format(arena, "runs.0.properties.launches.%zu.verdict", i)), reason);
    json_decref(log);
}
