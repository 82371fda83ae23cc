// Recording a run's accesses, and handing them over at each block barrier.
#include "analysis/kernel/emulate/machine.h"

// Enough to meet any other use of the same storage, where its true size is not known.
enum { SMALLEST_FOOTPRINT = 4, LARGEST_STORAGE = 16 };

// The size of such a member is a guess too, and may be larger than that of the whole.
static bool names_unknown_member(const Value *address)
{
    return address->operation == OP_ADD &&
           (is_unknown_member(address->operands[1]) || names_unknown_member(address->operands[0]));
}

Touch *add_touch(Machine *machine, const Access *access, const ThreadSet *threads, bool writes)
{
    const Effect *effect = access->effect;
    const Loop *loop = effect->block->loop;
    // A copy can outlast its phase.
    Arena *arena = access->kind == ACCESS_COPY ? machine->arena : machine->phase_arena;
    Touch *touch = ARENA_NEW(arena, Touch);
    *touch = (Touch){.access = access,
                     .time = machine->time,
                     .threads = *threads,
                     .size = access->size > 0 ? access->size : SMALLEST_FOOTPRINT,
                     .writes = writes,
                     .order = machine->order,
                     .trip = loop ? machine->loops[loop->id].trip : NULL};
    lanes_copy(arena, &touch->addresses, machine_value(machine, access->address), machine->thread_count);
    if (access->kind != ACCESS_COPY && names_unknown_member(access->address))
        touch->size = 1;
    if (access->kind == ACCESS_STORAGE) {
        touch->is_shared_work = true;
        touch->size = touch->size < LARGEST_STORAGE ? touch->size : LARGEST_STORAGE;
    }
    if (machine->slice->follows_values && effect->kind == EFFECT_STORE) {
        Lanes *values = ARENA_NEW(arena, Lanes);
        lanes_copy(arena, values, machine_value(machine, effect->operands[1]), machine->thread_count);
        touch->values = values;
    }
    machine->run.work += writes ? 4 : 1;
    VECTOR_PUSH(machine->phase_arena, machine->phase.touches, touch);
    return touch;
}

void add_fence(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    VECTOR_PUSH(machine->phase_arena, machine->phase.fences, (Fence){effect, machine->time, *threads});
}

void end_phase(Machine *machine)
{
    if (!machine->phase.touches.count && !machine->phase.fences.count)
        return;
    machine->observer(machine->context, &machine->phase);
    arena_destroy(machine->phase_arena);
    machine->phase_arena = arena_create();
    machine->phase = (Phase){0};
}
