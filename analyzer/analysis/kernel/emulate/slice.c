// Slicing a kernel backwards from its watched accesses and its synchronization, along data and control
// dependences.
#include "analysis/kernel/emulate/slice.h"

#include "analysis/kernel/emulate/intrinsics.h"
#include "analysis/kernel/emulate/polls.h"
#include "analysis/kernel/emulate/unknown_calls.h"

typedef struct {
    Arena *arena;
    const Graph *graph;
    Slice *slice;
    EffectList *producers;    // by Value.id: the loads that assign it
    bool *is_kept;            // by Effect.id
    const bool *synchronizes; // by Effect.id, of the calls out of sight
    ValueList pending;
} Slicer;

int branch_exit_side(const Block *branch)
{
    for (int side = 0; branch->loop && side < 2; side++)
        if (!loop_contains(branch->loop, branch->successors[side]->loop))
            return side;
    return -1;
}

bool is_unknown_member(const Value *value)
{
    return value->operation == OP_SYMBOL && value->name && value->name[0] == '.';
}

static void need(Slicer *slicer, const Value *value)
{
    if (slicer->slice->values[value->id].treatment != VALUE_UNUSED)
        return;
    slicer->slice->values[value->id].treatment = VALUE_INPUT;
    VECTOR_PUSH(slicer->arena, slicer->pending, (Value *)value);
}

static void keep_block(Slicer *slicer, const Block *block);

static void keep_branch(Slicer *slicer, const Block *branch)
{
    slicer->slice->blocks[branch->id].decides = true;
    need(slicer, branch->condition);
    keep_block(slicer, branch);
}

static void keep_block(Slicer *slicer, const Block *block)
{
    SlicedBlock *sliced = &slicer->slice->blocks[block->id];
    if (sliced->matters)
        return;
    sliced->matters = true;
    FOR_EACH (branch, sliced->controllers)
        keep_branch(slicer, *branch);
}

static void keep_effect(Slicer *slicer, const Effect *effect)
{
    slicer->is_kept[effect->id] = true;
    keep_block(slicer, effect->block);
    for (int i = 0; effect->kind != EFFECT_CALL && i < effect->operand_count; i++)
        if (effect->kind == EFFECT_SYNC ? i != SYNC_VALUE : !i || !effect_is_access(effect))
            need(slicer, effect->operands[i]);
}

static void keep_stored_value(Slicer *slicer, const Effect *write)
{
    keep_effect(slicer, write);
    if (write->operand_count > 1 &&
        (slicer->slice->follows_values || write->operands[1]->type.kind != SCALAR_FLOAT))
        need(slicer, write->operands[1]);
}

static void keep_contents(Slicer *slicer, const Effect *read)
{
    const AccessTable *table = slicer->slice->table;
    const MemoryObject *known =
        table->of_effect[read->id].count ? table->of_effect[read->id].items[0]->object : NULL;
    keep_effect(slicer, read);
    FOR_EACH (each, table->objects) {
        const MemoryObject *object = *each;
        bool may_be_read =
            object->space != SPACE_GLOBAL &&
            (object == known || !known || known->space == SPACE_GENERIC || object->space == SPACE_GENERIC);
        if (!may_be_read || slicer->slice->keeps_contents[object->index])
            continue;
        slicer->slice->keeps_contents[object->index] = true;
        FOR_EACH (access, object->accesses)
            if ((*access)->writes && effect_is_access((*access)->effect))
                keep_stored_value(slicer, (*access)->effect);
    }
}

static void follow_phi(Slicer *slicer, const Value *phi)
{
    const Block *join = phi->block;
    for (int i = 0; i < phi->operand_count; i++)
        need(slicer, phi->operands[i]);
    keep_block(slicer, join);
    FOR_EACH (from, join->predecessors)
        ((*from)->ending == END_BRANCH ? keep_branch : keep_block)(slicer, *from);
    if (!join->loop || join->loop->header != join)
        slicer->slice->values[phi->id].deciders = deciding_branches(slicer->arena, join);
}

static void follow_result(Slicer *slicer, const Effect *effect)
{
    if (effect->kind != EFFECT_SYNC) {
        keep_contents(slicer, effect);
        return;
    }
    keep_effect(slicer, effect);
    SyncKind kind = effect->instruction->sync.kind;
    if (sync_is_groupwide(kind) && kind != SYNC_EACH && !effect->instruction->sync.is_collective)
        need(slicer, effect->operands[SYNC_VALUE]);
}

static bool reads_global_memory(const Slicer *slicer, const Value *address)
{
    const MemoryObject *object = slicer->slice->table->object_of[address->base->id];
    return object && object->space == SPACE_GLOBAL;
}

