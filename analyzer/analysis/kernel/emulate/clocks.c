// What orders two accesses within a phase: vector clocks, which threads share for as long as they know the
// same.
#include "analysis/kernel/emulate/machine.h"

bool touch_precedes(const Touch *earlier, int first, const Touch *later, int second)
{
    const ThreadOrder *order = &later->order[second];
    if (earlier->order[first].era != order->era)
        return true;
    int32_t done = earlier->waited_at ? earlier->waited_at[first] : earlier->time;
    if (earlier->barrier_clock && done == STILL_IN_FLIGHT)
        return order->clock && order->clock[earlier->barrier_clock] >= earlier->time;
    if (done < earlier->time)
        return true;
    if (first == second && !(earlier->is_shared_work && earlier->waited_at))
        return done <= later->time;
    return order->clock && order->clock[first] >= done;
}

static int clock_length(const Machine *machine)
{
    return machine->thread_count + MOST_COUNTED_BARRIERS;
}

int32_t *clock_create(Machine *machine)
{
    machine->run.work++;
    return ARENA_ARRAY(machine->arena, int32_t, (size_t)clock_length(machine));
}

static void clock_merge(const Machine *machine, int32_t *clock, const int32_t *other)
{
    for (int i = 0, length = other ? clock_length(machine) : 0; i < length; i++)
        clock[i] = other[i] > clock[i] ? other[i] : clock[i];
}

void clock_gather(const Machine *machine, int32_t *clock, const ThreadSet *threads)
{
    const int32_t *merged = NULL;
    FOR_EACH_THREAD(thread, threads)
    {
        if (machine->order[thread].clock != merged)
            clock_merge(machine, clock, merged = machine->order[thread].clock);
        clock[thread] = machine->time;
    }
}

// Touches keep the table that they saw.
ThreadOrder *order_change(Machine *machine)
{
    ThreadOrder *order =
        arena_copy(machine->arena, machine->order, (size_t)machine->thread_count * sizeof(ThreadOrder));
    machine->order = order;
    machine->run.work++;
    return order;
}

void order_learn(Machine *machine, ThreadOrder *order, const ThreadSet *threads, const int32_t *clock)
{
    const int32_t *before = NULL, *after = clock;
    FOR_EACH_THREAD(thread, threads)
    {
        if (order[thread].clock != before) {
            int32_t *merged = clock_create(machine);
            clock_merge(machine, merged, before = order[thread].clock);
            clock_merge(machine, merged, clock);
            after = merged;
        }
        order[thread].clock = after;
    }
}

static uint32_t next_era(const Machine *machine, uint32_t era, int thread)
{
    return (uint32_t)scramble(scramble(era, (uint64_t)machine->time), (uint64_t)thread) | 1;
}

void begin_era(Machine *machine, const ThreadSet *threads, bool is_common)
{
    ThreadOrder *order = order_change(machine);
    FOR_EACH_THREAD(thread, threads)
    order[thread].era = next_era(machine, order[thread].era, is_common ? -1 : thread);
}

void pass_unknown_sync(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    machine->run.unknown_sync = machine->run.unknown_sync ? machine->run.unknown_sync : effect;
    add_fence(machine, effect, threads);
    begin_era(machine, threads, true);
    abandon_copies(machine);
}

// What one member has been through that is not modelled, it passes on to the others.
static void join_members(Machine *machine, ThreadOrder *order, const ThreadSet *members, bool lacks_some)
{
    int32_t *clock = clock_create(machine);
    clock_gather(machine, clock, members);
    int leader = threads_next(members, 0);
    uint32_t era = order[leader].era;
    bool has_mixed_eras = false;
    FOR_EACH_THREAD(thread, members)
    has_mixed_eras |= order[thread].era != era;
    FOR_EACH_THREAD(thread, members)
    {
        order[thread].clock = clock;
        if (has_mixed_eras || lacks_some)
            order[thread].era = next_era(machine, era, leader);
    }
}

void run_tile_barrier(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    int64_t group = lane_number(machine_value(machine, effect->operands[SYNC_GROUP]), 0);
    const Lanes *masks = machine_value(machine, effect->operands[SYNC_MASK]);
    int size = group > 0 && group <= MOST_BLOCK_THREADS ? (int)group : WARP_SIZE;
    ThreadSet rest = *threads;
    ThreadOrder *order = order_change(machine);
    for (int leader; (leader = threads_next(&rest, 0)) >= 0;) {
        uint32_t mask = size == WARP_SIZE && !lane_lineage(masks, leader)
                            ? (uint32_t)lane_number(masks, leader)
                            : UINT32_MAX;
        ThreadSet members = {{0}};
        threads_add(&members, leader);
        // Lanes that are named but elsewhere may meet these at another call.
        bool lacks_some = false;
        int first = leader / size * size;
        for (int thread = first; thread < first + size && thread < machine->thread_count; thread++) {
            bool is_named = mask >> thread % WARP_SIZE & 1;
            if (is_named && threads_have(&rest, thread))
                threads_add(&members, thread);
            lacks_some |= is_named && group > 0 && !threads_have(threads, thread);
        }
        join_members(machine, order, &members, lacks_some);
        threads_remove_all(&rest, &members);
    }
}
