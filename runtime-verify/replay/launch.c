// Launches a probed kernel in a child process, on buffers of its own.
#include "runtime-verify/replay/launch.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime-verify/findings/kernel_verdict.h"
#include "runtime-verify/gpu/child.h"
#include "runtime-verify/gpu/driver.h"

// A buffer's size is unknown, so each is large, and a pointer starts one tile in, for negative indices.
enum { TILE_BYTES = 1 << 20, BUFFER_TILES = 256, COOPERATIVE_SHARED_BYTES = 32768, START_SECONDS = 60 };

typedef struct {
    Arena *arena;
    const ProbedLaunch *launch;
    const LaunchAttempt *attempts;
    size_t attempt_count;
    // Shared with the parent:
    LaunchResult *result;
    // The child's own:
    Records records;
    TraceEvent *trace; // pinned, or NULL
    CUmodule module;
    Driver driver;
    CUdevice device;
    CUfunction kernel;
    CUdeviceptr device_records;
    char *mirror;
    uint64_t *buffers; // and after them a spare one, for buffers that hold pointers
    size_t buffer_bytes;
    char *tile;
} Child;

static void finish(Child *child, LaunchEnd end, const char *problem)
{
    child->result->end = end;
    snprintf(child->result->problem, sizeof child->result->problem, "%s", problem);
    _exit(0);
}

static void require(Child *child, CUresult result, const char *action)
{
    if (result != CUDA_SUCCESS)
        finish(child, LAUNCH_NOT_STARTED,
               text_format(child->arena, "cannot %s: %s", action, driver_error(&child->driver, result)));
}

static void load_kernel(Child *child)
{
    Driver *driver = &child->driver;
    const char *problem = driver_load(driver);
    if (problem)
        finish(child, LAUNCH_NOT_STARTED, problem);
    CUcontext context = NULL;
    require(child, driver->cuInit(0), "start the driver");
    require(child, driver->cuDeviceGet(&child->device, 0), "find a GPU");
    require(child, driver->cuDevicePrimaryCtxRetain(&context, child->device), "use the GPU");
    require(child, driver->cuCtxSetCurrent(context), "use the GPU");
    require(child, driver->cuModuleLoadData(&child->module, child->launch->cubin), "load the kernel");
    require(child, driver->cuModuleGetFunction(&child->kernel, child->module, child->launch->symbol),
            "load the kernel");
    const char *symbol = text_format(child->arena, RECORDS_SYMBOL "%s", child->launch->module.id);
    require(child, driver->cuModuleGetGlobal(&child->device_records, NULL, child->module, symbol),
            "find the records");

    size_t size = records_counters_offset(child->records.sites.count);
    void *mirror = NULL;
    require(child, driver->cuMemHostAlloc(&mirror, size, CU_MEMHOSTALLOC_DEVICEMAP),
            "allocate pinned memory");
    child->mirror = memset(mirror, 0, size);
    if (sites_have(&child->records.sites, SITE_TRACED)) {
        require(child,
                driver->cuMemHostAlloc((void **)&child->trace, TRACE_EVENTS * sizeof(TraceEvent),
                                       CU_MEMHOSTALLOC_DEVICEMAP),
                "allocate pinned memory");
        child->records.event_count = TRACE_EVENTS;
    }
}

// Faults and counts add up over the attempts, and each has the whole trace to itself.
static void reset_header(Child *child)
{
    RecordHeader header = {.mirror = (uintptr_t)child->mirror, .trace = (uintptr_t)child->trace};
    if (child->trace)
        memset(child->trace, 0, child->records.event_count * sizeof(TraceEvent));
    require(child, child->driver.cuMemcpyHtoD(child->device_records, &header, sizeof header),
            "set up the records");
}

// The host would have set the variables that the kernel takes for pointers. One that has a value keeps it.
static void fill_variables(Child *child)
{
    const KernelInputs *inputs = &child->launch->inputs;
    const Driver *driver = &child->driver;
    FOR_EACH (each, inputs->variables) {
        CUdeviceptr start = 0;
        uint64_t value = 0;
        if (!driver->cuModuleGetGlobal(&start, NULL, child->module, (*each)->variable) &&
            !driver->cuMemcpyDtoH(&value, start + (*each)->offset, sizeof value) && !value)
            driver->cuMemcpyHtoD(start + (*each)->offset, &child->buffers[inputs->buffers.count],
                                 sizeof value);
    }
}

