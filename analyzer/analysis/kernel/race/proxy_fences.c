// Finding bulk copies that read what ordinary stores wrote, with no proxy fence between. Barriers do not
// bridge the two proxies, so this looks back across phases.
#include "analysis/kernel/race/shadow.h"

enum { MOST_WRITES = 64 };

typedef struct ProxyHistory {
    Touch writes[MOST_WRITES]; // the latest, as a ring
    size_t count;
    int32_t fenced_at[MOST_BLOCK_THREADS];
} ProxyHistory;

// Synchronization that is not modelled may be the fence.
static void pass_fence(ProxyHistory *history, const Fence *fence)
{
    if (fence->effect->kind == EFFECT_FENCE && fence->effect->instruction->fence.kind != FENCE_ASYNC_PROXY)
        return;
    FOR_EACH_THREAD(thread, &fence->threads)
    history->fenced_at[thread] = fence->time;
}

static void check_copy(Shadow *shadow, const Touch *copy, const Touch *write)
{
    const int32_t *fenced_at = shadow->proxy_history->fenced_at;
    int issuer = threads_next(&copy->threads, 0);
    int64_t start = lane_number(&copy->addresses, issuer);
    if (fenced_at[issuer] > write->time)
        return;
    FOR_EACH_THREAD(writer, &write->threads)
    {
        int64_t address = lane_number(&write->addresses, writer);
        if (fenced_at[writer] < write->time && address >= start && address < start + copy->size &&
            lane_lineage(&write->addresses, writer) == lane_lineage(&copy->addresses, issuer)) {
            shadow_add(shadow, (Collision){.kind = RACE_COPY_UNFENCED,
                                           .earlier = collision_side(write, writer),
                                           .later = collision_side(copy, issuer),
                                           .address = address});
            return;
        }
    }
}

static void remember_write(Shadow *shadow, const Touch *touch)
{
    ProxyHistory *history = shadow->proxy_history;
    Touch *kept = &history->writes[history->count++ % MOST_WRITES];
    *kept = (Touch){.access = touch->access,
                    .time = touch->time,
                    .threads = touch->threads,
                    .addresses = kept->addresses,
                    .writes = true,
                    .trip = touch->trip};
    lanes_copy(shadow->arena, &kept->addresses, &touch->addresses, touch->addresses.capacity);
}

void find_unfenced_copies(Shadow *shadow, const Phase *phase)
{
    if (!shadow->proxy_history)
        shadow->proxy_history = ARENA_NEW(shadow->arena, ProxyHistory);
    ProxyHistory *history = shadow->proxy_history;
    size_t passed = 0;
    FOR_EACH (each, phase->touches) {
        const Touch *touch = *each;
        const Access *access = touch->access;
        for (; passed < phase->fences.count && phase->fences.items[passed].time < touch->time; passed++)
            pass_fence(history, &phase->fences.items[passed]);
        if (access_is_in(access, SPACE_GLOBAL))
            continue;
        if (touch->writes && (access->kind == ACCESS_PLAIN || access->kind == ACCESS_ATOMIC))
            remember_write(shadow, touch);
        bool is_bulk_read = !touch->writes && access->kind == ACCESS_COPY &&
                            access->effect->instruction->copy.kind == COPY_BULK;
        for (size_t i = 0; is_bulk_read && i < history->count && i < MOST_WRITES; i++)
            if (history->writes[i].time < touch->time)
                check_copy(shadow, touch, &history->writes[i]);
    }
    for (; passed < phase->fences.count; passed++)
        pass_fence(history, &phase->fences.items[passed]);
}