static ValueTreatment treatment_of(const Slicer *slicer, const Value *value)
{
    bool has_float_operand = false;
    for (int i = 0; i < value->operand_count; i++)
        has_float_operand |= value->operands[i]->type.kind == SCALAR_FLOAT;
    bool is_float = value->type.kind == SCALAR_FLOAT, follows = slicer->slice->follows_values;
    if ((is_float && !follows) || is_unknown_member(value))
        return VALUE_MADE_UP;
    switch (value->operation) {
    case OP_UNDEFINED:
    case OP_VERSION:
    case OP_OUTPUT:
        return VALUE_MADE_UP;
    case OP_PHI:
        return VALUE_ASSIGNED;
    case OP_LOAD:
        return reads_global_memory(slicer, value->operands[0]) || !slicer->producers[value->id].count
                   ? VALUE_COMPUTED
                   : VALUE_ASSIGNED;
    case OP_RESULT:
        return value->effect->kind == EFFECT_SYNC ||
                       (value->effect->kind == EFFECT_ATOMIC &&
                        !reads_global_memory(slicer, value->effect->operands[0]))
                   ? VALUE_ASSIGNED
                   : VALUE_MADE_UP;
    case OP_OPAQUE:
        return intrinsic_of(value) || (follows && value->operand_count) ? VALUE_COMPUTED : VALUE_MADE_UP;
    default:
        if (has_float_operand && !is_float && value->operation != OP_SELECT)
            return VALUE_MADE_UP;
        return value->operand_count ? VALUE_COMPUTED : VALUE_INPUT;
    }
}

static BlockList exit_branches(Slicer *slicer, const Loop *loop)
{
    BlockList branches = {0};
    for (int id = loop->header->id; id <= loop->latch->id; id++) {
        Block *block = slicer->graph->blocks.items[id];
        if (block->ending == END_BRANCH && loop_contains(loop, block->loop) &&
            !(loop_contains(loop, block->successors[0]->loop) &&
              loop_contains(loop, block->successors[1]->loop)))
            VECTOR_PUSH(slicer->arena, branches, block);
    }
    return branches;
}

static void follow(Slicer *slicer, Value *value)
{
    Slice *slice = slicer->slice;
    SlicedValue *sliced = &slice->values[value->id];
    sliced->treatment = treatment_of(slicer, value);
    const Loop *renewing = value->operation == OP_LOOP_EXIT     ? value->exited_loop
                           : sliced->treatment == VALUE_MADE_UP ? value->loop
                                                                : NULL;
    if (renewing)
        VECTOR_PUSH(slicer->arena, slice->loops[renewing->id].renewed, value);
    if (sliced->treatment == VALUE_INPUT &&
        (value->operation == OP_PARAMETER || value->operation == OP_SYMBOL))
        VECTOR_PUSH(slicer->arena, slice->inputs, value);
    for (int i = 0; sliced->treatment == VALUE_COMPUTED && i < value->operand_count; i++) {
        need(slicer, value->operands[i]);
        VECTOR_PUSH(slicer->arena, slice->values[value->operands[i]->id].users, value);
    }
    if (sliced->treatment == VALUE_COMPUTED && value->operation == OP_LOOP_EXIT)
        sliced->deciders = exit_branches(slicer, value->exited_loop);
    if (sliced->treatment != VALUE_ASSIGNED)
        return;
    if (value->operation == OP_PHI)
        follow_phi(slicer, value);
    else if (value->operation == OP_RESULT)
        follow_result(slicer, value->effect);
    FOR_EACH (load, slicer->producers[value->id])
        keep_contents(slicer, *load);
}

static void find_controllers(Slicer *slicer)
{
    FOR_EACH (each, slicer->graph->blocks)
        for (int side = 0; (*each)->ending == END_BRANCH && side < 2; side++)
            for (const Block *block = (*each)->successors[side]; block && block != (*each)->post_dominator;
                 block = block->post_dominator)
                VECTOR_PUSH(slicer->arena, slicer->slice->blocks[block->id].controllers, *each);
}

static void mark_sync_guards(Slice *slice, const Block *block, bool is_barrier)
{
    FOR_EACH (branch, slice->blocks[block->id].controllers) {
        SlicedBlock *guard = &slice->blocks[(*branch)->id];
        for (int side = 0; side < 2; side++)
            guard->leads_to_sync[side] |= (*branch)->successors[side] != (*branch)->post_dominator &&
                                          (block_dominates((*branch)->successors[side], block) ||
                                           !block_dominates((*branch)->successors[!side], block));
        if (guard->guards_sync && (guard->guards_block_barrier || !is_barrier))
            continue;
        guard->guards_sync = true;
        guard->guards_block_barrier |= is_barrier;
        mark_sync_guards(slice, *branch, is_barrier);
    }
}

static bool orders_accesses(const Slicer *slicer, const Effect *effect)
{
    if (effect->kind == EFFECT_CALL)
        return slicer->synchronizes[effect->id];
    if (effect->kind != EFFECT_SYNC)
        return effect->kind == EFFECT_COPY_COMMIT || effect->kind == EFFECT_COPY_WAIT;
    const SyncInfo *sync = &effect->instruction->sync;
    if (sync->kind == SYNC_DEPENDENCY_WAIT || sync->kind == SYNC_DEPENDENCY_TRIGGER)
        return false;
    return sync->orders_memory || sync->kind > SYNC_ACTIVE_MASK;
}

