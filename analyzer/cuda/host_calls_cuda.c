// The rows for CUDA's runtime and driver. The first row that matches a name counts.
#include "cuda/host_calls.h"

#define NEVER(source, ...) (&(const Behaviour){.evidence = EVIDENCE_##source, __VA_ARGS__})
#define BLOCKS(when, what, source, ...)                                                                      \
    (&(const Behaviour){                                                                                     \
        .blocking = BLOCKS_##when, .scope = WAITS_FOR_##what, .evidence = EVIDENCE_##source, __VA_ARGS__})

static const Behaviour blocking_copy = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_DEFAULT_STREAM,
    .detail = "Blocks unless both sides are device memory. It does not wait for non-blocking streams.",
    .alternative = "use cudaMemcpyAsync on the work's own stream, with pinned host memory",
};

static const Behaviour asynchronous_copy = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .detail = "Asynchronous with pinned or device memory; with pageable memory it may block.",
    .alternative = "allocate the host buffer with cudaMallocHost, or pin it with cudaHostRegister",
};

static const Behaviour peer_copy = {
    .detail = "Returns at once, but is ordered against all other work on both devices.",
    .alternative = "use cudaMemcpyPeerAsync on the work's own stream",
};

static const Behaviour batch_copy = {
    .detail = "May read its sources after it returns, even pageable ones, unless the attributes say "
              "cudaMemcpySrcAccessOrderDuringApiCall.",
};

static const Behaviour queued = {.detail = "Queues its work on a stream and returns."};

static const Behaviour fill = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_DEFAULT_STREAM,
    .detail = "Asynchronous, on the default stream, unless the target is pinned host memory.",
    .alternative = "use cudaMemsetAsync on the work's own stream",
};

static const Behaviour allocation = {
    .evidence = EVIDENCE_OBSERVED,
    .breaks_capture = true,
    .detail = "No wait is documented and none was seen, but the call is slow.",
    .alternative = "allocate beforehand, or use cudaMallocAsync for device memory",
};

static const Behaviour stream_ordered = {.detail = "Takes effect in stream order, and can be captured."};

static const Behaviour immediate = {.detail = "Returns at once, and proves nothing about queued work."};

static const Behaviour query = {
    .breaks_capture = true,
    .detail = "Returns at once. Only cudaSuccess proves that the work has finished.",
};

static const Behaviour callback = {
    .detail = "The function runs after the stream's earlier work, holds back its later work, and must not "
              "call CUDA.",
};

static const Behaviour old_callback = {
    .is_never_captured = true,
    .detail = "As cudaLaunchHostFunc, but it cannot be captured.",
    .alternative = "use cudaLaunchHostFunc",
};

static const Behaviour capture = {
    .detail = "Between the two, the stream's work is recorded and not run. Waiting for it, using the legacy "
              "stream while a blocking stream captures, and allocating outside relaxed mode all fail.",
};

// cudaMemcpy3DParms, CUDA_MEMCPY2D, CUDA_MEMCPY3D, CUlaunchConfig, a capture mode, and the first copy of a
// batch.
static const HostField runtime_3d[] = {
    {ROLE_SOURCE, 0, 32, 8}, {ROLE_DESTINATION, 0, 96, 8}, {ROLE_DIRECTION, 0, 152, 4}, {0}};
static const HostField driver_2d[] = {{ROLE_SOURCE, 0, 24, 8}, {ROLE_DESTINATION, 0, 80, 8}, {0}};
static const HostField driver_3d[] = {{ROLE_SOURCE, 0, 40, 8}, {ROLE_DESTINATION, 0, 128, 8}, {0}};
static const HostField launch_configuration[] = {{ROLE_STREAM, 0, 32, 8}, {0}};
static const HostField capture_mode[] = {{ROLE_FLAGS, 0, 0, 4}, {0}};
static const HostField batch[] = {
    {ROLE_DESTINATION, 0, 0, 8}, {ROLE_SOURCE, 1, 0, 8}, {ROLE_BYTES, 2, 0, 8}, {ROLE_FLAGS, 4, 0, 4}, {0}};

