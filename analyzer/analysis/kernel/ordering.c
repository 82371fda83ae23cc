// Following the paths that leave an effect, once for each question about them.
#include "analysis/kernel/ordering.h"

#include "support/map.h"

struct Ordering {
    Arena *arena;
    const Graph *graph;
    Map matches; // by test: for each Effect.id, the first effect from there on in its block that passes
    Map traces;  // by start and tests: for each Block.id, what the paths to its start have passed
};

// What a path has passed is NULL where none arrives, and this where only paths with nothing wanted do.
static const Effect NOTHING_WANTED;

Ordering *ordering_create(Arena *arena, const Graph *graph)
{
    return arena_copy(arena, &(Ordering){.arena = arena, .graph = graph}, sizeof(Ordering));
}

// The first effect of the block that passes the test and lies strictly between the two, which may be NULL.
static const Effect *first_match(Ordering *ordering, EffectTest *test, const Block *block,
                                 const Effect *after, const Effect *before)
{
    if (!test || !block->effects.count || after == VECTOR_LAST(block->effects))
        return NULL;
    void **known = map_slot(ordering->arena, &ordering->matches, &test, sizeof test);
    if (!*known) {
        const Effect **next = *known =
            ARENA_ARRAY(ordering->arena, const Effect *, (size_t)ordering->graph->effect_count);
        FOR_EACH (each, ordering->graph->blocks) {
            const Effect *match = NULL;
            for (size_t i = (*each)->effects.count; i > 0; i--) {
                const Effect *effect = (*each)->effects.items[i - 1];
                next[effect->id] = match = test(effect) ? effect : match;
            }
        }
    }
    const Effect *match = ((const Effect **)*known)[after ? after->id + 1 : block->effects.items[0]->id];
    return match && (!before || match->id < before->id) ? match : NULL;
}

typedef struct {
    const Effect *from;
    EffectTest *wanted, *avoided;
} PathQuestion;

// Takes a path through part of a block.
static const Effect *pass_through(Ordering *ordering, const PathQuestion *question, const Effect *passed,
                                  const Block *block, const Effect *after, const Effect *before)
{
    if (!passed || first_match(ordering, question->avoided, block, after, before))
        return NULL;
    const Effect *wanted =
        passed == &NOTHING_WANTED ? first_match(ordering, question->wanted, block, after, before) : NULL;
    return wanted ? wanted : passed;
}

static bool says_more(const Effect *passed, const Effect *known)
{
    return passed && (!known || (known == &NOTHING_WANTED && passed != known));
}

static const Effect **trace(Ordering *ordering, const PathQuestion *question)
{
    void **known = map_slot(ordering->arena, &ordering->traces, question, sizeof *question);
    if (*known)
        return *known;
    const Graph *graph = ordering->graph;
    const Effect **at_entry = *known = ARENA_ARRAY(ordering->arena, const Effect *, graph->blocks.count);
    VECTOR(const Block *) work = {0};
    const Block *block = question->from ? question->from->block : graph->blocks.items[0];
    const Effect *passed = pass_through(ordering, question, &NOTHING_WANTED, block, question->from, NULL);
    for (;;) {
        for (int i = 0; i < block->successor_count; i++) {
            const Block *next = block->successors[i];
            if (!says_more(passed, at_entry[next->id]))
                continue;
            at_entry[next->id] = passed;
            VECTOR_PUSH(ordering->arena, work, next);
        }
        if (!work.count)
            return at_entry;
        block = work.items[--work.count];
        passed = pass_through(ordering, question, at_entry[block->id], block, NULL, NULL);
    }
}

static const Effect *arrive_in(Ordering *ordering, const PathQuestion *question, const Block *block,
                               const Effect *to)
{
    const Effect *from = question->from, *direct = NULL;
    if (from ? from->block == block && (!to || from->id < to->id) : block->id == 0)
        direct = pass_through(ordering, question, &NOTHING_WANTED, block, from, to);
    if (direct && (direct != &NOTHING_WANTED || !question->wanted))
        return direct;
    const Effect *round =
        pass_through(ordering, question, trace(ordering, question)[block->id], block, NULL, to);
    return says_more(round, direct) ? round : direct;
}

static const Effect *follow(Ordering *ordering, PathQuestion question, const Effect *to)
{
    if (to)
        return arrive_in(ordering, &question, to->block, to);
    const Effect *best = NULL;
    FOR_EACH (block, ordering->graph->blocks) {
        const Effect *passed =
            (*block)->ending == END_RETURN ? arrive_in(ordering, &question, *block, NULL) : NULL;
        best = says_more(passed, best) ? passed : best;
    }
    return best;
}

bool ordering_reaches(Ordering *ordering, const Effect *from, const Effect *to, EffectTest *avoided)
{
    return follow(ordering, (PathQuestion){from, NULL, avoided}, to) != NULL;
}

const Effect *ordering_between(Ordering *ordering, const Effect *from, const Effect *to, EffectTest *wanted,
                               EffectTest *avoided)
{
    const Effect *passed = follow(ordering, (PathQuestion){from, wanted, avoided}, to);
    return passed == &NOTHING_WANTED ? NULL : passed;
}

static bool may_order(const Effect *effect, Scope scope)
{
    if (effect->kind == EFFECT_CALL)
        return effect->instruction->type.kind == SCALAR_VOID || effect->instruction->callee->name[0] == '?';
    if (effect->kind != EFFECT_SYNC || !effect->instruction->sync.waits ||
        !effect->instruction->sync.orders_memory)
        return false;
    return sync_scope(effect) >= scope;
}

bool may_order_block(const Effect *effect)
{
    return may_order(effect, SCOPE_BLOCK);
}

bool may_order_cluster(const Effect *effect)
{
    return may_order(effect, SCOPE_CLUSTER);
}

bool publishes_to_grid(const Effect *effect)
{
    const Instruction *instruction = effect->instruction;
    if (effect->kind == EFFECT_FENCE)
        return instruction->fence.kind == FENCE_MEMORY && instruction->fence.scope >= SCOPE_GRID &&
               order_releases(instruction->fence.order);
    return effect->kind == EFFECT_ATOMIC && instruction->access.scope >= SCOPE_GRID &&
           order_releases(instruction->access.order);
}
