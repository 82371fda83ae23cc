// Where a run puts each object in memory: far enough from the next that no index gets there.
#ifndef TPCHECK_ANALYSIS_KERNEL_EMULATE_PLACES_H
#define TPCHECK_ANALYSIS_KERNEL_EMULATE_PLACES_H

#include "analysis/kernel/accesses.h"

// Shared memory keeps to 31 bits, as programs that cast its addresses expect.
enum { SHARED_SHIFT = 22, GLOBAL_SHIFT = 40, MOST_SHARED_OBJECTS = 500 };

static inline bool has_shared_place(const MemoryObject *object)
{
    return object->space == SPACE_SHARED && object->index < MOST_SHARED_OBJECTS;
}

// The address of the first byte; 0 for memory behind a pointer that is not a parameter, which has no fixed
// place.
static inline int64_t object_place(const MemoryObject *object)
{
    if (object->base->operation != OP_ADDRESS && object->base->operation != OP_PARAMETER)
        return 0;
    int shift = has_shared_place(object) ? SHARED_SHIFT : GLOBAL_SHIFT;
    return ((int64_t)(object->index + 1) << shift) + ((int64_t)1 << (shift - 2));
}

// The object that an address lies in or near, or NULL.
static inline const MemoryObject *object_at(const AccessTable *table, int64_t address)
{
    bool is_shared = address >> GLOBAL_SHIFT == 0;
    int64_t index = (address >> (is_shared ? SHARED_SHIFT : GLOBAL_SHIFT)) - 1;
    const MemoryObject *object = (uint64_t)index < table->objects.count ? table->objects.items[index] : NULL;
    return object && object_place(object) && has_shared_place(object) == is_shared ? object : NULL;
}

#endif
