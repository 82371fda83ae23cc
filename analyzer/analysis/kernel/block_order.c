// Paths between accesses, and the tickets and waits that order blocks.
#include "analysis/kernel/block_order.h"

struct BlockOrder {
    Arena *arena;
    const Graph *graph;
    EffectList waits, fences;
    const Effect **guards; // by Block.id: the ticket that decides whether the block runs
    Map barriers;          // by first access: per block, the barrier passed on the way to its start
};

// Tickets reach a branch directly, or through a flag in shared memory.
static bool spread_tickets(BlockOrder *order, const Effect **tickets, Map *flags)
{
    bool changed = false;
    FOR_EACH (each, order->graph->values) {
        const Value *value = *each;
        const Effect *ticket = NULL;
        if (value->operation == OP_RESULT && value->effect->kind == EFFECT_ATOMIC &&
            is_global_access(value->effect))
            ticket = value->effect;
        else if (value->operation == OP_RESULT && value->effect->kind == EFFECT_SYNC)
            ticket = tickets[value->effect->operands[SYNC_VALUE]->id];
        else if (value->operation == OP_LOAD)
            ticket = map_get_pair(flags, value->operands[0]->base, NULL);
        for (int i = 0; !ticket && i < value->operand_count; i++)
            ticket = tickets[value->operands[i]->id];
        for (size_t i = 0; !ticket && value->operation == OP_PHI && i < value->block->predecessors.count; i++)
            if (order->guards[value->block->predecessors.items[i]->id] != order->guards[value->block->id])
                ticket = order->guards[value->block->predecessors.items[i]->id];
        changed |= ticket && !tickets[value->id];
        tickets[value->id] = tickets[value->id] ? tickets[value->id] : ticket;
    }
    FOR_EACH (each, order->graph->blocks) {
        const Block *block = *each, *above = block->dominator;
        const Effect *guard = above ? order->guards[above->id] : NULL;
        // Code under a ticket that every path shares again is no longer under it.
        if (!guard && above && above->ending == END_BRANCH && above->post_dominator != block)
            guard = tickets[above->condition->id];
        changed |= guard != order->guards[block->id];
        order->guards[block->id] = guard;
        FOR_EACH (effect, block->effects) {
            const Effect *ticket = (*effect)->kind != EFFECT_STORE || is_global_access(*effect) ? NULL
                                   : guard                                                      ? guard
                                           : tickets[(*effect)->operands[1]->id];
            void **flag =
                ticket ? map_pair_slot(order->arena, flags, (*effect)->operands[0]->base, NULL) : NULL;
            changed |= flag && !*flag;
            if (flag && !*flag)
                *flag = (void *)ticket;
        }
    }
    return changed;
}

// A fence or an atomic that makes the thread's earlier writes visible to the whole grid.
static bool publishes_to_grid(const Effect *effect)
{
    const Instruction *instruction = effect->instruction;
    if (effect->kind == EFFECT_FENCE)
        return instruction->fence.kind == FENCE_MEMORY && instruction->fence.scope >= SCOPE_GRID &&
               order_releases(instruction->fence.order);
    return effect->kind == EFFECT_ATOMIC && instruction->access.scope >= SCOPE_GRID &&
           order_releases(instruction->access.order);
}

BlockOrder *block_order_create(Arena *arena, const Graph *graph)
{
    BlockOrder *order = ARENA_NEW(arena, BlockOrder);
    *order = (BlockOrder){
        .arena = arena, .graph = graph, .guards = ARENA_ARRAY(arena, const Effect *, graph->blocks.count)};
    FOR_EACH (loop, graph->loops)
        if (polled_in(graph, *loop))
            VECTOR_PUSH(arena, order->waits, polled_in(graph, *loop));
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if (publishes_to_grid(*effect))
                VECTOR_PUSH(arena, order->fences, *effect);
    const Effect **tickets = ARENA_ARRAY(arena, const Effect *, graph->values.count);
    Map flags = {0};
    while (spread_tickets(order, tickets, &flags))
        continue;
    return order;
}

const Effect *ticket_guarding(const BlockOrder *order, const Effect *access)
{
    return order->guards[access->block->id];
}

bool has_fence_between(const BlockOrder *order, const Effect *first, const Effect *second)
{
    FOR_EACH (fence, order->fences)
        if (first->id < (*fence)->id && (*fence)->id <= second->id)
            return true;
    return false;
}

// Runs through the effects of a block in a range of ids. Returns false at one that orders the grid.
static bool pass_through(const Block *block, int after, int before, const Effect **barrier)
{
    FOR_EACH (each, block->effects) {
        const Effect *effect = *each;
        if (effect->id <= after || effect->id >= before)
            continue;
        // A procedure whose body is out of sight may well be a grid barrier.
        bool is_unknown = effect->kind == EFFECT_CALL && effect->instruction->type.kind == SCALAR_VOID;
        if (is_unknown || (effect->kind == EFFECT_SYNC && effect->instruction->sync.waits &&
                           sync_scope(effect) > SCOPE_BLOCK && sync_scope(effect) != SCOPE_SYSTEM))
            return false;
        if (!*barrier && sync_group(effect) == GROUP_BLOCK)
            *barrier = effect;
    }
    return true;
}

// An entry is NULL where nothing arrives, and the first access itself where only paths without a barrier do.
static const Effect **trace_from(BlockOrder *order, const Effect *first)
{
    const Effect **passed = ARENA_ARRAY(order->arena, const Effect *, order->graph->blocks.count);
    VECTOR(const Block *) work = {0};
    const Block *block = first->block;
    for (bool is_start = true; block;
         is_start = false, block = work.count ? work.items[--work.count] : NULL) {
        const Effect *barrier = is_start || passed[block->id] == first ? NULL : passed[block->id];
        if (!pass_through(block, is_start ? first->id : -1, INT32_MAX, &barrier))
            continue;
        for (int i = 0; i < block->successor_count; i++) {
            const Effect **next = &passed[block->successors[i]->id];
            if (*next && (*next != first || !barrier))
                continue;
            *next = barrier ? barrier : first;
            VECTOR_PUSH(order->arena, work, block->successors[i]);
        }
    }
    return passed;
}

// A lock, a flag or a home-made barrier orders what follows it. One thread usually does the waiting for its
// block, so it counts even though most paths go round it.
static bool follows_wait(const BlockOrder *order, const Effect *first, const Effect *second)
{
    FOR_EACH (wait, order->waits) {
        const Loop *loop =
            loop_common(loop_common(first->block->loop, second->block->loop), (*wait)->block->loop);
        if (loop || (*wait)->id <= first->id || (*wait)->id <= second->id)
            return true;
    }
    return false;
}

const Effect *barrier_between(BlockOrder *order, const Effect *first, const Effect *second)
{
    const Effect *barrier = NULL;
    if (follows_wait(order, first, second))
        return NULL;
    if (first->block == second->block && first->id < second->id &&
        pass_through(first->block, first->id, second->id, &barrier) && barrier)
        return barrier;
    void **known = map_pair_slot(order->arena, &order->barriers, first, NULL);
    const Effect **passed = *known = *known ? *known : trace_from(order, first);
    const Effect *at_entry = passed[second->block->id];
    barrier = at_entry == first ? NULL : at_entry;
    return at_entry && pass_through(second->block, -1, second->id, &barrier) ? barrier : NULL;
}
