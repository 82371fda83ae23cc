// Finding bulk copies that no proxy fence parts from ordinary accesses: those that read what stores wrote,
// and refills whose fence comes just too late. Barriers do not bridge the two proxies, so this looks back
// across phases.
#include "analysis/kernel/race/shadow.h"

enum { MOST_TOUCHES = 64 };

// The latest ordinary reads or writes of shared memory, as a ring.
typedef struct {
    Touch touches[MOST_TOUCHES];
    size_t count;
} TouchRing;

typedef struct ProxyHistory {
    TouchRing rings[2]; // by Touch.writes
    int32_t fenced_at[MOST_BLOCK_THREADS];
    int32_t written_at;
    Collision refill; // the latest that lacked a fence, until the next ordinary access to shared memory
} ProxyHistory;

// Most code refills a buffer with no fence after its readers. But a fence that follows the refill, and has no
// store to publish, can only have been meant to go before it.
static void pass_fence(Shadow *shadow, const Fence *fence)
{
    ProxyHistory *history = shadow->proxy_history;
    const Collision *refill = &history->refill;
    bool is_known = fence->effect->kind == EFFECT_FENCE; // what is not modelled may be the fence
    if (is_known && fence->effect->instruction->fence.kind != FENCE_ASYNC_PROXY)
        return;
    if (is_known && refill->later.access && threads_have(&fence->threads, refill->later.thread) &&
        history->written_at <= history->fenced_at[refill->later.thread])
        shadow_add(shadow, *refill);
    FOR_EACH_THREAD(thread, &fence->threads)
    history->fenced_at[thread] = fence->time;
}

// Its accesses are NULL if the two are fenced or apart.
static Collision unfenced_pair(const ProxyHistory *history, const Touch *ordinary, const Touch *copy)
{
    int issuer = threads_next(&copy->threads, 0);
    int64_t start = lane_number(&copy->addresses, issuer);
    if (ordinary->time >= copy->time || history->fenced_at[issuer] > ordinary->time)
        return (Collision){0};
    FOR_EACH_THREAD(thread, &ordinary->threads)
    {
        int64_t address = lane_number(&ordinary->addresses, thread);
        if (history->fenced_at[thread] < ordinary->time && address >= start && address < start + copy->size &&
            lane_lineage(&ordinary->addresses, thread) == lane_lineage(&copy->addresses, issuer))
            return (Collision){.kind = RACE_COPY_UNFENCED,
                               .earlier = collision_side(ordinary, thread),
                               .later = collision_side(copy, issuer),
                               .address = address};
    }
    return (Collision){0};
}

static void check_copy(Shadow *shadow, const Touch *copy)
{
    ProxyHistory *history = shadow->proxy_history;
    const TouchRing *ring = &history->rings[!copy->writes];
    for (size_t i = 0; i < ring->count && i < MOST_TOUCHES; i++) {
        Collision pair = unfenced_pair(history, &ring->touches[i], copy);
        if (pair.later.access && copy->writes)
            history->refill = pair;
        else if (pair.later.access)
            shadow_add(shadow, pair);
    }
}

static void remember(Shadow *shadow, const Touch *touch)
{
    ProxyHistory *history = shadow->proxy_history;
    TouchRing *ring = &history->rings[touch->writes];
    Touch *kept = &ring->touches[ring->count++ % MOST_TOUCHES];
    *kept = (Touch){.access = touch->access,
                    .time = touch->time,
                    .threads = touch->threads,
                    .addresses = kept->addresses,
                    .writes = touch->writes,
                    .trip = touch->trip};
    lanes_copy(shadow->arena, &kept->addresses, &touch->addresses, touch->addresses.capacity);
    history->written_at = touch->writes ? touch->time : history->written_at;
    history->refill = (Collision){0};
}

void find_unfenced_copies(Shadow *shadow, const Phase *phase)
{
    if (!shadow->proxy_history)
        shadow->proxy_history = ARENA_NEW(shadow->arena, ProxyHistory);
    size_t passed = 0;
    FOR_EACH (each, phase->touches) {
        const Touch *touch = *each;
        const Access *access = touch->access;
        for (; passed < phase->fences.count && phase->fences.items[passed].time < touch->time; passed++)
            pass_fence(shadow, &phase->fences.items[passed]);
        if (access_is_in(access, SPACE_GLOBAL))
            continue;
        if (access->kind == ACCESS_PLAIN || access->kind == ACCESS_ATOMIC)
            remember(shadow, touch);
        else if (access->kind == ACCESS_COPY && access->effect->instruction->copy.kind == COPY_BULK)
            check_copy(shadow, touch);
    }
    for (; passed < phase->fences.count; passed++)
        pass_fence(shadow, &phase->fences.items[passed]);
}
