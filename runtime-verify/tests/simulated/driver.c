// A simulated driver and CUPTI, to test the injected library's logic with no GPU. Work takes no time, but for
// the library's holds. It ends the process if the driver is called from inside a callback, which CUPTI
// forbids.
#include <cupti.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST = 64, STATUS_CALLED_FROM_CALLBACK = 99 };

// A stream or an event is the set of holds that it waits for.
typedef struct {
    _Atomic uint64_t holds;
    bool is_blocking;
} Queue;

typedef struct {
    volatile uint32_t *flags;
    uint64_t after, nanoseconds;
} SimulatedHold;

static Queue queues[4 * MOST] = {{.is_blocking = true}};
static SimulatedHold holds[MOST];
static struct {
    char *start;
    size_t size;
    unsigned type;
} allocations[MOST];
static atomic_size_t queue_count = 1, hold_count, allocation_count;
static _Atomic uint64_t ended;
static char delay_kernel;

static const char *const names[] = {NULL,
                                    "cuLaunchKernel",
                                    "cuMemcpyDtoHAsync_v2",
                                    "cuStreamSynchronize",
                                    "cuEventRecord",
                                    "cuStreamWaitEvent",
                                    "cuMemFree_v2"};
enum { NAME_COUNT = sizeof names / sizeof *names };
static bool is_enabled[NAME_COUNT];
static CUpti_CallbackFunc subscribed;
static _Thread_local bool is_in_callback;

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback, void *userdata)
{
    *subscriber = userdata;
    subscribed = callback;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t cbid, const char **name)
{
    *name = domain == CUPTI_CB_DOMAIN_DRIVER_API && cbid < NAME_COUNT ? names[cbid] : NULL;
    return *name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid)
{
    (void)subscriber;
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
        is_enabled[cbid] = enable;
    return CUPTI_SUCCESS;
}

static CUresult answer(CUresult result)
{
    if (is_in_callback)
        _exit(STATUS_CALLED_FROM_CALLBACK);
    return result;
}

