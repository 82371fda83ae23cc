// The last steps of flattening: traps become assumptions, dead values go, and everything is numbered.
#include "ir/dominators.h"
#include "ir/flattener.h"

static bool only_waits(const Graph *graph, const Loop *loop)
{
    for (int id = loop->header->id; id <= loop->latch->id; id++)
        FOR_EACH (effect, graph->blocks.items[id]->effects)
            if ((*effect)->kind != EFFECT_LOAD && (*effect)->kind != EFFECT_EARLY_RETURN)
                return false;
    return true;
}

// The blocks from which every path ends in a trap, perhaps after a loop that only lets time pass.
static bool *find_doomed_blocks(Arena *arena, const Graph *graph)
{
    bool *is_doomed = ARENA_ARRAY(arena, bool, graph->blocks.count);
    FOR_EACH (loop, graph->loops)
        is_doomed[(*loop)->header->id] = only_waits(graph, *loop);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = graph->blocks.count; i > 0; i--) {
            const Block *block = graph->blocks.items[i - 1];
            bool is_header = block->loop && block->loop->header == block;
            bool leads_to_trap = block->ending != END_RETURN && (!is_header || is_doomed[i - 1]);
            for (int next = 0; next < block->successor_count; next++)
                leads_to_trap &= is_doomed[block->successors[next]->id];
            changed |= is_header && is_doomed[i - 1] != leads_to_trap;
            is_doomed[i - 1] = leads_to_trap;
        }
    }
    return is_doomed;
}

// A trap ends the whole launch, so a path into one is no way around a barrier.
static void assume_no_traps(Flattener *flattener)
{
    Graph *graph = flattener->graph;
    const bool *is_doomed = find_doomed_blocks(flattener->scratch, graph);
    if (is_doomed[0])
        return;
    size_t kept = 0;
    FOR_EACH (loop, graph->loops)
        if (!is_doomed[(*loop)->header->id])
            graph->loops.items[kept++] = *loop;
    graph->loops.count = kept;
    kept = 0;
    FOR_EACH (each, graph->blocks) {
        Block *block = *each;
        if (is_doomed[block->id])
            continue;
        graph->blocks.items[kept++] = block;
        if (block->ending != END_BRANCH ||
            is_doomed[block->successors[0]->id] == is_doomed[block->successors[1]->id])
            continue;
        bool fails_if_true = is_doomed[block->successors[0]->id];
        Value *condition = block->condition;
        if (fails_if_true)
            condition = value_compute(&flattener->values, (Value){.operation = OP_NOT, .type = BOOL_SCALAR},
                                      &condition, 1);
        Effect assumption = {
            .kind = EFFECT_ASSUME, .operand_count = 1, .block = block, .frame = block->frame};
        assumption.operands = arena_copy(flattener->arena, &condition, sizeof(Value *));
        VECTOR_PUSH(flattener->arena, block->effects,
                    arena_copy(flattener->arena, &assumption, sizeof assumption));
        block->successors[0] = block->successors[fails_if_true];
        block->successor_count = 1;
        block->ending = END_JUMP;
        block->condition = NULL;
    }
    graph->blocks.count = kept;
}

static void mark_live(Arena *arena, ValueList *work, bool *is_live)
{
    while (work->count) {
        Value *value = work->items[--work->count];
        if (!value || is_live[value->id])
            continue;
        is_live[value->id] = true;
        for (int i = 0; i < value->operand_count; i++)
            VECTOR_PUSH(arena, *work, value->operands[i]);
    }
}

static bool is_plain_load(const Effect *effect)
{
    return effect->kind == EFFECT_LOAD && effect->result && !effect->instruction->is_volatile;
}

// The loads of one record's fields follow each other, and have one place in the source.
static void mark_dead_fields(const Block *block, const bool *is_used)
{
    for (size_t first = 0, end = 0; (first = end) < block->effects.count;) {
        Effect *const *effects = block->effects.items;
        bool has_use = false;
        for (; end < block->effects.count && is_plain_load(effects[end]) &&
               location_compare(effects[end]->location, effects[first]->location) == 0;
             end++)
            has_use |= is_used[effects[end]->result->id];
        for (size_t i = first; has_use && i < end; i++)
            effects[i]->is_dead = !is_used[effects[i]->result->id];
        end += end == first;
    }
}

