// Tracing a value back to where it starts to differ between threads.
#include "analysis/kernel/origin.h"

#include "support/map.h"
#include "support/text.h"

typedef struct Trail {
    const Value *value;
    const struct Trail *user;
} Trail;

typedef struct {
    Arena *arena;
    const Uniformity *uniformity;
    Dependence bits;
    VECTOR(const Trail *) queue;
    Map seen;
} Trace;

static void follow(Trace *trace, const Trail *user, const Value *value)
{
    void **mark = map_pair_slot(trace->arena, &trace->seen, value, NULL);
    if (!*mark && trace->uniformity->values[value->id] & trace->bits)
        VECTOR_PUSH(trace->arena, trace->queue,
                    *mark = arena_copy(trace->arena, &(Trail){value, user}, sizeof(Trail)));
}

static bool is_source(const Value *value)
{
    if (value->operation != OP_RESULT)
        return value->operation == OP_THREAD_INDEX || value->operation == OP_BLOCK_INDEX;
    const Effect *effect = value->effect;
    return effect->kind != EFFECT_SYNC || effect->instruction->sync.kind == SYNC_EACH ||
           effect->instruction->sync.kind == SYNC_ACTIVE_MASK;
}

// What a collective gives each thread is marked as computed from its result and the thread's rank.
static const Value *collective_behind(const Value *value)
{
    const Value *first = value->operation == OP_OPAQUE && value->operand_count ? value->operands[0] : NULL;
    return first && first->operation == OP_RESULT && first->effect->instruction->sync.is_collective ? first
                                                                                                    : NULL;
}

static void follow_inputs(Trace *trace, const Graph *graph, const Trail *trail)
{
    const Value *value = trail->value;
    for (int i = 0; i < value->operand_count; i++)
        follow(trace, trail, value->operands[i]);
    for (int i = 0; value->operation == OP_RESULT && i < value->effect->operand_count; i++)
        follow(trace, trail, value->effect->operands[i]);
    BlockList branches = {0};
    if (value->operation == OP_PHI && !(value->loop && value->loop->header == value->block))
        branches = deciding_branches(trace->arena, value->block);
    for (int id = value->exited_loop ? value->exited_loop->header->id : 0;
         value->exited_loop && id <= value->exited_loop->latch->id; id++)
        VECTOR_PUSH(trace->arena, branches, graph->blocks.items[id]);
    FOR_EACH (branch, branches)
        if ((*branch)->ending == END_BRANCH)
            follow(trace, trail, (*branch)->condition);
}

static void read_trail(Arena *arena, const Trail *trail, DependenceChain *origin)
{
    if (!trail)
        return;
    read_trail(arena, trail->user, origin);
    const Value *value = trail->value;
    bool is_new = value->variable &&
                  !(origin->steps.count && text_equal(VECTOR_LAST(origin->steps)->variable, value->variable));
    // A thread index is one value however many variables hold it, so none of them is on the way for sure.
    if ((is_new && value->operation != OP_THREAD_INDEX) || value->operation == OP_LOAD)
        VECTOR_PUSH(arena, origin->steps, (Value *)value);
}

DependenceChain trace_origin(Arena *arena, const Graph *graph, const Uniformity *uniformity,
                             const Value *value, Dependence bits)
{
    Trace trace = {.arena = arena_create(), .uniformity = uniformity, .bits = bits};
    DependenceChain origin = {0};
    follow(&trace, NULL, value);
    for (size_t i = 0; i < trace.queue.count && !origin.source && !origin.update; i++) {
        const Trail *trail = trace.queue.items[i];
        origin.source = is_source(trail->value) ? trail->value : collective_behind(trail->value);
        origin.update = uniformity->racing_updates ? uniformity->racing_updates[trail->value->id] : NULL;
        if (origin.source || origin.update)
            read_trail(arena, trail, &origin);
        else
            follow_inputs(&trace, graph, trail);
    }
    arena_destroy(trace.arena);
    return origin;
}

const Value *find_among_inputs(Arena *arena, const Value *value, bool (*test)(const Value *))
{
    VECTOR(const Value *) work = {0};
    Map seen = {0};
    VECTOR_PUSH(arena, work, value);
    while (work.count) {
        const Value *next = work.items[--work.count];
        if (test(next))
            return next;
        for (int i = 0; i < next->operand_count; i++) {
            void **mark = map_pair_slot(arena, &seen, next->operands[i], NULL);
            if (!*mark)
                VECTOR_PUSH(arena, work, *mark = next->operands[i]);
        }
    }
    return NULL;
}
