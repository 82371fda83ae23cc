// Moving groups of threads through the graph: branches, joins, waits, and the bounds on loops.
#include "analysis/kernel/emulate/machine.h"

// Work is counted in operations on all threads at once. A loop may take its allowance, and a loop within it a
// share of that; it is then left early, but not before the trips that show what one trip does to the next.
enum {
    MOST_WORK = 120000,
    OUTER_ALLOWANCE = 1600,
    ALLOWANCE_SHARES = 4,
    SMALLEST_ALLOWANCE = 40,
    SMALLEST_SYNC_ALLOWANCE = 500,
    FEWEST_TRIPS = 2,
    FEWEST_SYNC_TRIPS = 5,
    MOST_TRIPS = 130,
};

static void place(Machine *machine, ThreadGroup group)
{
    if (threads_are_empty(&group.threads))
        return;
    if (!group.is_waiting && !machine->slice->blocks[group.block->id].has_work_ahead) {
        machine->live_count -= threads_count(&group.threads);
        return;
    }
    FOR_EACH (other, machine->groups)
        if (other->block == group.block && other->next == group.next &&
            other->is_waiting == group.is_waiting) {
            threads_add_all(&other->threads, &group.threads);
            return;
        }
    VECTOR_PUSH(machine->arena, machine->groups, group);
}

static void renew(Machine *machine, const Loop *loop)
{
    FOR_EACH (value, machine->slice->loops[loop->id].renewed)
        machine_invalidate(machine, *value);
}

static void begin_trip(Machine *machine, const Loop *loop, bool is_first)
{
    LoopState *state = &machine->loops[loop->id];
    LoopState outer = loop->parent ? machine->loops[loop->parent->id] : (LoopState){0};
    const SlicedLoop *sliced = &machine->slice->loops[loop->id];
    if (is_first) {
        uint64_t least = sliced->synchronizes ? SMALLEST_SYNC_ALLOWANCE : SMALLEST_ALLOWANCE;
        uint64_t share = loop->parent ? outer.allowance / ALLOWANCE_SHARES : OUTER_ALLOWANCE;
        state->allowance = share > least ? share : least;
        state->start = machine->run.work;
        state->times_cut = 0;
    }
    Trip trip = {outer.trip, loop, is_first || !state->trip ? 0 : state->trip->number + 1};
    state->trip = arena_copy(machine->trip_arena, &trip, sizeof trip);
    state->stamp++;
    LoopVisit *visit = &machine->run.loops[loop->id];
    visit->most_trips = trip.number > visit->most_trips ? trip.number : visit->most_trips;
    // Once half of the work is spent, what is left goes to reaching the end.
    bool is_late = machine->run.work > MOST_WORK / 2;
    int64_t fewest = is_late ? 1 : sliced->synchronizes ? FEWEST_SYNC_TRIPS : FEWEST_TRIPS;
    bool is_spent = is_late || machine->run.work - state->start > state->allowance;
    state->times_cut +=
        (trip.number >= fewest && is_spent) || trip.number >= MOST_TRIPS || (sliced->poll && trip.number > 0);
    renew(machine, loop);
}

// A join's phis are assigned all at once, since one may be another's operand.
static void assign_phis(Machine *machine, const Block *from, const Block *to, const ThreadSet *threads)
{
    size_t edge = 0;
    while (edge < to->predecessors.count && to->predecessors.items[edge] != from)
        edge++;
    for (int pass = 0; pass < 2 && edge < to->predecessors.count; pass++) {
        size_t count = 0;
        FOR_EACH (phi, to->phis) {
            if (machine->slice->values[(*phi)->id].treatment != VALUE_ASSIGNED)
                continue;
            if (count == machine->incoming.count)
                VECTOR_PUSH(machine->arena, machine->incoming, (Lanes){0});
            Lanes *incoming = &machine->incoming.items[count++];
            if (!pass) {
                lanes_copy(machine->arena, incoming, machine_value(machine, (*phi)->operands[edge]),
                           machine->thread_count);
                continue;
            }
            machine_assign(machine, *phi, threads, incoming);
            machine_add_decisions(machine, *phi, threads);
        }
    }
}

static void follow_edge(Machine *machine, const Block *from, const Block *to, const ThreadSet *threads)
{
    if (threads_are_empty(threads))
        return;
    if (!to) {
        machine->live_count -= threads_count(threads);
        return;
    }
    assign_phis(machine, from, to, threads);
    if (to->loop && to->loop->header == to) {
        begin_trip(machine, to->loop, from != to->loop->latch);
        // A loop with no way out ends these threads' part in the run.
        if (machine->loops[to->loop->id].times_cut > FEWEST_TRIPS) {
            machine->live_count -= threads_count(threads);
            machine->run.loops[to->loop->id].is_cut = true;
            return;
        }
    }
    place(machine, (ThreadGroup){.block = to, .threads = *threads});
}

