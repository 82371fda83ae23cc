// Choosing which functions of a translation unit to flatten, from what each of them calls.
#include "analysis/unit_graphs.h"

#include "analysis/host_novelty.h"
#include "ir/flatten.h"
#include "ir/print.h"
#include "support/map.h"

// The arrays are indexed by Function.index.
struct UnitGraphs {
    Arena *arena;
    const Module *module;
    FlattenContext flattening;
    IndexList *callers;
    bool *synchronizes, *uses_cuda, *launches, *is_instantiated;
    bool *writes;        // through an address that is not plainly a local's
    bool *tells_threads; // names a thread's index or shared memory
    GraphList graphs[2]; // host, device
    GraphList launchers; // host functions that are flattened only for their launches
    bool is_built[2];
    bool *is_entry;
    bool *is_in_focus;    // NULL when all are
    bool *leads_to_focus; // by a call or a launch
    bool *is_named_here;  // by the unit's own code, rather than by code that was linked in
    const Graph **kernel_graphs;
    CheckLog log;
};

static void spread_to_callers(const UnitGraphs *unit, bool *facts)
{
    IndexList work = {0};
    FOR_EACH (function, unit->module->functions)
        if (facts[(*function)->index])
            VECTOR_PUSH(unit->arena, work, (*function)->index);
    while (work.count) {
        int callee = work.items[--work.count];
        FOR_EACH (caller, unit->callers[callee]) {
            if (!facts[*caller])
                VECTOR_PUSH(unit->arena, work, *caller);
            facts[*caller] = true;
        }
    }
}

static bool is_local_address(const Function *function, Register address)
{
    const Instruction *source = &function->instructions.items[address];
    while (source->opcode == CODE_COMPUTE && source->operation == OP_ADD)
        source = &function->instructions.items[source->operands[0]];
    return source->variable && source->variable->storage == STORAGE_LOCAL;
}

static bool tells_threads_apart(const Instruction *instruction)
{
    const Variable *variable = instruction->variable;
    return (instruction->opcode == CODE_COMPUTE && instruction->operation == OP_THREAD_INDEX) ||
           (variable && (variable->storage == STORAGE_SHARED || variable->storage == STORAGE_BUILTIN));
}

static void survey(UnitGraphs *unit, const Function *function, bool *shuffles)
{
    int index = function->index;
    if (function->is_alike)
        check_log_presumption(&unit->log, "instantiations-alike");
    if (function->pattern)
        unit->is_instantiated[function->pattern->index] = true;
    FOR_EACH (instruction, function->instructions) {
        Opcode opcode = instruction->opcode;
        if (instruction->function && !instruction->function->is_kernel)
            VECTOR_PUSH(unit->arena, unit->callers[instruction->function->index], index);
        if (instruction->function && !function->is_imported)
            unit->is_named_here[instruction->function->index] = true;
        // Blocks that wait for each other need an atomic or a volatile load, but no barrier.
        unit->synchronizes[index] |=
            opcode == CODE_SYNC || opcode == CODE_ATOMIC || opcode == CODE_COPY || opcode == CODE_COPY_WAIT;
        unit->writes[index] |= opcode == CODE_STORE && !is_local_address(function, instruction->operands[0]);
        unit->tells_threads[index] |= tells_threads_apart(instruction);
        shuffles[index] |= opcode == CODE_SYNC && sync_is_shuffle(instruction->sync.kind);
        unit->launches[index] |=
            opcode == CODE_LAUNCH || (instruction->function && instruction->function->is_kernel);
        unit->uses_cuda[index] |= opcode == CODE_LAUNCH || (opcode == CODE_CALL && !instruction->function &&
                                                            instruction->callee->uses_cuda);
    }
}

UnitGraphs *unit_graphs_create(Arena *arena, const Module *module)
{
    size_t count = module->functions.count;
    UnitGraphs *unit = ARENA_NEW(arena, UnitGraphs);
    *unit = (UnitGraphs){.arena = arena, .module = module, .callers = ARENA_ARRAY(arena, IndexList, count)};
    unit->is_entry = ARENA_ARRAY(arena, bool, count);
    unit->is_named_here = ARENA_ARRAY(arena, bool, count);
    unit->log.arena = arena;
    unit->kernel_graphs = ARENA_ARRAY(arena, const Graph *, count);
    unit->synchronizes = ARENA_ARRAY(arena, bool, count);
    unit->uses_cuda = ARENA_ARRAY(arena, bool, count);
    unit->launches = ARENA_ARRAY(arena, bool, count);
    unit->is_instantiated = ARENA_ARRAY(arena, bool, count);
    unit->writes = ARENA_ARRAY(arena, bool, count);
    unit->tells_threads = ARENA_ARRAY(arena, bool, count);
    bool *shuffles = ARENA_ARRAY(arena, bool, count);
    FOR_EACH (function, module->functions)
        survey(unit, *function, shuffles);
    spread_to_callers(unit, unit->synchronizes);
    spread_to_callers(unit, unit->uses_cuda);
    spread_to_callers(unit, unit->launches);
    spread_to_callers(unit, unit->writes);
    spread_to_callers(unit, unit->tells_threads);
    spread_to_callers(unit, shuffles);
    unit->flattening = (FlattenContext){arena, unit->uses_cuda, shuffles, unit->launches,
                                        ARENA_ARRAY(arena, const Shape *, count)};
    return unit;
}