static CUresult call_back(const char *name, CUpti_ApiCallbackSite site, const void *parameters)
{
    CUresult result = answer(CUDA_SUCCESS);
    CUpti_CallbackData data = {.callbackSite = site,
                               .functionParams = parameters,
                               .functionReturnValue = &result,
                               .context = (CUcontext)queues};
    is_in_callback = true;
    for (CUpti_CallbackId id = 1; id < NAME_COUNT; id++)
        if (is_enabled[id] && strcmp(names[id], name) == 0)
            subscribed(NULL, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
    is_in_callback = false;
    return result;
}

#define WATCHED(name, work, ...)                                                                             \
    name##_params parameters = {__VA_ARGS__};                                                                \
    call_back(#name, CUPTI_API_ENTER, &parameters);                                                          \
    work;                                                                                                    \
    return call_back(#name, CUPTI_API_EXIT, &parameters)

static void await(uint64_t awaited)
{
    while (awaited & ~ended)
        usleep(200);
}

static void *run_hold(void *argument)
{
    SimulatedHold *hold = argument;
    await(hold->after);
    for (uint64_t spent = 0; spent < hold->nanoseconds && !hold->flags[0]; spent += 1000000)
        usleep(1000);
    hold->flags[1] = 1;
    ended |= UINT64_C(1) << (hold - holds);
    return NULL;
}

// The legacy stream and the blocking ones wait for each other.
static Queue *enqueue(CUstream stream)
{
    Queue *queue = stream && stream != CU_STREAM_LEGACY ? (Queue *)stream : queues;
    for (size_t i = 0; i < (queue == queues ? queue_count : queue->is_blocking); i++)
        queue->holds |= queues[i].is_blocking ? queues[i].holds : 0;
    return queue;
}

static void launch(CUfunction kernel, CUstream stream, void **arguments)
{
    Queue *queue = enqueue(stream);
    if (kernel != (CUfunction)&delay_kernel)
        return;
    SimulatedHold *hold = &holds[hold_count++];
    *hold = (SimulatedHold){*(uint32_t **)arguments[0], queue->holds, *(uint64_t *)arguments[1]};
    queue->holds |= UINT64_C(1) << (hold - holds);
    pthread_t thread;
    pthread_create(&thread, NULL, run_hold, hold);
    pthread_detach(thread);
}

static void await_all(void)
{
    await((UINT64_C(1) << hold_count) - 1);
}

static void *allocate(size_t size, CUmemorytype type)
{
    size_t index = allocation_count++;
    allocations[index].size = size;
    allocations[index].type = type;
    return allocations[index].start = calloc(size, 1);
}

// The parameters are as cuda.h has them, and most go unused.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

CUresult cuInit(unsigned flags)
{
    const char *path = getenv("CUDA_INJECTION64_PATH");
    int (*initialize)(void) = NULL;
    *(void **)&initialize = path ? dlsym(dlopen(path, RTLD_NOW), "InitializeInjection") : NULL;
    return !initialize || initialize() ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *questions, void **answers,
                                CUdeviceptr address)
{
    for (size_t i = 0; i < allocation_count; i++) {
        for (unsigned j = 0; j < count && address - (uintptr_t)allocations[i].start < allocations[i].size;
             j++) {
            if (questions[j] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
                *(unsigned *)answers[j] = allocations[i].type;
            else if (questions[j] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
                *(char **)answers[j] = allocations[i].start;
        }
    }
    return answer(CUDA_SUCCESS);
}

// Each of the program's kernels takes one pointer.
CUresult cuFuncGetParamInfo(CUfunction kernel, size_t index, size_t *offset, size_t *size)
{
    *offset = 0;
    *size = sizeof(void *);
    return answer(index ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS);
}

// clang-format off
CUresult cuLaunchKernel(CUfunction f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                        unsigned shared, CUstream stream, void **arguments, void **extra)
{ WATCHED(cuLaunchKernel, launch(f, stream, arguments), .f = f, .hStream = stream, .kernelParams = arguments); }
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream)
{ WATCHED(cuMemcpyDtoHAsync_v2, enqueue(stream), to, from, size, stream); }
CUresult cuStreamSynchronize(CUstream stream) { WATCHED(cuStreamSynchronize, await(enqueue(stream)->holds), stream); }
CUresult cuEventRecord(CUevent event, CUstream stream)
{ WATCHED(cuEventRecord, ((Queue *)event)->holds = enqueue(stream)->holds, event, stream); }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{ WATCHED(cuStreamWaitEvent, enqueue(stream)->holds |= ((Queue *)event)->holds, stream, event, flags); }
CUresult cuMemFree(CUdeviceptr address) { WATCHED(cuMemFree_v2, await_all(), address); }

#define DOES(name, parameters, ...) CUresult name parameters { __VA_ARGS__; return answer(CUDA_SUCCESS); }
DOES(cuStreamCreate, (CUstream *stream, unsigned flags),
     Queue *queue = &queues[queue_count++]; queue->is_blocking = !flags; *stream = (CUstream)queue)
DOES(cuEventCreate, (CUevent *event, unsigned flags), *event = (CUevent)&queues[queue_count++])
DOES(cuStreamGetFlags, (CUstream stream, unsigned *flags), *flags = !((Queue *)stream)->is_blocking)
DOES(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus *status), *status = CU_STREAM_CAPTURE_STATUS_NONE)
DOES(cuMemAlloc, (CUdeviceptr *address, size_t size), *address = (uintptr_t)allocate(size, CU_MEMORYTYPE_DEVICE))
DOES(cuMemHostAlloc, (void **address, size_t size, unsigned flags), *address = allocate(size, CU_MEMORYTYPE_HOST))
DOES(cuModuleGetFunction, (CUfunction *kernel, CUmodule module, const char *name), *kernel = (CUfunction)&delay_kernel)
DOES(cuCtxGetCurrent, (CUcontext *context), *context = (CUcontext)queues)
DOES(cuCtxSetCurrent, (CUcontext context))
DOES(cuModuleLoadData, (CUmodule *module, const void *image))
DOES(cuEventDestroy, (CUevent event))
DOES(cuThreadExchangeStreamCaptureMode, (CUstreamCaptureMode *mode))
CUresult cuEventQuery(CUevent event) { return answer(((Queue *)event)->holds & ~ended ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS); }
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name,misc-unused-parameters)

// The build gives this the names of the other calls that the library looks up.
CUresult simulated_refusal(void);
CUresult simulated_refusal(void)
{
    return answer(CUDA_ERROR_NOT_SUPPORTED);
}
