// Finding a copy whose very address, or slot of a ring, is used again with no wait of any kind in between.
// That takes no run, so it also works where the sizes are open or the synchronization around it is not known.
#include "analysis/kernel/emulate/unknown_calls.h"
#include "analysis/kernel/race/trials.h"

enum { DEEPEST_ADDRESS = 6 };

typedef struct {
    const BlockRaceSearch *search;
    int *waits_before; // by Effect.id
    int *first_effect; // by Block.id: the id of its first effect, or of the next block's
} WaitIndex;

// A copy into shared memory completes on an mbarrier, and one out of it with its group.
static bool may_wait(const Effect *effect, const bool *synchronizes, bool is_for_load)
{
    if (effect->kind == EFFECT_SYNC) {
        const SyncInfo *sync = &effect->instruction->sync;
        return sync->kind >= SYNC_PIPELINE ||
               (sync->waits && (sync->kind >= SYNC_NAMED || sync_scope(effect) > SCOPE_WARP));
    }
    return (effect->kind == EFFECT_COPY_WAIT && !is_for_load) ||
           (effect->kind == EFFECT_CALL && synchronizes[effect->id]);
}

static WaitIndex index_waits(const BlockRaceSearch *search, const bool *synchronizes, bool is_for_load)
{
    const Slice *slice = search->slice;
    const Graph *graph = slice->launch->graph;
    WaitIndex index = {search, ARENA_ARRAY(search->arena, int, (size_t)graph->effect_count + 1),
                       ARENA_ARRAY(search->arena, int, graph->blocks.count + 1)};
    int next = 0, waits = 0;
    FOR_EACH (block, graph->blocks) {
        const Effect *poll = (*block)->loop ? slice->loops[(*block)->loop->id].poll : NULL;
        FOR_EACH (effect, (*block)->effects) {
            while (next <= (*effect)->id)
                index.waits_before[next++] = waits;
            waits += *effect == poll || may_wait(*effect, synchronizes, is_for_load);
        }
        index.first_effect[(*block)->id + 1] = next;
    }
    while (next <= graph->effect_count)
        index.waits_before[next++] = waits;
    return index;
}

static bool has_wait(const WaitIndex *index, int first, int end)
{
    return index->waits_before[end] > index->waits_before[first];
}

// Whether a warp that comes to the second effect has come to the first, but for picking one of its lanes.
static bool leads_up_to(const Slice *slice, const Effect *first, const Effect *second)
{
    const Block *block = first->block;
    while (!block_dominates(block, second->block)) {
        const Block *above = block->dominator;
        if (above->loop != block->loop ||
            (above->ending == END_BRANCH && above->post_dominator != block &&
             (!(slice->launch->uniformity->values[above->condition->id] & ON_LANE) ||
              !above->post_dominator || !block_dominates(above->post_dominator, second->block))))
            return false;
        block = above;
    }
    return first->id < second->id;
}

static bool starts_at_zero(const Value *value, const Loop *loop, int depth)
{
    if (depth > DEEPEST_ADDRESS)
        return false;
    switch (value->operation) {
    case OP_CONSTANT:
        return value->number == 0;
    case OP_PHI:
        return value->block == loop->header && starts_at_zero(value->operands[0], loop, depth + 1);
    case OP_MULTIPLY:
    case OP_AND:
        return starts_at_zero(value->operands[0], loop, depth + 1) ||
               starts_at_zero(value->operands[1], loop, depth + 1);
    case OP_REMAINDER:
    case OP_SHIFT_LEFT:
        return starts_at_zero(value->operands[0], loop, depth + 1);
    default:
        return false;
    }
}

// A hash of the addends that are not zero on the loop's first trip, whatever their order.
static uint64_t hash_on_first_trip(const Value *sum, const Loop *loop, int depth)
{
    if (sum->operation == OP_ADD && depth < DEEPEST_ADDRESS)
        return hash_on_first_trip(sum->operands[0], loop, depth + 1) +
               hash_on_first_trip(sum->operands[1], loop, depth + 1);
    return starts_at_zero(sum, loop, 0) ? 0 : scramble((uint64_t)sum->id, 1);
}

// The first slot of a ring is filled ahead of a loop that goes round the ring and never waits.
static bool is_first_slot(const WaitIndex *index, const Access *copy, const Access *use)
{
    const Loop *loop = use->address->loop;
    return loop && copy->effect->id < use->effect->id && !loop_contains(loop, copy->effect->block->loop) &&
           !has_wait(index, copy->effect->id, index->first_effect[loop->latch->id + 1]) &&
           hash_on_first_trip(copy->address, loop, 0) == hash_on_first_trip(use->address, loop, 0);
}

