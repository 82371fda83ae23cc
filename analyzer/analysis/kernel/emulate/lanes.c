// Operations on sets of threads, and the storage of their values.
#include "analysis/kernel/emulate/lanes.h"

#include <string.h>

ThreadSet threads_below(int count)
{
    ThreadSet set = {{0}};
    for (int warp = 0; count > 0; warp++, count -= WARP_SIZE)
        set.warps[warp] = count >= WARP_SIZE ? UINT32_MAX : (1U << count) - 1;
    return set;
}

bool threads_are_empty(const ThreadSet *set)
{
    return threads_next(set, 0) < 0;
}

int threads_count(const ThreadSet *set)
{
    int count = 0;
    for (int warp = 0; warp < MOST_BLOCK_WARPS; warp++)
        count += set->warps[warp] ? __builtin_popcount(set->warps[warp]) : 0;
    return count;
}

int threads_last(const ThreadSet *set)
{
    for (int warp = MOST_BLOCK_WARPS - 1; warp >= 0; warp--)
        if (set->warps[warp])
            return warp * WARP_SIZE + WARP_SIZE - 1 - __builtin_clz(set->warps[warp]);
    return -1;
}

void threads_add_all(ThreadSet *set, const ThreadSet *more)
{
    for (int warp = 0; warp < MOST_BLOCK_WARPS; warp++)
        set->warps[warp] |= more->warps[warp];
}

void threads_remove_all(ThreadSet *set, const ThreadSet *some)
{
    for (int warp = 0; warp < MOST_BLOCK_WARPS; warp++)
        set->warps[warp] &= ~some->warps[warp];
}

int lanes_prepare(Arena *arena, Lanes *lanes, int count, bool is_made_up)
{
    if (lanes->capacity < count) {
        lanes->numbers = ARENA_ARRAY(arena, int64_t, (size_t)count);
        lanes->lineages = NULL;
        lanes->capacity = count;
    }
    if (is_made_up && !lanes->lineages)
        lanes->lineages = ARENA_ARRAY(arena, Lineage, (size_t)lanes->capacity);
    lanes->is_made_up = is_made_up;
    lanes->spread = count > 1 ? -1 : 0;
    return count;
}

void lanes_set_uniform(Arena *arena, Lanes *lanes, int64_t number, Lineage lineage)
{
    lanes_prepare(arena, lanes, 1, lineage != 0);
    lanes->numbers[0] = number;
    if (lineage)
        lanes->lineages[0] = lineage;
}

void lanes_spread(Arena *arena, Lanes *lanes, int thread_count, bool is_made_up)
{
    if (!lanes->capacity)
        lanes_set_uniform(arena, lanes, 0, 0);
    bool was_spread = lanes->spread, was_made_up = lanes->is_made_up;
    int64_t number = lanes->numbers[0];
    Lineage lineage = lane_lineage(lanes, 0);
    lanes_prepare(arena, lanes, thread_count, is_made_up || was_made_up);
    for (int thread = 0; !was_spread && thread < thread_count; thread++)
        lanes->numbers[thread] = number;
    for (int thread = 0; lanes->is_made_up && !(was_spread && was_made_up) && thread < thread_count; thread++)
        lanes->lineages[thread] = lineage;
}

void lanes_copy(Arena *arena, Lanes *target, const Lanes *source, int thread_count)
{
    size_t count =
        (size_t)lanes_prepare(arena, target, source->spread ? thread_count : 1, source->is_made_up);
    memcpy(target->numbers, source->numbers, count * sizeof(int64_t));
    if (source->is_made_up)
        memcpy(target->lineages, source->lineages, count * sizeof(Lineage));
}

ThreadSet threads_take_alike(ThreadSet *set, const Lanes *lanes)
{
    int64_t number = lane_number(lanes, threads_next(set, 0));
    ThreadSet alike = {{0}};
    FOR_EACH_THREAD(thread, set)
    if (lane_number(lanes, thread) == number)
        threads_add(&alike, thread);
    threads_remove_all(set, &alike);
    return alike;
}
