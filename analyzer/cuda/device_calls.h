// What the calls and the PTX instructions of device code mean. Both are rows of the same shape.
#ifndef TPCHECK_CUDA_DEVICE_CALLS_H
#define TPCHECK_CUDA_DEVICE_CALLS_H

#include "ir/types.h"

typedef enum {
    MEANS_SYNC, // the detail is a SyncKind
    MEANS_COPY, // the detail of these three is a CopyKind
    MEANS_COMMIT,
    MEANS_COPY_WAIT,
    MEANS_PIPELINE,   // a step of a cuda::pipeline; the detail is a PipelineStep
    MEANS_COLLECTIVE, // a method of one of CUB's classes, or a function like one; the detail is a SyncKind
    MEANS_FENCE,      // the detail is a FenceKind
    MEANS_LOAD,
    MEANS_STORE,
    MEANS_ATOMIC,       // the detail is an AtomicOperation
    MEANS_SPIN,         // repeats the AtomicOperation in the detail, or a load, until it may go on
    MEANS_ATOMIC_VIEW,  // constructs an atomic reference to its argument
    MEANS_BYTES,        // memcpy and memset
    MEANS_GROUP,        // returns the row's group
    MEANS_PARTITION,    // returns a tile, sized by its type or by the second argument
    MEANS_GROUP_QUERY,  // the detail is a GroupQuery
    MEANS_REGISTER,     // reads the special register that the end of its name names
    MEANS_ELECT,        // holds in one lane of the warp
    MEANS_PEER_ADDRESS, // an address in the shared memory of the block with the rank `v`
    MEANS_SAME_ADDRESS, // in another address space
    MEANS_VARYING,      // differs from thread to thread whatever the arguments

    // These apply on the host too.
    MEANS_TRAP,
    MEANS_ASSUME,
    MEANS_OPERATOR, // the detail is an Operator
    MEANS_DIVIDE_UP,
    MEANS_IDENTITY,
    MEANS_ADDRESS,
    MEANS_SWAP,
    MEANS_CONSTRUCT, // the arguments are the result's fields

    // Only in PTX.
    MEANS_COMPARE,
    MEANS_BRANCH,
} Meaning;

typedef enum {
    QUERY_THREAD_RANK,
    QUERY_THREAD_COUNT,
    QUERY_TILE_RANK,
    QUERY_TILE_COUNT,
    QUERY_BLOCK_RANK,
    QUERY_BLOCK_COUNT,
    QUERY_THREAD_INDEX, // this and the rest have three axes
    QUERY_BLOCK_INDEX,
    QUERY_GROUP_INDEX,
    QUERY_THREAD_EXTENT,
    QUERY_BLOCK_EXTENT,
} GroupQuery;

typedef enum {
    PIPELINE_MAKE,
    PIPELINE_ACQUIRE,
    PIPELINE_COMMIT,
    PIPELINE_WAIT,
    PIPELINE_RELEASE
} PipelineStep;

enum {
    TRAIT_ARRIVES = 1 << 0, // these six are SyncInfo's
    TRAIT_WAITS = 1 << 1,
    TRAIT_ORDERS = 1 << 2,
    TRAIT_ALIGNED = 1 << 3,
    TRAIT_PARITY = 1 << 4,
    TRAIT_DEFERRED = 1 << 5,
    TRAIT_COMMITS = 1 << 6, // after the copy, or before the wait
    TRAIT_SOURCES_ONLY = 1 << 7,
    TRAIT_VOLATILE = 1 << 8,
    TRAIT_BY_WARP = 1 << 9,
    TRAIT_SEQUENTIAL = 1 << 10, // sequentially consistent, unless an argument gives the order
};

// A role says what an argument is; a method's object comes first. In PTX, `d` is the destination.
//   g group    m mask     v value    l lane      w width     x expected value
//   o a barrier's id or address, or a collective's storage   O the same, by reference
//   u one of CUTLASS's barrier ids, which follow those that it reserves
//   c count    p phase    b bytes    e elements  k the pipeline or barrier that tracks a copy
//   a address  t target   s source   r order     q cuda::thread_scope   Q __NV_THREAD_SCOPE   - anything
// A count that no argument gives is the first template argument. Of the rows for one name, the first with
// enough roles applies.
typedef struct {
    const char *scope; // a glob for the namespace, or for the class of the object; "" is the global namespace
    const char *names; // separated by spaces; a final * stands for any ending
    Meaning meaning;
    int detail;
    const char *roles;
    unsigned traits;
    int group; // the threads that it concerns, where no argument tells; 0 is the block
} DeviceCall;

bool device_name_is_listed(const char *names, const char *name); // as in a row
const DeviceCall *device_call_find(const char *scope, const char *name, size_t argument_count);

// Whether the table knows better than a body, as for a library that a project keeps among its own files.
bool device_call_replaces_body(const char *qualified_name);

// What a call of one of CUB's collectives involves.
typedef struct {
    bool is_by_warp, synchronizes, uses_storage;
    unsigned width_parameter; // the template parameter that gives a warp's lanes
} CollectiveTraits;

// The type is the object's, with its template arguments.
CollectiveTraits device_collective_traits(const char *class_name, const char *method, const char *type,
                                          size_t argument_count);
bool device_type_is_collective(const char *name);

// The group that a cooperative-groups class stands for; 0 for a tile or for the base class.
int device_group_of_type(const char *name);
bool device_type_is_group(const char *name);

#endif
