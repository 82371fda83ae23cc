// What each driver call that matters here does, read from the parameters that CUPTI hands over.
#include "runtime-verify/inject/calls.h"

#include <cupti.h>
#include <stddef.h>
#include <string.h>

#include "support/text.h"

// Observed: the driver stages an upload of pageable memory up to this size without waiting.
enum { STAGED_BYTES = 1 << 20 };

typedef enum { LAYOUT_FLAT, LAYOUT_2D, LAYOUT_3D, LAYOUT_BATCH, LAYOUT_CONFIGURATION } ParameterLayout;

// Offsets among the parameters, plus one; 0 means that the call has no such parameter.
struct CallShape {
    const char *name;
    CallKind kind;
    unsigned char stream, object, target, source, bytes, arguments;
    ParameterLayout layout; // for all but flat, the first parameter points to the rest
};

// clang-format off
#define AT(call, member) (offsetof(call##_params, member) + 1)
#define STREAM(call) .stream = AT(call, hStream)
#define PLAIN(call, what) {#call, .kind = (what)}
#define ON_STREAM(call, what) {#call, what, STREAM(call)}
#define ON_EVENT(call, what) {#call, what, .object = AT(call, hEvent)}
#define ON_BOTH(call, what) {#call, what, STREAM(call), .object = AT(call, hEvent)}
#define COPY(call, ...) {#call, CALL_COPY, .bytes = AT(call, ByteCount), __VA_ARGS__}
#define SET(call) {#call, CALL_SET, .target = AT(call, dstDevice)}
#define SET_ON_STREAM(call) {#call, CALL_SET, STREAM(call), .target = AT(call, dstDevice)}
#define BETWEEN(call, to, from) .target = AT(call, to), .source = AT(call, from)
#define LAUNCH(call, ...) {#call, CALL_LAUNCH, .object = AT(call, f), .arguments = AT(call, kernelParams), __VA_ARGS__}

