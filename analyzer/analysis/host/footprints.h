// The bytes of device memory that queued work reads and writes, as they are on one path.
#ifndef TPCHECK_ANALYSIS_HOST_FOOTPRINTS_H
#define TPCHECK_ANALYSIS_HOST_FOOTPRINTS_H

#include "analysis/host/paths.h"

// A kernel's span may leave out bytes whose place is not known, but starts at one that it uses.
typedef struct {
    ByteSpan span;
    bool writes, is_atomic;
    bool is_whole;     // all of the allocation
    bool is_scattered; // anywhere from the start on, as data decides
    bool is_certain;   // no test in the kernel may keep it from happening
} Footprint;
typedef VECTOR(Footprint) FootprintList;

// kernel_objects.c. What a launch passes for a parameter of its kernel, or NULL.
const Value *argument_for(const Effect *launch, const Function *kernel, const Value *parameter);

// Gives each launch its device accesses, from the kernel's body.
void add_kernel_accesses(HostGraph *host);

// Accesses with different keys never overlap.
const void *access_key(const HostGraph *host, const DeviceAccess *access);

// NULL if it has none.
const char *device_buffer_name(const DeviceAccess *access);

// footprints.c
FootprintList footprints_of(Walk *walk, const Path *path, const Step *step, const DeviceAccess *access);

#endif