static Lineage record_decision(Machine *machine, const Block *branch, const Lanes *condition,
                               const ThreadSet *threads)
{
    Lanes *decision = &machine->decisions[branch->id];
    Lineage all = 0;
    if (!condition->is_made_up && !decision->is_made_up)
        return 0;
    lanes_spread(machine->arena, decision, machine->thread_count, true);
    FOR_EACH_THREAD(thread, threads)
    all |= decision->lineages[thread] = lane_lineage(condition, thread);
    machine->run.blocks[branch->id].decided_by |= all;
    return all;
}

// The trips that were left out may have held the synchronization that what follows relies on.
static void cut_loop(Machine *machine, const Loop *loop, const ThreadSet *threads)
{
    machine->run.loops[loop->id].is_cut |= !machine->slice->loops[loop->id].poll;
    if (machine->slice->loops[loop->id].synchronizes) {
        begin_era(machine, threads, true);
        abandon_copies(machine);
    }
}

// A guess may not be what leaves out a barrier, though it may end a loop that has gone round. Nor may a test
// of the thread that all threads happen to fail, since that barrier is divergent rather than missing.
static bool skips_sync_doubtfully(const Machine *machine, const Block *branch, Lineage lineage,
                                  const ThreadSet sides[2])
{
    const Slice *slice = machine->slice;
    const SlicedBlock *sliced = &slice->blocks[branch->id];
    int taken = threads_are_empty(&sides[0]), leaving = branch_exit_side(branch);
    if (!threads_are_empty(&sides[!taken]) || !sliced->leads_to_sync[!taken])
        return false;
    if (leaving >= 0 ? taken != leaving || machine->loops[branch->loop->id].trip->number
                     : sliced->leads_to_sync[taken])
        return false;
    // The condition that was overruled may well have gone together with this one.
    if (machine->run.has_left_course)
        return true;
    if (lineage)
        return lineage & FROM_INVENTED;
    return (slice->values[branch->condition->id].comes_from_guess &&
            (leaving >= 0 || !branch->condition->loop)) ||
           (sliced->guards_block_barrier &&
            slice->launch->uniformity->values[branch->condition->id] & ON_THREAD);
}

// Two trips of a loop show what one does to the next.
static void take_detour(Machine *machine, const Block *branch, ThreadSet sides[2])
{
    int side = machine->setting->detours ? machine->setting->detours[branch->id] - 1 : -1;
    BlockVisit *visit = &machine->run.blocks[branch->id];
    if (side < 0 || visit->detour_count >= FEWEST_TRIPS)
        return;
    visit->detour_count++;
    if (!threads_are_empty(&sides[side]))
        return;
    machine->run.has_left_course = true;
    sides[side] = sides[!side];
    sides[!side] = (ThreadSet){{0}};
}

static void run_branch(Machine *machine, const Block *branch, const ThreadSet *threads)
{
    const Lanes *condition = machine_value(machine, branch->condition);
    Lineage lineage = record_decision(machine, branch, condition, threads);
    // Data that would part the threads before a barrier is presumed not to occur.
    bool is_agreed =
        !condition->spread || (lineage && machine->slice->blocks[branch->id].guards_block_barrier);
    ThreadSet sides[2] = {{{0}}, *threads};
    if (is_agreed && lane_number(condition, threads_next(threads, 0)))
        sides[0] = *threads;
    for (int thread = 0; !is_agreed && thread < machine->thread_count; thread++)
        sides[0].warps[thread / WARP_SIZE] |= (uint32_t)(condition->numbers[thread] != 0)
                                              << thread % WARP_SIZE;
    for (int warp = 0; warp < MOST_BLOCK_WARPS; warp++)
        sides[0].warps[warp] &= threads->warps[warp];
    threads_remove_all(&sides[1], &sides[0]);
    machine->run.work += !is_agreed;
    take_detour(machine, branch, sides);

    int leaving = branch_exit_side(branch);
    if (leaving >= 0 && machine->loops[branch->loop->id].times_cut && !threads_are_empty(&sides[!leaving])) {
        cut_loop(machine, branch->loop, threads);
        follow_edge(machine, branch, branch->successors[leaving], threads);
        return;
    }
    if (leaving >= 0 && threads_are_empty(&sides[!leaving]) && !machine->run.loops[branch->loop->id].is_cut)
        machine->loops[branch->loop->id].times_cut = 0;
    if (skips_sync_doubtfully(machine, branch, lineage, sides))
        begin_era(machine, threads, true);
    for (int side = 0; side < 2; side++) {
        machine->run.blocks[branch->id].is_taken[side] |= !threads_are_empty(&sides[side]);
        follow_edge(machine, branch, branch->successors[side], &sides[side]);
    }
}

