// Which words of shared memory a run reads and writes. A launch that fits the kernel stays within its arrays,
// and reads nothing that was never written.
#include "analysis/kernel/race/shadow.h"

enum { WORD = 4, MOST_WORDS = 1 << 15 };

typedef struct {
    bool *is_written;
    const Access **readers; // by word
    int64_t word_count;
    bool is_incomplete; // some writes went to places that are not known
} ObjectFootprint;

typedef struct Footprints {
    ObjectFootprint *objects;
} Footprints;

static int64_t declared_size(const MemoryObject *object)
{
    const Variable *variable = value_variable(object->base);
    return variable && !variable->is_extern ? variable->size : 0;
}

bool touch_strays(const AccessTable *table, const Touch *touch, int thread)
{
    const MemoryObject *object = touch->access->object;
    int64_t address = lane_number(&touch->addresses, thread);
    if (address <= 0 || address > INT64_MAX / 2)
        return true;
    // A pointer that was made up, and not loaded, may well be to the thread's own locals.
    if (!object || !object_place(object))
        return !object_at(table, address) &&
               (!object || object->base->operation != OP_LOAD || object->base->is_inexact);
    if (object->space != SPACE_SHARED)
        return object_at(table, address) != object;
    int64_t offset = address - object_place(object), size = declared_size(object);
    return offset < 0 || (size ? offset >= size : object_at(table, address) != object);
}

void footprints_watch(Shadow *shadow)
{
    shadow->footprints = ARENA_NEW(shadow->arena, Footprints);
    shadow->footprints->objects =
        ARENA_ARRAY(shadow->arena, ObjectFootprint, shadow->slice->table->objects.count);
}

static ObjectFootprint *footprint_of(Shadow *shadow, const MemoryObject *object)
{
    ObjectFootprint *footprint = &shadow->footprints->objects[object->index];
    if (!footprint->word_count) {
        int64_t words = (declared_size(object) + WORD - 1) / WORD;
        footprint->word_count = words > 0 && words < MOST_WORDS ? words : MOST_WORDS;
        footprint->is_written = ARENA_ARRAY(shadow->arena, bool, (size_t)footprint->word_count);
        footprint->readers = ARENA_ARRAY(shadow->arena, const Access *, (size_t)footprint->word_count);
    }
    return footprint;
}

void footprints_add(Shadow *shadow, const Touch *touch)
{
    const AccessTable *table = shadow->slice->table;
    const MemoryObject *object = touch->access->object;
    if (!object || !object_place(object))
        object = object_at(table, lane_number(&touch->addresses, threads_next(&touch->threads, 0)));
    if (!object || object->space != SPACE_SHARED) {
        shadow->oddities[touch->access->index].is_beyond_reach |=
            touch_strays(table, touch, threads_last(&touch->threads));
        return;
    }
    ObjectFootprint *footprint = footprint_of(shadow, object);
    footprint->is_incomplete |= touch->writes && touch->access->kind == ACCESS_COPY && !touch->access->size;
    FOR_EACH_THREAD(thread, &touch->threads)
    {
        int64_t offset = lane_number(&touch->addresses, thread) - object_place(object);
        if (lane_lineage(&touch->addresses, thread)) {
            footprint->is_incomplete |= touch->writes;
            continue;
        }
        if (touch_strays(table, touch, thread) || offset < 0) {
            shadow->oddities[touch->access->index].is_out_of_bounds = true;
            continue;
        }
        for (int64_t word = offset / WORD; word * WORD < offset + touch->size && word < footprint->word_count;
             word++)
            if (touch->writes)
                footprint->is_written[word] = true;
            else
                footprint->readers[word] = touch->access;
    }
}

static bool moves_in_cut_loop(const BlockRun *run, const Access *access)
{
    return access->address->loop && run->loops[access->address->loop->id].is_cut;
}

void footprints_finish(Shadow *shadow, const BlockRun *run)
{
    FOR_EACH (object, shadow->slice->table->objects) {
        const ObjectFootprint *footprint = &shadow->footprints->objects[(*object)->index];
        bool is_complete = !footprint->is_incomplete && !run->is_unfinished && !run->unknown_sync;
        FOR_EACH (access, (*object)->accesses)
            is_complete &= !(*access)->writes || !moves_in_cut_loop(run, *access);
        for (int64_t word = 0; is_complete && word < footprint->word_count; word++)
            if (footprint->readers[word] && !footprint->is_written[word])
                shadow->oddities[footprint->readers[word]->index].reads_unwritten = true;
    }
}
