// Compiles with nvcc as the user asked, and then again from the PTX on, with probes in it.
//
// nvcc has no hook between cicc and ptxas. The first run gives the user nvcc's own diagnostics and dependency
// files, and keeps its intermediate files; --dryrun lists the steps to repeat once the PTX is rewritten.
#include "runtime-verify/program/launcher.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "runtime-verify/ptx/instrument.h"
#include "support/files.h"
#include "support/path.h"
#include "support/subprocess.h"
#include "support/utf8.h"

static int run_nvcc(const Toolkit *toolkit, const StringList *arguments)
{
    Subprocess nvcc = {0};
    VECTOR_PUSH(toolkit->arena, nvcc.arguments, toolkit->nvcc);
    FOR_EACH (argument, *arguments)
        VECTOR_PUSH(toolkit->arena, nvcc.arguments, *argument);
    pid_t process = subprocess_start(toolkit->arena, &nvcc);
    if (process >= 0)
        return subprocess_wait(process);
    fprintf(stderr, "tpverify: cannot run %s: %s\n", utf8_visible(toolkit->arena, toolkit->nvcc),
            strerror(errno));
    return 2;
}

static bool builds_no_program(const StringList *arguments)
{
    static const char *const options[] = {
        "-E",     "--preprocess", "-M",       "-MM",       "--generate-dependencies",
        "-ptx",   "--ptx",        "-V",       "--version", "-h",
        "--help", "-dryrun",      "--dryrun", "-run",      "--run"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (string_list_contains(arguments, options[i]))
            return true;
    return !arguments->count;
}

// Host code must run its lines in order, for a breakpoint on one to mean that the ones before it are done.
// Device code is optimized as ever, since without inlining a library's barrier has no line of the user's.
static StringList probing_arguments(Arena *arena, const StringList *given, const char *kept)
{
    StringList arguments = {0};
    for (size_t i = 0; i < given->count; i++) {
        const char *argument = given->items[i];
        bool is_passed_on = i &&
                            (text_starts_with(given->items[i - 1], "-X") ||
                             text_ends_with(given->items[i - 1], "-options")) &&
                            !strchr(given->items[i - 1], '=');
        bool optimizes = text_starts_with(argument, "-O") && isdigit((unsigned char)argument[2]);
        if (is_passed_on ||
            !(optimizes || text_equal(argument, "-G") || text_equal(argument, "--device-debug")))
            VECTOR_PUSH(arena, arguments, argument);
    }
    arguments_add(arena, &arguments, "-lineinfo", "-Xcompiler=-g,-O0", "--keep", "--keep-dir", kept, NULL);
    return arguments;
}

static const char *probe_file(Toolkit *toolkit, const char *path, const ProbePlan *plan)
{
    Arena *arena = toolkit->arena;
    const char *text = file_read(arena, path, NULL);
    PtxModule module = {0};
    const char *error = text ? ptx_parse(arena, text, &module) : strerror(errno);
    if (error || module.target < OLDEST_TARGET)
        return error;
    Instrumented probed = ptx_instrument(arena, &module, plan, toolkit->probes);
    return !probed.sites.count || file_replace(arena, path, probed.text, strlen(probed.text))
               ? NULL
               : strerror(errno);
}

// The steps that lead up to the PTX would undo the probes, and two others are nvcc's own, not commands.
static bool is_repeated(Arena *arena, const char *step)
{
    const char *program =
        text_copy_bytes(arena, step, *step == '"' ? strcspn(step + 1, "\"") + 1 : strcspn(step, " "));
    return !text_ends_with(program, "cicc") && !text_ends_with(program, "cudafe++") &&
           !strstr(step, " -E ") && !text_equal(program, "rm") && !text_equal(program, "--");
}

// Each step goes to the shell exactly as nvcc itself hands it over, with the variables that nvcc sets.
static const char *repeat_steps(const Toolkit *toolkit, const char *listing)
{
    Arena *arena = toolkit->arena;
    Subprocess shell = {.output = "/dev/null", .errors = toolkit_scratch_file(toolkit, "step")};
    VECTOR_PUSH(arena, shell.arguments, "env");
    for (const char *next = listing; (next = strstr(next, "#$ ")); next = strchrnul(next, '\n')) {
        next += strlen("#$ ");
        const char *step = text_copy_bytes(arena, next, strcspn(next, "\n"));
        if (step[strspn(step, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] == '=') {
            VECTOR_PUSH(arena, shell.arguments, step);
        } else if (is_repeated(arena, step)) {
            size_t count = shell.arguments.count;
            arguments_add(arena, &shell.arguments, "/bin/sh", "-c", step, NULL);
            pid_t process = subprocess_start(arena, &shell);
            shell.arguments.count = count;
            if (process < 0 || subprocess_wait(process) != 0)
                return toolkit_first_error(arena, shell.errors);
        }
    }
    return NULL;
}

static const char *add_probes(Toolkit *toolkit, StringList arguments, const char *kept, const ProbePlan *plan)
{
    Arena *arena = toolkit->arena;
    StringList names = {0};
    folder_list(arena, kept, &names);
    bool has_ptx = false;
    FOR_EACH (name, names) {
        if (!text_ends_with(*name, ".ptx"))
            continue;
        has_ptx = true;
        const char *error =
            toolkit_compile_probes(toolkit, arguments_value(&arguments, "-ccbin", "--compiler-bindir"));
        if (error || (error = probe_file(toolkit, path_join(arena, kept, *name), plan)))
            return error;
    }
    if (!has_ptx)
        return NULL;
    VECTOR_PUSH(arena, arguments, "--dryrun");
    const char *error = toolkit_run(toolkit, NULL, &arguments);
    const char *listing = file_read(arena, toolkit_scratch_file(toolkit, TOOLKIT_LOG), NULL);
    return error ? error : repeat_steps(toolkit, listing ? listing : "");
}

int launcher_compile(Toolkit *toolkit, const StringList *arguments, const ProbePlan *plan)
{
    Arena *arena = toolkit->arena;
    const char *kept = toolkit_scratch_file(toolkit, "kept");
    if (builds_no_program(arguments))
        return run_nvcc(toolkit, arguments);
    folder_create(arena, kept, 0700);
    StringList probing = probing_arguments(arena, arguments, kept);
    int status = run_nvcc(toolkit, &probing);
    const char *error = status ? NULL : add_probes(toolkit, probing, kept, plan);
    if (!error)
        return status;
    fprintf(stderr, "tpverify: warning: compiling without probes in the kernels: %s\n",
            utf8_visible(arena, error));
    return run_nvcc(toolkit, &probing);
}
