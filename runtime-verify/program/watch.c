// Runs a program with the library injected, and turns what it saw into verdicts.
#include "runtime-verify/program/watch.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "runtime-verify/findings/kernel_verdict.h"
#include "runtime-verify/gpu/child.h"
#include "runtime-verify/gpu/toolkit.h"
#include "runtime-verify/program/session.h"
#include "support/files.h"
#include "support/path.h"

#define INJECTION_VARIABLE "CUDA_INJECTION64_PATH"

static const int stopping_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
static volatile pid_t running_program;

static const char *own_library(Arena *arena)
{
    Dl_info library;
    return dladdr(stopping_signals, &library) ? path_resolve(arena, ".", library.dli_fname) : "";
}

static void become_program(Arena *arena, const WatchedProgram *program, const char *folder, Session *session)
{
    const char *library = own_library(arena), *python_path = getenv("PYTHONPATH");
    bool has_python_path = python_path && *python_path;
    setenv(INJECTION_VARIABLE, library, 1);
    setenv(SESSION_VARIABLE, folder, 1);
    setenv("PYTHONPATH",
           text_format(arena, "%s%s%s/tpverify", has_python_path ? python_path : "",
                       has_python_path ? ":" : "", path_folder(arena, library)),
           1);
    // A kernel's lazy first load may wait for the whole device, which would pass for the program's own wait.
    if (program->findings.count)
        setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    for (int stream = 0; program->is_hidden && stream <= STDERR_FILENO; stream++)
        dup2(open("/dev/null", O_RDWR | O_CLOEXEC), stream);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!program->folder || chdir(program->folder) == 0)
        execvp(program->command[0], (char *const *)program->command);
    snprintf(session->problem, sizeof session->problem, "cannot run '%s': %s", program->command[0],
             strerror(errno));
    _exit(127);
}

// A terminal sends its signals to the program too; others are passed on.
static void pass_signal(int number, siginfo_t *details, void *context)
{
    (void)context;
    if (details->si_code != SI_KERNEL)
        kill(running_program, number);
}

// Stopping a long run should still give its report, so this process outlives the signals that stop it.
static int await_program(pid_t process, const WatchedProgram *program)
{
    struct sigaction passing = {.sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigaction before[COUNT_OF(stopping_signals)];
    size_t count = program->is_hidden ? 0 : COUNT_OF(stopping_signals);
    running_program = process;
    for (size_t i = 0; i < count; i++)
        sigaction(stopping_signals[i], &passing, &before[i]);
    int status = child_wait(process, program->seconds);
    for (size_t i = 0; i < count; i++)
        sigaction(stopping_signals[i], &before[i], NULL);
    return status;
}

static GpuVerdict judge_kernel(Arena *arena, const SarifFinding *finding, const RecordsList *modules)
{
    bool needs_findings = finding->kind == FINDING_CROSS_BLOCK || finding->kind == FINDING_GRID_SPIN ||
                          finding->kind == FINDING_RACE || finding->kind == FINDING_EARLY_READ ||
                          finding->kind == FINDING_BARRIER_MISMATCH;
    GpuVerdict verdict =
        VERDICT(arena, VERDICT_NOT_RUN,
                "the program launched nothing with a probe at this line; build it with 'tpverify %snvcc'",
                needs_findings ? "--findings FILE " : "");
    FOR_EACH (records, *modules)
        verdict_keep_best(&verdict, kernel_verdict(arena, finding, records));
    return verdict;
}

static const char *why_unused(Arena *arena, int status)
{
    unsigned capability = 0;
    const char *problem = child_find_gpu(arena, &capability);
    if (problem)
        return problem;
    if (status == CHILD_TIMED_OUT)
        return "the program did not use CUDA within its time limit";
    return text_format(arena, "the program ended with status %d without using CUDA", status);
}

static void judge_findings(Arena *arena, const WatchedProgram *program, const Session *session,
                           const RecordsList *modules, WatchResult result)
{
    const char *problem = result.problem;
    if (!problem && !result.used_cuda && program->findings.count)
        problem = why_unused(arena, result.status);
    const Watch *watch = session->watches;
    FOR_EACH (each, program->findings) {
        SarifFinding *finding = *each;
        if (problem)
            finding->verdict = (GpuVerdict){.evidence = problem};
        else if (finding_is_host(finding))
            finding->verdict =
                host_verdict(arena, finding, &watch++->seen, result.status >= 0 && result.status < 128);
        else
            finding->verdict = judge_kernel(arena, finding, modules);
        if (finding->verdict.status != VERDICT_NOT_REPRODUCED || !result.status)
            continue;
        // A program that failed before it came to the line has shown nothing.
        if (finding_is_host(finding) && !verdict_counter(&finding->verdict, "calls"))
            finding->verdict.status = VERDICT_NOT_RUN;
        finding->verdict.evidence = text_format(
            arena, "%s (the program %s)", finding->verdict.evidence,
            result.status == CHILD_TIMED_OUT ? "ran out of time"
                                             : text_format(arena, "ended with status %d", result.status));
    }
}

static Session *prepare_session(Arena *arena, const WatchedProgram *program, const char *folder)
{
    size_t count = 0;
    FOR_EACH (finding, program->findings)
        count += finding_is_host(*finding);
    Session *session = session_create(arena, folder, count);
    if (!session)
        return NULL;
    session->sync_debug_mode = (int)program->sync_debug_mode;
    session->wants_records = count < program->findings.count;
    if (program->cuda_path)
        snprintf(session->cuda_path, sizeof session->cuda_path, "%s",
                 path_resolve(arena, ".", program->cuda_path));
    Watch *watch = session->watches;
    FOR_EACH (finding, program->findings)
        if (finding_is_host(*finding))
            session_watch(watch++, *finding);
    return session;
}

static WatchResult refuse(const WatchedProgram *program, const char *problem)
{
    FOR_EACH (finding, program->findings)
        (*finding)->verdict = (GpuVerdict){.evidence = problem};
    return (WatchResult){.status = -1, .problem = problem};
}

static WatchResult watch_in(Arena *arena, const WatchedProgram *program, const char *folder, Session *session)
{
    fflush(NULL);
    pid_t process = fork();
    if (process == 0)
        become_program(arena, program, folder, session);
    if (process < 0)
        return refuse(program, text_format(arena, "cannot start the program: %s", strerror(errno)));
    WatchResult result = {.status = await_program(process, program)};
    result.used_cuda = session->attached > 0;
    if (*session->problem)
        result.problem = text_copy_bytes(arena, session->problem, sizeof session->problem);
    RecordsList modules = session_load_records(arena, folder);
    judge_findings(arena, program, session, &modules, result);
    session_print_waits(arena, session, stderr);
    return result;
}

WatchResult watch_program(Arena *arena, const WatchedProgram *program)
{
    const char *other = getenv(INJECTION_VARIABLE);
    if (other && *other && !text_equal(other, own_library(arena)))
        return refuse(
            program,
            text_format(arena, "another profiler holds CUPTI: " INJECTION_VARIABLE " is already %s", other));
    const char *folder = folder_create_temporary(arena);
    Session *session = folder ? prepare_session(arena, program, folder) : NULL;
    WatchResult result =
        session ? watch_in(arena, program, path_resolve(arena, ".", folder), session)
                : refuse(program, text_format(arena, "cannot write a temporary file: %s", strerror(errno)));
    if (session)
        session_close(session);
    if (folder)
        folder_remove(folder);
    return result;
}
