// What each driver call that matters here does, read from the parameters that CUPTI hands over.
// Every runtime call ends in these, so static cudart and other libraries are seen too.
#ifndef TPVERIFY_INJECT_CALLS_H
#define TPVERIFY_INJECT_CALLS_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime-verify/gpu/driver.h"

typedef enum {
    // These may make the host wait.
    CALL_WAIT_CONTEXT,
    CALL_WAIT_STREAM,
    CALL_WAIT_EVENT,
    CALL_FREE,
    CALL_FREE_HOST,
    CALL_SET_LIMIT,
    CALL_COPY,
    CALL_SET,
    // These matter only to findings.
    CALL_LAUNCH,
    CALL_USE_POOL, // allocates or frees in a stream's order
    CALL_ALLOCATE,
    CALL_QUERY_STREAM,
    CALL_QUERY_EVENT,
    CALL_RECORD_EVENT,
    CALL_FOLLOW_EVENT,
    CALL_RECORD_CONTEXT,
    CALL_CONTEXT_FOLLOWS,
    CALL_BEGIN_CAPTURE,
    CALL_END_CAPTURE,
    CALL_DESTROY_STREAM,
    CALL_DESTROY_CONTEXT,
} CallKind;

typedef enum { MEMORY_DEVICE, MEMORY_POOL, MEMORY_PINNED, MEMORY_PAGEABLE } Residence;

typedef struct {
    CallKind kind;
    const char *name; // the runtime's, if it made the call
    CUstream stream;  // never NULL: the default streams have their explicit handles
    bool names_stream;
    CUcontext context;
    void **arguments;        // a launch's, or NULL
    void *object;            // the event or the kernel
    uint64_t target, source; // 0 for none, or an array
    Residence target_kind, source_kind;
    size_t bytes;
    CUresult result; // once it has returned
} DriverCall;

typedef struct CallShape CallShape;

// NULL for a call that does not matter.
const CallShape *call_shape(const char *name);
CallKind call_shape_kind(const CallShape *shape);

DriverCall call_read(const CallShape *shape, const char *name, const void *parameters);

// Asks the driver for the kinds of the target and the source.
void call_find_memory(const Driver *driver, DriverCall *call);

enum { ALLOCATION_LIMIT = 16 };

// The allocations that a call names, by their starts. There are none if they are not all known.
typedef struct {
    uint64_t starts[ALLOCATION_LIMIT];
    size_t count;
} Allocations;

Allocations call_find_allocations(const Driver *driver, const DriverCall *call);
bool allocations_may_meet(const Allocations *left, const Allocations *right);

// Whether it queues work on its stream.
bool call_is_work(const DriverCall *call);

// Whether the host waits for the GPU in the call; needs the kinds of memory.
bool call_waits(const DriverCall *call);

#endif
