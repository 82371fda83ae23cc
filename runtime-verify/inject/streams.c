// Keeps track of the program's streams, and holds them back with a kernel that does nothing for a while.
#include "runtime-verify/inject/streams.h"

#include <string.h>

#include "runtime-verify/gpu/child.h"
#include "runtime-verify/inject/process.h"

enum { RECENT_STREAMS = 4, HOLD_FLAGS = 4096 };

// PTX, so that the driver can compile it for any GPU, on a machine without nvcc.
static const char delay_ptx[] =
    ".version 6.3\n.target sm_70\n.address_size 64\n"
    ".visible .global .u32 scratch;\n"
    ".visible .entry delay(.param .u64 hold, .param .u64 nanoseconds) {\n"
    "  .reg .pred go_on; .reg .u32 released; .reg .u64 flag, now, end;\n"
    "  ld.param.u64 flag, [hold]; ld.param.u64 end, [nanoseconds];\n"
    "  mov.u64 now, %globaltimer; add.u64 end, end, now;\n"
    "again:\n"
    "  nanosleep.u32 100000; ld.volatile.u32 released, [flag]; mov.u64 now, %globaltimer;\n"
    "  setp.lt.u64 go_on, now, end; setp.eq.and.u32 go_on, released, 0, go_on; @go_on bra again;\n"
    "  st.volatile.u32 [flag+4], 1; membar.sys;\n"
    "  ret;\n"
    "}\n";

static struct {
    CUcontext context;
    CUfunction kernel;
    Hold *flags;
    size_t used;
} delay;

static CUstream recent[RECENT_STREAMS]; // the latest first, with NULL in the gaps
static CUstream capturing, idle;

static void forget(CUstream stream)
{
    for (size_t i = 0; i < RECENT_STREAMS; i++)
        recent[i] = recent[i] == stream ? NULL : recent[i];
}

static void remember(CUstream stream)
{
    forget(stream);
    for (size_t i = 0; stream && i < RECENT_STREAMS; i++) {
        CUstream moved = recent[i];
        recent[i] = stream;
        stream = moved;
    }
}

void streams_note(const DriverCall *call)
{
    if (call->kind == CALL_DESTROY_CONTEXT) {
        memset((void *)recent, 0, sizeof recent);
        capturing = idle = NULL;
        delay.context = NULL;
    } else if (call->kind == CALL_DESTROY_STREAM || call->kind == CALL_END_CAPTURE) {
        forget(call->stream);
        capturing = capturing == call->stream ? NULL : capturing;
    } else if (call->kind == CALL_BEGIN_CAPTURE && call->result == CUDA_SUCCESS) {
        capturing = call->stream;
    } else if (call_is_work(call) && call->result == CUDA_SUCCESS && call->stream != CU_STREAM_LEGACY &&
               call->stream != CU_STREAM_PER_THREAD) {
        remember(call->stream);
    }
}

bool streams_is_blocking(CUstream stream)
{
    unsigned flags = 0;
    return stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD ||
           process_get()->driver.cuStreamGetFlags(stream, &flags) != CUDA_SUCCESS ||
           !(flags & CU_STREAM_NON_BLOCKING);
}

static CUstreamCaptureStatus status_of(CUstream stream)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (stream == CU_STREAM_PER_THREAD)
        return stream == capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : status;
    return process_get()->driver.cuStreamIsCapturing(stream, &status) ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                                                      : status;
}

CUstreamCaptureStatus streams_capture_status(void)
{
    return capturing ? status_of(capturing) : CU_STREAM_CAPTURE_STATUS_NONE;
}

// Observed: a context's first copy of pageable memory waits for every stream, and no later one does.
static void make_first_copies(const Driver *driver, CUmodule module)
{
    CUdeviceptr scratch = 0;
    uint32_t word = 0;
    if (driver->cuModuleGetGlobal(&scratch, NULL, module, "scratch") == CUDA_SUCCESS) {
        driver->cuMemcpyHtoD(scratch, &word, sizeof word);
        driver->cuMemcpyDtoH(&word, scratch, sizeof word);
    }
}

bool streams_prepare_holds(void)
{
    const Driver *driver = &process_get()->driver;
    CUcontext context = NULL;
    if (driver->cuCtxGetCurrent(&context) || !context)
        return false;
    if (context == delay.context)
        return true;
    CUmodule module = NULL;
    void *flags = NULL;
    if (driver->cuModuleLoadData(&module, delay_ptx) ||
        driver->cuModuleGetFunction(&delay.kernel, module, "delay") ||
        driver->cuMemHostAlloc(&flags, HOLD_FLAGS * sizeof(Hold), CU_MEMHOSTALLOC_DEVICEMAP) ||
        driver->cuStreamCreate(&idle, CU_STREAM_DEFAULT))
        return false;
    make_first_copies(driver, module);
    delay.flags = flags;
    delay.context = context;
    return true;
}

Hold *streams_hold(CUstream stream)
{
    if (status_of(stream) != CU_STREAM_CAPTURE_STATUS_NONE)
        return NULL;
    Hold *hold = &delay.flags[delay.used++ % HOLD_FLAGS];
    uint64_t nanoseconds = HOLD_MILLISECONDS * UINT64_C(1000000);
    void *parameters[] = {(void *)&hold, &nanoseconds};
    *hold = (Hold){0};
    stream = stream == CU_STREAM_PER_THREAD ? CU_STREAM_LEGACY : stream;
    return process_get()->driver.cuLaunchKernel(delay.kernel, 1, 1, 1, 1, 1, 1, 0, stream, parameters, NULL)
               ? NULL
               : hold;
}

HeldStreams streams_hold_recent(CUstream except)
{
    HeldStreams held = {0};
    for (size_t i = 0; i < RECENT_STREAMS; i++) {
        if (recent[i] && recent[i] != except && streams_hold(recent[i])) {
            held.any = true;
            held.any_blocking |= streams_is_blocking(recent[i]);
        }
    }
    return held;
}

CUevent streams_mark(CUstream stream)
{
    const Driver *driver = &process_get()->driver;
    CUevent event = NULL;
    if (stream == CU_STREAM_PER_THREAD || status_of(stream) != CU_STREAM_CAPTURE_STATUS_NONE ||
        driver->cuEventCreate(&event, CU_EVENT_DISABLE_TIMING))
        return NULL;
    if (driver->cuEventRecord(event, stream) == CUDA_SUCCESS)
        return event;
    driver->cuEventDestroy(event);
    return NULL;
}

bool streams_idle_one_waits(double until)
{
    const Driver *driver = &process_get()->driver;
    CUevent event = idle && clock_seconds() < until ? streams_mark(idle) : NULL;
    if (!event)
        return false;
    while (driver->cuEventQuery(event) == CUDA_ERROR_NOT_READY && clock_seconds() < until)
        clock_sleep(0.001);
    bool waits = driver->cuEventQuery(event) == CUDA_ERROR_NOT_READY;
    driver->cuEventDestroy(event);
    return waits;
}
