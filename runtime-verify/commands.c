// The library's three commands: verifying findings, compiling with probes, and running a program.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "runtime-verify/gpu/child.h"
#include "runtime-verify/program/launcher.h"
#include "runtime-verify/program/own_code.h"
#include "runtime-verify/replay/replay.h"
#include "support/path.h"
#include "support/utf8.h"

enum { OPTIONS_VERSION = 1, KERNEL_SECONDS = 10, EXIT_TROUBLE = 2, EXIT_TIMED_OUT = 124 };

typedef struct {
    Arena *arena;
    const TpvOptions *options;
    const char *const *command;
    SarifFindings findings;
    Toolkit toolkit;
} Invocation;

static int complain(const Invocation *job, const char *problem)
{
    fprintf(stderr, "tpverify: %s\n", utf8_visible(job->arena, problem));
    return EXIT_TROUBLE;
}

static int report(const Invocation *job)
{
    size_t counts[VERDICT_CONFIRMED + 1] = {0};
    FOR_EACH (finding, job->findings.list)
        counts[finding->verdict.status]++;
    if (!job->options->quiet) {
        findings_print(job->arena, &job->findings, stdout);
        fflush(stdout);
        fprintf(stderr, "tpverify: %zu confirmed, %zu not reproduced, %zu not run\n",
                counts[VERDICT_CONFIRMED], counts[VERDICT_NOT_REPRODUCED], counts[VERDICT_NOT_RUN]);
    }
    const char *output = job->options->output;
    if (output && !findings_write(job->arena, &job->findings, output))
        return complain(job, text_format(job->arena, "cannot write %s: %s", output, strerror(errno)));
    return findings_exit_status(&job->findings);
}

static int verify(Invocation *job)
{
    const TpvOptions *options = job->options;
    if (!options->findings)
        return complain(job, "no file of findings was given");
    Replayer replayer = {.toolkit = &job->toolkit,
                         .root = job->findings.root,
                         .seconds = options->seconds ? options->seconds : KERNEL_SECONDS};
    const char *problem = job->findings.list.count ? child_find_gpu(job->arena, &replayer.capability) : NULL;
    if (!problem)
        problem = toolkit_open(job->arena, toolkit_find_nvcc(job->arena, options->cuda_path), &job->toolkit);
    if (!problem && replayer.capability < OLDEST_TARGET)
        problem = "the probes need a GPU of compute capability 7.0 or later";
    FOR_EACH (finding, job->findings.list) {
        if (finding->verdict.evidence)
            continue;
        if (problem)
            finding->verdict.evidence = problem;
        else if (finding_is_host(finding))
            own_code_run(&job->toolkit, &job->findings, finding, options, replayer.capability);
        else
            finding->verdict = replay_finding(job->arena, &replayer, finding);
    }
    replayer_close(&replayer);
    return report(job);
}

static int compile(Invocation *job)
{
    const char *name = job->command[0], *cuda_path = job->options->cuda_path;
    const char *nvcc = text_equal(name, "nvcc") && cuda_path ? NULL : toolkit_find_program(job->arena, name);
    if (!nvcc && !text_equal(name, "nvcc"))
        return complain(job, text_format(job->arena, "there is no program '%s'", name));
    const char *problem =
        toolkit_open(job->arena, nvcc ? nvcc : toolkit_find_nvcc(job->arena, cuda_path), &job->toolkit);
    if (problem)
        return complain(job, problem);
    ProbePlan plan = {.toolkit = job->toolkit.home, .folder = path_resolve(job->arena, ".", ".")};
    FOR_EACH (finding, job->findings.list)
        finding_plan(job->arena, finding, &plan);
    StringList arguments = {0};
    for (const char *const *argument = job->command + 1; *argument; argument++)
        VECTOR_PUSH(job->arena, arguments, *argument);
    return launcher_compile(&job->toolkit, &arguments, &plan);
}

static int run(Invocation *job)
{
    const TpvOptions *options = job->options;
    WatchedProgram program = {.command = job->command,
                              .cuda_path = options->cuda_path,
                              .sync_debug_mode = options->sync_debug_mode,
                              .seconds = options->seconds};
    FOR_EACH (finding, job->findings.list)
        if (!finding->verdict.evidence)
            VECTOR_PUSH(job->arena, program.findings, finding);
    WatchResult result = watch_program(job->arena, &program);
    // A program that never came near a finding does not undo what an earlier run showed.
    FOR_EACH (finding, program.findings) {
        GpuVerdict earlier = finding_earlier_verdict(job->arena, *finding);
        if (earlier.status > (*finding)->verdict.status)
            (*finding)->verdict = earlier;
    }
    int status = options->findings ? report(job) : 0;
    if (result.problem)
        return complain(job, result.problem);
    if (!result.used_cuda && !options->findings)
        fputs("tpverify: the program did not start CUDA, so there was nothing to watch\n", stderr);
    if (result.status == CHILD_TIMED_OUT)
        fprintf(stderr, "tpverify: the program was stopped after %u s\n", options->seconds);
    return status ? status : result.status == CHILD_TIMED_OUT ? EXIT_TIMED_OUT : result.status;
}

static int perform(int (*action)(Invocation *), const TpvOptions *options, const char *const *command)
{
    Invocation job = {.arena = arena_create(), .options = options, .command = command};
    const char *problem = NULL;
    if (!options || options->version != OPTIONS_VERSION)
        problem = "the options are not of this library's version; start from TPV_OPTIONS_INIT";
    else if (action != verify && (!command || !*command))
        problem = "no command was given";
    else if (options->findings)
        problem = findings_read(job.arena, options->findings, options->root,
                                options->all_sites && action == verify, &job.findings);
    int status = problem ? complain(&job, problem) : action(&job);
    toolkit_close(&job.toolkit);
    findings_close(&job.findings);
    arena_destroy(job.arena);
    return status;
}

int tpv_verify(const TpvOptions *options)
{
    return perform(verify, options, NULL);
}

int tpv_compile(const TpvOptions *options, const char *const *command)
{
    return perform(compile, options, command);
}

int tpv_run(const TpvOptions *options, const char *const *command)
{
    return perform(run, options, command);
}
