// Compiles a finding's kernel, probes it and assembles it: from its unchanged file if that yields the kernel,
// and else from the forms of gpu/source.h.
#include "runtime-verify/replay/prepare.h"

#include <string.h>

#include "runtime-verify/findings/kernel_verdict.h"
#include "runtime-verify/gpu/source.h"
#include "support/files.h"

void replayer_close(Replayer *replayer)
{
    if (replayer->unit_arena)
        arena_destroy(replayer->unit_arena);
    replayer->unit_arena = NULL;
}

// The user's functions have C++ names. A call of one that another file defines traps, so that nothing is
// confirmed by what it would have done. Such a kernel is left empty, since a launch of it only queues work.
static const char *define_what_is_missing(Arena *arena, const PtxModule *module)
{
    Text text = {.arena = arena};
    size_t copied = 0;
    FOR_EACH (prototype, module->prototypes) {
        if (!text_starts_with(prototype->name, "_Z"))
            continue;
        size_t header = prototype->start + strlen(".extern");
        text_append_bytes(&text, module->text + copied, prototype->start - copied);
        text_append_bytes(&text, module->text + header, prototype->end - header);
        text_append(&text, "{ %s; }", prototype->is_kernel ? "ret" : "trap");
        copied = prototype->end + 1;
    }
    text_append_bytes(&text, module->text + copied, module->size - copied);
    return text_string(&text);
}

static CompiledUnit compile(Arena *arena, const Replayer *replayer, StringList arguments)
{
    Toolkit *toolkit = replayer->toolkit;
    const char *output = toolkit_scratch_file(toolkit, "unit.ptx");
    arguments_add(arena, &arguments, "-ptx", "-o", output, NULL);
    CompiledUnit unit = {.problem = toolkit_run(toolkit, replayer->root, &arguments)};
    if (unit.problem && toolkit_wants_relocatable(unit.problem)) {
        VECTOR_PUSH(arena, arguments, "-rdc=true");
        unit.problem = toolkit_run(toolkit, replayer->root, &arguments);
    }
    if (unit.problem)
        return unit;
    const char *text = file_read(arena, output, NULL),
               *error = ptx_parse(arena, text ? text : "", &unit.module);
    if (!error && unit.module.prototypes.count)
        error = ptx_parse(arena, define_what_is_missing(arena, &unit.module), &unit.module);
    unit.is_relocatable = text && strstr(text, "LaunchDevice");
    unit.problem =
        error ? text_format(arena, "its PTX cannot be read: %s", error)
              : toolkit_compile_probes(toolkit, arguments_value(&arguments, "-ccbin", "--compiler-bindir"));
    return unit;
}

static const CompiledUnit *compile_unchanged(Replayer *replayer, const json_t *unit)
{
    if (replayer->unit_arena && json_equal(unit, replayer->unit))
        return &replayer->compiled;
    replayer_close(replayer);
    Arena *arena = replayer->unit_arena = arena_create();
    replayer->unit = unit;
    replayer->compiled = (CompiledUnit){.problem = toolkit_check_unit(arena, replayer->root, unit)};
    if (replayer->compiled.problem)
        return &replayer->compiled;
    const char *file = member_text(unit, "file", ""),
               *architecture = toolkit_architecture(arena, unit, replayer->capability);
    replayer->compiled =
        compile(arena, replayer, toolkit_unit_arguments(replayer->toolkit, unit, architecture, file));
    if (replayer->compiled.problem)
        replayer->compiled.problem =
            text_format(arena, "nvcc rejects %s: %s", file, replayer->compiled.problem);
    return &replayer->compiled;
}

