// The host rules as a user meets them: their wording, their options, and what they hand to tpverify. Which
// programs they report is tested by the labels in fixtures/host.
#include <string.h>

#include "cuda/host_calls.h"
#include "report/json.h"
#include "support/text.h"
#include "tests/harness/program.h"

static Run check(const char *options, const char *source)
{
    put_file("host.cu", text_format(test_arena(), "#include <cuda_runtime.h>\n%s", source));
    return run_tpcheck(text_format(test_arena(), "--no-toolkit %s host.cu", options));
}

static const char *const worded[] = {
    "wrong_stream_synced",      "event_recorded_before_copy",     "early_return_skips_sync",
    "stream_array_last_only",   "staging_refilled_in_loop",       "legacy_memcpy_nonblocking_stream",
    "stream_query_polled_once", "pinned_raii_leaves_scope",       "pageable_upload_from_local_vector",
    "capture_blocking_memcpy",  "pipeline_launch_forgets_stream", "pipeline_pageable_download",
};

START_TEST(says_why_and_what_to_do)
{
    Text names = {.arena = test_arena()};
    for (size_t i = 0; i < COUNT_OF(worded); i++) {
        const char *name = text_format(test_arena(), "%s.cu", worded[i]);
        put_file(name, get_file(text_format(test_arena(), SOURCE_DIRECTORY "/fixtures/host/%s", name)));
        text_append(&names, " %s", name);
    }
    Run run = run_tpcheck(text_format(test_arena(), "--no-toolkit%s", text_string(&names)));
    ASSERT_STATUS(run, 1);
    assert_snapshot("host-findings.txt", run.out);
}
END_TEST

static const char *const worded_streams[] = {
    "cached_plan_keeps_first_stream",      "cub_omits_member_stream",
    "default_argument_drops_stream",       "engine_reads_on_own_stream",
    "last_launch_drops_parameter",         "managed_read_under_kernel",
    "pageable_upload_not_landed",          "scratch_freed_before_join",
    "thrust_ignores_context_stream",       "torch_op_names_no_stream",
    "torch_temporary_dies_on_side_stream", "workers_not_joined",
};

static const char *put_stream_cases(void)
{
    Text names = {.arena = test_arena()};
    for (size_t i = 0; i < COUNT_OF(worded_streams); i++) {
        const char *name = text_format(test_arena(), "%s.cu", worded_streams[i]);
        put_file(name,
                 get_file(text_format(test_arena(), SOURCE_DIRECTORY "/fixtures/streams/cases/%s", name)));
        text_append(&names, " %s", name);
    }
    return text_string(&names);
}

START_TEST(names_the_streams_and_what_would_order_them)
{
    Run run = run_tpcheck(text_format(test_arena(), "--no-toolkit%s", put_stream_cases()));
    ASSERT_STATUS(run, 1);
    assert_snapshot("host-streams.txt", run.out);
}
END_TEST

START_TEST(fixes_pass_the_stream_or_wait)
{
    const char *names = put_stream_cases();
    assert_snapshot("host-stream-fixes.txt",
                    run_tpcheck(text_format(test_arena(), "--no-toolkit --diff%s", names)).out);
}
END_TEST

static const char waits[] = "void f(float *d, float *h, cudaStream_t s, cudaEvent_t e) {\n"
                            "  cudaMemcpy(h, d, 4, cudaMemcpyDeviceToHost);\n"
                            "  cudaMemcpy(d, d + 1, 4, cudaMemcpyDeviceToDevice);\n"
                            "  if (cudaStreamSynchronize(s) != cudaSuccess)\n"
                            "    cudaDeviceSynchronize();\n"
                            "  cudaEventSynchronize(e);\n"
                            "  cudaMemsetAsync(d, 0, 4, s);\n"
                            "  cudaFree(0);\n"
                            "  cudaFree(d);\n"
                            "}\n";

