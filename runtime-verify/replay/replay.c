// Confirms a kernel's finding with no harness: compiles its file, probes the kernel, and launches the
// witness.
#include "runtime-verify/replay/replay.h"

#include <inttypes.h>
#include <string.h>

#include "runtime-verify/findings/kernel_verdict.h"
#include "support/files.h"

// Each fault costs a new process.
enum { FAULT_LIMIT = 3, ROUNDING_LIMIT = 12 };

void replayer_close(Replayer *replayer)
{
    if (replayer->unit_arena)
        arena_destroy(replayer->unit_arena);
    replayer->unit_arena = NULL;
}

static const char *compile_unit(Replayer *replayer)
{
    Toolkit *toolkit = replayer->toolkit;
    Arena *arena = replayer->unit_arena;
    const char *file = member_text(replayer->unit, "file", ""),
               *output = toolkit_scratch_file(toolkit, "unit.ptx");
    const char *error = toolkit_check_unit(arena, replayer->root, replayer->unit);
    if (error)
        return error;
    StringList arguments = toolkit_unit_arguments(
        toolkit, replayer->unit, toolkit_architecture(arena, replayer->unit, replayer->capability));
    replayer->host_compiler = arguments_value(&arguments, "-ccbin", "--compiler-bindir");
    arguments_add(arena, &arguments, "-ptx", "-o", output, NULL);
    if ((error = toolkit_run(toolkit, replayer->root, &arguments)))
        return text_format(arena, "nvcc rejects %s: %s", file, error);
    const char *text = file_read(arena, output, NULL);
    if ((error = ptx_parse(arena, text ? text : "", &replayer->module)))
        return text_format(arena, "cannot read the PTX of %s: %s", file, error);
    return toolkit_compile_probes(toolkit, replayer->host_compiler);
}

// clang and nvcc mangle internal linkage and lambdas differently, so the symbol may only be the nearest.
static const PtxFunction *find_kernel(Arena *arena, const PtxModule *module, const ProbePlan *plan,
                                      const json_t *kernel)
{
    const char *symbol = member_text(kernel, "symbol", ""), *name = member_text(kernel, "name", "");
    FOR_EACH (function, module->functions)
        if (function->is_kernel && text_equal(function->name, symbol))
            return function;
    name = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    const char *mangled_name = text_format(arena, "%zu%s", strlen(name), name);
    SourceLine line = {member_text(kernel, "file", ""), (unsigned)member_integer(kernel, "line")};
    const PtxFunction *best = NULL;
    size_t best_distance = SIZE_MAX;
    FOR_EACH (function, module->functions) {
        if (!function->is_kernel ||
            !(strstr(function->name, mangled_name) || text_equal(function->name, name)))
            continue;
        // Of two kernels with one name, the one at the right line wins whatever their symbols.
        LineList frames = sites_frames(arena, module, plan, function->first_frame);
        size_t distance = text_distance(arena, function->name, symbol) +
                          (lines_find(&frames, &(LineList){&line, 1, 1}) ? 0 : UINT16_MAX);
        if (distance < best_distance) {
            best = function;
            best_distance = distance;
        }
    }
    return best;
}

static const char *assemble(Arena *arena, const Replayer *replayer, Launch *launch)
{
    const char *architecture = toolkit_architecture(arena, replayer->unit, replayer->capability),
               *cubin = NULL;
    if (replayer->module.target != replayer->capability)
        architecture = text_format(arena, "sm_%u", replayer->capability);
    const unsigned *block = launch->inputs.block;
    const char *error = toolkit_assemble(replayer->toolkit, launch->module.text, architecture,
                                         block[0] * block[1] * block[2], &cubin);
    launch->cubin = error ? NULL : file_read(arena, cubin, NULL);
    return launch->cubin
               ? NULL
               : text_format(arena, "ptxas rejects the probed kernel: %s", error ? error : "no output");
}

// grid.sync() would end a kernel before the site in question, unless that is the question.
static bool needs_cooperation(const Launch *launch)
{
    FindingKind kind = launch->finding->kind;
    FOR_EACH (site, launch->module.sites)
        if (site->kind == SITE_TRAP && kind != FINDING_GRID_LAUNCH && kind != FINDING_LAUNCH)
            return true;
    return false;
}

