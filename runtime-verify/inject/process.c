// The library's state inside the user's process. Subscribes to CUPTI and hands each call to those who watch.
#include "runtime-verify/inject/process.h"

#include <cupti.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime-verify/gpu/toolkit.h"
#include "runtime-verify/include/tpverify.h"
#include "runtime-verify/inject/helper_thread.h"
#include "runtime-verify/inject/modules.h"
#include "runtime-verify/inject/stream_watch.h"
#include "runtime-verify/inject/sync_debug.h"
#include "support/path.h"

// Room for the calls of toolkits later than the one built with.
enum { CALLBACK_LIMIT = 2048, NEWEST_CUPTI = 14, OLDEST_CUPTI = 12 };

// Loading a module, or collecting at the end, may have to wait for the program's own kernels.
enum { QUERY_MILLISECONDS = 1000, FINDINGS_MILLISECONDS = 60000 };

static Process process;
static pid_t owner;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; // for subscribing
static bool is_subscribed;
static struct {
    const CallShape *shape;
    const char *name;
} callbacks[CALLBACK_LIMIT];

static _Thread_local struct {
    const char *runtime_name; // of the runtime call in progress
    WatchedCall watched;      // the driver call in progress
    bool is_prepared;
} thread;

static void start_process(void)
{
    process.arena = arena_create();
    owner = getpid();
    const char *folder = getenv(SESSION_VARIABLE);
    process.session = folder ? session_open(process.arena, folder) : NULL;
    if (process.session)
        process.folder = text_copy(process.arena, folder);
    else
        process.session = ARENA_NEW(process.arena, Session);
    process.sync_debug_mode = process.session->sync_debug_mode;
}

Process *process_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_process);
    return &process;
}

bool process_hand_over(void (*task)(void *data), void *data, size_t size)
{
    if (helper_thread_run(task, data, size, FINDINGS_MILLISECONDS))
        return true;
    if (getpid() == owner)
        snprintf(process.session->problem, sizeof process.session->problem,
                 "the program was not watched throughout: the driver did not answer within %d s",
                 FINDINGS_MILLISECONDS / 1000);
    return false;
}

// The helper thread's calls are no part of any capture.
static void adopt_context(const DriverCall *call)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    process.driver.cuThreadExchangeStreamCaptureMode(&mode);
    process.driver.cuCtxSetCurrent(call->context);
}

static bool has_findings(void)
{
    return process.session->watch_count || process.session->wants_records;
}

static void find_memory(void *call)
{
    adopt_context(call);
    call_find_memory(&process.driver, call);
}

static void prepare_for_call(void *data)
{
    WatchedCall *watched = data;
    find_memory(&watched->call);
    if (process.session->wants_records)
        modules_before_call(&watched->call);
    if (process.session->watch_count)
        host_watch_before_call(watched);
}

static void follow_call(void *data)
{
    WatchedCall *watched = data;
    if (watched->call.kind == CALL_DESTROY_CONTEXT)
        watched->call.context = NULL;
    adopt_context(&watched->call);
    if (process.session->watch_count)
        host_watch_after_call(watched);
    if (process.session->wants_records)
        modules_after_call(&watched->call);
}

static void before_call(CUpti_CallbackId id, const CUpti_CallbackData *data)
{
    _Static_assert(sizeof(WatchedCall) <= HELPER_DATA_BYTES, "a call must fit the helper thread");
    DriverCall *call = &thread.watched.call;
    thread.watched =
        (WatchedCall){.call = call_read(callbacks[id].shape, callbacks[id].name, data->functionParams)};
    call->name = thread.runtime_name ? thread.runtime_name : call->name;
    call->context = data->context;
    if (process.session->watch_count)
        call_site_read_stack(&thread.watched.stack);
    if (has_findings())
        thread.is_prepared = process_hand_over(prepare_for_call, &thread.watched, sizeof thread.watched);
    else if (call->target || call->source)
        helper_thread_run(find_memory, call, sizeof *call, QUERY_MILLISECONDS);
    sync_debug_before_call(call);
}

static void after_call(const CUpti_CallbackData *data)
{
    thread.watched.call.result = *(const CUresult *)data->functionReturnValue;
    sync_debug_after_call();
    if (thread.is_prepared)
        process_hand_over(follow_call, &thread.watched, sizeof thread.watched);
}

static void on_driver_call(CUpti_CallbackId id, const CUpti_CallbackData *data)
{
    static _Thread_local CUpti_CallbackId open_call;
    if (data->callbackSite == CUPTI_API_ENTER && !open_call && (has_findings() || process.sync_debug_mode)) {
        open_call = id;
        before_call(id, data);
    } else if (data->callbackSite == CUPTI_API_EXIT && open_call == id) {
        after_call(data);
        open_call = 0;
    }
}