START_TEST(sync_debug_mode_lists_every_wait)
{
    Run run = check("--select implicit-sync --sync-debug-mode default", waits);
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.out, "");
    ck_assert_uint_eq(count_occurrences(check("--notes", waits).out, "[implicit-sync]"), 2);
    run = check("--select implicit-sync --sync-debug-mode 1", waits);
    ASSERT_STATUS(run, 1);
    ck_assert_uint_eq(count_occurrences(run.out, ": warning: "), 5);
    ASSERT_HAS(run.out, "'cudaStreamSynchronize' makes the host wait for 's'");
    ck_assert_uint_eq(count_occurrences(check("--sync-debug-mode error", waits).out, ": error: "), 5);
}
END_TEST

START_TEST(the_per_thread_flag_changes_what_waits)
{
    static const char source[] = "float f(float *d, float *h, cudaStream_t s) {\n"
                                 "  cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);\n"
                                 "  cudaStreamSynchronize(0);\n"
                                 "  return *h;\n"
                                 "}\n";
    ASSERT_STATUS(check("", source), 0);
    put_file(".tpcheck.yaml", "version: 1\nflags: --default-stream per-thread\n");
    ASSERT_HAS(check("", source).out, "host.cu:5:10: warning");
}
END_TEST

START_TEST(a_project_can_declare_waits_and_allocators)
{
    static const char source[] =
        "namespace gpu { void drain(); void finish(cudaStream_t); void *take(int); void get(float **); }\n"
        "float waits(float *d, float *h, cudaStream_t s) {\n"
        "  cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);\n"
        "  gpu::drain();\n"
        "  return *h;\n"
        "}\n"
        "void refills(float *d, cudaStream_t s, cudaStream_t other) {\n"
        "  float *a = (float *)gpu::take(4), *b;\n"
        "  gpu::get(&b);\n"
        "  cudaMemcpyAsync(d, a, 4, cudaMemcpyHostToDevice, s);\n"
        "  cudaMemcpyAsync(d, b, 4, cudaMemcpyHostToDevice, s);\n"
        "  gpu::finish(other);\n"
        "  *a = 1;\n"
        "  *b = 1;\n"
        "  gpu::finish(s);\n"
        "  *a = 2;\n"
        "}\n";
    Run run = check("", source);
    ASSERT_HAS(run.out, "host.cu:6:10: warning");
    ASSERT_LACKS(run.out, "error");
    put_file(".tpcheck.yaml", "version: 1\nfunctions:\n  waits: [gpu::drain, gpu::finish]\n"
                              "  pinned-allocators: [gpu::take, gpu::get]\n");
    run = check("", source);
    ASSERT_LACKS(run.out, "warning");
    ASSERT_HAS(run.out, "host.cu:14:3: error");
    ASSERT_HAS(run.out, "host.cu:15:3: error");
    ASSERT_LACKS(run.out, "host.cu:17:");
}
END_TEST

START_TEST(a_wait_that_is_only_presumed_fails_strict)
{
    static const char source[] = "void finish(cudaStream_t);\n"
                                 "float f(float *d, float *h, cudaStream_t s) {\n"
                                 "  cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost, s);\n"
                                 "  finish(s);\n"
                                 "  return *h;\n"
                                 "}\n";
    ASSERT_STATUS(check("", source), 0);
    ck_assert_int_ne(check("--strict", source).status, 0);
    put_file(".tpcheck.yaml", "version: 1\nfunctions:\n  waits: [finish]\n");
    ASSERT_STATUS(check("--strict", source), 0);
}
END_TEST

static void assert_site(const json_t *log, int result, int site, const char *role, int line)
{
    const json_t *found = member_at(
        log, text_format(test_arena(), "runs.0.results.%d.properties.replay.sites.%d", result, site));
    ck_assert_str_eq(string_at(found, "role"), role);
    ck_assert_int_eq(json_integer_value(member_at(found, "line")), line);
}

START_TEST(tells_tpverify_where_to_look)
{
    const json_t *log = parse_json(check("--format sarif --sync-debug-mode warn",
                                         "int read(int *d, int *h) {\n"
                                         "  cudaMemcpyAsync(h, d, 4, cudaMemcpyDeviceToHost);\n"
                                         "  return *h;\n"
                                         "}\n"
                                         "void wait() { cudaDeviceSynchronize(); }\n"
                                         "void upload(int *d, int value) {\n"
                                         "  cudaMemcpyAsync(d, &value, 4, cudaMemcpyHostToDevice);\n"
                                         "}\n")
                                       .out);
    assert_site(log, 0, 0, "use", 4);
    assert_site(log, 0, 1, "copy", 3);
    assert_site(log, 1, 0, "call", 6);
    int pageable = text_equal(string_at(log, "runs.0.results.2.ruleId"), "pageable-async-copy") ? 2 : 3;
    assert_site(log, pageable, 0, "copy", 8);
    assert_site(log, pageable, 1, "release", 9);
}
END_TEST

