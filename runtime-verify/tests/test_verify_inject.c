// The parts of the injected library that need no driver: calls, their order, lines and breakpoints.
#include <cupti.h>
#include <dlfcn.h>
#include <pthread.h>

#include "runtime-verify/inject/breakpoints.h"
#include "runtime-verify/inject/helper_thread.h"
#include "runtime-verify/inject/order.h"
#include "runtime-verify/inject/watched_code.h"
#include "tests/harness/program.h"

static char handles[3];
#define FIRST ((CUstream)&handles[0])
#define SECOND ((CUstream)&handles[1])
#define EVENT ((void *)&handles[2])

START_TEST(parameters_are_read_under_every_name)
{
    cuMemcpyDtoHAsync_v2_params parameters = {handles, 0x700, 64, NULL};
    const char *name = "cuMemcpyDtoHAsync_v2";
    DriverCall call = call_read(call_shape(name), name, &parameters);
    ck_assert(call.kind == CALL_COPY && call.names_stream && call.stream == CU_STREAM_LEGACY);
    ck_assert(call.target == (uintptr_t)handles && call.bytes == 64);
    name = "cuMemcpyDtoHAsync_v2_ptsz";
    ck_assert(call_read(call_shape(name), name, &parameters).stream == CU_STREAM_PER_THREAD);
    CUDA_MEMCPY2D plane = {
        .srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = handles, .WidthInBytes = 8, .Height = 4};
    name = "cuMemcpy2DAsync_v2";
    call = call_read(call_shape(name), name, &(cuMemcpy2DAsync_v2_params){&plane, FIRST});
    ck_assert(call.source == (uintptr_t)handles && !call.target && call.bytes == 32 && call.stream == FIRST);
    ck_assert_ptr_null(call_shape("cuMemGetInfo_v2"));
}
END_TEST

static bool copy_waits(bool is_asynchronous, Residence target, Residence source, size_t bytes)
{
    return call_waits(&(DriverCall){.kind = CALL_COPY,
                                    .names_stream = is_asynchronous,
                                    .target_kind = target,
                                    .source_kind = source,
                                    .bytes = bytes});
}

START_TEST(waiting_depends_on_the_memory)
{
    ck_assert(copy_waits(false, MEMORY_PINNED, MEMORY_DEVICE, 4));
    ck_assert(!copy_waits(false, MEMORY_DEVICE, MEMORY_POOL, 4));
    ck_assert(copy_waits(true, MEMORY_PAGEABLE, MEMORY_DEVICE, 4));
    ck_assert(!copy_waits(true, MEMORY_PINNED, MEMORY_DEVICE, 4));
    ck_assert(copy_waits(true, MEMORY_PINNED, MEMORY_PINNED, 4));
    ck_assert(!copy_waits(true, MEMORY_DEVICE, MEMORY_PAGEABLE, 4096));
    ck_assert(copy_waits(true, MEMORY_DEVICE, MEMORY_PAGEABLE, 4 << 20));
    ck_assert(call_waits(&(DriverCall){.kind = CALL_FREE, .target = 0x700}));
    ck_assert(!call_waits(&(DriverCall){.kind = CALL_FREE}));
    ck_assert(!call_waits(&(DriverCall){.kind = CALL_FREE, .target = 0x700, .target_kind = MEMORY_POOL}));
}
END_TEST

static bool covers(Followers *followers, CallKind kind, CUstream stream)
{
    return order_advance(followers,
                         &(DriverCall){.kind = kind, .stream = stream, .object = EVENT, .target = 1}, true);
}

START_TEST(only_a_wait_ordered_after_the_copy_covers_it)
{
    Followers copy = order_start(FIRST, true);
    ck_assert(!covers(&copy, CALL_WAIT_STREAM, SECOND));
    ck_assert(!covers(&copy, CALL_FREE, CU_STREAM_LEGACY));
    covers(&copy, CALL_RECORD_EVENT, SECOND);
    ck_assert(!covers(&copy, CALL_WAIT_EVENT, CU_STREAM_LEGACY));
    covers(&copy, CALL_RECORD_EVENT, FIRST);
    ck_assert(covers(&copy, CALL_QUERY_EVENT, CU_STREAM_LEGACY));
    covers(&copy, CALL_FOLLOW_EVENT, SECOND);
    ck_assert(covers(&copy, CALL_WAIT_STREAM, SECOND));
}
END_TEST

START_TEST(the_legacy_stream_waits_for_blocking_streams_alone)
{
    DriverCall download = {
        .kind = CALL_COPY, .stream = CU_STREAM_LEGACY, .target_kind = MEMORY_PAGEABLE, .bytes = 4};
    Followers blocking = order_start(FIRST, true), free_running = order_start(FIRST, false);
    ck_assert(order_advance(&blocking, &download, true));
    ck_assert(!order_advance(&free_running, &download, true));
    ck_assert(covers(&free_running, CALL_WAIT_CONTEXT, CU_STREAM_LEGACY));
}
END_TEST

static unsigned hits, progress, progress_at_hit;
static CallStack stack;

