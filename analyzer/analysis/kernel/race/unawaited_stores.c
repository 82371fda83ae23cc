// Finding a bulk store that is still in flight when the kernel tells others that its output is there. Neither
// a barrier nor a release covers the async proxy; only a wait for the store's group does.
#include "analysis/kernel/ordering.h"
#include "analysis/kernel/race/trials.h"

static bool is_grid_barrier(const Effect *effect)
{
    return effect->kind == EFFECT_SYNC && effect->instruction->sync.waits && sync_scope(effect) == SCOPE_GRID;
}

static bool raises_flag(const Effect *effect)
{
    return (effect->kind == EFFECT_STORE || effect->kind == EFFECT_ATOMIC) &&
           order_releases(effect->instruction->access.order) && effect_space(effect) != SPACE_SHARED;
}

static bool shares_loop(const Effect *store, const Effect *other)
{
    return store->block->loop && loop_contains(store->block->loop, other->block->loop);
}

// A wait in the store's own loop that leaves groups in flight is for an earlier trip.
static bool may_cover(const Effect *wait, const Effect *store)
{
    int64_t in_flight = 0;
    return wait->kind == EFFECT_COPY_WAIT &&
           !(shares_loop(store, wait) && value_is_constant(wait->operands[0], &in_flight) && in_flight);
}

// A flag may speak of something else, such as the store's input, if a wait for the store follows it.
static const Effect *announcement_of(const Graph *graph, Ordering *ordering, const bool *synchronizes,
                                     const Effect *store)
{
    const Effect *flag = NULL;
    for (size_t i = (size_t)store->block->id; i < graph->blocks.count; i++)
        FOR_EACH (each, graph->blocks.items[i]->effects) {
            const Effect *effect = *each;
            bool is_unknown = synchronizes[effect->id] || (effect->kind == EFFECT_SYNC &&
                                                           effect->instruction->sync.kind >= SYNC_PIPELINE);
            bool announces =
                !shares_loop(store, effect) && (is_grid_barrier(effect) || (!flag && raises_flag(effect)));
            if (effect->id <= store->id || !(is_unknown || announces || may_cover(effect, store)) ||
                !ordering_reaches(ordering, store, effect, NULL))
                continue;
            if (!announces)
                return is_unknown ? flag : NULL;
            flag = flag ? flag : effect;
            if (is_grid_barrier(effect))
                return flag;
        }
    return flag;
}

void find_unawaited_stores(const BlockRaceSearch *search, const bool *synchronizes, CollisionList *collisions)
{
    const Launch *launch = search->slice->launch;
    Ordering *ordering = ordering_create(search->arena, launch->graph);
    FOR_EACH (each, search->slice->table->accesses) {
        const Access *source = *each;
        int64_t barrier = 1;
        if (source->kind != ACCESS_COPY || source->effect->instruction->copy.kind != COPY_BULK ||
            source->writes || access_is_in(source, SPACE_GLOBAL) ||
            !value_is_constant(source->effect->operands[COPY_BARRIER], &barrier) || barrier)
            continue;
        Access later = *source;
        later.kind = ACCESS_PLAIN;
        later.effect = announcement_of(launch->graph, ordering, synchronizes, source->effect);
        if (!later.effect)
            continue;
        Collision collision = {.kind = RACE_COPY_ANNOUNCED,
                               .earlier = {.access = source},
                               .later = {.access = arena_copy(search->arena, &later, sizeof later)}};
        VECTOR_PUSH(search->arena, *collisions, arena_copy(search->arena, &collision, sizeof collision));
    }
}