// clang and nvcc mangle internal linkage and lambdas differently, so the symbol may only be the nearest.
static const PtxFunction *find_kernel(Arena *arena, const PtxModule *module, const ProbePlan *plan,
                                      const json_t *kernel, const char *name)
{
    const char *symbol = member_text(kernel, "symbol", "");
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

static const char *assemble(Arena *arena, const Replayer *replayer, const CompiledUnit *unit,
                            ProbedLaunch *launch)
{
    const char *architecture = toolkit_architecture(arena, json_object_get(launch->finding->replay, "unit"),
                                                    replayer->capability),
               *cubin = NULL;
    if (unit->module.target != replayer->capability)
        architecture = text_format(arena, "sm_%u", replayer->capability);
    const unsigned *block = launch->inputs.block;
    const char *error = toolkit_assemble(replayer->toolkit, launch->module.text, architecture,
                                         block[0] * block[1] * block[2], unit->is_relocatable, &cubin);
    launch->cubin = error ? NULL : file_read(arena, cubin, NULL);
    return launch->cubin
               ? NULL
               : text_format(arena, "ptxas rejects the probed kernel: %s", error ? error : "no output");
}

// grid.sync() would end a kernel before the site in question, unless that is the question.
static bool needs_cooperation(const ProbedLaunch *launch)
{
    FindingKind kind = launch->finding->kind;
    return sites_have(&launch->module.sites, SITE_TRAP) && kind != FINDING_GRID_LAUNCH &&
           kind != FINDING_LAUNCH;
}

static const char *kernel_name(const json_t *replay)
{
    const json_t *kernel = json_object_get(replay, "kernel");
    return member_text(kernel, "displayName", member_text(kernel, "name", ""));
}

// `is_invented` says that the kernel's parameters may not be laid out as the finding has them.
static const char *probe(Arena *arena, const Replayer *replayer, const CompiledUnit *unit, bool is_invented,
                         ProbedLaunch *launch)
{
    const SarifFinding *finding = launch->finding;
    const json_t *described = json_object_get(finding->replay, "kernel");
    const char *name = kernel_name(finding->replay),
               *problem = inputs_read(arena, finding->replay, &launch->inputs);
    if (problem)
        return problem;
    ProbePlan plan = {.toolkit = replayer->toolkit->home,
                      .folder = replayer->root,
                      .witness_block = launch->inputs.witness_block,
                      .limits_waits = true};
    const PtxFunction *kernel = find_kernel(arena, &unit->module, &plan, described,
                                            source_entry_kind(finding->replay) == ENTRY_DEVICE_FUNCTION
                                                ? CALLER_KERNEL
                                                : member_text(described, "name", ""));
    if (!kernel)
        return text_format(arena, "'%s' yields no PTX", name);
    if (!is_invented && kernel->parameters.count != launch->inputs.argument_count)
        return text_format(arena, "'%s' has %zu parameters and the finding %zu; run tpcheck again", name,
                           kernel->parameters.count, launch->inputs.argument_count);
    inputs_complete(arena, kernel, is_invented, &launch->inputs);
    plan.kernel = unit->is_relocatable ? NULL : kernel;
    finding_plan(arena, finding, &plan);
    launch->module = ptx_instrument(arena, &unit->module, &plan, replayer->toolkit->probes);
    launch->symbol = kernel->name;
    launch->has_dynamic_shared = unit->module.has_dynamic_shared;
    launch->inputs.is_cooperative |= needs_cooperation(launch);
    Records empty = {.sites = launch->module.sites,
                     .bytes = arena_allocate(arena, records_size(launch->module.sites.count))};
    GpuVerdict verdict = kernel_verdict(arena, finding, &empty);
    return verdict.status == VERDICT_NOT_RUN ? verdict.evidence : assemble(arena, replayer, unit, launch);
}

static const char *prepare_form(Arena *arena, const Replayer *replayer, const SourceForm *form,
                                ProbedLaunch *launch)
{
    const json_t *replay = launch->finding->replay;
    StringList arguments;
    const char *problem = source_arguments(replayer->toolkit, replay, form, replayer->capability, &arguments);
    if (problem)
        return problem;
    CompiledUnit *unit = ARENA_NEW(arena, CompiledUnit);
    *unit = compile(arena, replayer, arguments);
    if (unit->problem)
        return source_rejection(arena, replay, form, unit->problem);
    launch->note = source_note(arena, replay, form);
    return probe(arena, replayer, unit, form->is_invented, launch);
}

const char *replay_prepare(Arena *arena, Replayer *replayer, const SarifFinding *finding,
                           ProbedLaunch *launch)
{
    *launch = (ProbedLaunch){.finding = finding, .seconds = replayer->seconds, .note = ""};
    const json_t *replay = finding->replay, *kernel = json_object_get(replay, "kernel");
    bool is_instantiated = member_text(kernel, "symbol", NULL) != NULL;
    if (!is_instantiated && source_entry_kind(replay) == ENTRY_NONE)
        return kernel ? text_format(arena, "nothing in the file instantiates '%s', so it yields no PTX",
                                    kernel_name(replay))
                      : "no kernel of the file reaches this function";
    const CompiledUnit *unit = compile_unchanged(replayer, json_object_get(replay, "unit"));
    const char *problem = unit->problem;
    if (!problem && is_instantiated && !(problem = probe(arena, replayer, unit, false, launch)))
        return NULL;
    SourceForms forms = source_forms(arena, replayer->root, replay, !unit->problem && !is_instantiated);
    FOR_EACH (form, forms) {
        const char *error = prepare_form(arena, replayer, form, launch);
        if (!error)
            return NULL;
        // Later forms are further from the user's code, and their errors say less.
        if (form == forms.items && (unit->problem || !is_instantiated))
            problem = error;
    }
    return problem ? problem : "the finding does not name its function";
}
