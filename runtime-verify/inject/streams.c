// Keeps track of the program's streams, and holds them back. The hold is a host function that sleeps: unlike
// a kernel it needs no module, whose loading could itself wait for the device.
#include "runtime-verify/inject/streams.h"

#include <string.h>

#include "runtime-verify/gpu/child.h"
#include "runtime-verify/inject/process.h"

enum { RECENT_STREAMS = 4 };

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

void streams_note(const Call *call)
{
    bool is_work = call->kind == CALL_COPY || call->kind == CALL_SET || call->kind == CALL_LAUNCH;
    if (call->kind == CALL_DESTROY_CONTEXT) {
        memset((void *)recent, 0, sizeof recent);
        capturing = idle = NULL;
    } else if (call->kind == CALL_DESTROY_STREAM || call->kind == CALL_END_CAPTURE) {
        forget(call->stream);
        capturing = capturing == call->stream ? NULL : capturing;
    } else if (call->kind == CALL_BEGIN_CAPTURE && call->result == CUDA_SUCCESS) {
        capturing = call->stream;
    } else if (is_work && call->result == CUDA_SUCCESS && call->stream != CU_STREAM_LEGACY) {
        remember(call->stream);
    }
}

bool streams_is_blocking(CUstream stream)
{
    unsigned flags = 0;
    return stream == CU_STREAM_LEGACY ||
           process_get()->driver.cuStreamGetFlags(stream, &flags) != CUDA_SUCCESS ||
           !(flags & CU_STREAM_NON_BLOCKING);
}

static CUstreamCaptureStatus status_of(CUstream stream)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return process_get()->driver.cuStreamIsCapturing(stream, &status) ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                                                      : status;
}

CUstreamCaptureStatus streams_capture_status(void)
{
    return capturing ? status_of(capturing) : CU_STREAM_CAPTURE_STATUS_NONE;
}

// The driver runs host functions one after another; with a time to wake at, several holds end together.
static void CUDA_CB sleep_until(void *microseconds)
{
    for (double left; (left = (double)(uintptr_t)microseconds / 1e6 - clock_seconds()) > 0;)
        clock_sleep(left);
}

bool streams_hold(CUstream stream, double until)
{
    void *microseconds = (void *)(uintptr_t)(until * 1e6 + 1); // NOLINT(performance-no-int-to-ptr)
    return status_of(stream) == CU_STREAM_CAPTURE_STATUS_NONE &&
           process_get()->driver.cuLaunchHostFunc(stream, sleep_until, microseconds) == CUDA_SUCCESS;
}

HeldStreams streams_hold_recent(double until)
{
    if (!idle)
        process_get()->driver.cuStreamCreate(&idle, CU_STREAM_DEFAULT);
    HeldStreams held = {0};
    for (size_t i = 0; i < RECENT_STREAMS; i++) {
        if (recent[i] && streams_hold(recent[i], until)) {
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
    if (status_of(stream) != CU_STREAM_CAPTURE_STATUS_NONE ||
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