#define COPY(names, roles, ...)                                                                              \
    {                                                                                                        \
        names, ACTION_COPY, roles, .behaviour = &blocking_copy, __VA_ARGS__                                  \
    }
#define ASYNC(names, roles, ...)                                                                             \
    {                                                                                                        \
        names, ACTION_COPY, roles, .behaviour = &asynchronous_copy, __VA_ARGS__                              \
    }

// clang-format off
const HostCall cuda_calls[] = {
    COPY("cudaMemcpy", "dsnk", ),
    COPY("cudaMemcpy2D", "dpsunyk", ),
    COPY("cudaMemcpy3D", "", .fields = runtime_3d),
    COPY("cudaMemcpyToSymbol", "dsnxk", .direction = HOST_TO_DEVICE),
    COPY("cudaMemcpyFromSymbol", "dsnxk", .direction = DEVICE_TO_HOST),
    COPY("cudaMemcpyToArray", "---snk", .direction = HOST_TO_DEVICE),
    COPY("cudaMemcpyFromArray", "d---nk", .direction = DEVICE_TO_HOST),
    COPY("cudaMemcpy2DToArray", "---sunyk", .direction = HOST_TO_DEVICE),
    COPY("cudaMemcpy2DFromArray", "dp---nyk", .direction = DEVICE_TO_HOST),
    COPY("cuMemcpy", "dsn", ),
    COPY("cuMemcpyHtoD", "-sn", .direction = HOST_TO_DEVICE),
    COPY("cuMemcpyDtoH", "d-n", .direction = DEVICE_TO_HOST),
    COPY("cuMemcpyHtoA", "--sn", .direction = HOST_TO_DEVICE),
    COPY("cuMemcpyAtoH", "d--n", .direction = DEVICE_TO_HOST),
    COPY("cuMemcpy{DtoD,DtoA,AtoD,AtoA} cudaMemcpy{,2D}ArrayToArray", "", .direction = DEVICE_TO_DEVICE),
    COPY("cuMemcpy2D{,Unaligned}", "", .fields = driver_2d),
    COPY("cuMemcpy3D", "", .fields = driver_3d),

    ASYNC("cudaMemcpyAsync", "dsnkq", ),
    ASYNC("cudaMemcpy2DAsync", "dpsunykq", ),
    ASYNC("cudaMemcpy3DAsync", "-q", .fields = runtime_3d),
    ASYNC("cudaMemcpyToSymbolAsync", "dsnxkq", .direction = HOST_TO_DEVICE),
    ASYNC("cudaMemcpyFromSymbolAsync", "dsnxkq", .direction = DEVICE_TO_HOST),
    ASYNC("cudaMemcpyToArrayAsync", "---snkq", .direction = HOST_TO_DEVICE),
    ASYNC("cudaMemcpyFromArrayAsync", "d---nkq", .direction = DEVICE_TO_HOST),
    ASYNC("cudaMemcpy2DToArrayAsync", "---sunykq", .direction = HOST_TO_DEVICE),
    ASYNC("cudaMemcpy2DFromArrayAsync", "dp---nykq", .direction = DEVICE_TO_HOST),
    ASYNC("cuMemcpyAsync", "dsnq", ),
    ASYNC("cuMemcpyHtoDAsync", "-snq", .direction = HOST_TO_DEVICE),
    ASYNC("cuMemcpyDtoHAsync", "d-nq", .direction = DEVICE_TO_HOST),
    ASYNC("cuMemcpyHtoAAsync", "--snq", .direction = HOST_TO_DEVICE),
    ASYNC("cuMemcpyAtoHAsync", "d--nq", .direction = DEVICE_TO_HOST),
    ASYNC("cuMemcpyDtoDAsync", "--nq", .direction = DEVICE_TO_DEVICE),
    ASYNC("cuMemcpy2DAsync", "-q", .fields = driver_2d),
    ASYNC("cuMemcpy3DAsync", "-q", .fields = driver_3d),

    {"{cuda,cu}MemcpyBatchAsync", ACTION_COPY, "Q", &batch_copy, .fields = batch},
    {"{cuda,cu}Memcpy3DBatchAsync", ACTION_WORK, "Q", .behaviour = &batch_copy},
    {"{cuda,cu}Memcpy{,3D}Peer", ACTION_WORK, "", .behaviour = &peer_copy},

    {"cudaMemset", ACTION_FILL, "W-n", .behaviour = &fill},
    {"cudaMemset{2D,3D} cuMemsetD{,2D}{8,16,32}", ACTION_FILL, "W", .behaviour = &fill},
    {"cudaMemsetAsync", ACTION_WORK, "W-nq", .behaviour = &queued},
    {"cudaMemcpyPeerAsync", ACTION_WORK, "W-R-nq", .behaviour = &queued},
    {"cudaMemset{2D,3D}Async cuMemsetD{,2D}{8,16,32}Async {cudaMemcpy3D,cuMemcpy,cuMemcpy3D}PeerAsync "
     "{cuda,cu}GraphUpload {cuda,cu}Graphics{Map,Unmap}Resources cuStreamBatchMemOp "
     "{cuda,cu}Mem{Prefetch,Discard,DiscardAndPrefetch}BatchAsync "
     "{cuda,cu}MemPrefetchAsync {cudaStream,cuStream}AttachMemAsync cuStream{Wait,Write}Value{32,64} "
     "{cuda,cu}Launch{,Cooperative}Kernel {cuda,cu}{Signal,Wait}ExternalSemaphoresAsync",
     ACTION_WORK, "Q", .behaviour = &queued},
    {"cuLaunchKernelEx", ACTION_WORK, "", &queued, .fields = launch_configuration},
    {"{cuda,cu}GraphLaunch", ACTION_LAUNCH_GRAPH, "-q", .behaviour = &queued},

    {"{cudaDevice,cudaThread,cuCtx}Synchronize", ACTION_WAIT, "",
     .behaviour = BLOCKS(ALWAYS, DEVICE, DOCUMENTED, .detail = "Waits for every stream of the current device.",
         .alternative = "wait for one stream or event, or order streams with cudaStreamWaitEvent")},
    {"{cuda,cu}StreamSynchronize", ACTION_WAIT, "q",
     .behaviour = BLOCKS(ALWAYS, STREAM, DOCUMENTED, .breaks_capture = true,
         .detail = "Given the legacy default stream, it also waits for every blocking stream.",
         .alternative = "order the dependent work with cudaStreamWaitEvent or cudaLaunchHostFunc")},
    {"{cuda,cu}EventSynchronize", ACTION_WAIT, "e",
     .behaviour = BLOCKS(ALWAYS, EVENT, DOCUMENTED, .breaks_capture = true,
         .detail = "Work queued after the record is not covered. An event never recorded counts as finished.",
         .alternative = "poll with cudaEventQuery, or order streams with cudaStreamWaitEvent")},
    {"cudaDeviceReset cudaThreadExit cuCtxDestroy cuDevicePrimaryCtxReset", ACTION_WAIT, "",
     .behaviour = BLOCKS(ALWAYS, DEVICE, PRESUMED, .detail = "Destroys the context with all its streams.",
         .alternative = "call it once, when all work has finished")},
    {"cudaDeviceSetLimit cuCtxSetLimit", ACTION_FREE, "",
     .behaviour = BLOCKS(ALWAYS, DEVICE, OBSERVED, .detail = "No wait is documented, so do not rely on it.",
         .alternative = "set limits once, before any work is queued")},
    {"{cuda,cu}StreamQuery", ACTION_QUERY, "q", .behaviour = &query},
    {"{cuda,cu}EventQuery", ACTION_QUERY, "e", .behaviour = &query},
    {"{cuda,cu}EventRecord{,WithFlags}", ACTION_RECORD, "eq",
     .behaviour = NEVER(DOCUMENTED, .detail = "Marks the work queued so far, replacing any earlier record.")},
    {"{cuda,cu}StreamWaitEvent", ACTION_ORDER, "qe",
     .behaviour = NEVER(DOCUMENTED,
         .detail = "Makes the stream wait, not the host, for the record that is current at the call.")},
    {"cuCtxRecordEvent", ACTION_RECORD, "-e",
     .behaviour = NEVER(DOCUMENTED, .detail = "Marks the work queued so far on every stream of the context.")},
    {"cuCtxWaitEvent", ACTION_ORDER, "-e",
     .behaviour = NEVER(DOCUMENTED, .detail = "Makes every stream of the context wait, not the host.")},
    {"{cuda,cu}LaunchHostFunc", ACTION_CALLBACK, "q-b", .behaviour = &callback},
    {"{cuda,cu}StreamAddCallback", ACTION_CALLBACK, "q-b", .behaviour = &old_callback},
    {"{cuda,cu}StreamBeginCapture", ACTION_BEGIN_CAPTURE, "qf", .behaviour = &capture},
    {"{cuda,cu}StreamBeginCaptureToGraph", ACTION_BEGIN_CAPTURE, "q----f", .behaviour = &capture},
    {"{cuda,cu}StreamEndCapture", ACTION_END_CAPTURE, "qo", .behaviour = &capture},
    {"{cuda,cu}ThreadExchangeStreamCaptureMode", ACTION_CAPTURE_MODE, "",
     NEVER(DOCUMENTED, .detail = "In relaxed mode, this thread may allocate and wait during a capture."),
     .fields = capture_mode},

    {"cudaMalloc{,Pitch,3D,Array,3DArray,MipmappedArray} cuMemAlloc{,Pitch} cuArray{,3D}Create",
     ACTION_ALLOCATE, "o", &allocation, .memory = MEMORY_DEVICE},
    {"cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc", ACTION_ALLOCATE, "on", &allocation,
     .memory = MEMORY_PINNED},
    {"cudaMallocManaged cuMemAllocManaged", ACTION_ALLOCATE, "on", &allocation, .memory = MEMORY_MANAGED},
    {"cudaHostRegister cuMemHostRegister", ACTION_REGISTER, "bn", &allocation, .memory = MEMORY_PINNED},
    {"cudaMallocAsync cuMemAlloc{,FromPool}Async cudaMallocFromPoolAsync", ACTION_ALLOCATE, "onQ",
     &stream_ordered, .memory = MEMORY_POOLED},
    {"cudaFreeAsync cuMemFreeAsync", ACTION_FREE_IN_ORDER, "bq", .behaviour = &stream_ordered},
    {"cudaFree{,Array,MipmappedArray} cuMemFree cu{,Mipmapped}ArrayDestroy", ACTION_FREE, "b",
     BLOCKS(ALWAYS, DEVICE, OBSERVED, .breaks_capture = true,
         .detail = "CUDA says only that it may wait, so do not rely on it. It never waits for a null "
                   "pointer or one from cudaMallocAsync.",
         .alternative = "use cudaMallocAsync and cudaFreeAsync, or keep the buffer until the work is done"),
     .memory = MEMORY_DEVICE},
    {"cudaFreeHost cuMemFreeHost", ACTION_FREE, "b",
     BLOCKS(ALWAYS, DEVICE, OBSERVED, .breaks_capture = true,
         .detail = "No wait is documented, so synchronize before freeing a buffer that a copy uses.",
         .alternative = "allocate the pinned buffer once and reuse it"),
     .memory = MEMORY_PINNED},
    {"cudaHostUnregister cuMemHostUnregister", ACTION_UNREGISTER, "b",
     BLOCKS(ALWAYS, DEVICE, OBSERVED, .breaks_capture = true,
         .detail = "No wait is documented, so synchronize before unpinning a buffer that a copy uses.",
         .alternative = "register the buffer once, and unregister it when all work is done"),
     .memory = MEMORY_PINNED},

    {"cudaStreamCreate", ACTION_CREATE_STREAM, "o", .behaviour = &immediate},
    {"cudaStreamCreateWith{Flags,Priority} cuStreamCreate{,WithPriority}", ACTION_CREATE_STREAM, "of",
     .behaviour = &immediate},
    {"cudaEventCreate{,WithFlags} cuEventCreate {cuda,cu}EventElapsedTime", ACTION_NONE, "o",
     .behaviour = &immediate},
    {"{cuda,cu}StreamDestroy", ACTION_DESTROY_STREAM, "q", .behaviour = &immediate},
    {"{cuda,cu}EventDestroy cudaGetError{String,Name}", ACTION_NONE, "-", .behaviour = &immediate},
    {"cudaSetDevice", ACTION_SET_DEVICE, "f", .behaviour = &immediate},
    {"cuCtx{Set,Push,Pop}Current", ACTION_SET_DEVICE, "", .behaviour = &immediate},
    {"cudaGetLastError cudaPeekAtLastError", ACTION_LAST_ERROR, "", .behaviour = &immediate},
    {"{cuda,cu}Stream{IsCapturing,GetCaptureInfo}", ACTION_CAPTURE_QUERY, "qo", .behaviour = &immediate},
    {"{cuda,cu}MemGetInfo cudaGetDevice{,Count,Properties} {cuda,cu}DeviceGetAttribute "
     "{cuda,cuMem}HostGetDevicePointer cudaPointerGetAttributes cuPointerGetAttribute {cuda,cu}MemAdvise "
     "{cuda,cu}Stream{GetFlags,GetPriority,GetCtx,GetId,GetDevice,GetAttribute,SetAttribute} "
     "{cuda,cu}Graph{Instantiate,Destroy,ExecDestroy,ExecUpdate} {cuda,cu}FuncSetAttribute",
     ACTION_NONE, "", .behaviour = NEVER(PRESUMED, .detail = "Queues nothing and waits for nothing.")},
    {0},
};
// clang-format on