static void allocate_buffers(Child *child)
{
    size_t count = child->launch->inputs.buffers.count + 1, available = 0, total = 0;
    require(child, child->driver.cuMemGetInfo(&available, &total), "allocate buffers");
    size_t tiles = BUFFER_TILES;
    while (tiles > 2 && tiles * TILE_BYTES * count > available / 2)
        tiles /= 2;
    child->buffer_bytes = tiles * TILE_BYTES;
    child->buffers = ARENA_ARRAY(child->arena, uint64_t, count);
    child->tile = arena_allocate(child->arena, TILE_BYTES);
    for (size_t i = 0; i < count; i++) {
        CUdeviceptr start = 0;
        require(child, child->driver.cuMemAlloc(&start, child->buffer_bytes), "allocate buffers");
        child->buffers[i] = start + TILE_BYTES;
    }
}

static void fill_buffers(Child *child, unsigned pattern)
{
    const KernelInputs *inputs = &child->launch->inputs;
    const Driver *driver = &child->driver;
    for (size_t i = 0; i <= inputs->buffers.count; i++) {
        if (i < inputs->buffers.count)
            inputs_fill(inputs, i, pattern, child->buffers[inputs->buffers.count], child->tile, TILE_BYTES);
        else
            memset(child->tile, 0, TILE_BYTES);
        CUdeviceptr start = child->buffers[i] - TILE_BYTES;
        require(child, driver->cuMemcpyHtoD(start, child->tile, TILE_BYTES), "fill the buffers");
        for (size_t filled = TILE_BYTES; filled < child->buffer_bytes; filled *= 2)
            require(child, driver->cuMemcpyDtoD(start + filled, start, filled), "fill the buffers");
    }
    FOR_EACH (planted, inputs->planted)
        if (planted->byte >= -TILE_BYTES &&
            planted->byte <= (int64_t)(child->buffer_bytes - TILE_BYTES - planted->size))
            require(child,
                    driver->cuMemcpyHtoD(child->buffers[planted->buffer] + (uint64_t)planted->byte,
                                         &planted->value, planted->size),
                    "fill the buffers");
}

static int device_attribute(const Child *child, CUdevice_attribute attribute)
{
    int value = 0;
    child->driver.cuDeviceGetAttribute(&value, attribute, child->device);
    return value;
}

// When the size is unknown, or a changed argument may have changed it, the kernel gets all there is.
static unsigned choose_shared_bytes(Child *child, LaunchAttempt attempt)
{
    const KernelInputs *inputs = &child->launch->inputs;
    int fixed = 0;
    child->driver.cuFuncGetAttribute(&fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, child->kernel);
    int most = device_attribute(child, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) - fixed;
    child->driver.cuFuncSetAttribute(child->kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most);
    if (!child->launch->has_dynamic_shared)
        return 0;
    if (inputs->shared_bytes >= 0 && !attempt.rounded && !attempt.trims_grid)
        return (unsigned)(inputs->shared_bytes < most ? inputs->shared_bytes : most);
    bool needs_room = inputs->is_cooperative || child->launch->finding->kind == FINDING_GRID_SPIN;
    return (unsigned)(needs_room ? COOPERATIVE_SHARED_BYTES : most);
}

