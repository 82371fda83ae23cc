// Asynchronous copies: accesses that last from their issue until a wait covers them.
#include <string.h>

#include "analysis/kernel/emulate/machine.h"

// A copy that only a tensor map describes still covers its first bytes.
enum { SMALLEST_BULK_COPY = 16, LARGEST_COPY = 4096, MOST_PENDING_COPIES = 512 };

static int32_t *per_thread(Machine *machine, int32_t number)
{
    int32_t *numbers = ARENA_ARRAY(machine->arena, int32_t, (size_t)machine->thread_count);
    for (int thread = 0; thread < machine->thread_count; thread++)
        numbers[thread] = number;
    return numbers;
}

static int32_t *commits_of(Machine *machine, const Effect *effect)
{
    int32_t **commits = &machine->commits[effect->instruction->copy.kind];
    return *commits = *commits ? *commits : per_thread(machine, 0);
}

static void issue(Machine *machine, const Access *access, const ThreadSet *threads)
{
    const Effect *effect = access->effect;
    int leader = threads_next(threads, 0);
    Touch *touch = add_touch(machine, access, threads, access->writes);
    const Lanes *bytes = machine_value(machine, effect->operands[COPY_BYTES]);
    int64_t size = lane_lineage(bytes, leader) ? 0 : lane_number(bytes, leader);
    FOR_EACH_THREAD(thread, threads)
    size = lane_number(bytes, thread) < size ? lane_number(bytes, thread) : size;
    if (size > 0 || effect->instruction->copy.kind == COPY_BULK)
        touch->size = size <= 0 ? SMALLEST_BULK_COPY : size < LARGEST_COPY ? size : LARGEST_COPY;
    touch->is_shared_work = lane_number(machine_value(machine, effect->operands[COPY_GROUP]), leader) != 1;
    int64_t named = lane_number(machine_value(machine, effect->operands[COPY_BARRIER]), leader);
    const CountedBarrier *barrier = named ? find_mbarrier(machine, named) : NULL;
    // Nothing can be said of a copy whose barrier is out of sight, not even that it is done.
    bool is_followed = (!named || barrier) && machine->copies.count < MOST_PENDING_COPIES;
    touch->waited_at = per_thread(machine, is_followed ? STILL_IN_FLIGHT : 0);
    touch->barrier_clock = barrier ? barrier->clock_index : 0;
    if (is_followed)
        VECTOR_PUSH(machine->arena, machine->copies,
                    (CopyInFlight){touch, arena_copy(machine->arena, commits_of(machine, effect),
                                                     (size_t)machine->thread_count * sizeof(int32_t))});
}

static void run_wait(Machine *machine, const Effect *wait, const ThreadSet *threads)
{
    const Lanes *allowed = machine_value(machine, wait->operands[0]);
    const int32_t *commits = commits_of(machine, wait);
    machine->run.work += machine->copies.count;
    FOR_EACH (copy, machine->copies) {
        Touch *touch = copy->touch;
        if (touch->barrier_clock ||
            touch->access->effect->instruction->copy.kind != wait->instruction->copy.kind ||
            (touch->writes && wait->instruction->copy.waits_for_reads))
            continue;
        FOR_EACH_THREAD(thread, threads)
        {
            if (!threads_have(&touch->threads, thread) || touch->waited_at[thread] != STILL_IN_FLIGHT)
                continue;
            touch->wait = wait;
            if (lane_lineage(allowed, thread) ||
                commits[thread] - copy->group[thread] > lane_number(allowed, thread))
                touch->waited_at[thread] = machine->time;
        }
    }
}

void run_copy_effect(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    if (effect->kind == EFFECT_COPY_WAIT) {
        run_wait(machine, effect, threads);
    } else if (effect->kind == EFFECT_COPY_COMMIT) {
        int32_t *commits = commits_of(machine, effect);
        FOR_EACH_THREAD(thread, threads)
        commits[thread]++;
    }
    FOR_EACH (access, machine->slice->table->of_effect[effect->id])
        for (ThreadSet rest = *threads;
             machine->slice->is_watched[(*access)->index] && !threads_are_empty(&rest);) {
            ThreadSet alike =
                threads_take_alike(&rest, machine_value(machine, effect->operands[COPY_BARRIER]));
            issue(machine, *access, &alike);
        }
}

void finish_copies(Machine *machine, const ThreadSet *threads)
{
    FOR_EACH (copy, machine->copies)
        FOR_EACH_THREAD(thread, threads)
    if (!copy->touch->barrier_clock && copy->touch->waited_at[thread] == STILL_IN_FLIGHT)
        copy->touch->waited_at[thread] = machine->time;
}

void abandon_copies(Machine *machine)
{
    FOR_EACH (copy, machine->copies)
        memset(copy->touch->waited_at, 0, (size_t)machine->thread_count * sizeof(int32_t));
    machine->copies.count = 0;
}

static bool is_known_to_any(const Machine *machine, const ThreadOrder *order, const Touch *touch)
{
    for (int thread = 0; thread < machine->thread_count; thread++)
        if (order[thread].clock && order[thread].clock[touch->barrier_clock] >= touch->time)
            return true;
    return false;
}

void carry_copies(Machine *machine, const ThreadOrder *at_barrier)
{
    size_t kept = 0;
    FOR_EACH (copy, machine->copies) {
        Touch *touch = copy->touch;
        ThreadSet in_flight = {{0}};
        FOR_EACH_THREAD(thread, &touch->threads)
        if (touch->waited_at[thread] == STILL_IN_FLIGHT && touch->order[thread].era == at_barrier[thread].era)
            threads_add(&in_flight, thread);
        if (threads_are_empty(&in_flight) ||
            (touch->barrier_clock && is_known_to_any(machine, at_barrier, touch)))
            continue;
        touch->threads = in_flight;
        touch->order = machine->order;
        machine->run.work += 4;
        VECTOR_PUSH(machine->phase_arena, machine->phase.touches, touch);
        machine->copies.items[kept++] = *copy;
    }
    machine->copies.count = kept;
}
