// The table of a kernel's accesses to shared and global memory, by the object that they touch.
#ifndef TPCHECK_ANALYSIS_KERNEL_ACCESSES_H
#define TPCHECK_ANALYSIS_KERNEL_ACCESSES_H

#include "analysis/kernel/launches.h"

typedef enum {
    ACCESS_PLAIN,
    ACCESS_ATOMIC,
    ACCESS_COPY,    // one end of an asynchronous copy
    ACCESS_STORAGE, // a collective's use of its temporary storage
} AccessKind;

typedef struct {
    int index; // in AccessTable.accesses
    const Effect *effect;
    AccessKind kind;
    const Value *address;
    int64_t size; // 0 when only a run can tell
    bool reads, writes;
    const struct MemoryObject *object; // NULL for a choice between several
} Access;
typedef VECTOR(const Access *) AccessList;

// A variable, or what one pointer points to. All dynamic shared memory is one object.
typedef struct MemoryObject {
    int index; // in AccessTable.objects
    const Value *base;
    const char *name;    // NULL when it has none
    AddressSpace space;  // SPACE_GENERIC when the pointer may point anywhere
    AccessList accesses; // a choice between pointers is listed under each of their objects
    bool is_read, is_written;
} MemoryObject;

typedef struct {
    AccessList accesses; // in the order of their effects
    VECTOR(MemoryObject *) objects;
    const MemoryObject **object_of; // by the Value.id of a base; NULL for other values
    AccessList *of_effect;          // by Effect.id
} AccessTable;

static inline bool access_is_in(const Access *access, AddressSpace space)
{
    return access->object && access->object->space == space;
}

// Distinct pointers do not alias, unless the launch passes the same one. The launch may be NULL.
const AccessTable *accesses_of(Arena *arena, const Graph *graph, const Launch *launch);

#endif
