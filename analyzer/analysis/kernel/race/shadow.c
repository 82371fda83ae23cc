// Replaying a phase's touches against a shadow of memory, a word at a time.
#include "analysis/kernel/race/shadow.h"

enum { WORD = 4, RECORDS_PER_ACCESS = 3 };

// One thread's latest use of a word through one access.
typedef struct ShadowRecord {
    const Touch *touch;
    int thread;
    unsigned bytes;
    struct ShadowRecord *next;
} ShadowRecord;

typedef struct {
    ShadowRecord *records[2]; // the reads, then the writes
} ShadowWord;

typedef struct {
    int64_t low, high;
} AddressRange;

typedef struct {
    Shadow *shadow;
    Arena *arena;
    IntegerMap words;
} Replay;

CollisionSide collision_side(const Touch *touch, int thread)
{
    return (CollisionSide){touch->access, thread, touch->time, touch->trip, touch->writes};
}

bool collision_spans_warps(const Collision *collision)
{
    return collision->earlier.thread / WARP_SIZE != collision->later.thread / WARP_SIZE;
}

static int rank_of(const Collision *collision)
{
    return (collision->kind == RACE_COPY_IN_FLIGHT) * 4 + collision_spans_warps(collision) * 2 +
           !collision->has_loaded_index;
}

void shadow_add(Shadow *shadow, Collision collision)
{
    int64_t key = (int64_t)collision.earlier.access->index << 32 | collision.later.access->index;
    Collision *known = integer_map_get(&shadow->by_pair, key);
    if (known && rank_of(&collision) > rank_of(known))
        *known = collision;
    if (known)
        return;
    known = arena_copy(shadow->arena, &collision, sizeof collision);
    *integer_map_slot(shadow->arena, &shadow->by_pair, key) = known;
    VECTOR_PUSH(shadow->arena, shadow->collisions, known);
}

// An index from data may be any, and so may one that is out of reach if all threads share it, so it meets an
// access whose threads spread over the same array. Global memory is left to indices that the whole block
// agrees on: scattering into it races on purpose more often than not.
static bool any_index_meets(const Touch *loaded, Lineage index, const Touch *spread, Lineage other)
{
    if (other & ~index || other & FROM_VARYING ||
        (index & ~other & FROM_INVENTED && index & FROM_UNMODELLED && loaded->addresses.spread))
        return false;
    const MemoryObject *object = loaded->access->object;
    if (object && object->space != SPACE_SHARED && (index & FROM_VARYING || loaded->writes))
        return false;
    int first = threads_next(&spread->threads, 0), last = threads_last(&spread->threads);
    return lane_number(&spread->addresses, first) != lane_number(&spread->addresses, last);
}

// Whether the address starts from a part of the array that is the warp's own.
static bool is_in_warp_part(const Slice *slice, const Value *address)
{
    Dependence dependence = slice->launch->uniformity->values[address->id];
    if (!(dependence & ON_THREAD))
        return false;
    if (!(dependence & ON_LANE) && !slice->values[address->id].comes_from_data)
        return true;
    return address->operation == OP_ADD &&
           (is_in_warp_part(slice, address->operands[0]) || is_in_warp_part(slice, address->operands[1]));
}

// Without the values, only their dependence on the thread can tell.
static bool may_write_differently(const Slice *slice, const Touch *earlier, int first, const Touch *later,
                                  int second)
{
    const Effect *one = earlier->access->effect, *other = later->access->effect;
    if (one->kind != EFFECT_STORE || other->kind != EFFECT_STORE)
        return true;
    const Value *value = one->operands[1];
    if (value == other->operands[1] && (!value->loop || earlier->trip == later->trip) &&
        !(slice->launch->uniformity->values[value->id] & (Dependence)(first ^ second)))
        return false;
    if (!earlier->values || !later->values)
        return true;
    Lineage left = lane_lineage(earlier->values, first), right = lane_lineage(later->values, second);
    if (value == other->operands[1] && (left | right) & FROM_INVENTED)
        return false;
    return lane_number(earlier->values, first) != lane_number(later->values, second) ||
           (value->type.kind != SCALAR_FLOAT && left != right);
}

static bool stores_there_too(const Touch *write, int writer, int thread)
{
    return write->access->kind == ACCESS_PLAIN && threads_have(&write->threads, thread) &&
           lane_number(&write->addresses, thread) == lane_number(&write->addresses, writer);
}

// `table[own] = table[lane]`: the first warp puts back what it has just read there.
static bool puts_back(const Touch *read, const Touch *write, int writer)
{
    const Effect *load = read->access->effect, *store = write->access->effect;
    return load->kind == EFFECT_LOAD && store->kind == EFFECT_STORE && store->operands[1] == load->result &&
           read->trip == write->trip && threads_have(&read->threads, writer) &&
           lane_number(&read->addresses, writer) == lane_number(&write->addresses, writer);
}

// The lanes of a warp meet in a matrix load or store, and which of them touches what goes unsaid.
static bool is_by_warp(const Touch *touch)
{
    const Effect *effect = touch->access->effect;
    return effect_is_access(effect) && effect->instruction->access.is_by_warp;
}