static void keep_live_values(Flattener *flattener)
{
    Graph *graph = flattener->graph;
    bool *is_live = ARENA_ARRAY(flattener->scratch, bool, flattener->values.all.count);
    ValueList work = {0};
    FOR_EACH (block, graph->blocks) {
        VECTOR_PUSH(flattener->scratch, work, (*block)->ending == END_BRANCH ? (*block)->condition : NULL);
        FOR_EACH (effect, (*block)->effects) {
            for (int i = 0; i < (*effect)->operand_count; i++)
                VECTOR_PUSH(flattener->scratch, work, (*effect)->operands[i]);
        }
    }
    mark_live(flattener->scratch, &work, is_live);
    FOR_EACH (block, graph->blocks) {
        mark_dead_fields(*block, is_live);
        FOR_EACH (effect, (*block)->effects)
            VECTOR_PUSH(flattener->scratch, work, (*effect)->result);
    }
    mark_live(flattener->scratch, &work, is_live);
    FOR_EACH (value, flattener->values.all) {
        if (!is_live[(*value)->id])
            continue;
        (*value)->id = (int)graph->values.count;
        VECTOR_PUSH(flattener->arena, graph->values, *value);
        if ((*value)->operation == OP_PHI)
            VECTOR_PUSH(flattener->arena, ((Block *)(*value)->block)->phis, *value);
    }
}

static void redirect(const Graph *graph, Value **values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] ? graph->values.items[values[i]->id] : NULL;
}

// Most values are folded away or belong to a run of a loop that was rolled back, so they are made in scratch
// memory, and only the live ones move out.
static void move_values(Arena *arena, Graph *graph)
{
    FOR_EACH (value, graph->values)
        *value = arena_copy(arena, *value, sizeof **value);
    FOR_EACH (each, graph->values) {
        Value *value = *each;
        size_t count = (size_t)value->operand_count;
        value->operands = count ? arena_copy(arena, value->operands, count * sizeof(Value *)) : NULL;
        redirect(graph, value->operands, count);
        redirect(graph, &value->base, 1);
    }
    FOR_EACH (each, graph->blocks) {
        Block *block = *each;
        block->condition = block->ending == END_BRANCH ? block->condition : NULL;
        redirect(graph, &block->condition, 1);
        redirect(graph, block->phis.items, block->phis.count);
        FOR_EACH (effect, block->effects) {
            redirect(graph, (*effect)->operands, (size_t)(*effect)->operand_count);
            redirect(graph, &(*effect)->result, 1);
        }
    }
}

// While a loop was run, each of its phis was taken to keep the base that it started with.
static void settle_bases(Graph *graph)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (each, graph->values) {
            Value *value = *each;
            bool is_settled = value->operation == OP_PHI && value->base == value;
            Value *base = is_settled ? value : value_find_base(value);
            changed |= base && base != value->base;
            value->base = base ? base : value->base;
        }
    }
}

// A loop's phi learns its second operand only after its users were made.
static void mark_inexact_values(Graph *graph)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (each, graph->values) {
            Value *value = *each;
            bool is_inexact = value->operation == OP_OPAQUE || value->operation == OP_UNDEFINED;
            for (int i = 0; i < value->operand_count; i++)
                is_inexact |= value->operands[i]->is_inexact;
            changed |= is_inexact && !value->is_inexact;
            value->is_inexact = is_inexact;
        }
    }
}

void finish_graph(Flattener *flattener)
{
    Graph *graph = flattener->graph;
    if (graph->on_device)
        assume_no_traps(flattener);
    FOR_EACH (block, graph->blocks) {
        (*block)->id = (int)(block - graph->blocks.items);
        FOR_EACH (effect, (*block)->effects)
            (*effect)->id = graph->effect_count++;
    }
    FOR_EACH (loop, graph->loops)
        (*loop)->id = (int)(loop - graph->loops.items);
    keep_live_values(flattener);
    move_values(flattener->arena, graph);
    settle_bases(graph);
    mark_inexact_values(graph);
    find_dominators(flattener->scratch, graph);
}
