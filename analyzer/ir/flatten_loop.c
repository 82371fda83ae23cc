// Flattening loops: unrolling short ones, and finding the slots that the others change.
#include "ir/flattener.h"

enum {
    MOST_INDEXING_TRIPS = 8,
    MOST_INDEXING_STEPS = 6000,
    MOST_TRIPS_ON_HOST = 8,
    MOST_TRIPS_ON_DEVICE = 6,
    MOST_UNROLLED_STEPS = 20000,
    MOST_UNROLL_DEPTH = 2,
    LARGE_GRAPH_STEPS = 150000
};

// The id of a loop from a run that was rolled back.
enum { DISCARDED = -1 };

// What earlier runs of a loop found out, so that nested loops do not start over each time.
typedef struct {
    IndexList changed;
    Map is_changed;
    bool stays_rolled, runs_once;
    bool is_indexing; // it indexes a local array of indices
    bool was_retried; // it was run rolled, and then unrolled or tried
} LoopMemo;

typedef struct {
    Block *entry;
    State state;
    size_t block_count, loop_count;
} Checkpoint;

static void roll_back(Flattener *flattener, const CodeLoop *code, const Checkpoint *checkpoint)
{
    Activation *activation = flattener->activation;
    flattener->graph->blocks.count = checkpoint->block_count;
    while (flattener->graph->loops.count > checkpoint->loop_count)
        flattener->graph->loops.items[--flattener->graph->loops.count]->id = DISCARDED;
    activation->incoming[code->header].count = 0;
    FOR_EACH (exit, code->exits) {
        EdgeList *edges = &activation->incoming[*exit];
        while (edges->count && (size_t)VECTOR_LAST(*edges).from->id >= checkpoint->block_count)
            edges->count--;
    }
}

static Block *enter(Flattener *flattener, const Checkpoint *checkpoint)
{
    checkpoint->entry->ending = END_JUMP;
    checkpoint->entry->successor_count = 1;
    join_edges(flattener, &(EdgeList){&(Edge){checkpoint->entry, 0, checkpoint->state, NULL}, 1, 1}, true);
    return flattener->block;
}

// On the device, only a loop of shuffles gains: unrolled, it shows which lanes each step combines.
static bool is_worth_unrolling(const Flattener *flattener, const CodeLoop *code)
{
    if (!flattener->graph->on_device)
        return flattener->unroll_depth < MOST_UNROLL_DEPTH;
    const Function *function = flattener->activation->frame->function;
    bool shuffles = false;
    FOR_EACH (index, code->members)
        FOR_EACH (result, flattener->activation->shape->blocks.items[*index].instructions) {
            const Instruction *instruction = &function->instructions.items[*result];
            if (instruction->opcode == CODE_SYNC && instruction->sync.kind == SYNC_BARRIER)
                return false;
            shuffles |= instruction->opcode == CODE_SYNC ||
                        (instruction->opcode == CODE_CALL && instruction->function &&
                         flattener->context->shuffles[instruction->function->index]);
        }
    return shuffles && code->is_innermost && !flattener->unroll_depth;
}

static bool unroll(Flattener *flattener, const CodeLoop *code, const Checkpoint *checkpoint, int most_trips,
                   size_t most_steps)
{
    Activation *activation = flattener->activation;
    EdgeList *back_edges = &activation->incoming[code->header];
    size_t first_step = flattener->steps;
    enter(flattener, checkpoint);
    // One trip makes no copies, so the loops within it may still be unrolled.
    flattener->unroll_depth += most_trips > 1;
    for (int trip = 0;; trip++) {
        activation->counted[code->header] = false;
        run_region(flattener, code);
        if (!back_edges->count || !activation->counted[code->header] || trip == most_trips ||
            flattener->steps - first_step > most_steps)
            break;
        join_edges(flattener, back_edges, false);
    }
    flattener->unroll_depth -= most_trips > 1;
    bool is_done = !back_edges->count;
    if (!is_done)
        roll_back(flattener, code, checkpoint);
    return is_done;
}

// Whether the slot keeps its meaning from one trip to the next.
static bool outlives_trip(const Flattener *flattener, const CodeLoop *code, const Loop *loop, int number)
{
    const Slot *slot = &flattener->slots.items[number];
    if (slot->address->loop && loop_contains(loop, slot->address->loop))
        return false;
    const Object *object = slot->region->is_local ? slot->region->base->object : NULL;
    const Activation *activation = flattener->activation;
    if (!object || !object->frame || object->frame->depth < activation->frame->depth)
        return true;
    if (object->frame != activation->frame)
        return object->variable->outlives_function && object->frame->depth == activation->frame->depth;
    return !code_loop_contains(code, activation->shape->loops[object->variable->block]);
}

