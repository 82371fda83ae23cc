// What the calls of device code mean: intrinsics, cooperative groups, CUB, and small library helpers.
#ifndef TPCHECK_CUDA_DEVICE_CALLS_H
#define TPCHECK_CUDA_DEVICE_CALLS_H

#include "ir/types.h"

typedef enum {
    // The detail of these is a SyncKind.
    MEANS_BLOCK_SYNC,       // (value)
    MEANS_WARP_SYNC,        // (mask, value, lane, width)
    MEANS_MASK_LAST_SYNC,   // (value, lane, width, mask), as PyTorch has them
    MEANS_UNMASKED_SYNC,    // (value, lane, width), among whichever lanes are there
    MEANS_GROUP_SYNC,       // (group, value, lane)
    MEANS_BLOCK_COLLECTIVE, // a method of one of CUB's block classes
    MEANS_WARP_COLLECTIVE,  // a method of one of CUB's warp classes

    MEANS_GROUP,          // returns the group in the detail
    MEANS_PARTITION,      // returns a tile, sized by its type or by the second argument
    MEANS_GROUP_QUERY,    // the detail is a GroupQuery
    MEANS_ATOMIC,         // (address, ...)
    MEANS_ORDERED_ATOMIC, // a method of an atomic object, which fences as well
    MEANS_ATOMIC_VIEW,    // constructs an atomic reference to its argument
    MEANS_FENCE,
    MEANS_LOAD,    // (address); the detail is 1 when it bypasses the cache
    MEANS_STORE,   // (address, value)
    MEANS_LANE,    // the thread's index in its warp
    MEANS_VARYING, // differs from thread to thread whatever the arguments

    // These apply on the host too.
    MEANS_TRAP,
    MEANS_ASSUME,
    MEANS_OPERATOR, // the detail is an Operator
    MEANS_DIVIDE_UP,
    MEANS_IDENTITY,
    MEANS_ADDRESS,
    MEANS_SWAP,
    MEANS_CONSTRUCT, // the arguments are the result's fields
} Meaning;

typedef enum {
    QUERY_THREAD_RANK,
    QUERY_THREAD_COUNT,
    QUERY_TILE_RANK,
    QUERY_TILE_COUNT,
    QUERY_BLOCK_RANK,
    QUERY_BLOCK_COUNT,
    QUERY_THREAD_INDEX,
    QUERY_BLOCK_INDEX,
    QUERY_BLOCK_SIZE,
} GroupQuery;

typedef struct {
    const char *name; // "a::*::z" matches any name that starts with a and ends with z; "a::b::*" any member
    Meaning meaning;
    int detail;
} DeviceCall;

// The row for a qualified name, or NULL.
const DeviceCall *device_call_find(const char *name);

// Whether a CUB block collective contains a barrier. The type is the object's, with its template arguments.
bool device_collective_synchronizes(const char *name, const char *type, size_t argument_count);

// The group that a cooperative-groups class stands for; 0 for a tile or for the base class.
int device_group_of_type(const char *name);
bool device_type_is_group(const char *name);

#endif
