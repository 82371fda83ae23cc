// Named barriers and mbarriers: counting arrivals, and letting waiting threads pass.
#include "analysis/kernel/emulate/machine.h"

const CountedBarrier *find_mbarrier(const Machine *machine, int64_t address)
{
    return integer_map_get(&machine->barriers, address);
}

// Named barriers take the keys below every address.
static CountedBarrier *barrier_of(Machine *machine, const Effect *effect, int thread)
{
    SyncKind kind = effect->instruction->sync.kind;
    const Lanes *objects = machine_value(machine, effect->operands[SYNC_OBJECT]);
    int64_t key = lane_number(objects, thread);
    if (lane_lineage(objects, thread) & FROM_UNMODELLED)
        return NULL;
    CountedBarrier *barrier = integer_map_get(&machine->barriers, key);
    if (barrier || kind == SYNC_MBARRIER || machine->barrier_count == MOST_COUNTED_BARRIERS)
        return barrier;
    barrier = ARENA_NEW(machine->arena, CountedBarrier);
    barrier->clock_index = machine->thread_count + machine->barrier_count++;
    *integer_map_slot(machine->arena, &machine->barriers, key) = barrier;
    return barrier;
}

static ThreadSet take_users(Machine *machine, const Effect *effect, ThreadSet *rest)
{
    return threads_take_alike(rest, machine_value(machine, effect->operands[SYNC_OBJECT]));
}

static void arrive(Machine *machine, CountedBarrier *barrier, const ThreadSet *threads, int64_t count)
{
    if (!barrier->gathered)
        barrier->gathered = clock_create(machine);
    clock_gather(machine, barrier->gathered, threads);
    FOR_EACH_THREAD(thread, threads)
    {
        barrier->has_mixed_eras |= barrier->arrived && barrier->era != machine->order[thread].era;
        barrier->era = machine->order[thread].era;
        machine->awaited_phase[thread] = barrier->phase;
    }
    barrier->arrived += count;
    if (barrier->arrived < barrier->expected)
        return;
    barrier->phase += barrier->arrived / barrier->expected;
    barrier->arrived %= barrier->expected;
    barrier->released = barrier->gathered;
    barrier->gathered = clock_create(machine);
    for (int i = 0; i < machine->thread_count + MOST_COUNTED_BARRIERS; i++)
        barrier->gathered[i] = barrier->released[i];
}

// Warps arrive whole, and a count of 0 stands for the block.
static void arrive_by_name(Machine *machine, CountedBarrier *barrier, const ThreadSet *threads, int64_t count)
{
    barrier->expected = count > 0 ? count : machine->live_count;
    for (int warp = 0; warp < MOST_BLOCK_WARPS; warp++) {
        ThreadSet lanes = {{0}};
        lanes.warps[warp] = threads->warps[warp];
        if (lanes.warps[warp])
            arrive(machine, barrier, &lanes, WARP_SIZE);
    }
}

static void give_phase(Machine *machine, const Effect *effect, const ThreadSet *threads, int64_t phase)
{
    if (effect->result && machine->slice->values[effect->result->id].treatment == VALUE_ASSIGNED)
        machine_assign(machine, effect->result, threads, &(Lanes){.numbers = &phase, .capacity = 1});
}

void note_barrier_use(Machine *machine, const Effect *effect, const ThreadSet *threads, bool is_stuck)
{
    int leader = threads_next(threads, 0);
    const CountedBarrier *barrier = barrier_of(machine, effect, leader);
    if (!barrier)
        return;
    BarrierUse use = {.effect = effect,
                      .barrier = lane_number(machine_value(machine, effect->operands[SYNC_OBJECT]), leader),
                      .count = lane_number(machine_value(machine, effect->operands[SYNC_COUNT]), leader),
                      .expected = barrier->expected,
                      .arrived = barrier->arrived,
                      .is_stuck = is_stuck,
                      .is_exact = !machine->run.deadlock && !machine->run.unknown_sync};
    FOR_EACH (loop, machine->slice->launch->graph->loops)
        use.is_exact &=
            !machine->run.loops[(*loop)->id].is_cut || !machine->slice->loops[(*loop)->id].synchronizes;
    for (int warp = 0; effect->instruction->sync.arrives && warp < MOST_BLOCK_WARPS; warp++)
        use.arrivals += effect->instruction->sync.kind == SYNC_NAMED
                            ? (threads->warps[warp] ? WARP_SIZE : 0)
                            : (int32_t)use.count * (int64_t)__builtin_popcount(threads->warps[warp]);
    VECTOR_PUSH(machine->trip_arena, machine->run.barrier_uses, use);
}