void unit_graphs_add_entry(UnitGraphs *unit, const Function *function)
{
    unit->is_entry[function->index] = true;
}

void unit_graphs_focus(UnitGraphs *unit, bool (*is_of_interest)(const void *, Location), const void *context)
{
    unit->is_in_focus = ARENA_ARRAY(unit->arena, bool, unit->module->functions.count);
    FOR_EACH (function, unit->module->functions)
        unit->is_in_focus[(*function)->index] = is_of_interest(context, (*function)->location);
    spread_to_callers(unit, unit->is_in_focus);
    FOR_EACH (function, unit->module->functions)
        FOR_EACH (instruction, (*function)->instructions)
            if (instruction->function && instruction->function->is_kernel &&
                is_of_interest(context, (*function)->location))
                unit->is_in_focus[instruction->function->index] = true;
    unit->leads_to_focus =
        arena_copy(unit->arena, unit->is_in_focus, unit->module->functions.count * sizeof(bool));
    FOR_EACH (function, unit->module->functions)
        FOR_EACH (instruction, (*function)->instructions)
            if (instruction->function && unit->is_in_focus[instruction->function->index])
                unit->leads_to_focus[(*function)->index] = true;
    spread_to_callers(unit, unit->leads_to_focus);
}

// A template is checked through its instantiations when it has any.
static bool is_superseded(const UnitGraphs *unit, const Function *function)
{
    if (function->is_only_for_arms)
        return true;
    for (; function; function = function->enclosing)
        if (unit->is_instantiated[function->index])
            return true;
    return false;
}

// A function on its own has uniform arguments, so its writes can race only if it tells threads apart.
static bool matters_on_device(const UnitGraphs *unit, const Function *function)
{
    int index = function->index;
    if (function->is_alike || (unit->is_in_focus && !unit->is_in_focus[index]))
        return false;
    return function->is_kernel || unit->synchronizes[index] ||
           (unit->writes[index] && unit->tells_threads[index]);
}

static bool is_wanted(const UnitGraphs *unit, const Function *function, bool on_device)
{
    bool runs_there = on_device ? function->runs_on_device || function->is_lambda : function->runs_on_host;
    return runs_there && (on_device ? matters_on_device(unit, function) : unit->uses_cuda[function->index]) &&
           !is_superseded(unit, function);
}

// Linked code is checked on its own by its own file. A kernel is checked wherever it is launched.
static bool is_checked_here(const UnitGraphs *unit, const Function *function)
{
    return !function->is_imported || (function->is_kernel && unit->is_named_here[function->index]);
}

static bool is_called(const UnitGraphs *unit, const Function *function, bool on_device)
{
    FOR_EACH (caller, unit->callers[function->index])
        if (*caller != function->index && is_wanted(unit, unit->module->functions.items[*caller], on_device))
            return true;
    return false;
}

const Graph *unit_graph_of_kernel(UnitGraphs *unit, const Function *kernel)
{
    const Graph **graph = &unit->kernel_graphs[kernel->index];
    if (!*graph)
        *graph = flatten(&unit->flattening, kernel, true);
    return *graph;
}

// Its kernels still need their launches, which takes a far smaller graph than the host's rules do.
static bool is_like_earlier_ones(UnitGraphs *unit, HostNovelty *novelty, const Function *function,
                                 bool *is_covered)
{
    Novelty brings = host_novelty_of(novelty, function, is_covered);
    if (brings == BRINGS_CODE)
        return false;
    check_log_presumption(&unit->log, "instantiations-alike");
    FlattenContext context = unit->flattening;
    context.matters_on_host = unit->launches;
    if (brings == BRINGS_KERNELS)
        VECTOR_PUSH(unit->arena, unit->launchers, flatten(&context, function, false));
    return true;
}

