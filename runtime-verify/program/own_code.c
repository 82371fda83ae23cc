// Builds a program from a host finding's file, and watches it.
#include "runtime-verify/program/own_code.h"

#include <string.h>

#include "support/files.h"
#include "support/path.h"

// device/made_up.h has this many sets of values.
enum { VARIANT_COUNT = 4, PROGRAM_SECONDS = 60 };

// A function that another file defines may never be called; if it is, the program ends there.
static const char *link_program(const Toolkit *toolkit, const char *root, StringList arguments,
                                bool allows_undefined, const char *program)
{
    static const char *const libraries[] = {"cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse"};
    Arena *arena = toolkit->arena;
    arguments_add(arena, &arguments, "-Xcompiler=-g,-O0", "-Xlinker=--as-needed", "-lcuda", "-ldl", "-o",
                  program, NULL);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (file_is_regular(text_format(arena, "%s/lib64/lib%s.so", toolkit->home, libraries[i])))
            arguments_add(arena, &arguments, "-l", libraries[i], NULL);
    arguments_add(arena, &arguments, "-Xlinker", text_format(arena, "-rpath=%s/lib64", toolkit->home), NULL);
    if (allows_undefined)
        arguments_add(arena, &arguments, "-Xcompiler=-no-pie,-fno-pie",
                      "-Xlinker=--unresolved-symbols=ignore-all", NULL);
    const char *error = toolkit_run(toolkit, root, &arguments);
    if (!error || !toolkit_wants_relocatable(error))
        return error;
    VECTOR_PUSH(arena, arguments, "-rdc=true");
    return toolkit_run(toolkit, root, &arguments);
}

static const char *build_own_main(const Toolkit *toolkit, const char *root, const json_t *unit,
                                  unsigned capability, const char *program)
{
    Arena *arena = toolkit->arena;
    const char *file = member_text(unit, "file", ""), *error = toolkit_check_unit(arena, root, unit);
    if (error)
        return error;
    StringList arguments =
        toolkit_unit_arguments(toolkit, unit, toolkit_architecture(arena, unit, capability), file);
    if (!(error = link_program(toolkit, root, arguments, false, program)))
        return NULL;
    if (!strstr(error, "undefined reference"))
        return text_format(arena, "nvcc rejects %s: %s", file, error);
    return text_format(arena,
                       "%s %s; build your program with 'tpverify nvcc' and run it under 'tpverify run'", file,
                       strstr(error, "main'") ? "has no main" : "does not link by itself");
}

const char *own_code_build(const Toolkit *toolkit, const char *root, const json_t *replay,
                           unsigned capability, BuiltProgram *program)
{
    Arena *arena = toolkit->arena;
    *program = (BuiltProgram){toolkit_scratch_file(toolkit, "program"), "", false};
    SourceForms forms = source_forms(arena, root, replay, true);
    if (!forms.count)
        return build_own_main(toolkit, root, json_object_get(replay, "unit"), capability, program->path);
    const char *problem = NULL;
    bool lacks_header = false;
    FOR_EACH (form, forms) {
        StringList arguments;
        if (lacks_header && !form->is_cut_out)
            continue;
        const char *error = source_arguments(toolkit, replay, form, capability, &arguments);
        if (error)
            return error;
        if (!(error = link_program(toolkit, root, arguments, true, program->path))) {
            program->note = source_note(arena, replay, form);
            program->takes_variant = source_entry_kind(replay) == ENTRY_HOST_FUNCTION;
            return NULL;
        }
        // The whole file's own error is the plainer one, unless the file cannot be read to its end.
        if (!problem || (lacks_header && !form[-1].is_cut_out))
            problem = source_rejection(arena, replay, form, error);
        lacks_header |= strstr(error, "fatal error") != NULL;
    }
    return text_format(arena, "%s; build your program with 'tpverify nvcc' and run it under 'tpverify run'",
                       problem);
}

static bool has_equal(const json_t *left, const json_t *right, const char *member)
{
    const json_t *first = json_object_get(left, member), *second = json_object_get(right, member);
    return first == second || json_equal(first, second);
}

// The later variants pin some buffers. A copy between two of those blocks the host, which would confirm a
// wait that the user's program does not have.
static int count_variants(const BuiltProgram *built, const SarifFindingList *open)
{
    if (!built->takes_variant)
        return 1;
    FOR_EACH (finding, *open)
        if ((*finding)->kind != FINDING_PENDING_COPY)
            return VARIANT_COUNT;
    return 2 * VARIANT_COUNT;
}

// Runs the program until it has confirmed the findings, and leaves in the list those that it has not.
static void run_program(const Toolkit *toolkit, const char *root, const BuiltProgram *built,
                        const TpvOptions *options, SarifFindingList *open)
{
    Arena *arena = toolkit->arena;
    for (int variant = 0; open->count && variant < count_variants(built, open); variant++) {
        const char *command[] = {built->path, built->takes_variant ? text_format(arena, "%d", variant) : NULL,
                                 NULL};
        // A function that gets made-up arguments does not start among the user's files.
        WatchedProgram program = {.command = command,
                                  .folder = built->takes_variant ? toolkit->scratch : root,
                                  .cuda_path = options->cuda_path,
                                  .findings = *open,
                                  .seconds = options->seconds ? options->seconds : PROGRAM_SECONDS,
                                  .is_hidden = true};
        GpuVerdict *best = ARENA_ARRAY(arena, GpuVerdict, open->count);
        for (size_t i = 0; i < open->count; i++)
            best[i] = open->items[i]->verdict;
        watch_program(arena, &program);
        *open = (SarifFindingList){0};
        for (size_t i = 0; i < program.findings.count; i++) {
            SarifFinding *finding = program.findings.items[i];
            finding->verdict.evidence = text_format(arena, "%s%s", finding->verdict.evidence, built->note);
            verdict_keep_best(&best[i], finding->verdict);
            finding->verdict = best[i];
            if (finding->verdict.status != VERDICT_CONFIRMED)
                VECTOR_PUSH(arena, *open, finding);
        }
    }
}

static bool may_have_main(Arena *arena, const char *root, const json_t *unit)
{
    const char *text = file_read(arena, path_join(arena, root, member_text(unit, "file", "")), NULL);
    return text && (strstr(text, "main(") || strstr(text, "main ("));
}

void own_code_run(const Toolkit *toolkit, SarifFindings *findings, const SarifFinding *first,
                  const TpvOptions *options, unsigned capability)
{
    Arena *arena = toolkit->arena;
    BuiltProgram built;
    const char *problem = own_code_build(toolkit, findings->root, first->replay, capability, &built);
    SarifFindingList open = {0};
    FOR_EACH (finding, findings->list) {
        if (finding_is_host(finding) && has_equal(finding->replay, first->replay, "unit") &&
            has_equal(finding->replay, first->replay, "source")) {
            finding->verdict = (GpuVerdict){.evidence = problem};
            VECTOR_PUSH(arena, open, finding);
        }
    }
    if (!problem)
        run_program(toolkit, findings->root, &built, options, &open);
    // The file's main may reach the function in a way that tpcheck did not see, and with real arguments.
    const json_t *unit = json_object_get(first->replay, "unit");
    if (open.count && source_entry_kind(first->replay) == ENTRY_HOST_FUNCTION &&
        may_have_main(arena, findings->root, unit) &&
        !build_own_main(toolkit, findings->root, unit, capability, built.path))
        run_program(toolkit, findings->root, &(BuiltProgram){built.path, "", false}, options, &open);
}