static const CallShape shapes[] = {
    PLAIN(cuCtxSynchronize, CALL_WAIT_CONTEXT),
    PLAIN(cuCtxSynchronize_v2, CALL_WAIT_CONTEXT),
    ON_STREAM(cuStreamSynchronize, CALL_WAIT_STREAM),
    ON_EVENT(cuEventSynchronize, CALL_WAIT_EVENT),
    {"cuMemFree_v2", CALL_FREE, .target = AT(cuMemFree_v2, dptr)},
    {"cuMemFreeHost", CALL_FREE_HOST, .target = AT(cuMemFreeHost, p)},
    {"cuMemHostUnregister", CALL_FREE_HOST, .target = AT(cuMemHostUnregister, p)},
    {"cuArrayDestroy", CALL_FREE, .object = AT(cuArrayDestroy, hArray)},
    {"cuMipmappedArrayDestroy", CALL_FREE, .object = AT(cuMipmappedArrayDestroy, hMipmappedArray)},
    PLAIN(cuCtxSetLimit, CALL_SET_LIMIT),
    COPY(cuMemcpy, .target = AT(cuMemcpy, dst), .source = AT(cuMemcpy, src)),
    COPY(cuMemcpyHtoD_v2, BETWEEN(cuMemcpyHtoD_v2, dstDevice, srcHost)),
    COPY(cuMemcpyDtoH_v2, BETWEEN(cuMemcpyDtoH_v2, dstHost, srcDevice)),
    COPY(cuMemcpyHtoA_v2, .source = AT(cuMemcpyHtoA_v2, srcHost)),
    COPY(cuMemcpyAtoH_v2, .target = AT(cuMemcpyAtoH_v2, dstHost)),
    COPY(cuMemcpyDtoD_v2, BETWEEN(cuMemcpyDtoD_v2, dstDevice, srcDevice)),
    PLAIN(cuMemcpyPeer, CALL_COPY), PLAIN(cuMemcpy3DPeer, CALL_COPY),
    ON_STREAM(cuMemcpyPeerAsync, CALL_COPY), ON_STREAM(cuMemcpy3DPeerAsync, CALL_COPY),
    COPY(cuMemcpyAsync, .target = AT(cuMemcpyAsync, dst), .source = AT(cuMemcpyAsync, src), STREAM(cuMemcpyAsync)),
    COPY(cuMemcpyHtoDAsync_v2, BETWEEN(cuMemcpyHtoDAsync_v2, dstDevice, srcHost), STREAM(cuMemcpyHtoDAsync_v2)),
    COPY(cuMemcpyDtoHAsync_v2, BETWEEN(cuMemcpyDtoHAsync_v2, dstHost, srcDevice), STREAM(cuMemcpyDtoHAsync_v2)),
    COPY(cuMemcpyHtoAAsync_v2, .source = AT(cuMemcpyHtoAAsync_v2, srcHost), STREAM(cuMemcpyHtoAAsync_v2)),
    COPY(cuMemcpyAtoHAsync_v2, .target = AT(cuMemcpyAtoHAsync_v2, dstHost), STREAM(cuMemcpyAtoHAsync_v2)),
    COPY(cuMemcpyDtoDAsync_v2, BETWEEN(cuMemcpyDtoDAsync_v2, dstDevice, srcDevice), STREAM(cuMemcpyDtoDAsync_v2)),
    {"cuMemcpy2D_v2", CALL_COPY, .layout = LAYOUT_2D},
    {"cuMemcpy2DUnaligned_v2", CALL_COPY, .layout = LAYOUT_2D},
    {"cuMemcpy2DAsync_v2", CALL_COPY, STREAM(cuMemcpy2DAsync_v2), .layout = LAYOUT_2D},
    {"cuMemcpy3D_v2", CALL_COPY, .layout = LAYOUT_3D},
    {"cuMemcpy3DAsync_v2", CALL_COPY, STREAM(cuMemcpy3DAsync_v2), .layout = LAYOUT_3D},
#if CUDA_VERSION >= 13000
    {"cuMemcpyBatchAsync_v2", CALL_COPY, STREAM(cuMemcpyBatchAsync_v2), .layout = LAYOUT_BATCH},
#endif
    SET(cuMemsetD8_v2), SET(cuMemsetD16_v2), SET(cuMemsetD32_v2),
    SET(cuMemsetD2D8_v2), SET(cuMemsetD2D16_v2), SET(cuMemsetD2D32_v2),
    SET_ON_STREAM(cuMemsetD8Async), SET_ON_STREAM(cuMemsetD16Async), SET_ON_STREAM(cuMemsetD32Async),
    SET_ON_STREAM(cuMemsetD2D8Async), SET_ON_STREAM(cuMemsetD2D16Async), SET_ON_STREAM(cuMemsetD2D32Async),
    LAUNCH(cuLaunchKernel, STREAM(cuLaunchKernel)),
    LAUNCH(cuLaunchCooperativeKernel, STREAM(cuLaunchCooperativeKernel)),
    LAUNCH(cuLaunchKernelEx, .layout = LAYOUT_CONFIGURATION),
    ON_STREAM(cuGraphLaunch, CALL_LAUNCH), ON_STREAM(cuLaunchHostFunc, CALL_LAUNCH),
    ON_STREAM(cuStreamAddCallback, CALL_LAUNCH),
    ON_STREAM(cuMemAllocAsync, CALL_USE_POOL), ON_STREAM(cuMemAllocFromPoolAsync, CALL_USE_POOL),
    {"cuMemFreeAsync", CALL_USE_POOL, STREAM(cuMemFreeAsync), .target = AT(cuMemFreeAsync, dptr)},
    PLAIN(cuMemAlloc_v2, CALL_ALLOCATE), PLAIN(cuMemAllocPitch_v2, CALL_ALLOCATE),
    PLAIN(cuMemAllocManaged, CALL_ALLOCATE), PLAIN(cuMemAllocHost_v2, CALL_ALLOCATE),
    PLAIN(cuMemHostAlloc, CALL_ALLOCATE), PLAIN(cuMemHostRegister_v2, CALL_ALLOCATE),
    ON_STREAM(cuStreamQuery, CALL_QUERY_STREAM),
    ON_EVENT(cuEventQuery, CALL_QUERY_EVENT),
    ON_BOTH(cuEventRecord, CALL_RECORD_EVENT),
    ON_BOTH(cuEventRecordWithFlags, CALL_RECORD_EVENT),
    ON_BOTH(cuStreamWaitEvent, CALL_FOLLOW_EVENT),
    ON_STREAM(cuStreamBeginCapture_v2, CALL_BEGIN_CAPTURE),
#if CUDA_VERSION >= 12030
    ON_STREAM(cuStreamBeginCaptureToGraph, CALL_BEGIN_CAPTURE),
#endif
#if CUDA_VERSION >= 12050
    ON_EVENT(cuCtxRecordEvent, CALL_RECORD_CONTEXT),
    ON_EVENT(cuCtxWaitEvent, CALL_CONTEXT_FOLLOWS),
#endif
    ON_STREAM(cuStreamEndCapture, CALL_END_CAPTURE),
    ON_STREAM(cuStreamDestroy_v2, CALL_DESTROY_STREAM),
    PLAIN(cuCtxDestroy_v2, CALL_DESTROY_CONTEXT),
    PLAIN(cuDevicePrimaryCtxRelease, CALL_DESTROY_CONTEXT), PLAIN(cuDevicePrimaryCtxRelease_v2, CALL_DESTROY_CONTEXT),
    PLAIN(cuDevicePrimaryCtxReset, CALL_DESTROY_CONTEXT), PLAIN(cuDevicePrimaryCtxReset_v2, CALL_DESTROY_CONTEXT),
};
// clang-format on