static Value *read_or_undefined(Flattener *flattener, const State *state, int number)
{
    Value *value = memory_read_slot(flattener, state, number);
    return value ? value : undefined_value(flattener, INT_SCALAR);
}

static Value *carry(Flattener *flattener, const Checkpoint *checkpoint, int number)
{
    if (slot_is_version(flattener, number))
        return new_version(flattener);
    const Slot slot = flattener->slots.items[number];
    const Variable *variable = value_variable(slot.address);
    Value *first = read_or_undefined(flattener, &checkpoint->state, number);
    Value phi = {.operation = OP_PHI, .type = slot.type, .block = flattener->block, .loop = flattener->loop};
    phi.variable = variable ? variable->name : NULL;
    phi.location = variable && variable->location.path ? &variable->location : NULL;
    return value_fresh(&flattener->values, phi, (Value *[]){first, NULL}, 2);
}

static bool learn_changes(Flattener *flattener, const CodeLoop *code, LoopMemo *memo, const State *at_header)
{
    IndexList slots = {0};
    size_t known = memo->changed.count;
    state_differences(flattener->scratch, at_header, &flattener->state, &slots);
    FOR_EACH (slot, slots) {
        if (!outlives_trip(flattener, code, flattener->loop, *slot) ||
            map_get(&memo->is_changed, slot, sizeof *slot))
            continue;
        map_put(flattener->scratch, &memo->is_changed, slot, sizeof *slot, memo);
        VECTOR_PUSH(flattener->scratch, memo->changed, *slot);
    }
    return memo->changed.count > known;
}

// Threads leave a loop on different trips, so what they take with them is marked.
static void mark_exit(Flattener *flattener, const Loop *loop, const State *at_entry, State *state)
{
    IndexList slots = {0};
    state_differences(flattener->scratch, at_entry, state, &slots);
    FOR_EACH (number, slots) {
        const Value *address = flattener->slots.items[*number].address;
        Value *value = state_get(state, *number);
        if (address->loop && loop_contains(loop, address->loop)) {
            value = NULL;
        } else if (value && value->loop && loop_contains(loop, value->loop)) {
            Value exit = {
                .operation = OP_LOOP_EXIT, .type = value->type, .exited_loop = loop, .loop = loop->parent};
            exit.variable = value->variable;
            value = slot_is_version(flattener, *number) ? new_version(flattener)
                                                        : value_shared(&flattener->values, exit, &value, 1);
        }
        state_set(flattener->scratch, state, *number, value);
    }
}

// A slot whose address came from a discarded run of an outer loop will never be named again.
static void forget_discarded(const Flattener *flattener, LoopMemo *memo)
{
    size_t kept = 0;
    FOR_EACH (slot, memo->changed) {
        const Loop *loop = flattener->slots.items[*slot].address->loop;
        if (!loop || loop->id != DISCARDED)
            memo->changed.items[kept++] = *slot;
    }
    memo->changed.count = kept;
}

// Returns false when the run showed that the loop changes more than was thought.
static bool run_rolled(Flattener *flattener, const CodeLoop *code, const Checkpoint *checkpoint,
                       LoopMemo *memo)
{
    Activation *activation = flattener->activation;
    const Loop *outer = flattener->loop;
    Loop *loop = ARENA_NEW(flattener->arena, Loop);
    *loop = (Loop){.parent = outer, .depth = outer ? outer->depth + 1 : 1};
    VECTOR_PUSH(flattener->arena, flattener->graph->loops, loop);
    flattener->loop = loop;
    loop->header = enter(flattener, checkpoint);
    FOR_EACH (slot, memo->changed)
        state_set(flattener->scratch, &flattener->state, *slot, carry(flattener, checkpoint, *slot));
    State at_header = state_fork(&flattener->state);
    size_t lent_count = flattener->lent_count;
    run_region(flattener, code);
    join_edges(flattener, &activation->incoming[code->header], true);
    Block *latch = loop->latch = flattener->block;
    bool is_settled =
        latch && !learn_changes(flattener, code, memo, &at_header) && lent_count == flattener->lent_count;
    for (size_t i = 0; is_settled && i < memo->changed.count; i++) {
        int slot = memo->changed.items[i];
        if (!slot_is_version(flattener, slot))
            state_get(&at_header, slot)->operands[1] = read_or_undefined(flattener, &flattener->state, slot);
    }
    flattener->loop = outer;
    if (!is_settled) {
        roll_back(flattener, code, checkpoint);
        return !latch && unroll(flattener, code, checkpoint, 0, 0);
    }
    latch->ending = END_JUMP;
    latch->successor_count = 1;
    latch->successors[0] = loop->header;
    VECTOR_PUSH(flattener->arena, loop->header->predecessors, latch);
    FOR_EACH (exit, code->exits)
        FOR_EACH (edge, activation->incoming[*exit])
            if ((size_t)edge->from->id >= checkpoint->block_count)
                mark_exit(flattener, loop, &checkpoint->state, &edge->state);
    return true;
}