const char *replay_prepare(Arena *arena, Replayer *replayer, const Finding *finding, Launch *launch)
{
    *launch = (Launch){.finding = finding, .seconds = replayer->seconds};
    const json_t *kernel = json_object_get(finding->replay, "kernel"),
                 *unit = json_object_get(finding->replay, "unit");
    const char *name = member_text(kernel, "displayName", member_text(kernel, "name", ""));
    if (!kernel)
        return "no kernel of the file reaches this function";
    if (!member_text(kernel, "symbol", NULL))
        return text_format(arena, "nothing in the file instantiates '%s', so it yields no PTX", name);
    const char *problem = inputs_read(arena, finding->replay, &launch->inputs);
    if (problem)
        return problem;
    if (!replayer->unit_arena || !json_equal(unit, replayer->unit)) {
        replayer_close(replayer);
        replayer->unit_arena = arena_create();
        replayer->unit = unit;
        replayer->unit_problem = compile_unit(replayer);
    }
    if (replayer->unit_problem)
        return replayer->unit_problem;

    ProbePlan plan = {.toolkit = replayer->toolkit->home, .folder = replayer->root};
    plan.kernel = find_kernel(arena, &replayer->module, &plan, kernel);
    if (!plan.kernel)
        return text_format(arena, "'%s' yields no PTX", name);
    if (plan.kernel->parameter_count != launch->inputs.argument_count)
        return text_format(arena, "'%s' has %zu parameters and the finding %zu; run tpcheck again", name,
                           plan.kernel->parameter_count, launch->inputs.argument_count);
    finding_plan(arena, finding, &plan);
    launch->module = ptx_instrument(arena, &replayer->module, &plan, replayer->toolkit->probes);
    launch->symbol = plan.kernel->name;
    launch->has_dynamic_shared = replayer->module.has_dynamic_shared;
    launch->inputs.is_cooperative |= needs_cooperation(launch);
    Records empty = {launch->module.sites, arena_allocate(arena, records_size(launch->module.sites.count))};
    Verdict verdict = kernel_verdict(arena, finding, &empty);
    return verdict.status == VERDICT_NOT_RUN ? verdict.evidence : assemble(arena, replayer, launch);
}

// A spin's counter must start at zero, so there the grid changes and not the data.
static AttemptList plan_patterns(Arena *arena, const Launch *launch)
{
    AttemptList attempts = {0};
    bool is_spin = launch->finding->kind == FINDING_GRID_SPIN;
    for (unsigned pattern = 0; pattern < (is_spin ? 1 : PATTERN_COUNT); pattern++)
        VECTOR_PUSH(arena, attempts, (Attempt){.pattern = pattern});
    if (is_spin && !launch->inputs.has_fixed_grid && !launch->inputs.is_cooperative)
        VECTOR_PUSH(arena, attempts, (Attempt){.raises_grid = true});
    return attempts;
}

// A witness knows nothing of alignment: a row length of 1 makes a vector load fault before the barrier.
static AttemptList plan_roundings(Arena *arena, const Launch *launch)
{
    AttemptList attempts = {0};
    const Inputs *inputs = &launch->inputs;
    for (size_t i = inputs->fields.count; i-- > 0 && attempts.count < ROUNDING_LIMIT;) {
        const Field *field = &inputs->fields.items[i];
        if (field->kind == FIELD_INTEGER && field->size > 1 && inputs_rounded(field->value) != field->value)
            VECTOR_PUSH(arena, attempts, (Attempt){.rounded = field});
    }
    return attempts;
}

static const char *describe_change(Arena *arena, Attempt attempt, const LaunchResult *result)
{
    if (attempt.raises_grid)
        return text_format(arena, " (with the grid raised to %u blocks)", result->raised_grid);
    if (attempt.rounded)
        return text_format(arena, " (with %s rounded up to %" PRId64 ")", attempt.rounded->name,
                           inputs_rounded(attempt.rounded->value));
    return attempt.pattern ? text_format(arena, " (with data pattern %u)", attempt.pattern) : "";
}

// Goes on after a fault with the next attempt. Returns whether other inputs might still do better.
static bool try_attempts(Arena *arena, const Launch *launch, AttemptList attempts, size_t fault_limit,
                         Verdict *best)
{
    bool only_faults = true;
    for (size_t next = 0, faults = 0; next < attempts.count && faults < fault_limit; faults++) {
        LaunchResult result = launch_attempts(arena, launch, &attempts.items[next], attempts.count - next);
        Verdict verdict = result.verdict;
        if (verdict.status == VERDICT_CONFIRMED)
            verdict.evidence =
                text_format(arena, "%s%s", verdict.evidence,
                            describe_change(arena, attempts.items[next + result.last], &result));
        else if (!result.completed)
            verdict = VERDICT(arena, VERDICT_NOT_RUN, "%s", result.problem);
        else
            verdict.evidence = text_format(
                arena, "in %s, %s%s%s", verdict_quantity(arena, result.completed, "launch", "launches"),
                verdict.evidence, *result.problem ? "; in the next, " : "", result.problem);
        verdict_keep_best(best, verdict);
        if (result.end != LAUNCH_FAULTED || verdict.status == VERDICT_CONFIRMED)
            return false;
        only_faults &= !result.completed;
        next += result.last + 1;
    }
    return only_faults;
}

Verdict replay_finding(Arena *arena, Replayer *replayer, const Finding *finding)
{
    Arena *scratch = arena_create();
    Launch launch;
    Verdict verdict = {.evidence = replay_prepare(scratch, replayer, finding, &launch)};
    if (!verdict.evidence &&
        try_attempts(scratch, &launch, plan_patterns(scratch, &launch), FAULT_LIMIT, &verdict))
        try_attempts(scratch, &launch, plan_roundings(scratch, &launch), ROUNDING_LIMIT, &verdict);
    verdict.evidence = text_copy(arena, verdict.evidence);
    arena_destroy(scratch);
    return verdict;
}