static bool is_per_thread(const char *name)
{
    return text_ends_with(name, "_ptsz") || text_ends_with(name, "_ptds");
}

const CallShape *call_shape(const char *name)
{
    size_t length = strlen(name) - (is_per_thread(name) ? strlen("_ptsz") : 0);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (strlen(shapes[i].name) == length && strncmp(shapes[i].name, name, length) == 0)
            return &shapes[i];
    return NULL;
}

CallKind call_shape_kind(const CallShape *shape)
{
    return shape->kind;
}

static void *word_at(const void *parameters, unsigned char place)
{
    void *word = NULL;
    if (place)
        memcpy((void *)&word, (const char *)parameters + place - 1, sizeof word);
    return word;
}

static uint64_t address_of(CUmemorytype type, const void *host, CUdeviceptr device)
{
    return type == CU_MEMORYTYPE_HOST ? (uintptr_t)host : type == CU_MEMORYTYPE_UNIFIED ? device : 0;
}

static void read_layout(ParameterLayout layout, const void *parameters, DriverCall *call)
{
    const void *first = layout == LAYOUT_FLAT ? NULL : word_at(parameters, 1);
    if (!first)
        return;
    if (layout == LAYOUT_2D) {
        const CUDA_MEMCPY2D *copy = first;
        call->target = address_of(copy->dstMemoryType, copy->dstHost, copy->dstDevice);
        call->source = address_of(copy->srcMemoryType, copy->srcHost, copy->srcDevice);
        call->bytes = copy->WidthInBytes * copy->Height;
    } else if (layout == LAYOUT_3D) {
        const CUDA_MEMCPY3D *copy = first;
        call->target = address_of(copy->dstMemoryType, copy->dstHost, copy->dstDevice);
        call->source = address_of(copy->srcMemoryType, copy->srcHost, copy->srcDevice);
        call->bytes = copy->WidthInBytes * copy->Height * copy->Depth;
    } else if (layout == LAYOUT_CONFIGURATION) {
        call->stream = ((const CUlaunchConfig *)first)->hStream;
        call->names_stream = true;
    } else {
#if CUDA_VERSION >= 13000
        // A batch's first copy stands for all.
        const cuMemcpyBatchAsync_v2_params *batch = parameters;
        if (batch->count && batch->srcs && batch->sizes) {
            call->target = batch->dsts[0];
            call->source = batch->srcs[0];
            call->bytes = batch->sizes[0];
        }
#endif
    }
}