static void start_kernel(Child *child, LaunchAttempt attempt)
{
    const KernelInputs *inputs = &child->launch->inputs;
    const Driver *driver = &child->driver;
    void **parameters = ARENA_ARRAY(child->arena, void *, inputs->argument_count + 1);
    for (size_t i = 0; i < inputs->argument_count; i++) {
        parameters[i] = arena_allocate(child->arena, PARAMETER_BYTES);
        inputs_write_argument(inputs, attempt, i, child->buffers, parameters[i]);
    }
    const unsigned *block = inputs->block;
    unsigned grid[3];
    inputs_grid(inputs, attempt, grid);
    unsigned shared = choose_shared_bytes(child, attempt), width = grid[0];
    if (attempt.raises_grid) {
        int resident = 0;
        driver->cuOccupancyMaxActiveBlocksPerMultiprocessor(&resident, child->kernel,
                                                            (int)(block[0] * block[1] * block[2]), shared);
        width =
            (unsigned)((resident + 1) * device_attribute(child, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
        child->result->raised_grid = width * grid[1] * grid[2];
    }
    require(child,
            inputs->is_cooperative
                ? driver->cuLaunchCooperativeKernel(child->kernel, width, grid[1], grid[2], block[0],
                                                    block[1], block[2], shared, NULL, parameters)
                : driver->cuLaunchKernel(child->kernel, width, grid[1], grid[2], block[0], block[1], block[2],
                                         shared, NULL, parameters, NULL),
            "launch the kernel");
}

static void judge(Child *child)
{
    LaunchResult *result = child->result;
    if (child->trace)
        records_set_trace(&child->records, child->trace, TRACE_EVENTS);
    GpuVerdict best = result->verdict;
    verdict_keep_best(&best, kernel_verdict(child->arena, child->launch->finding, &child->records));
    if (best.evidence != result->evidence)
        snprintf(result->evidence, sizeof result->evidence, "%s", best.evidence);
    best.evidence = result->evidence;
    result->verdict = best;
}

static void await_kernel(Child *child)
{
    const Driver *driver = &child->driver;
    double end = clock_seconds() + child->launch->seconds;
    CUresult result = CUDA_SUCCESS;
    while ((result = driver->cuStreamQuery(NULL)) == CUDA_ERROR_NOT_READY && clock_seconds() < end)
        clock_sleep(0.001);
    size_t site_count = child->records.sites.count;
    if (result == CUDA_SUCCESS)
        result = driver->cuMemcpyDtoH(child->records.bytes, child->device_records, records_size(site_count));
    if (result == CUDA_SUCCESS)
        return;
    // The device's memory is out of reach now, but the mirror has every fault.
    memcpy(child->records.bytes, child->mirror, records_counters_offset(site_count));
    judge(child);
    if (result == CUDA_ERROR_NOT_READY)
        finish(child, LAUNCH_OVERRAN,
               text_format(child->arena, "the kernel did not end within %u s", child->launch->seconds));
    finish(
        child, LAUNCH_FAULTED,
        text_format(child->arena, "the kernel faulted on made-up inputs (%s)", driver_error(driver, result)));
}

static void run_attempts(void *argument)
{
    Child *child = argument;
    // What the kernel prints is not ours to show.
    if (!freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr))
        finish(child, LAUNCH_NOT_STARTED, "cannot open /dev/null");
    load_kernel(child);
    allocate_buffers(child);
    fill_variables(child);
    for (size_t i = 0; i < child->attempt_count; i++) {
        child->result->last = i;
        fill_buffers(child, child->attempts[i].pattern);
        reset_header(child);
        start_kernel(child, child->attempts[i]);
        await_kernel(child);
        child->result->completed++;
        judge(child);
        if (child->result->verdict.status == VERDICT_CONFIRMED)
            break;
    }
    finish(child, LAUNCH_ENDED, "");
}

LaunchResult launch_attempts(Arena *arena, const ProbedLaunch *launch, const LaunchAttempt *attempts,
                             size_t count)
{
    size_t size = records_size(launch->module.sites.count);
    Child child = {.arena = arena,
                   .launch = launch,
                   .attempts = attempts,
                   .attempt_count = count,
                   .result = child_shared_memory(sizeof(LaunchResult)),
                   .records = {.sites = launch->module.sites, .bytes = arena_allocate(arena, size)}};
    *child.result =
        (LaunchResult){.end = LAUNCH_NOT_STARTED, .problem = "the driver crashed or did not answer"};
    child_call(run_attempts, &child, START_SECONDS + (double)count * launch->seconds);
    LaunchResult result = *child.result;
    result.verdict.evidence = text_copy(arena, result.evidence);
    munmap(child.result, sizeof(LaunchResult));
    return result;
}
