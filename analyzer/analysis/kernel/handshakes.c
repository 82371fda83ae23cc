// Finding spin loops, and the code that only the holder of a ticket runs.
#include "analysis/kernel/handshakes.h"

#include "analysis/kernel/ordering.h"
#include "support/map.h"

bool is_global_access(const Effect *effect)
{
    if (!effect_is_access(effect))
        return false;
    AddressSpace space = effect_space(effect);
    return space == SPACE_GLOBAL || space == SPACE_GENERIC;
}

// An atomic that changes nothing is a way to read: adding zero, or swapping a value for itself.
bool only_reads(const Effect *effect)
{
    int64_t operand = 1;
    if (effect->kind != EFFECT_ATOMIC)
        return effect->kind == EFFECT_LOAD && effect->instruction->is_volatile;
    AtomicOperation operation = effect->instruction->access.operation;
    if (operation == ATOMIC_COMPARE_EXCHANGE)
        return effect->operand_count > 2 && effect->operands[1] == effect->operands[2];
    return effect->operand_count > 1 && value_is_constant(effect->operands[1], &operand) && operand == 0 &&
           operation != ATOMIC_EXCHANGE && operation != ATOMIC_STORE;
}

static bool is_fed_within(const Value *value, const Value *input, int depth)
{
    if (value == input)
        return true;
    for (int i = 0; depth < 6 && value->operation != OP_LOAD && i < value->operand_count; i++)
        if (is_fed_within(value->operands[i], input, depth + 1))
            return true;
    return false;
}

bool is_fed_by(const Value *value, const Value *input)
{
    return is_fed_within(value, input, 0);
}

const Block *exit_fed_by(const Graph *graph, const Loop *loop, const Effect *poll)
{
    for (int id = loop->header->id; id <= loop->latch->id; id++) {
        const Block *block = graph->blocks.items[id];
        for (int side = 0; block->ending == END_BRANCH && block->loop == loop && side < 2; side++)
            if (!loop_contains(loop, block->successors[side]->loop) &&
                is_fed_by(block->condition, poll->result))
                return block;
    }
    return NULL;
}

const Effect *polled_in(const Graph *graph, const Loop *loop)
{
    const Effect *poll = NULL;
    for (int id = loop->header->id; id <= loop->latch->id; id++) {
        const Block *block = graph->blocks.items[id];
        FOR_EACH (each, block->effects) {
            const Effect *effect = *each;
            if (!loop_contains(loop, block->loop) || !is_global_access(effect))
                continue;
            bool is_lock = effect->kind == EFFECT_ATOMIC &&
                           (effect->instruction->access.operation == ATOMIC_COMPARE_EXCHANGE ||
                            effect->instruction->access.operation == ATOMIC_EXCHANGE);
            if ((only_reads(effect) || is_lock) && effect->operands[0]->loop != loop &&
                exit_fed_by(graph, loop, effect))
                poll = poll ? poll : effect;
            else if (effect->kind != EFFECT_LOAD)
                return NULL;
        }
    }
    return poll;
}

typedef struct {
    Arena *arena;
    const Graph *graph;
    const Effect **of_value; // by Value.id: the ticket that it comes from
    const Effect **guards;   // as Handshakes.tickets
    Map flags;               // by the base of a shared variable: the ticket that is stored in it
} TicketSearch;

// A variable that holds a ticket later on may hold something else at this branch.
static const Effect *ticket_before(const Effect *ticket, const Block *branch)
{
    bool is_earlier =
        ticket && (ticket->block->id <= branch->id || loop_common(ticket->block->loop, branch->loop));
    return is_earlier ? ticket : NULL;
}

// Tickets reach a branch directly, or through a flag in shared memory.
static bool spread_tickets(TicketSearch *search)
{
    const Effect **tickets = search->of_value;
    Map *flags = &search->flags;
    bool changed = false;
    FOR_EACH (each, search->graph->values) {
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
            if (search->guards[value->block->predecessors.items[i]->id] != search->guards[value->block->id])
                ticket = search->guards[value->block->predecessors.items[i]->id];
        changed |= ticket && !tickets[value->id];
        tickets[value->id] = tickets[value->id] ? tickets[value->id] : ticket;
    }
    FOR_EACH (each, search->graph->blocks) {
        const Block *block = *each, *above = block->dominator;
        const Effect *guard = above ? search->guards[above->id] : NULL;
        // Code under a ticket that every path shares again is no longer under it.
        if (!guard && above && above->ending == END_BRANCH && above->post_dominator != block)
            guard = ticket_before(tickets[above->condition->id], above);
        changed |= guard != search->guards[block->id];
        search->guards[block->id] = guard;
        FOR_EACH (effect, block->effects) {
            const Effect *ticket = (*effect)->kind != EFFECT_STORE || is_global_access(*effect) ? NULL
                                   : guard                                                      ? guard
                                           : tickets[(*effect)->operands[1]->id];
            void **flag =
                ticket ? map_pair_slot(search->arena, flags, (*effect)->operands[0]->base, NULL) : NULL;
            changed |= flag && !*flag;
            if (flag && !*flag)
                *flag = (void *)ticket;
        }
    }
    return changed;
}

Handshakes handshakes_of(Arena *arena, const Graph *graph)
{
    TicketSearch search = {.arena = arena,
                           .graph = graph,
                           .of_value = ARENA_ARRAY(arena, const Effect *, graph->values.count),
                           .guards = ARENA_ARRAY(arena, const Effect *, graph->blocks.count)};
    Handshakes handshakes = {.tickets = search.guards};
    FOR_EACH (loop, graph->loops)
        if (polled_in(graph, *loop))
            VECTOR_PUSH(arena, handshakes.waits, polled_in(graph, *loop));
    while (spread_tickets(&search))
        continue;
    return handshakes;
}

static bool is_one_place(const Value *address)
{
    int64_t offset = 0;
    const Value *rest = value_split_offset((Value *)address, &offset);
    return rest->operation == OP_PARAMETER || rest->operation == OP_ADDRESS;
}

const Effect **find_racing_updates(Arena *arena, const Graph *graph)
{
    Map updates = {0}; // by address
    EffectList loads = {0};
    FOR_EACH (block, graph->blocks)
        FOR_EACH (each, (*block)->effects) {
            const Effect *effect = *each;
            if (may_order_cluster(effect))
                return NULL;
            if (!is_global_access(effect) || !is_one_place(effect->operands[0]))
                continue;
            if (effect->kind == EFFECT_LOAD && effect->result->operation == OP_LOAD)
                VECTOR_PUSH(arena, loads, effect);
            else if (effect->kind == EFFECT_ATOMIC && effect->instruction->access.operation == ATOMIC_ADD &&
                     !only_reads(effect))
                *map_pair_slot(arena, &updates, effect->operands[0], NULL) = (void *)effect;
        }
    const Effect **racing = NULL;
    Handshakes handshakes = {0};
    FOR_EACH (load, loads) {
        const Effect *update = map_get_pair(&updates, (*load)->operands[0], NULL);
        if (update && !handshakes.tickets)
            handshakes = handshakes_of(arena, graph);
        if (!update || handshakes.waits.count || handshakes.tickets[(*load)->block->id])
            continue;
        racing = racing ? racing : ARENA_ARRAY(arena, const Effect *, graph->values.count);
        racing[(*load)->result->id] = update;
    }
    return racing;
}