static const Behaviour staged_upload = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_DEFAULT_STREAM,
    .detail = "Waits, then returns once the data is staged; the transfer itself may be unfinished.",
    .alternative = "use cudaMemcpyAsync on the work's own stream, with pinned host memory",
};

static const Behaviour complete_copy = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_DEFAULT_STREAM,
    .detail = "Returns when the copy is complete.",
    .alternative = "use cudaMemcpyAsync on the work's own stream, with pinned host memory",
};

static const Behaviour device_copy = {
    .detail = "Queues the copy on the default stream and returns.",
    .alternative = "use cudaMemcpyAsync on the work's own stream",
};

static const Behaviour pageable_upload = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_OBSERVED,
    .detail = "CUDA says that it might block. An H200 returned at once up to 1 MB, and waited from 4 MB.",
    .alternative = "allocate the host buffer with cudaMallocHost, or pin it with cudaHostRegister",
};

static const Behaviour pageable_download = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_OBSERVED,
    .detail = "CUDA says only that it might block, so synchronize before reading the buffer.",
    .alternative = "allocate the host buffer with cudaMallocHost, or pin it with cudaHostRegister",
};

static const Behaviour host_copy = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .detail = "A copy between host buffers is never asynchronous.",
    .alternative = "copy in a function queued with cudaLaunchHostFunc",
};

static const Behaviour pinned_copy = {.detail = "Leave the host buffer alone until the stream has finished."};

const Behaviour *copy_behaviour(bool is_asynchronous, Direction direction, MemoryKind memory)
{
    if (direction == DIRECTION_UNKNOWN)
        return is_asynchronous ? &asynchronous_copy : &blocking_copy;
    if (direction == DEVICE_TO_DEVICE)
        return is_asynchronous ? &queued : &device_copy;
    if (!is_asynchronous)
        return direction == HOST_TO_DEVICE && memory == MEMORY_PAGEABLE ? &staged_upload : &complete_copy;
    if (direction == HOST_TO_HOST)
        return &host_copy;
    if (memory != MEMORY_PAGEABLE)
        return &pinned_copy;
    return direction == HOST_TO_DEVICE ? &pageable_upload : &pageable_download;
}
