// Running one effect for a group of threads.
#include "analysis/kernel/emulate/machine.h"

static void touch_all(Machine *machine, const Effect *effect, const ThreadSet *threads, bool writes)
{
    FOR_EACH (access, machine->slice->table->of_effect[effect->id])
        if (machine->slice->is_watched[(*access)->index])
            add_touch(machine, *access, threads, writes);
}

static bool is_poll(const Machine *machine, const Effect *effect)
{
    return effect->block->loop && machine->slice->loops[effect->block->loop->id].poll == effect;
}

static void run_access(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    // Whoever gets past a lock or a flag may have been let through by any other thread.
    if (is_poll(machine, effect))
        begin_era(machine, threads, false);
    else
        touch_all(machine, effect, threads, effect->kind != EFFECT_LOAD);
    run_memory_effect(machine, effect, threads);
}

// A barrier that some threads miss is another rule's finding. It counts as present, for all of them.
static void pass_block_barrier(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    const ThreadOrder *at_barrier = machine->order;
    machine->run.has_passed_barrier = true;
    end_phase(machine);
    if (threads_count(threads) == machine->live_count) {
        machine->order = machine->first_order;
        carry_copies(machine, at_barrier);
    } else {
        machine->run.blocks[effect->block->id].splits_barrier = true;
        begin_era(machine, threads, true);
        abandon_copies(machine);
    }
}

static bool spans_block(Machine *machine, const Effect *effect)
{
    int64_t group = lane_number(machine_value(machine, effect->operands[SYNC_GROUP]), 0);
    return group == GROUP_BLOCK || group == GROUP_CLUSTER || group == GROUP_GRID;
}

static bool has_waiting_group(const Machine *machine)
{
    FOR_EACH (group, machine->groups)
        if (group->is_waiting)
            return true;
    return false;
}

// A collective writes its storage, meets, and reads what the others wrote.
static void run_groupwide(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    const SyncInfo *sync = &effect->instruction->sync;
    touch_all(machine, effect, threads, true);
    machine->time++;
    if (sync->orders_memory && sync->waits) {
        if (lane_lineage(machine_value(machine, effect->operands[SYNC_GROUP]), 0))
            pass_unknown_sync(machine, effect, threads);
        else if (spans_block(machine, effect))
            pass_block_barrier(machine, effect, threads);
        else
            run_tile_barrier(machine, effect, threads);
    }
    machine->time++;
    touch_all(machine, effect, threads, false);
    run_collective(machine, effect, threads);
}

static void give_up_on(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    int64_t has_passed = 1;
    pass_unknown_sync(machine, effect, threads);
    if (effect->result && machine->slice->values[effect->result->id].treatment == VALUE_ASSIGNED)
        machine_assign(machine, effect->result, threads, &(Lanes){.numbers = &has_passed, .capacity = 1});
}

static ThreadSet run_sync(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    const SyncInfo *sync = &effect->instruction->sync;
    switch (sync->kind) {
    case SYNC_NAMED:
    case SYNC_MBARRIER_INIT:
    case SYNC_MBARRIER:
        if (sync->is_deferred)
            finish_copies(machine, threads);
        if (!counted_arrive(machine, effect, threads))
            give_up_on(machine, effect, threads);
        else if (sync->waits)
            return counted_pass(machine, effect, threads);
        break;
    case SYNC_PIPELINE:
    case SYNC_UNKNOWN:
        give_up_on(machine, effect, threads);
        break;
    case SYNC_MBARRIER_INVALIDATE:
    case SYNC_DEPENDENCY_WAIT:
    case SYNC_DEPENDENCY_TRIGGER:
        break;
    default:
        // Threads that wait at a counted barrier may still be on their way here.
        if (sync->orders_memory && spans_block(machine, effect) && has_waiting_group(machine))
            return (ThreadSet){{0}};
        run_groupwide(machine, effect, threads);
    }
    return *threads;
}

static void check_assertion(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    const Lanes *holds = machine_value(machine, effect->operands[0]);
    FOR_EACH_THREAD(thread, threads)
    machine->run.blocks[effect->block->id].fails_assertion |=
        !lane_number(holds, thread) && !lane_lineage(holds, thread);
}

ThreadSet run_effect(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    machine->time++;
    switch (effect->kind) {
    case EFFECT_SYNC:
        return run_sync(machine, effect, threads);
    case EFFECT_CALL:
        pass_unknown_sync(machine, effect, threads);
        break;
    case EFFECT_FENCE:
        add_fence(machine, effect, threads);
        break;
    case EFFECT_ASSUME:
        check_assertion(machine, effect, threads);
        break;
    case EFFECT_COPY:
    case EFFECT_COPY_COMMIT:
    case EFFECT_COPY_WAIT:
        run_copy_effect(machine, effect, threads);
        break;
    default:
        run_access(machine, effect, threads);
    }
    return *threads;
}

ThreadSet resume_effect(Machine *machine, const Effect *effect, const ThreadSet *threads, bool is_forced)
{
    bool is_counted = !sync_is_groupwide(effect->instruction->sync.kind);
    machine->time++;
    if (!is_forced)
        return is_counted ? counted_pass(machine, effect, threads) : (ThreadSet){{0}};
    if (is_counted) {
        note_barrier_use(machine, effect, threads, true);
        machine->run.deadlock = machine->run.deadlock ? machine->run.deadlock : effect;
        give_up_on(machine, effect, threads);
    } else {
        run_groupwide(machine, effect, threads);
    }
    return *threads;
}
