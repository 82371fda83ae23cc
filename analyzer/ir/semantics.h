// What an instruction means for memory and for other threads: accesses, synchronization, copies and launches.
#ifndef TPCHECK_IR_SEMANTICS_H
#define TPCHECK_IR_SEMANTICS_H

#include <stdbool.h>
#include <stdint.h>

// The threads that an operation concerns. SCOPE_GRID is also CUDA's device scope.
typedef enum { SCOPE_THREAD, SCOPE_WARP, SCOPE_BLOCK, SCOPE_CLUSTER, SCOPE_GRID, SCOPE_SYSTEM } Scope;

// Where the operation itself says that its address points. Most say nothing: see effect_space().
typedef enum { SPACE_GENERIC, SPACE_LOCAL, SPACE_SHARED, SPACE_CLUSTER, SPACE_GLOBAL } AddressSpace;

typedef enum {
    ATOMIC_NONE,
    ATOMIC_ADD, // also subtraction, and atomicInc and atomicDec
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE, // address, expected, desired
    ATOMIC_STORE,
    ATOMIC_OTHER, // minimum, maximum and the bitwise operations
} AtomicOperation;

typedef enum {
    MEMORY_PLAIN, // not atomic
    MEMORY_RELAXED,
    MEMORY_ACQUIRE,
    MEMORY_RELEASE,
    MEMORY_ACQUIRE_RELEASE, // also sequential consistency
} MemoryOrder;

// Of a load, a store or an atomic. An atomic load is a volatile load with an order.
typedef struct {
    AddressSpace space;
    AtomicOperation operation;
    MemoryOrder order;
    Scope scope;     // within which it is atomic
    bool is_by_warp; // ldmatrix and its kin: each lane names bytes, and the whole warp touches them
    int32_t size;    // in bytes, where the instruction's type does not tell; otherwise 0
} AccessInfo;

typedef enum {
    FENCE_MEMORY,
    FENCE_ASYNC_PROXY,  // between ordinary accesses and bulk copies
    FENCE_BARRIER_INIT, // publishes the initialization of an mbarrier to the cluster
} FenceKind;

typedef struct {
    FenceKind kind;
    Scope scope;
    MemoryOrder order;
} FenceInfo;

typedef enum {
    // Operations that every member of SYNC_GROUP takes part in.
    SYNC_BARRIER,
    SYNC_ALL,     // votes and reductions: every member gets the same result
    SYNC_BALLOT,  // the same, and the result has a bit per lane
    SYNC_EACH,    // scans, sorts and matches: each member gets a result of its own
    SYNC_SHUFFLE, // reads the lane SYNC_LANE
    SYNC_SHUFFLE_UP,
    SYNC_SHUFFLE_DOWN,
    SYNC_SHUFFLE_XOR,

    SYNC_ACTIVE_MASK,   // waits for nobody
    SYNC_NAMED,         // the barrier with the id SYNC_OBJECT, among SYNC_COUNT threads
    SYNC_MBARRIER_INIT, // the mbarrier at SYNC_OBJECT expects SYNC_COUNT arrivals in each phase
    SYNC_MBARRIER,      // arrives SYNC_COUNT times, expects SYNC_BYTES more, or waits for SYNC_PHASE
    SYNC_MBARRIER_INVALIDATE,
    SYNC_PIPELINE,           // a stage of the pipeline at SYNC_OBJECT, whose barriers a library keeps
    SYNC_DEPENDENCY_WAIT,    // for the kernel before this one in the stream
    SYNC_DEPENDENCY_TRIGGER, // lets the kernel after this one start
    SYNC_UNKNOWN,            // PTX or a library call that may synchronize in a way that is not modelled
} SyncKind;

// The scope is that of SYNC_GROUP, which may only be known after inlining: see sync_scope().
typedef struct {
    SyncKind kind;
    bool arrives, waits;
    bool orders_memory; // shuffles and votes within a warp do not
    bool is_aligned;    // the threads of a warp have to reach the very same instruction
    bool is_collective; // CUB's and the like: the result needs every member, and SYNC_OBJECT is the storage
    bool is_parity;     // SYNC_PHASE is a parity, rather than what an arrival returned
    bool is_deferred;   // the arrival happens when the thread's earlier asynchronous copies finish
} SyncInfo;

// A group of threads is an integer: one of these, or the positive size of a tile.
enum { GROUP_BLOCK = -1, GROUP_GRID = -2, GROUP_CLUSTER = -3, GROUP_COALESCED = -4 };
enum { WARP_SIZE = 32 };

// The operands of a synchronizing operation. Those that it lacks are constants: the block, a full mask, a
// width of 32, and otherwise 0.
enum {
    SYNC_GROUP,
    SYNC_MASK,
    SYNC_VALUE,
    SYNC_LANE,
    SYNC_WIDTH,
    SYNC_OBJECT,
    SYNC_COUNT,
    SYNC_PHASE,
    SYNC_BYTES, // also the size of a collective's storage
    SYNC_OPERAND_COUNT,
};

// Each kind has its own queue of committed groups.
typedef enum {
    COPY_ASYNC, // cp.async
    COPY_BULK,  // cp.async.bulk, which runs in the async proxy
} CopyKind;

// Of an asynchronous copy, a commit or a wait.
typedef struct {
    CopyKind kind;
    bool waits_for_reads; // the wait only frees the sources
} CopyInfo;

// The operands of an asynchronous copy. The end that a tensor map describes is the address of the map.
enum {
    COPY_TARGET,
    COPY_SOURCE,
    COPY_BYTES,   // 0 when only a tensor map tells
    COPY_BARRIER, // the mbarrier or pipeline that it completes on, or 0 if it joins the thread's next commit
    COPY_GROUP,   // the threads that share the work in an unstated way, or 1
    COPY_OPERAND_COUNT,
};

// The first operands of a launch. The kernel's arguments follow. An attribute that is not set is 0, and one
// that cannot be read is not constant.
enum {
    LAUNCH_KERNEL,
    LAUNCH_GRID,                    // three axes
    LAUNCH_BLOCK = LAUNCH_GRID + 3, // three axes
    LAUNCH_SHARED_BYTES = LAUNCH_BLOCK + 3,
    LAUNCH_STREAM,
    LAUNCH_IS_COOPERATIVE,
    LAUNCH_IS_DEPENDENT, // it may start before the kernel before it has finished
    LAUNCH_CLUSTER,      // three axes
    LAUNCH_ARGUMENTS = LAUNCH_CLUSTER + 3,
};

typedef enum { LAUNCH_ORDINARY, LAUNCH_COOPERATIVE, LAUNCH_WITH_ATTRIBUTES } LaunchKind;

static inline bool sync_is_shuffle(SyncKind kind)
{
    return kind >= SYNC_SHUFFLE && kind <= SYNC_SHUFFLE_XOR;
}

static inline bool sync_is_groupwide(SyncKind kind)
{
    return kind <= SYNC_SHUFFLE_XOR;
}

static inline bool order_releases(MemoryOrder order)
{
    return order == MEMORY_RELEASE || order == MEMORY_ACQUIRE_RELEASE;
}

static inline bool order_acquires(MemoryOrder order)
{
    return order == MEMORY_ACQUIRE || order == MEMORY_ACQUIRE_RELEASE;
}

#endif