START_TEST(a_macro_is_not_quoted_as_the_stream_that_it_names)
{
    Run run = check("", "int device(); cudaStream_t stream_of(int);\n"
                        "#define LAUNCH(kernel, ...) kernel<<<1, 1, 0, stream_of(device())>>>(__VA_ARGS__)\n"
                        "__global__ void count(int *total) { ++*total; }\n"
                        "void f(int *total) {\n  cudaMemset(total, 0, 4);\n  LAUNCH(count, total);\n}\n");
    ASSERT_HAS(run.out, "not on the function's stream");
    ASSERT_LACKS(run.out, "LAUNCH");
}
END_TEST

START_TEST(many_copies_stay_within_the_limits)
{
    enum { COPIES = 1500 };
    Text source = {.arena = test_arena()};
    text_append(&source, "float f(float *d, float *h, bool *c, cudaStream_t *s) {\n  float sum = 0;\n");
    for (int i = 0; i < COPIES; i++)
        text_append(&source, "  if (c[%d]) cudaMemcpyAsync(h + %d, d, 4, cudaMemcpyDeviceToHost, s[%d]);\n",
                    i, i, i);
    for (int i = 0; i < COPIES; i++)
        text_append(&source, "  cudaStreamSynchronize(s[%d]); sum += h[%d];\n", i, i);
    text_append(&source, "  return sum;\n}\n");
    Run run = check("--strict", text_string(&source));
    ASSERT_STATUS(run, 0);
    ASSERT_HAS(run.errors, "1500 of 1500 copies");
}
END_TEST

// Half-edited code calls anything with anything.
START_TEST(survives_calls_with_the_wrong_arguments)
{
    static const char *const lists[] = {"", "0", "p", "s, p, 1.5f", "p, p, p, p, p, p, p, p, p"};
    Arena *arena = test_arena();
    Text source = {.arena = arena};
    for (const HostLibrary *library = host_libraries; library->title; library++)
        for (const HostCall *call = library->calls; call->names; call++) {
            const char *name = host_call_names(arena, call).items[0];
            if (strpbrk(name, "?*.=[~") || strstr(name, "Tensor::"))
                continue;
            text_append(&source, "int f%zu(int *p, cudaStream_t s) {\n", source.length);
            text_append(&source, "  for (int i = 0; i < *p; i++) {\n    cudaMemcpyAsync(p, p, 4, "
                                 "cudaMemcpyDeviceToHost, s);\n");
            for (size_t i = 0; i < COUNT_OF(lists); i++)
                text_append(&source, "    %s(%s);\n", name, lists[i]);
            text_append(&source, "  }\n  return *p;\n}\n");
        }
    Run run = check("--sync-debug-mode warn --notes", text_string(&source));
    ASSERT_STATUS(run, 1);
    ASSERT_HAS(run.out, "[unsynced-async-copy]");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, survives_calls_with_the_wrong_arguments);
    tcase_add_test(tests, says_why_and_what_to_do);
    tcase_add_test(tests, names_the_streams_and_what_would_order_them);
    tcase_add_test(tests, fixes_pass_the_stream_or_wait);
    tcase_add_test(tests, sync_debug_mode_lists_every_wait);
    tcase_add_test(tests, the_per_thread_flag_changes_what_waits);
    tcase_add_test(tests, a_project_can_declare_waits_and_allocators);
    tcase_add_test(tests, a_wait_that_is_only_presumed_fails_strict);
    tcase_add_test(tests, tells_tpverify_where_to_look);
    tcase_add_test(tests, a_macro_is_not_quoted_as_the_stream_that_it_names);
    tcase_add_test(tests, many_copies_stay_within_the_limits);
}
