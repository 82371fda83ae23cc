// Finding a thread that tells others that work is done, while its peers may still be doing it.
#include "analysis/kernel/race/shadow.h"

static bool is_polled(const Slice *slice, const Access *access)
{
    FOR_EACH (loop, slice->launch->graph->loops) {
        const Effect *poll = slice->loops[(*loop)->id].poll;
        if (poll && poll->operands[0]->base == access->address->base)
            return true;
    }
    return false;
}

// A count that the block reads back is its own, and tells nobody anything.
static bool is_read_back(const Access *signal)
{
    if (access_is_in(signal, SPACE_GLOBAL))
        FOR_EACH (access, signal->object->accesses)
            if ((*access)->kind == ACCESS_PLAIN && (*access)->reads && (*access)->address == signal->address)
                return true;
    return false;
}

static bool has_user(const Graph *graph, const Value *result)
{
    FOR_EACH (value, graph->values)
        for (int i = 0; i < (*value)->operand_count; i++)
            if ((*value)->operands[i] == result)
                return true;
    return false;
}

// A flag or a count, rather than a sum of data. A ticket that elects the last block is another rule's
// business.
bool may_signal(const Graph *graph, const Effect *effect)
{
    if (effect->kind != EFFECT_ATOMIC && !(effect->kind == EFFECT_STORE && effect->instruction->is_volatile))
        return false;
    return effect->instruction->type.kind != SCALAR_FLOAT && effect->operand_count == 2 &&
           effect->operands[1]->type.kind != SCALAR_FLOAT &&
           (effect->kind == EFFECT_STORE || effect->instruction->access.operation != ATOMIC_OTHER) &&
           !(effect->result && has_user(graph, effect->result));
}

// Since when the signal speaks for what was written: all that came before its fence, or before itself.
static int32_t time_of_release(const Slice *slice, const Phase *phase, const Touch *signal, int thread)
{
    const Effect *effect = signal->access->effect;
    if (order_releases(effect->instruction->access.order) ||
        (access_is_in(signal->access, SPACE_SHARED) && is_polled(slice, signal->access)))
        return signal->time;
    int32_t time = 0;
    FOR_EACH (fence, phase->fences)
        if (fence->effect->kind == EFFECT_FENCE && fence->effect->instruction->fence.kind == FENCE_MEMORY &&
            fence->time < signal->time && threads_have(&fence->threads, thread))
            time = fence->time;
    return slice->values[effect->operands[1]->id].comes_from_data ? 0 : time;
}

// One signaller speaks for the block, and one in each warp for its warp. Only work that it had a share in
// counts.
static int unordered_peer(const Touch *work, const Touch *signal, int thread)
{
    bool is_alone = threads_count(&signal->threads) == 1;
    uint32_t in_warp = signal->threads.warps[thread / WARP_SIZE];
    int peer = -1;
    if (in_warp & (in_warp - 1) || !threads_have(&work->threads, thread) || !work->addresses.spread)
        return -1;
    FOR_EACH_THREAD(other, &work->threads)
    if ((is_alone || other / WARP_SIZE == thread / WARP_SIZE) &&
        lane_number(&work->addresses, other) != lane_number(&work->addresses, thread) &&
        !touch_precedes(work, other, signal, thread))
        peer = other;
    return peer;
}

// Where the kernel itself waits for a flag in global memory, it also shows what the flag is for: what it
// reads, and above all what the signaller has just written alone.
static bool is_meant_for_other_work(const Shadow *shadow, const Phase *phase, const Touch *signal,
                                    const Touch *work)
{
    if (access_is_in(signal->access, SPACE_SHARED) || !is_polled(shadow->slice, signal->access))
        return false;
    FOR_EACH (each, phase->touches) {
        const Touch *own = *each;
        if (own->time > work->time && own->time < signal->time && own->writes &&
            access_is_in(own->access, SPACE_GLOBAL) && own->access->object->is_read &&
            own->access->object != signal->access->object && threads_count(&own->threads) == 1)
            return true;
    }
    return !work->access->object->is_read;
}

void find_early_signals(Shadow *shadow, const Phase *phase)
{
    const Slice *slice = shadow->slice;
    FOR_EACH (each, phase->touches) {
        const Touch *signal = *each;
        if (!signal->writes || is_read_back(signal->access) ||
            !may_signal(slice->launch->graph, signal->access->effect))
            continue;
        int thread = threads_next(&signal->threads, 0);
        int32_t released = time_of_release(slice, phase, signal, thread);
        bool is_within_block = access_is_in(signal->access, SPACE_SHARED);
        FOR_EACH (earlier, phase->touches) {
            const Touch *work = *earlier;
            bool is_seen = is_within_block || (access_is_in(work->access, SPACE_GLOBAL));
            int peer = work->time < released && work->writes && is_seen &&
                               work->access->object != signal->access->object &&
                               work->access->kind != ACCESS_STORAGE && work->access->kind != ACCESS_COPY
                           ? unordered_peer(work, signal, thread)
                           : -1;
            if (peer >= 0 && !is_meant_for_other_work(shadow, phase, signal, work))
                shadow_add(shadow, (Collision){.kind = RACE_EARLY_SIGNAL,
                                               .earlier = collision_side(work, peer),
                                               .later = collision_side(signal, thread),
                                               .address = lane_number(&work->addresses, peer)});
        }
    }
}