// Callers go first, so that a function is only flattened on its own when nothing inlined it.
static GraphList build_graphs(UnitGraphs *unit, bool on_device)
{
    GraphList *graphs = &unit->graphs[on_device];
    if (unit->is_built[on_device])
        return *graphs;
    unit->is_built[on_device] = true;
    uint64_t start = statistics_clock();
    bool *is_covered = ARENA_ARRAY(unit->arena, bool, unit->module->functions.count);
    HostNovelty *novelty = on_device ? NULL : host_novelty_create(unit->arena, unit->module);
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (each, unit->module->functions) {
            const Function *function = *each;
            bool is_entry = !pass && !on_device && unit->is_entry[function->index];
            if (!is_wanted(unit, function, on_device) || !is_checked_here(unit, function) ||
                (!on_device && unit->leads_to_focus && !unit->leads_to_focus[function->index]) ||
                (!is_entry &&
                 (is_covered[function->index] || (!pass && is_called(unit, function, on_device)))))
                continue;
            // An instantiation that only dead code calls adds nothing to those that run.
            if (pass && function->pattern && is_covered[function->pattern->index])
                continue;
            if (novelty && is_like_earlier_ones(unit, novelty, function, is_covered))
                continue;
            const Graph *graph = function->is_kernel ? unit_graph_of_kernel(unit, function)
                                                     : flatten(&unit->flattening, function, on_device);
            VECTOR_PUSH(unit->arena, *graphs, graph);
            FOR_EACH (inlined, graph->inlined) {
                is_covered[(*inlined)->index] = true;
                if ((*inlined)->pattern)
                    is_covered[(*inlined)->pattern->index] = true;
            }
        }
    check_log_time(&unit->log, on_device ? "flatten kernels" : "flatten host code", start);
    return *graphs;
}

GraphList unit_graphs_on_device(UnitGraphs *unit)
{
    return build_graphs(unit, true);
}

static bool is_barrier(const Instruction *instruction)
{
    return instruction->opcode == CODE_SYNC && instruction->sync.kind == SYNC_BARRIER &&
           instruction->location;
}

// Returns whether one of the function's barriers is new to the map.
static bool add_barriers(Arena *arena, const Function *function, Map *places)
{
    bool has_new = false;
    FOR_EACH (instruction, function->instructions)
        if (is_barrier(instruction)) {
            void **place = map_location_slot(arena, places, *instruction->location);
            has_new |= !*place;
            *place = places;
        }
    return has_new;
}

GraphList unit_graphs_of_dropped_arms(UnitGraphs *unit)
{
    Arena *scratch = arena_create();
    Map barriers = {0};
    GraphList taken = build_graphs(unit, true), graphs = {0};
    FOR_EACH (graph, taken)
        FOR_EACH (block, (*graph)->blocks)
            FOR_EACH (effect, (*block)->effects)
                if ((*effect)->kind == EFFECT_SYNC)
                    *map_location_slot(scratch, &barriers, (*effect)->location) = &barriers;
    FOR_EACH (each, unit->module->functions) {
        const Function *function = *each;
        bool may_get_other_constants = function->linkage || function->pattern || function->is_pattern;
        if (may_get_other_constants && function->runs_on_device && !function->is_imported &&
            matters_on_device(unit, function) && add_barriers(scratch, function, &barriers))
            VECTOR_PUSH(unit->arena, graphs, flatten_every_arm(&unit->flattening, function));
    }
    arena_destroy(scratch);
    return graphs;
}

GraphList unit_graphs_on_host(UnitGraphs *unit)
{
    return build_graphs(unit, false);
}

GraphList unit_graphs_with_launches(UnitGraphs *unit)
{
    GraphList graphs = build_graphs(unit, false);
    graphs.capacity = 0; // so that it is copied before it grows
    FOR_EACH (launcher, unit->launchers)
        VECTOR_PUSH(unit->arena, graphs, *launcher);
    return graphs;
}

CheckLog *unit_graphs_log(UnitGraphs *unit)
{
    return &unit->log;
}

void unit_graphs_print(UnitGraphs *unit, FILE *stream)
{
    bool *is_printed = ARENA_ARRAY(unit->arena, bool, unit->module->functions.count);
    for (int on_device = 1; on_device >= 0; on_device--) {
        GraphList graphs = build_graphs(unit, on_device);
        FOR_EACH (graph, graphs) {
            graph_print(unit->arena, *graph, stream);
            FOR_EACH (inlined, (*graph)->inlined)
                is_printed[(*inlined)->index] = true;
        }
    }
    // The rules have no use for the rest, but whoever reads the dump may.
    FOR_EACH (function, unit->module->functions)
        if (!is_printed[(*function)->index] && !is_superseded(unit, *function))
            graph_print(unit->arena, flatten(&unit->flattening, *function, (*function)->runs_on_device),
                        stream);
}