// Whether the loop that was just run indexes a local array of indices, and holds no loop and no barrier.
static bool gains_by_unrolling(const Flattener *flattener, const Checkpoint *checkpoint)
{
    const Graph *graph = flattener->graph;
    // In a large kernel the copies would multiply until nothing more could be inlined.
    if (flattener->steps > LARGE_GRAPH_STEPS || graph->loops.count != checkpoint->loop_count + 1 ||
        flattener->unroll_depth > 1 ||
        !map_get_pair(&flattener->indexing_loops, VECTOR_LAST(graph->loops), NULL))
        return false;
    for (size_t i = checkpoint->block_count; i < graph->blocks.count; i++)
        FOR_EACH (effect, graph->blocks.items[i]->effects)
            if ((*effect)->kind == EFFECT_SYNC && (*effect)->instruction->sync.orders_memory)
                return false;
    return true;
}

// Whether the loop that was just run has a counter whose first step takes it to a constant bound. Templates
// are full of these.
static bool makes_one_trip(const Flattener *flattener, const Checkpoint *checkpoint)
{
    const Graph *graph = flattener->graph;
    if (graph->loops.count == checkpoint->loop_count)
        return false;
    const Block *header = graph->loops.items[checkpoint->loop_count]->header;
    const Value *test = header->ending == END_BRANCH ? header->condition : NULL;
    if (!test || test->operation != OP_LESS)
        return false;
    const Value *counter = test->operands[0];
    int64_t first = 0, step = 0, bound = 0;
    return counter->operation == OP_PHI && counter->block == header &&
           value_is_constant(counter->operands[0], &first) && value_is_constant(test->operands[1], &bound) &&
           value_split_offset(counter->operands[1], &step) == counter && first >= 0 && first < bound &&
           step >= bound - first;
}

static void start_over(Flattener *flattener, const CodeLoop *code, const Checkpoint *checkpoint)
{
    roll_back(flattener, code, checkpoint);
    flattener->block = checkpoint->entry;
    flattener->state = checkpoint->state;
    run_loop(flattener, code);
}

void run_loop(Flattener *flattener, const CodeLoop *code)
{
    void **known = map_pair_slot(flattener->scratch, &flattener->loop_memos, flattener->activation, code);
    LoopMemo *memo = *known = *known ? *known : ARENA_NEW(flattener->scratch, LoopMemo);
    Checkpoint checkpoint = {flattener->block, state_fork(&flattener->state), flattener->graph->blocks.count,
                             flattener->graph->loops.count};
    int most_trips = flattener->graph->on_device ? MOST_TRIPS_ON_DEVICE : MOST_TRIPS_ON_HOST;
    memo->is_indexing &= flattener->steps <= LARGE_GRAPH_STEPS;
    bool is_unrolled = memo->runs_once ? unroll(flattener, code, &checkpoint, 1, SIZE_MAX)
                       : memo->is_indexing
                           ? unroll(flattener, code, &checkpoint, MOST_INDEXING_TRIPS, MOST_INDEXING_STEPS)
                           : !memo->stays_rolled && is_worth_unrolling(flattener, code) &&
                                 unroll(flattener, code, &checkpoint, most_trips, MOST_UNROLLED_STEPS);
    if (!is_unrolled) {
        memo->stays_rolled = true;
        memo->is_indexing = memo->runs_once = false;
        forget_discarded(flattener, memo);
        while (!run_rolled(flattener, code, &checkpoint, memo))
            continue;
    }
    if (!is_unrolled && !memo->was_retried) {
        memo->runs_once = makes_one_trip(flattener, &checkpoint);
        memo->is_indexing = !memo->runs_once && gains_by_unrolling(flattener, &checkpoint);
        memo->was_retried = memo->runs_once || memo->is_indexing;
        if (memo->was_retried)
            start_over(flattener, code, &checkpoint);
    }
    flattener->block = NULL;
}