// Those that do not get past stay at the effect. Returns whether any do.
static bool advance(Machine *machine, ThreadGroup *group, ThreadSet passing)
{
    ThreadGroup rest = *group;
    threads_remove_all(&rest.threads, &passing);
    rest.is_waiting = true;
    place(machine, rest);
    *group = (ThreadGroup){group->block, group->next + 1, passing, false};
    return !threads_are_empty(&passing);
}

static void run_group(Machine *machine, ThreadGroup group)
{
    const Block *block = group.block;
    const SlicedBlock *sliced = &machine->slice->blocks[block->id];
    BlockVisit *visit = &machine->run.blocks[block->id];
    if (!visit->is_reached) {
        visit->is_reached = true;
        visit->thread = threads_next(&group.threads, 0);
        visit->trip = block->loop ? machine->loops[block->loop->id].trip : NULL;
    }
    machine->run.work += block->loop && block->loop->header == block;
    while (group.next < sliced->effects.count)
        if (!advance(machine, &group, run_effect(machine, sliced->effects.items[group.next], &group.threads)))
            return;
    if (sliced->decides)
        run_branch(machine, block, &group.threads);
    else
        follow_edge(machine, block,
                    block->successor_count == 1 ? block->successors[0] : block->post_dominator,
                    &group.threads);
}

static bool is_behind(const ThreadGroup *group, const ThreadGroup *other)
{
    return group->block != other->block ? group->block->id < other->block->id : group->next < other->next;
}

static bool take_first(Machine *machine, bool is_waiting, ThreadGroup *taken)
{
    ThreadGroup *first = NULL;
    FOR_EACH (group, machine->groups)
        if (group->is_waiting == is_waiting && (!first || is_behind(group, first)))
            first = group;
    if (!first)
        return false;
    *taken = *first;
    *first = machine->groups.items[--machine->groups.count];
    return true;
}

static bool resume(Machine *machine, ThreadGroup group, bool is_forced)
{
    const Effect *effect = machine->slice->blocks[group.block->id].effects.items[group.next];
    bool has_moved = advance(machine, &group, resume_effect(machine, effect, &group.threads, is_forced));
    place(machine, group);
    return has_moved;
}

// Waiting threads only move when no others can, so that a copy is issued before its barrier is passed.
static void wake(Machine *machine)
{
    size_t count = machine->groups.count;
    bool has_moved = false;
    machine->run.work++;
    for (size_t i = 0; i < count && !has_moved; i++) {
        ThreadGroup group = machine->groups.items[0];
        machine->groups.count--;
        for (size_t at = 0; at < machine->groups.count; at++)
            machine->groups.items[at] = machine->groups.items[at + 1];
        has_moved = resume(machine, group, false);
    }
    ThreadGroup first;
    if (!has_moved && take_first(machine, true, &first))
        resume(machine, first, true);
}

BlockRun emulate(Arena *arena, const Slice *slice, const RunSetting *setting, PhaseObserver *observer,
                 void *context)
{
    const Graph *graph = slice->launch->graph;
    Arena *scratch = arena_create();
    int count = (int)(setting->block[0] * setting->block[1] * setting->block[2]);
    Machine machine = {.arena = scratch,
                       .phase_arena = arena_create(),
                       .slice = slice,
                       .setting = setting,
                       .observer = observer,
                       .context = context,
                       .run = {.blocks = ARENA_ARRAY(arena, BlockVisit, graph->blocks.count),
                               .loops = ARENA_ARRAY(arena, LoopVisit, graph->loops.count)},
                       .thread_count = count,
                       .live_count = count,
                       .values = ARENA_ARRAY(scratch, Lanes, graph->values.count),
                       .is_current = ARENA_ARRAY(scratch, bool, graph->values.count),
                       .decisions = ARENA_ARRAY(scratch, Lanes, graph->blocks.count),
                       .loops = ARENA_ARRAY(scratch, LoopState, graph->loops.count),
                       .awaited_phase = ARENA_ARRAY(scratch, int64_t, (size_t)count),
                       .trip_arena = arena};
    machine.order = machine.first_order = ARENA_ARRAY(scratch, ThreadOrder, (size_t)count);
    machine_set_inputs(&machine);
    place(&machine, (ThreadGroup){.block = graph->blocks.items[0], .threads = threads_below(count)});
    while (machine.groups.count && machine.run.work < MOST_WORK) {
        ThreadGroup group;
        if (take_first(&machine, false, &group))
            run_group(&machine, group);
        else
            wake(&machine);
    }
    machine.run.is_unfinished = machine.groups.count > 0;
    end_phase(&machine);
    arena_destroy(machine.phase_arena);
    arena_destroy(scratch);
    return machine.run;
}
