// Turning a collision into a race that a rule can word: its witness, and where a barrier can go.
#include "analysis/kernel/race/trials.h"

static const Trip *trip_in(const Trip *trip, const Loop *loop)
{
    while (trip && trip->loop != loop)
        trip = trip->outer;
    return trip;
}

static void find_trips(Race *race, const Collision *collision)
{
    for (const Trip *later = collision->later.trip; later; later = later->outer) {
        const Trip *earlier = trip_in(collision->earlier.trip, later->loop);
        if (!earlier || earlier->number == later->number)
            continue;
        race->loop = later->loop;
        race->earlier.trip = earlier->number + 1;
        race->later.trip = later->number + 1;
    }
}

static bool parts_threads(const Slice *slice, const Block *branch, Dependence members)
{
    return slice->launch->uniformity->values[branch->condition->id] & members &&
           !slice->blocks[branch->id].guards_block_barrier;
}

// The outermost branch around the block that parts the threads, or that repeats it without the other access.
// Threads that return early are gone, and do not hold up a barrier.
static const Block *outermost_obstacle(Arena *arena, const Slice *slice, const Block *start,
                                       const Block *other, Dependence members)
{
    const Block *outermost = NULL;
    BlockList work = {0};
    Map seen = {0};
    for (const Block *block = start; block; block = work.count ? work.items[--work.count] : NULL)
        FOR_EACH (each, slice->blocks[block->id].controllers) {
            const Block *branch = *each;
            void **mark = map_pair_slot(arena, &seen, branch, NULL);
            if (*mark)
                continue;
            VECTOR_PUSH(arena, work, *mark = *each);
            bool is_exit = branch_exit_side(branch) >= 0;
            bool returns = !is_exit &&
                           (!slice->blocks[branch->successors[0]->id].has_work_ahead ||
                            !slice->blocks[branch->successors[1]->id].has_work_ahead) &&
                           block_dominates(branch, other);
            if (is_exit && loop_contains(branch->loop, start->loop) &&
                (!loop_contains(branch->loop, other->loop) || parts_threads(slice, branch, members)))
                branch = branch->loop->header;
            else if (returns || !parts_threads(slice, branch, members))
                continue;
            outermost = !outermost || branch->id < outermost->id ? branch : outermost;
        }
    return outermost;
}

// A barrier goes in the function that holds both accesses, before the call that leads further in.
static const Location *seen_from(const Frame *common, const Frame *frame, const Location *location)
{
    for (; frame && frame->depth > common->depth; frame = frame->caller)
        location = frame->call;
    return location;
}

void find_barrier_place(const BlockRaceSearch *search, Race *race)
{
    const Effect *earlier = race->earlier.effect, *later = race->later.effect;
    const Frame *common = frame_in_common(earlier->frame, later->frame);
    const Block *obstacle = outermost_obstacle(search->arena, search->slice, later->block, earlier->block,
                                               race->stays_in_warp ? ON_LANE : ON_THREAD);
    bool is_round =
        race->loop &&
        (!obstacle || (loop_contains(race->loop, obstacle->loop) && obstacle != race->loop->header));
    bool is_one_statement =
        location_same_line(location_in_frame(earlier, common), location_in_frame(later, common));
    race->place = NULL;
    if (race->is_one_place || (is_one_statement && !is_round))
        return;
    if (!obstacle)
        race->place = seen_from(common, later->frame, &later->location);
    else if (is_round || (!race->loop && earlier->block->id <= obstacle->id))
        race->place = seen_from(common, obstacle->frame, obstacle->location);
}

static bool is_input_of(const Slice *slice, const Value *value)
{
    return slice->values[value->id].treatment != VALUE_UNUSED;
}

static Witness witness_of(Arena *arena, const BlockRaceSearch *search, const RaceTrial *trial,
                          const Collision *collision)
{
    const Launch *launch = search->slice->launch;
    const RunSetting *setting = &trial->setting;
    Witness witness = {.launch = launch,
                       .shared_bytes = -1,
                       .needs_data = collision->has_loaded_index || trial->run.has_left_course};
    int64_t ranks[2] = {collision->earlier.thread, collision->later.thread};
    for (int axis = 0; axis < 3; axis++) {
        witness.block[axis] = setting->block[axis];
        witness.grid[axis] = setting->grid[axis];
        for (int side = 0; side < 2; side++) {
            witness.block_index[side][axis] = setting->block_index[axis];
            witness.thread_index[side][axis] = ranks[side] % setting->block[axis];
            ranks[side] /= setting->block[axis];
        }
    }
    if (launch->effect) {
        const Term *bytes =
            encode_host_value(search->space->encoder, launch->effect->operands[LAUNCH_SHARED_BYTES]);
        term_is_constant(bytes, &witness.shared_bytes);
    }
    FOR_EACH (each, search->space->inputs) {
        const Value *input = *each;
        int64_t number = setting->inputs[input->id];
        // A pointer is only worth naming when it is null.
        if (input->type.kind == SCALAR_POINTER && number)
            continue;
        // These numbers do not lead along a detour, so they are not shown.
        ArgumentValue argument = {input->variable,
                                  input->number,
                                  input->offset,
                                  number,
                                  input->variable && is_input_of(search->slice, input) &&
                                      !trial->run.has_left_course,
                                  false};
        if (input->operation == OP_PARAMETER)
            VECTOR_PUSH(arena, witness.arguments, argument);
        else if (input->name)
            VECTOR_PUSH(arena, witness.constants, (ArgumentValue){.name = input->name, .value = number});
    }
    return witness;
}

static RaceAccess access_of(const CollisionSide *side)
{
    return (RaceAccess){side->access->effect, side->access->kind, side->writes, 0};
}

Race describe_race(Arena *arena, const BlockRaceSearch *search, const RaceTrial *trial,
                   const Collision *collision)
{
    const Access *access =
        collision->kind == RACE_EARLY_SIGNAL ? collision->earlier.access : collision->later.access;
    const MemoryObject *object = object_at(search->slice->table, collision->address);
    object = object ? object : access->object;
    const Variable *variable = value_variable(access->address);
    Race race = {.kind = collision->kind,
                 .earlier = access_of(&collision->earlier),
                 .later = access_of(&collision->later),
                 .object = variable ? variable->name
                           : object ? object->name
                                    : NULL,
                 .space = object ? object->space : SPACE_GENERIC,
                 .offset = object && object_place(object) ? collision->address - object_place(object) : -1,
                 .size = access->size,
                 .is_scalar = variable && variable->is_scalar,
                 .stays_in_warp = !collision_spans_warps(collision),
                 .has_loaded_index = collision->has_loaded_index,
                 .wait = collision->wait,
                 .assumes_block = search->shapes.count > 0,
                 .witness = witness_of(arena, search, trial, collision)};
    find_trips(&race, collision);
    race.is_one_place = race.kind == RACE_UNORDERED &&
                        access->address == collision->earlier.access->address && !race.loop &&
                        location_same_line(access->effect->location, race.earlier.effect->location);
    find_barrier_place(search, &race);
    return race;
}
