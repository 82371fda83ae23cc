// Collects the records of the modules that `tpverify nvcc` compiled. It does so when the program has waited
// anyway, on a stream of its own, so that it hides no host finding.
#include "runtime-verify/inject/modules.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "runtime-verify/gpu/child.h"
#include "runtime-verify/inject/process.h"

enum { COLLECT_MILLISECONDS = 200 };

typedef struct {
    CUcontext context;
    CUstream stream;
    CUdeviceptr records;
    size_t size;
    char *copy, *mirror; // pinned
    TraceEvent *trace;   // pinned too, or NULL
    ProbeSiteList sites;
    const char *name;
} ProbedModule;

// The driver may hold its own locks while it reports an image, so these have a lock that never waits for it.
static pthread_mutex_t id_lock = PTHREAD_MUTEX_INITIALIZER;
static Arena *id_arena;
static StringList ids;

static Map known; // kernels and modules, by their context too
static VECTOR(ProbedModule) modules;
static unsigned adopted_count;
static bool has_launched;
static double collected_at;

void modules_note_image(const char *image, size_t size)
{
    const size_t prefix = strlen(RECORDS_SYMBOL);
    pthread_mutex_lock(&id_lock);
    id_arena = id_arena ? id_arena : arena_create();
    for (const char *next = image, *end = image + size;
         next && (next = memmem(next, (size_t)(end - next), RECORDS_SYMBOL, prefix)); next += prefix) {
        if ((size_t)(end - next) < prefix + MODULE_ID_LENGTH)
            break;
        const char *id = text_copy_bytes(id_arena, next + prefix, MODULE_ID_LENGTH);
        if (!string_list_contains(&ids, id))
            VECTOR_PUSH(id_arena, ids, id);
    }
    pthread_mutex_unlock(&id_lock);
}

static const char *id_at(size_t index)
{
    pthread_mutex_lock(&id_lock);
    const char *id = index < ids.count ? ids.items[index] : NULL;
    pthread_mutex_unlock(&id_lock);
    return id;
}

static CUresult download(const ProbedModule *module, void *target, CUdeviceptr source, size_t size)
{
    const Driver *driver = &process_get()->driver;
    CUresult result = driver->cuMemcpyDtoHAsync(target, source, size, module->stream);
    return result ? result : driver->cuStreamSynchronize(module->stream);
}

static void adopt_records(CUcontext context, CUmodule handle, const char *id)
{
    Process *process = process_get();
    const Driver *driver = &process->driver;
    ProbedModule module = {.context = context};
    char symbol[sizeof RECORDS_SYMBOL + MODULE_ID_LENGTH];
    CUdeviceptr table = 0;
    snprintf(symbol, sizeof symbol, RECORDS_SYMBOL "%s", id);
    if (driver->cuModuleGetGlobal(&module.records, &module.size, handle, symbol))
        return;
    snprintf(symbol, sizeof symbol, SITES_SYMBOL "%s", id);
    void *pinned = NULL;
    size_t table_size = 0;
    if (driver->cuModuleGetGlobal(&table, &table_size, handle, symbol) ||
        driver->cuStreamCreate(&module.stream, CU_STREAM_NON_BLOCKING) ||
        driver->cuMemHostAlloc(&pinned, 2 * module.size, CU_MEMHOSTALLOC_DEVICEMAP))
        return;
    module.mirror = memset(pinned, 0, 2 * module.size);
    module.copy = module.mirror + module.size;
    char *table_bytes = arena_allocate(process->arena, table_size);
    module.name = text_format(process->arena, "%d-%u", (int)getpid(), adopted_count++);
    if (download(&module, table_bytes, table, table_size))
        return;
    Record reader = record_reader(process->arena, table_bytes, table_size);
    sites_record(&reader, &module.sites);
    if (sites_have(&module.sites, SITE_TRACED) &&
        !driver->cuMemHostAlloc((void **)&module.trace, TRACE_EVENTS * sizeof(TraceEvent),
                                CU_MEMHOSTALLOC_DEVICEMAP))
        memset(module.trace, 0, TRACE_EVENTS * sizeof(TraceEvent));
    RecordHeader header = {.mirror = (uintptr_t)pinned, .trace = (uintptr_t)module.trace};
    if (module.size == records_size(module.sites.count) &&
        !driver->cuMemcpyHtoDAsync(module.records, &header, sizeof header, module.stream) &&
        !driver->cuStreamSynchronize(module.stream))
        VECTOR_PUSH(process->arena, modules, module);
}

static bool is_new(CUcontext context, void *handle)
{
    void **slot = map_pair_slot(process_get()->arena, &known, context, handle);
    bool was_empty = !*slot;
    *slot = handle;
    return was_empty;
}

// The runtime launches a CUkernel, which stands for a function in each context.
static void adopt_kernel(void *kernel)
{
    const Driver *driver = &process_get()->driver;
    CUcontext context = NULL;
    CUfunction function = NULL;
    CUmodule module = NULL;
    if (driver->cuCtxGetCurrent(&context) || !is_new(context, kernel))
        return;
    if (driver->cuFuncGetModule(&module, kernel) &&
        (driver->cuKernelGetFunction(&function, kernel) || driver->cuFuncGetModule(&module, function)))
        return;
    // Separate compilation links several units, each with its own records, into one module.
    if (is_new(context, module))
        for (size_t i = 0; id_at(i); i++)
            adopt_records(context, module, id_at(i));
}

static void collect(bool waits)
{
    Process *process = process_get();
    const Driver *driver = &process->driver;
    CUcontext own = NULL;
    if (!modules.count || driver->cuCtxGetCurrent(&own))
        return;
    Arena *arena = arena_create();
    FOR_EACH (module, modules) {
        CUresult result = driver->cuCtxSetCurrent(module->context);
        result = result || !waits ? result : driver->cuCtxSynchronize();
        result = result ? result : download(module, module->copy, module->records, module->size);
        // After a kernel's fault only the mirror can be read.
        bool has_faulted = result >= CUDA_ERROR_ILLEGAL_ADDRESS && result <= CUDA_ERROR_LAUNCH_FAILED &&
                           result != CUDA_ERROR_CONTEXT_IS_DESTROYED;
        Records records = {.sites = module->sites, .bytes = result ? module->mirror : module->copy};
        if (module->trace && (!result || has_faulted))
            records_set_trace(&records, module->trace, TRACE_EVENTS);
        if (!result || has_faulted)
            session_save_records(arena, process->folder,
                                 text_format(arena, "%s%s", module->name, result ? "-mirror" : ""), &records);
    }
    arena_destroy(arena);
    driver->cuCtxSetCurrent(own);
    collected_at = clock_seconds();
}

void modules_collect_last(void)
{
    if (has_launched)
        collect(true);
    modules.count = 0;
    known = (Map){0};
    has_launched = false;
}

void modules_before_call(const DriverCall *call)
{
    if (call->kind == CALL_DESTROY_CONTEXT)
        modules_collect_last();
    if (call->kind == CALL_LAUNCH && call->object)
        adopt_kernel(call->object);
    has_launched |= call->kind == CALL_LAUNCH;
}

void modules_after_call(const DriverCall *call)
{
    bool has_failed = call->result != CUDA_SUCCESS && call->result != CUDA_ERROR_NOT_READY;
    if (has_failed || (call_waits(call) && clock_seconds() - collected_at > COLLECT_MILLISECONDS / 1e3))
        collect(false);
}