static void note_hit(uintptr_t address)
{
    (void)address;
    progress_at_hit = hits++ ? progress_at_hit : progress;
}

enum { CALL_LINE = __LINE__ + 3, USE_LINE = CALL_LINE + 2 };
static void watched_function(void)
{
    call_site_read_stack(&stack);
    progress = 1;
    progress = 2;
}

START_TEST(a_line_is_found_and_stopped_at_once)
{
    Session *session = session_create(test_arena(), test_folder(), 1);
    SourceLine call = {__FILE__, CALL_LINE}, use = {__FILE__, USE_LINE};
    session_watch(
        session->watches,
        &(SarifFinding){.kind = FINDING_PENDING_COPY, .sites = {&use, 1, 1}, .causes = {&call, 1, 1}});
    WatchedCode code = {0};
    watched_code_update(test_arena(), session, &code);
    ck_assert(session->watches->seen.has_code);
    FOR_EACH (place, code.uses)
        ck_assert(breakpoint_arm(place->address, note_hit));
    watched_function();
    ck_assert(ranges_hold_call(&code.calls, &stack));
    ck_assert_uint_eq(progress_at_hit, 1);
    ck_assert_uint_eq(progress, 2);
    unsigned first_hits = hits;
    watched_function();
    ck_assert_uint_eq(hits, first_hits);
    call_site_read_stack(&stack);
    ck_assert(!ranges_hold_call(&code.calls, &stack));
}
END_TEST

START_TEST(the_callers_line_is_named)
{
    call_site_read_stack(&stack);
    unsigned line = __LINE__ - 1, found = 0;
    Dl_info program;
    ck_assert(dladdr(handles, &program));
    DebugFile *file = debug_file_open(test_arena(), loaded_object_path(test_arena(), ""));
    for (size_t i = 0; i < stack.count; i++) {
        uintptr_t address = stack.addresses[i] - (uintptr_t)program.dli_fbase;
        LineList frames = debug_file_find_frames(test_arena(), file, address);
        if (lines_find(&frames, &(LineList){&(SourceLine){"test_verify_inject.c", line}, 1, 1}) && ++found)
            ASSERT_HAS(debug_file_find_function(test_arena(), file, address), "the_callers_line_is_named");
    }
    ck_assert_uint_eq(found, 1);
    debug_file_close(file);
}
END_TEST

static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

static void add_one_under_lock(void *number)
{
    pthread_mutex_lock(&driver_lock);
    *(int *)number += helper_thread_is_current();
    pthread_mutex_unlock(&driver_lock);
}

START_TEST(work_that_needs_the_callers_lock_does_not_hang_it)
{
    int number = 1;
    ck_assert(helper_thread_run(add_one_under_lock, &number, sizeof number, 60000));
    pthread_mutex_lock(&driver_lock);
    ck_assert(!helper_thread_run(add_one_under_lock, &number, sizeof number, 20));
    ck_assert(!helper_thread_run(add_one_under_lock, &number, sizeof number, 60000));
    pthread_mutex_unlock(&driver_lock);
    while (!helper_thread_run(add_one_under_lock, &number, sizeof number, 60000))
        sched_yield();
    ck_assert_int_eq(number, 3);
}
END_TEST

START_TEST(calls_that_wait_in_passing_are_known)
{
    const char *name = "cuArrayDestroy";
    DriverCall call = call_read(call_shape(name), name, &(cuArrayDestroy_params){(CUarray)handles});
    ck_assert(call_waits(&call));
    name = "cuCtxSetLimit";
    call = call_read(call_shape(name), name, &(cuCtxSetLimit_params){0});
    ck_assert(call_waits(&call));
    name = "cuMemsetD16Async";
    call =
        call_read(call_shape(name), name, &(cuMemsetD16Async_params){.dstDevice = 0x700, .hStream = FIRST});
    call.target_kind = MEMORY_PINNED;
    ck_assert(call_is_work(&call) && !call_waits(&call));
}
END_TEST

START_TEST(a_contexts_event_stands_for_all_its_streams)
{
    Followers copy = order_start(FIRST, false);
    covers(&copy, CALL_RECORD_CONTEXT, CU_STREAM_LEGACY);
    ck_assert(!order_follows(&copy, SECOND, false));
    covers(&copy, CALL_CONTEXT_FOLLOWS, CU_STREAM_LEGACY);
    ck_assert(order_follows(&copy, SECOND, false));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, parameters_are_read_under_every_name);
    tcase_add_test(tests, waiting_depends_on_the_memory);
    tcase_add_test(tests, only_a_wait_ordered_after_the_copy_covers_it);
    tcase_add_test(tests, the_legacy_stream_waits_for_blocking_streams_alone);
    tcase_add_test(tests, a_line_is_found_and_stopped_at_once);
    tcase_add_test(tests, the_callers_line_is_named);
    tcase_add_test(tests, work_that_needs_the_callers_lock_does_not_hang_it);
    tcase_add_test(tests, calls_that_wait_in_passing_are_known);
    tcase_add_test(tests, a_contexts_event_stands_for_all_its_streams);
}