static bool has_minimum(const Value *value, int depth)
{
    bool has = value->operation == OP_MINIMUM;
    for (int i = 0; !has && depth && value->operation != OP_LOAD && i < value->operand_count; i++)
        has = has_minimum(value->operands[i], depth - 1);
    return has;
}

// `data[min(i, n - 1)]` keeps the threads beyond the end in bounds, and they drop what they read.
static bool is_clamped(const Touch *touch, int thread)
{
    enum { DEPTH = 5 };
    int other = threads_next(&touch->threads, thread + 1);
    other = other < 0 && thread && threads_have(&touch->threads, thread - 1) ? thread - 1 : other;
    return !touch->writes && other >= 0 && touch->addresses.spread &&
           lane_number(&touch->addresses, other) == lane_number(&touch->addresses, thread) &&
           has_minimum(touch->access->address, DEPTH);
}

static bool can_conflict(const Touch *earlier, int first, const Touch *later, int second)
{
    AccessKind one = earlier->access->kind, other = later->access->kind;
    if (one == other && (one == ACCESS_ATOMIC || (one == ACCESS_COPY && earlier->writes == later->writes)))
        return false;
    if (first / WARP_SIZE == second / WARP_SIZE && !earlier->waited_at &&
        (is_by_warp(earlier) || is_by_warp(later)))
        return false;
    if (earlier->access == later->access && earlier->is_shared_work && (earlier == later || earlier->writes))
        return false;
    // A thread that has just stored the value itself does not care whose copy it reads.
    if (earlier->writes && !later->writes && stores_there_too(earlier, first, second))
        return false;
    return !puts_back(earlier, later, second) && !touch_precedes(earlier, first, later, second) &&
           !is_clamped(earlier, first) && !is_clamped(later, second);
}

// A sort or a butterfly moves values between places, so on a later trip a store is meant to reach another
// thread's.
static bool comes_from_other_place(const Access *store, const Value *value, int depth)
{
    if (value->operation == OP_LOAD)
        return value->operands[0] != store->address && value->operands[0]->base == store->address->base;
    for (int i = 0; depth > 0 && i < value->operand_count; i++)
        if (comes_from_other_place(store, value->operands[i], depth - 1))
            return true;
    return false;
}

static bool overwrites_itself(const Touch *earlier, const Touch *later)
{
    enum { MOST_STEPS = 3 };
    const Access *access = later->access;
    if (earlier->access != access || !earlier->writes || !later->writes || access->kind != ACCESS_PLAIN)
        return false;
    return earlier == later || (later->addresses.spread &&
                                !(access->effect->kind == EFFECT_STORE &&
                                  comes_from_other_place(access, access->effect->operands[1], MOST_STEPS)));
}

static void compare(Shadow *shadow, const ShadowRecord *record, const Touch *later, int second,
                    int64_t address)
{
    const Touch *earlier = record->touch;
    int first = record->thread;
    if (!can_conflict(earlier, first, later, second))
        return;
    Lineage left = lane_lineage(&earlier->addresses, first), right = lane_lineage(&later->addresses, second);
    if (left != right && !any_index_meets(earlier, left, later, right) &&
        !any_index_meets(later, right, earlier, left))
        return;
    if (left != right && first / WARP_SIZE != second / WARP_SIZE &&
        is_in_warp_part(shadow->slice, earlier->access->address) &&
        is_in_warp_part(shadow->slice, later->access->address))
        return;
    bool is_harmless = earlier->writes && later->writes &&
                       !may_write_differently(shadow->slice, earlier, first, later, second);
    // Lanes often store one result to shared memory together, but seldom repeat each other's output.
    if ((!is_harmless || access_is_in(later->access, SPACE_GLOBAL)) && overwrites_itself(earlier, later))
        shadow->oddities[later->access->index].overwrites_itself = true;
    if (is_harmless)
        return;
    Collision collision = {.kind = RACE_UNORDERED,
                           .earlier = collision_side(earlier, first),
                           .later = collision_side(later, second),
                           .address = address,
                           .has_loaded_index = left != right,
                           .wait = earlier->wait,
                           .has_made_up_address = left == right && left & FROM_UNIFORM};
    if (earlier->waited_at)
        collision.kind = earlier->waited_at[first] > later->time ? RACE_COPY_IN_FLIGHT : RACE_COPY_UNSHARED;
    shadow_add(shadow, collision);
}

// A few threads for each access are enough, as long as they are of different warps where they can be.
static void remember(Replay *replay, ShadowRecord **list, ShadowRecord record)
{
    ShadowRecord *replaced = NULL;
    int count = 0;
    for (ShadowRecord *old = *list; old; old = old->next) {
        if (old->touch->access != record.touch->access || old->bytes != record.bytes)
            continue;
        count += old->thread == record.thread ? RECORDS_PER_ACCESS : 1;
        if (!replaced || old->thread / WARP_SIZE == record.thread / WARP_SIZE)
            replaced = old;
        if (old->thread == record.thread)
            break;
    }
    if (count >= RECORDS_PER_ACCESS) {
        replaced->touch = record.touch;
        replaced->thread = record.thread;
    } else {
        record.next = *list;
        *list = arena_copy(replay->arena, &record, sizeof record);
    }
}