static void CUPTIAPI on_callback(void *user, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *data)
{
    (void)user;
    int saved_errno = errno;
    const CUpti_CallbackData *call = data;
    if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
        const CUpti_ModuleResourceData *module = ((const CUpti_ResourceData *)data)->resourceDescriptor;
        modules_note_image(module->pCubin, module->cubinSize);
    } else if (domain == CUPTI_CB_DOMAIN_RUNTIME_API) {
        thread.runtime_name = call->callbackSite == CUPTI_API_ENTER ? call->functionName : NULL;
    } else if (!helper_thread_is_current() && id < CALLBACK_LIMIT && callbacks[id].shape) {
        on_driver_call(id, call);
    }
    errno = saved_errno;
}

// The copy that the program has loaded comes first: two copies would each claim the driver.
static void *load_cupti(Arena *arena)
{
    static const char *const folders[] = {"lib64", "extras/CUPTI/lib64", "lib"};
    void *library = NULL;
    for (int pass = 0; pass < 2; pass++)
        for (int version = NEWEST_CUPTI; !library && version >= OLDEST_CUPTI; version--)
            library =
                dlopen(text_format(arena, "libcupti.so.%d", version), RTLD_NOW | (pass ? 0 : RTLD_NOLOAD));
    const char *home = process.session->cuda_path, *nvcc = *home ? NULL : toolkit_find_nvcc(arena, NULL);
    if (nvcc)
        home = path_folder(arena, path_folder(arena, path_resolve(arena, ".", nvcc)));
    for (size_t i = 0; *home && i < COUNT_OF(folders); i++)
        for (int version = NEWEST_CUPTI; !library && version >= OLDEST_CUPTI; version--)
            library = dlopen(text_format(arena, "%s/%s/libcupti.so.%d", home, folders[i], version), RTLD_NOW);
    return library;
}

// Runtime calls are watched only for their names, which are the ones in the user's source.
static bool is_named_runtime_call(const char *name)
{
    static const char *const parts[] = {"Memcpy",     "Memset",     "Synchronize", "cudaFree",
                                        "Unregister", "cudaMalloc", "SetLimit"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

static void enable_callbacks(void *cupti, CUpti_SubscriberHandle subscriber)
{
    __typeof__(cuptiEnableCallback) *enable = NULL;
    __typeof__(cuptiGetCallbackName) *get_name = NULL;
    *(void **)&enable = dlsym(cupti, "cuptiEnableCallback");
    *(void **)&get_name = dlsym(cupti, "cuptiGetCallbackName");
    for (CUpti_CallbackId id = 1; id < CALLBACK_LIMIT; id++) {
        const char *name = NULL;
        if (get_name(CUPTI_CB_DOMAIN_RUNTIME_API, id, &name) == CUPTI_SUCCESS && name &&
            is_named_runtime_call(name))
            enable(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, id);
        if (get_name(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS || !name)
            continue;
        callbacks[id].name = name;
        callbacks[id].shape = call_shape(name);
        if (callbacks[id].shape && (has_findings() || call_shape_kind(callbacks[id].shape) < CALL_LAUNCH))
            enable(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
    if (process.session->wants_records)
        enable(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED);
}

static void collect_last(void *unused)
{
    (void)unused;
    modules_collect_last();
}

static void end_process(void)
{
    if (getpid() != owner)
        return;
    if (process.session->wants_records)
        process_hand_over(collect_last, &(char){0}, 1);
    if (!process.folder)
        sync_debug_print_waits();
}

static const char *subscribe(void)
{
    const char *problem = driver_load(&process.driver);
    if (problem)
        return problem;
    void *cupti = load_cupti(process.arena);
    if (!cupti)
        return "CUPTI (libcupti.so) was not found; name the CUDA toolkit with --cuda-path or CUDA_PATH";
    __typeof__(cuptiSubscribe) *subscribe_to = NULL;
    *(void **)&subscribe_to = dlsym(cupti, "cuptiSubscribe");
    CUpti_SubscriberHandle subscriber = NULL;
    CUptiResult result = subscribe_to(&subscriber, on_callback, NULL);
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
        return "another profiler holds CUPTI, which takes one at a time; run without it";
    if (result != CUPTI_SUCCESS)
        return text_format(process.arena, "CUPTI does not start (its error %d)", (int)result);
    enable_callbacks(cupti, subscriber);
    owner = getpid();
    atexit(end_process);
    is_subscribed = true;
    return NULL;
}

const char *process_subscribe(void)
{
    process_get();
    pthread_mutex_lock(&lock);
    const char *problem = is_subscribed ? NULL : subscribe();
    pthread_mutex_unlock(&lock);
    return problem;
}

static void note_given(void *stream)
{
    stream_watch_note_given(*(CUstream *)stream);
}

// For device/made_up.h.
TPV_API void tpv_note_given_stream(CUstream stream);
void tpv_note_given_stream(CUstream stream)
{
    process_get();
    process_hand_over(note_given, (void *)&stream, sizeof stream);
}

// The driver calls this as it starts, in the library that CUDA_INJECTION64_PATH names.
TPV_API int InitializeInjection(void);
int InitializeInjection(void)
{
    Session *session = process_get()->session;
    session->attached++;
    const char *problem = has_findings() || process.sync_debug_mode ? process_subscribe() : NULL;
    if (problem)
        snprintf(session->problem, sizeof session->problem, "the program was not watched: %s", problem);
    return 1;
}