DriverCall call_read(const CallShape *shape, const char *name, const void *parameters)
{
    DriverCall call = {.kind = shape->kind,
                       .name = name,
                       .stream = word_at(parameters, shape->stream),
                       .names_stream = shape->stream != 0,
                       .object = word_at(parameters, shape->object),
                       .arguments = word_at(parameters, shape->arguments),
                       .target = (uintptr_t)word_at(parameters, shape->target),
                       .source = (uintptr_t)word_at(parameters, shape->source),
                       .bytes = (uintptr_t)word_at(parameters, shape->bytes)};
    read_layout(shape->layout, parameters, &call);
    if (!call.stream)
        call.stream = is_per_thread(name) ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
    return call;
}

static Residence kind_of(const Driver *driver, uint64_t address)
{
    CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE};
    unsigned type = 0;
    CUmemoryPool pool = NULL;
    void *answers[] = {&type, (void *)&pool};
    if (!address || driver->cuPointerGetAttributes(COUNT_OF(questions), questions, answers, address))
        return MEMORY_DEVICE;
    return type == CU_MEMORYTYPE_HOST ? MEMORY_PINNED
           : !type                    ? MEMORY_PAGEABLE
           : pool                     ? MEMORY_POOL
                                      : MEMORY_DEVICE;
}

void call_find_memory(const Driver *driver, DriverCall *call)
{
    call->target_kind = kind_of(driver, call->target);
    call->source_kind = kind_of(driver, call->source);
}

// A word that is no address of CUDA's is passed over. Returns false when there is no room.
static bool add_allocation(const Driver *driver, uint64_t address, Allocations *allocations)
{
    CUpointer_attribute question = CU_POINTER_ATTRIBUTE_RANGE_START_ADDR;
    uint64_t start = 0;
    if (!address || driver->cuPointerGetAttributes(1, &question, (void *[]){&start}, address) || !start)
        return true;
    if (allocations->count == ALLOCATION_LIMIT)
        return false;
    allocations->starts[allocations->count++] = start;
    return true;
}

Allocations call_find_allocations(const Driver *driver, const DriverCall *call)
{
    Allocations allocations = {0};
    bool has_room = add_allocation(driver, call->target, &allocations) &&
                    add_allocation(driver, call->source, &allocations);
    for (size_t i = 0, size = 0; call->arguments && (size = driver_parameter_size(driver, call->object, i));
         i++) {
        for (size_t offset = 0; offset + sizeof(uint64_t) <= size; offset += sizeof(uint64_t)) {
            uint64_t word = 0;
            memcpy(&word, (const char *)call->arguments[i] + offset, sizeof word);
            has_room &= add_allocation(driver, word, &allocations);
        }
    }
    return has_room ? allocations : (Allocations){0};
}

bool allocations_may_meet(const Allocations *left, const Allocations *right)
{
    for (size_t i = 0; i < left->count; i++)
        for (size_t j = 0; j < right->count; j++)
            if (left->starts[i] == right->starts[j])
                return true;
    return !left->count || !right->count;
}

bool call_is_work(const DriverCall *call)
{
    return call->kind == CALL_COPY || call->kind == CALL_SET || call->kind == CALL_LAUNCH ||
           call->kind == CALL_USE_POOL;
}

bool call_waits(const DriverCall *call)
{
    bool to_host = call->target_kind >= MEMORY_PINNED, from_host = call->source_kind >= MEMORY_PINNED;
    switch (call->kind) {
    case CALL_WAIT_CONTEXT:
    case CALL_WAIT_STREAM:
    case CALL_WAIT_EVENT:
    case CALL_SET_LIMIT:
        return true;
    case CALL_FREE:
    case CALL_FREE_HOST:
        return (call->target || call->object) && call->target_kind != MEMORY_POOL;
    case CALL_SET:
        return to_host && !call->names_stream;
    case CALL_COPY:
        if (!call->names_stream)
            return call->bytes && (to_host || from_host);
        return call->bytes && ((to_host && from_host) || call->target_kind == MEMORY_PAGEABLE ||
                               (call->source_kind == MEMORY_PAGEABLE && call->bytes > STAGED_BYTES));
    default:
        return false;
    }
}
