// Printing a flattened graph. A value is printed before its first use; simple ones are written in place.
#include "ir/print.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    FILE *stream;
    bool *is_printed;
} Printer;

static const char *const operator_names[] = {
    [OP_UNDEFINED] = "undefined",
    [OP_THREAD_INDEX] = "threadIdx",
    [OP_BLOCK_INDEX] = "blockIdx",
    [OP_BLOCK_SIZE] = "blockDim",
    [OP_GRID_SIZE] = "gridDim",
    [OP_ADD] = "add",
    [OP_SUBTRACT] = "subtract",
    [OP_MULTIPLY] = "multiply",
    [OP_DIVIDE] = "divide",
    [OP_REMAINDER] = "remainder",
    [OP_SHIFT_LEFT] = "shift-left",
    [OP_SHIFT_RIGHT] = "shift-right",
    [OP_AND] = "and",
    [OP_OR] = "or",
    [OP_XOR] = "xor",
    [OP_MINIMUM] = "minimum",
    [OP_MAXIMUM] = "maximum",
    [OP_EQUAL] = "equal",
    [OP_LESS] = "less",
    [OP_NOT] = "not",
    [OP_CONVERT] = "convert",
    [OP_SELECT] = "select",
    [OP_OPAQUE] = "opaque",
    [OP_LOAD] = "memory",
    [OP_VERSION] = "version",
    [OP_PHI] = "phi",
    [OP_LOOP_EXIT] = "loop-exit",
    [OP_RESULT] = "result",
    [OP_OUTPUT] = "output",
    [OP_PARAMETER] = "parameter",
};

const char *builtin_name(Operator builtin)
{
    return operator_names[builtin];
}

// Names come from the user's source, which may hold control characters.
static void print_name(const Printer *printer, const char *name)
{
    for (; name && *name; name++)
        fputc(iscntrl((unsigned char)*name) ? ' ' : *name, printer->stream);
}

static bool is_simple(const Value *value)
{
    return value->operation <= OP_GRID_SIZE;
}

static void print_use(const Printer *printer, const Value *value)
{
    FILE *stream = printer->stream;
    fputc(' ', stream);
    if (!is_simple(value)) {
        fprintf(stream, "%%%d", value->id);
    } else if (value->operation == OP_CONSTANT) {
        fprintf(stream, "%" PRId64, value->number);
    } else if (value->operation == OP_PARAMETER) {
        print_name(printer, value->variable);
        if (value->offset)
            fprintf(stream, "@%" PRId64, value->offset);
    } else if (value->operation == OP_ADDRESS || value->operation == OP_FUNCTION) {
        const char *name = value->function ? value->function->display_name : value->object->variable->name;
        fputc('&', stream);
        print_name(printer, name ? name : "temporary");
    } else if (value->operation == OP_SYMBOL) {
        fputc('`', stream);
        print_name(printer, value->name);
        fputc('`', stream);
    } else {
        fputs(operator_names[value->operation], stream);
        if (value->operation != OP_UNDEFINED)
            fprintf(stream, ".%c", (char)('x' + value->number));
    }
}

static void print_definition(const Printer *printer, const Value *value)
{
    if (is_simple(value) || printer->is_printed[value->id])
        return;
    printer->is_printed[value->id] = true;
    for (int i = 0; value->operation != OP_PHI && i < value->operand_count; i++)
        print_definition(printer, value->operands[i]);
    fprintf(printer->stream, "    %%%d = %s", value->id, operator_names[value->operation]);
    if (value->effect)
        fprintf(printer->stream, " of #%d", value->effect->id);
    if (value->name) {
        fputc(' ', printer->stream);
        print_name(printer, value->name);
    }
    for (int i = 0; i < value->operand_count; i++)
        print_use(printer, value->operands[i]);
    if (value->variable) {
        fputs("  ; ", printer->stream);
        print_name(printer, value->variable);
    }
    fputc('\n', printer->stream);
}