// The `trip % slots` that picks a slot of a ring, or NULL.
static const Value *ring_index(const Value *value, int depth)
{
    if (!value->loop || depth > DEEPEST_ADDRESS)
        return NULL;
    if (value->operation == OP_REMAINDER && value_is_constant(value->operands[1], NULL))
        return value;
    if (value->operation != OP_ADD && value->operation != OP_MULTIPLY)
        return NULL;
    const Value *index = ring_index(value->operands[0], depth + 1);
    return index ? index : ring_index(value->operands[1], depth + 1);
}

static bool has_open_length(const BlockRaceSearch *search, const Block *block)
{
    PositionList sizes = {0};
    FOR_EACH (branch, search->slice->blocks[block->id].controllers)
        if ((*branch)->loop == block->loop && branch_exit_side(*branch) >= 0)
            add_sizes_behind(search->space, (*branch)->condition, &(Map){0}, &sizes);
    return sizes.count > 0;
}

// A ring comes round in the end, however few trips the runs gave its loop.
static void check_ring(const WaitIndex *index, const Access *copy, const Access *use,
                       CollisionList *collisions)
{
    const Value *slot = ring_index(copy->address, 0);
    const Loop *loop = use->effect->block->loop;
    if (!slot || slot->loop != loop || slot != ring_index(use->address, 0) ||
        copy->effect->block->loop != loop || use->effect->id > copy->effect->id ||
        has_wait(index, index->first_effect[loop->header->id], index->first_effect[loop->latch->id + 1]) ||
        !has_open_length(index->search, loop->latch))
        return;
    Arena *arena = index->search->arena;
    Trip trips[] = {{.loop = loop, .number = 0}, {.loop = loop, .number = slot->operands[1]->number}};
    Collision collision = {
        .kind = RACE_COPY_IN_FLIGHT,
        .earlier = {.access = copy, .writes = copy->writes, .trip = arena_copy(arena, trips, sizeof(Trip))},
        .later = {.access = use, .writes = use->writes, .trip = arena_copy(arena, trips + 1, sizeof(Trip))}};
    VECTOR_PUSH(arena, *collisions, arena_copy(arena, &collision, sizeof collision));
}

static void check_pair(const WaitIndex *index, const Access *copy, const Access *use,
                       CollisionList *collisions)
{
    const Slice *slice = index->search->slice;
    Arena *arena = index->search->arena;
    const Effect *start = copy->effect, *later = use->effect;
    const Loop *loop = loop_common(start->block->loop, later->block->loop);
    Collision collision = {.kind = RACE_COPY_IN_FLIGHT,
                           .earlier = {.access = copy, .writes = copy->writes},
                           .later = {.access = use, .writes = use->writes}};
    if (start->id < later->id) {
        if (!leads_up_to(slice, start, later) || has_wait(index, start->id, later->id))
            return;
    } else {
        if (!loop || loop_contains(loop, copy->address->loop) || !leads_up_to(slice, later, start) ||
            has_wait(index, start->id, index->first_effect[loop->latch->id + 1]) ||
            has_wait(index, index->first_effect[loop->header->id], later->id))
            return;
        collision.earlier.trip = arena_copy(arena, &(Trip){.loop = loop, .number = 0}, sizeof(Trip));
        collision.later.trip = arena_copy(arena, &(Trip){.loop = loop, .number = 1}, sizeof(Trip));
    }
    VECTOR_PUSH(arena, *collisions, arena_copy(arena, &collision, sizeof collision));
}

CollisionList find_unwaited_copies(const BlockRaceSearch *search)
{
    const AccessTable *table = search->slice->table;
    CollisionList collisions = {0};
    if (!search->slice->has_bulk_copy)
        return collisions;
    const bool *synchronizes = find_synchronizing_calls(search->arena, search->slice->launch);
    WaitIndex for_loads = index_waits(search, synchronizes, true);
    WaitIndex for_stores = index_waits(search, synchronizes, false);
    FOR_EACH (each, table->accesses) {
        const Access *copy = *each;
        if (copy->kind != ACCESS_COPY || copy->effect->instruction->copy.kind != COPY_BULK || !copy->object ||
            access_is_in(copy, SPACE_GLOBAL) || copy->address->operation == OP_UNDEFINED)
            continue;
        const WaitIndex *index = copy->writes ? &for_loads : &for_stores;
        size_t before = collisions.count;
        FOR_EACH (use, copy->object->accesses) {
            if (collisions.count > before || (*use)->writes == copy->writes)
                continue;
            if ((*use)->address == copy->address || is_first_slot(index, copy, *use))
                check_pair(index, copy, *use, &collisions);
            if (collisions.count == before)
                check_ring(index, copy, *use, &collisions);
        }
    }
    find_unawaited_stores(search, synchronizes, &collisions);
    return collisions;
}