bool counted_arrive(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    const SyncInfo *sync = &effect->instruction->sync;
    const Lanes *counts = machine_value(machine, effect->operands[SYNC_COUNT]);
    const Lanes *phases = machine_value(machine, effect->operands[SYNC_PHASE]);
    ThreadSet rest = *threads;
    for (int leader; (leader = threads_next(&rest, 0)) >= 0;) {
        CountedBarrier *barrier = barrier_of(machine, effect, leader);
        if (!barrier || lane_lineage(counts, leader) || lane_lineage(phases, leader) & FROM_UNMODELLED)
            return false;
        ThreadSet users = take_users(machine, effect, &rest);
        note_barrier_use(machine, effect, &users, false);
        int64_t count = lane_number(counts, leader);
        if (sync->kind == SYNC_MBARRIER_INIT) {
            *barrier =
                (CountedBarrier){.expected = count > 0 ? count : 1, .clock_index = barrier->clock_index};
        } else if (sync->kind == SYNC_NAMED) {
            arrive_by_name(machine, barrier, &users, count);
        } else if (sync->arrives && barrier->expected) {
            give_phase(machine, effect, &users, barrier->phase);
            arrive(machine, barrier, &users,
                   count > 0 && count < INT32_MAX ? count * threads_count(&users) : 0);
        } else if (!barrier->expected) {
            return false;
        }
    }
    return true;
}

static bool may_pass(Machine *machine, const Effect *effect, const CountedBarrier *barrier, int thread)
{
    const SyncInfo *sync = &effect->instruction->sync;
    if (sync->arrives)
        return barrier->phase > machine->awaited_phase[thread];
    int64_t phase = lane_number(machine_value(machine, effect->operands[SYNC_PHASE]), thread);
    return sync->is_parity ? (barrier->phase & 1) != (phase & 1) : barrier->phase > phase;
}

ThreadSet counted_pass(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    ThreadSet rest = *threads, passed = {{0}}, unsure = {{0}};
    for (int leader; (leader = threads_next(&rest, 0)) >= 0;) {
        const CountedBarrier *barrier = barrier_of(machine, effect, leader);
        ThreadSet users = take_users(machine, effect, &rest), passing = {{0}};
        FOR_EACH_THREAD(thread, &users)
        if (barrier && may_pass(machine, effect, barrier, thread))
            threads_add(&passing, thread);
        threads_add_all(&passed, &passing);
        if (!barrier || threads_are_empty(&passing) || !barrier->released)
            continue;
        FOR_EACH_THREAD(thread, &passing)
        if (barrier->has_mixed_eras || barrier->era != machine->order[thread].era)
            threads_add(&unsure, thread);
        // Bytes are not counted, so the wait is taken to cover every copy that has named the barrier so far.
        int32_t *clock =
            arena_copy(machine->arena, barrier->released,
                       (size_t)(machine->thread_count + MOST_COUNTED_BARRIERS) * sizeof(int32_t));
        clock[barrier->clock_index] = machine->time;
        order_learn(machine, order_change(machine), &passing, clock);
    }
    if (!threads_are_empty(&unsure))
        begin_era(machine, &unsure, false);
    if (!effect->instruction->sync.arrives && !threads_are_empty(&passed))
        give_phase(machine, effect, &passed, 1);
    return passed;
}