static void replay_thread(Replay *replay, const Touch *touch, int thread)
{
    int64_t start = lane_number(&touch->addresses, thread), end = start + touch->size;
    for (int64_t at = start & -WORD; at < end; at += WORD) {
        unsigned bytes =
            (end - at >= WORD ? 15U : (1U << (end - at)) - 1) & (start > at ? 15U << (start - at) : 15U);
        void **slot = integer_map_slot(replay->arena, &replay->words, at / WORD);
        ShadowWord *word = *slot = *slot ? *slot : ARENA_NEW(replay->arena, ShadowWord);
        for (int writes = !touch->writes; writes < 2; writes++)
            for (const ShadowRecord *record = word->records[writes]; record; record = record->next)
                if (record->bytes & bytes && (record->thread != thread || record->touch->waited_at))
                    compare(replay->shadow, record, touch, thread, start > at ? start : at);
        remember(replay, &word->records[touch->writes], (ShadowRecord){touch, thread, bytes, NULL});
    }
}

static bool overlap(AddressRange left, AddressRange right)
{
    return left.low < right.high && right.low < left.high;
}

static void replay_touch(Replay *replay, const Touch *touch, AddressRange wanted)
{
    int last = threads_last(&touch->threads), count = 0;
    FOR_EACH_THREAD(thread, &touch->threads)
    {
        int64_t address = lane_number(&touch->addresses, thread);
        // Where all name one address, the first two and the last stand for the rest.
        if (!touch->addresses.spread && ++count > 2 && thread != last)
            continue;
        if (!touch_strays(replay->shadow->slice->table, touch, thread) &&
            overlap((AddressRange){address, address + touch->size}, wanted))
            replay_thread(replay, touch, thread);
    }
}

static AddressRange extent_of(const AccessTable *table, const Touch *touch)
{
    AddressRange extent = {INT64_MAX, INT64_MIN};
    FOR_EACH_THREAD(thread, &touch->threads)
    {
        int64_t address = lane_number(&touch->addresses, thread);
        if (touch_strays(table, touch, thread))
            continue;
        extent.low = address < extent.low ? address : extent.low;
        extent.high = address + touch->size > extent.high ? address + touch->size : extent.high;
        if (!touch->addresses.spread)
            break;
    }
    return extent;
}

static void widen(AddressRange *extent, AddressRange more)
{
    extent->low = more.low < extent->low ? more.low : extent->low;
    extent->high = more.high > extent->high ? more.high : extent->high;
}

static void note_meeting(Shadow *shadow, const Phase *phase)
{
    const Touch *earlier = NULL;
    FOR_EACH (each, phase->touches) {
        const Touch *touch = *each;
        earlier = !earlier && touch->access == shadow->watched[0] ? touch : earlier;
        if (!earlier || touch->access != shadow->watched[1])
            continue;
        ThreadSet both = earlier->threads;
        threads_add_all(&both, &touch->threads);
        int first = threads_next(&earlier->threads, 0), second = threads_next(&touch->threads, 0);
        shadow->have_met |= threads_count(&both) > 1 && earlier->order[first].era == touch->order[second].era;
    }
}

static void find_collisions(Shadow *shadow, const Phase *phase)
{
    const AccessTable *table = shadow->slice->table;
    Replay replay = {.shadow = shadow, .arena = arena_create()};
    AddressRange *extents = ARENA_ARRAY(replay.arena, AddressRange, phase->touches.count);
    VECTOR(AddressRange) written = {0};
    for (size_t i = 0; i < phase->touches.count; i++) {
        if (!phase->touches.items[i]->writes)
            continue;
        extents[i] = extent_of(table, phase->touches.items[i]);
        AddressRange *near = NULL;
        FOR_EACH (extent, written)
            near = extent->low <= extents[i].high && extents[i].low <= extent->high ? extent : near;
        if (near)
            widen(near, extents[i]);
        else
            VECTOR_PUSH(replay.arena, written, extents[i]);
    }
    for (size_t i = 0; written.count && i < phase->touches.count; i++) {
        const Touch *touch = phase->touches.items[i];
        AddressRange own = touch->writes ? extents[i] : extent_of(table, touch),
                     wanted = {INT64_MAX, INT64_MIN};
        FOR_EACH (extent, written)
            if (overlap(*extent, own))
                widen(&wanted, *extent);
        if (wanted.low < wanted.high)
            replay_touch(&replay, touch, wanted);
    }
    arena_destroy(replay.arena);
}

void shadow_observe(void *context, const Phase *phase)
{
    Shadow *shadow = context;
    if (shadow->watched[0])
        note_meeting(shadow, phase);
    for (size_t i = 0; shadow->footprints && i < phase->touches.count; i++)
        footprints_add(shadow, phase->touches.items[i]);
    find_collisions(shadow, phase);
    find_early_signals(shadow, phase);
    if (shadow->slice->has_bulk_copy)
        find_unfenced_copies(shadow, phase);
}
