// Choosing which functions of a translation unit to flatten, from what each of them calls.
#include "analysis/program.h"

#include "cuda/host_calls.h"
#include "ir/flatten.h"
#include "ir/print.h"
#include "support/text.h"

// The arrays are indexed by Function.index.
struct Program {
    Arena *arena;
    const Module *module;
    FlattenContext flattening;
    IndexList *callers;
    bool *synchronizes, *uses_cuda, *is_instantiated;
    GraphList graphs[2]; // host, device
    bool is_built[2];
    StringList limits;
};

static void spread_to_callers(const Program *program, bool *facts)
{
    IndexList work = {0};
    FOR_EACH (function, program->module->functions)
        if (facts[(*function)->index])
            VECTOR_PUSH(program->arena, work, (*function)->index);
    while (work.count) {
        int callee = work.items[--work.count];
        FOR_EACH (caller, program->callers[callee]) {
            if (!facts[*caller])
                VECTOR_PUSH(program->arena, work, *caller);
            facts[*caller] = true;
        }
    }
}

static void survey(Program *program, const Function *function, bool *shuffles)
{
    int index = function->index;
    if (function->pattern)
        program->is_instantiated[function->pattern->index] = true;
    FOR_EACH (instruction, function->instructions) {
        Opcode opcode = instruction->opcode;
        if (instruction->function && !instruction->function->is_kernel)
            VECTOR_PUSH(program->arena, program->callers[instruction->function->index], index);
        // Blocks that wait for each other need an atomic or a volatile load, but no barrier.
        program->synchronizes[index] |= opcode == CODE_SYNC || opcode == CODE_ATOMIC;
        shuffles[index] |= opcode == CODE_SYNC && instruction->number >= SYNC_SHUFFLE &&
                           instruction->number <= SYNC_SHUFFLE_XOR;
        program->uses_cuda[index] |=
            opcode == CODE_LAUNCH ||
            (opcode == CODE_CALL && !instruction->function && host_call_uses_cuda(instruction->callee->name));
    }
}

Program *program_create(Arena *arena, const Module *module)
{
    size_t count = module->functions.count;
    Program *program = ARENA_NEW(arena, Program);
    *program = (Program){.arena = arena, .module = module, .callers = ARENA_ARRAY(arena, IndexList, count)};
    program->synchronizes = ARENA_ARRAY(arena, bool, count);
    program->uses_cuda = ARENA_ARRAY(arena, bool, count);
    program->is_instantiated = ARENA_ARRAY(arena, bool, count);
    bool *shuffles = ARENA_ARRAY(arena, bool, count);
    FOR_EACH (function, module->functions)
        survey(program, *function, shuffles);
    spread_to_callers(program, program->synchronizes);
    spread_to_callers(program, program->uses_cuda);
    spread_to_callers(program, shuffles);
    program->flattening =
        (FlattenContext){arena, program->uses_cuda, shuffles, ARENA_ARRAY(arena, const Shape *, count)};
    return program;
}

// A template is checked through its instantiations when it has any.
static bool is_superseded(const Program *program, const Function *function)
{
    for (; function; function = function->enclosing)
        if (program->is_instantiated[function->index])
            return true;
    return false;
}

static bool is_wanted(const Program *program, const Function *function, bool on_device)
{
    bool runs_there = on_device ? function->runs_on_device || function->is_lambda : function->runs_on_host;
    return runs_there && (on_device ? program->synchronizes : program->uses_cuda)[function->index] &&
           !is_superseded(program, function);
}

static bool is_called(const Program *program, const Function *function, bool on_device)
{
    FOR_EACH (caller, program->callers[function->index])
        if (*caller != function->index &&
            is_wanted(program, program->module->functions.items[*caller], on_device))
            return true;
    return false;
}

// Callers go first, so that a function is only flattened on its own when nothing inlined it.
static GraphList build_graphs(Program *program, bool on_device)
{
    GraphList *graphs = &program->graphs[on_device];
    if (program->is_built[on_device])
        return *graphs;
    program->is_built[on_device] = true;
    bool *is_covered = ARENA_ARRAY(program->arena, bool, program->module->functions.count);
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (each, program->module->functions) {
            const Function *function = *each;
            if (is_covered[function->index] || !is_wanted(program, function, on_device) ||
                (!pass && is_called(program, function, on_device)))
                continue;
            // An instantiation that only dead code calls adds nothing to those that run.
            if (pass && function->pattern && is_covered[function->pattern->index])
                continue;
            const Graph *graph = flatten(&program->flattening, function, on_device);
            VECTOR_PUSH(program->arena, *graphs, graph);
            FOR_EACH (inlined, graph->inlined) {
                is_covered[(*inlined)->index] = true;
                if ((*inlined)->pattern)
                    is_covered[(*inlined)->pattern->index] = true;
            }
            if (graph->limit)
                program_note_limit(program, text_format(program->arena, "'%s' was only partly checked: %s",
                                                        function->name, graph->limit));
        }
    return *graphs;
}

GraphList program_device_graphs(Program *program)
{
    return build_graphs(program, true);
}

GraphList program_host_graphs(Program *program)
{
    return build_graphs(program, false);
}

void program_note_limit(Program *program, const char *sentence)
{
    if (!string_list_contains(&program->limits, sentence))
        VECTOR_PUSH(program->arena, program->limits, sentence);
}

StringList program_limits(const Program *program)
{
    return program->limits;
}

void program_print(Program *program, FILE *stream)
{
    bool *is_printed = ARENA_ARRAY(program->arena, bool, program->module->functions.count);
    for (int on_device = 1; on_device >= 0; on_device--) {
        GraphList graphs = build_graphs(program, on_device);
        FOR_EACH (graph, graphs) {
            graph_print(program->arena, *graph, stream);
            FOR_EACH (inlined, (*graph)->inlined)
                is_printed[(*inlined)->index] = true;
        }
    }
    // The rules have no use for the rest, but whoever reads the dump may.
    FOR_EACH (function, program->module->functions)
        if (!is_printed[(*function)->index] && !is_superseded(program, *function))
            graph_print(program->arena, flatten(&program->flattening, *function, (*function)->runs_on_device),
                        stream);
}