static void add_root(Slicer *slicer, const Effect *effect)
{
    Slice *slice = slicer->slice;
    bool is_watched = false, orders = orders_accesses(slicer, effect);
    bool is_barrier = orders && effect->kind == EFFECT_SYNC && is_block_barrier(effect);
    FOR_EACH (access, slice->table->of_effect[effect->id])
        is_watched |= slice->is_watched[(*access)->index];
    if (effect->kind == EFFECT_LOAD && effect->result && effect->result->operation == OP_LOAD)
        VECTOR_PUSH(slicer->arena, slicer->producers[effect->result->id], effect);
    if (is_watched && effect->kind == EFFECT_STORE && slice->follows_values)
        keep_stored_value(slicer, effect);
    else if (is_watched || orders || effect->kind == EFFECT_FENCE)
        keep_effect(slicer, effect);
    // An assertion inside a loop is about one element, and says little about the launch.
    else if (effect->kind == EFFECT_ASSUME && !effect->block->loop)
        keep_effect(slicer, effect);
    if (orders && effect->kind != EFFECT_CALL)
        mark_sync_guards(slice, effect->block, is_barrier);
    slice->has_bulk_copy |= effect->kind == EFFECT_COPY && effect->instruction->copy.kind == COPY_BULK;
    for (const Loop *loop = effect->block->loop; loop; loop = loop->parent) {
        slice->loops[loop->id].has_accesses |= is_watched;
        slice->loops[loop->id].synchronizes |= orders && effect->kind != EFFECT_CALL;
        slice->loops[loop->id].has_block_barrier |= is_barrier;
    }
}

static void find_work_ahead(Slice *slice, const Graph *graph)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = graph->blocks.count; i > 0; i--) {
            const Block *block = graph->blocks.items[i - 1];
            SlicedBlock *sliced = &slice->blocks[i - 1];
            bool has_work = sliced->effects.count > 0;
            for (int next = 0; next < block->successor_count; next++)
                has_work |= slice->blocks[block->successors[next]->id].has_work_ahead;
            changed |= has_work && !sliced->has_work_ahead;
            sliced->has_work_ahead |= has_work;
        }
    }
}

static void find_sources(Slice *slice, const Graph *graph)
{
    // The second pass carries it round loops.
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (each, graph->values) {
            const Value *value = *each;
            bool *is_data = &slice->values[value->id].comes_from_data;
            *is_data |= value->operation == OP_LOAD || value->type.kind == SCALAR_FLOAT;
            if (value->operation == OP_RESULT && value->effect->kind == EFFECT_SYNC)
                *is_data |= slice->values[value->effect->operands[SYNC_VALUE]->id].comes_from_data;
            bool *is_guess = &slice->values[value->id].comes_from_guess;
            *is_guess |= value->operation == OP_SYMBOL && value->type.kind != SCALAR_FLOAT;
            for (int i = 0; i < value->operand_count; i++) {
                *is_data |= slice->values[value->operands[i]->id].comes_from_data;
                *is_guess |= slice->values[value->operands[i]->id].comes_from_guess;
            }
        }
}

const Slice *slice_of(Arena *arena, const Launch *launch, const AccessTable *table, const bool *is_watched,
                      bool follows_values)
{
    const Graph *graph = launch->graph;
    Slice *slice = ARENA_NEW(arena, Slice);
    *slice = (Slice){.launch = launch,
                     .table = table,
                     .is_watched = is_watched,
                     .follows_values = follows_values,
                     .values = ARENA_ARRAY(arena, SlicedValue, graph->values.count),
                     .blocks = ARENA_ARRAY(arena, SlicedBlock, graph->blocks.count),
                     .loops = ARENA_ARRAY(arena, SlicedLoop, graph->loops.count),
                     .keeps_contents = ARENA_ARRAY(arena, bool, table->objects.count)};
    Slicer slicer = {.arena = arena,
                     .graph = graph,
                     .slice = slice,
                     .producers = ARENA_ARRAY(arena, EffectList, graph->values.count),
                     .synchronizes = find_synchronizing_calls(arena, launch),
                     .is_kept = ARENA_ARRAY(arena, bool, (size_t)graph->effect_count)};
    find_controllers(&slicer);
    find_sources(slice, graph);
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            add_root(&slicer, *effect);
    FOR_EACH (loop, graph->loops) {
        SlicedLoop *sliced = &slice->loops[(*loop)->id];
        sliced->poll = sliced->has_block_barrier ? NULL : find_poll(graph, *loop);
        if (sliced->poll)
            keep_effect(&slicer, sliced->poll);
    }
    while (slicer.pending.count)
        follow(&slicer, slicer.pending.items[--slicer.pending.count]);
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if (slicer.is_kept[(*effect)->id])
                VECTOR_PUSH(arena, slice->blocks[(*block)->id].effects, *effect);
    find_work_ahead(slice, graph);
    return slice;
}