static void print_semantics(const Printer *printer, const Effect *effect)
{
    static const char *const scopes[] = {"", " warp", " block", " cluster", " grid", " system"};
    static const char *const spaces[] = {"", " local", " shared", " cluster-shared", " global"};
    static const char *const orders[] = {"", " relaxed", " acquire", " release", " acquire-release"};
    static const char *const fences[] = {"", " async-proxy", " barrier-init"};
    static const char *const syncs[] = {"barrier",
                                        "all",
                                        "ballot",
                                        "each",
                                        "shuffle",
                                        "shuffle-up",
                                        "shuffle-down",
                                        "shuffle-xor",
                                        "active-mask",
                                        "named",
                                        "mbarrier-init",
                                        "mbarrier",
                                        "mbarrier-invalidate",
                                        "pipeline",
                                        "dependency-wait",
                                        "dependency-trigger",
                                        "unknown"};
    const Instruction *instruction = effect->instruction;
    FILE *stream = printer->stream;
    if (effect_is_access(effect)) {
        fprintf(stream, "%s%s%s", spaces[instruction->access.space], orders[instruction->access.order],
                scopes[instruction->access.scope]);
    } else if (effect->kind == EFFECT_FENCE) {
        fprintf(stream, "%s%s%s", fences[instruction->fence.kind], orders[instruction->fence.order],
                scopes[instruction->fence.scope]);
    } else if (effect->kind == EFFECT_SYNC) {
        SyncInfo sync = instruction->sync;
        fprintf(stream, " %s%s%s%s%s", syncs[sync.kind], sync.arrives ? " arrives" : "",
                sync.waits ? " waits" : "", sync.orders_memory ? " orders" : "",
                sync.is_aligned ? " aligned" : "");
    } else if (effect->kind == EFFECT_COPY || effect->kind == EFFECT_COPY_COMMIT ||
               effect->kind == EFFECT_COPY_WAIT) {
        fprintf(stream, "%s%s", instruction->copy.kind == COPY_BULK ? " bulk" : "",
                instruction->copy.waits_for_reads ? " reads" : "");
    }
}

static void print_effect(const Printer *printer, const Effect *effect)
{
    static const char *const names[] = {"load",   "store",       "atomic",      "call",   "launch",
                                        "sync",   "fence",       "copy",        "commit", "wait",
                                        "assume", "end-of-life", "early-return"};
    for (int i = 0; i < effect->operand_count; i++)
        print_definition(printer, effect->operands[i]);
    fprintf(printer->stream, "    #%d %s", effect->id, names[effect->kind]);
    print_semantics(printer, effect);
    if (effect->kind == EFFECT_CALL || effect->kind == EFFECT_SYNC || effect->kind == EFFECT_ATOMIC) {
        fputc(' ', printer->stream);
        print_name(printer, effect->kind == EFFECT_CALL ? effect->instruction->callee->name
                                                        : effect->instruction->name);
    }
    for (int i = 0; i < effect->operand_count; i++)
        print_use(printer, effect->operands[i]);
    if (effect->location.line)
        fprintf(printer->stream, "  ; line %u", effect->location.line);
    fputc('\n', printer->stream);
}

static void print_block(const Printer *printer, const Block *block)
{
    static const char *const endings[] = {"jump", "branch", "return", "trap", "throw"};
    FILE *stream = printer->stream;
    fprintf(stream, "  block %d:", block->id);
    FOR_EACH (from, block->predecessors)
        fprintf(stream, "%s %d", from == block->predecessors.items ? "  ; from" : ",", (*from)->id);
    if (block->loop)
        fprintf(stream, "; in loop %d", block->loop->id);
    fputc('\n', stream);
    FOR_EACH (phi, block->phis)
        print_definition(printer, *phi);
    FOR_EACH (effect, block->effects)
        print_effect(printer, *effect);
    if (block->ending == END_JUMP) {
        const Block *next = block->successors[0];
        FOR_EACH (phi, next->phis)
            for (size_t i = 0; i < next->predecessors.count; i++)
                if (next->predecessors.items[i] == block)
                    print_definition(printer, (*phi)->operands[i]);
    }
    if (block->ending == END_BRANCH)
        print_definition(printer, block->condition);
    fprintf(stream, "    %s", endings[block->ending]);
    if (block->ending == END_BRANCH)
        print_use(printer, block->condition);
    for (int i = 0; i < block->successor_count; i++)
        fprintf(stream, "%s %d", i ? " else" : " to", block->successors[i]->id);
    fputc('\n', stream);
}

void graph_print(Arena *arena, const Graph *graph, FILE *stream)
{
    Printer printer = {stream, ARENA_ARRAY(arena, bool, graph->values.count)};
    fputs(graph->function->is_kernel ? "kernel " : graph->on_device ? "device " : "host ", stream);
    print_name(&printer, graph->function->display_name);
    fputc('\n', stream);
    FOR_EACH (block, graph->blocks)
        print_block(&printer, *block);
}
