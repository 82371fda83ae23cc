// The table of host calls, `tpcheck explain CALL`, and the reference page that is generated from the table.
#include <stdlib.h>
#include <string.h>

#include "cli/explain_call.h"
#include "cuda/host_calls.h"
#include "support/text.h"
#include "tests/harness/program.h"

static const struct {
    const char *name;
    HostAction action;
    Blocking blocking;
} rows[] = {
    {"cudaMemcpy_ptds", ACTION_COPY, BLOCKS_SOMETIMES},
    {"cuMemcpyDtoHAsync_v2_ptsz", ACTION_COPY, BLOCKS_SOMETIMES},
    {"cudaMemcpyPeer", ACTION_WORK, BLOCKS_NEVER},
    {"cudaMemcpyBatchAsync", ACTION_COPY, BLOCKS_NEVER},
    {"cuMemsetD32_v2", ACTION_FILL, BLOCKS_SOMETIMES},
    {"cuMemsetD2D8Async", ACTION_WORK, BLOCKS_NEVER},
    {"cudaStreamSynchronize_ptsz", ACTION_WAIT, BLOCKS_ALWAYS},
    {"cuStreamDestroy_v2", ACTION_DESTROY_STREAM, BLOCKS_NEVER},
    {"cudaFree", ACTION_FREE, BLOCKS_ALWAYS},
    {"cudaFreeAsync", ACTION_FREE_IN_ORDER, BLOCKS_NEVER},
    {"hipMemcpyDtoHAsync", ACTION_COPY, BLOCKS_SOMETIMES},
    {"hipHostMalloc", ACTION_ALLOCATE, BLOCKS_NEVER},
    {"hipStreamWaitEvent", ACTION_ORDER, BLOCKS_NEVER},
    {"hipcub::DeviceSegmentedSort::SortKeys", ACTION_CUB, BLOCKS_SOMETIMES},
    {"cudnnSoftmaxForward", ACTION_HANDLE_WORK, BLOCKS_NEVER},
    {"c10::Stream::synchronize", ACTION_WAIT, BLOCKS_ALWAYS},
    {"cudaMalloc", ACTION_ALLOCATE, BLOCKS_NEVER},
    {"cublasSdot_v2_64", ACTION_HANDLE_WORK, BLOCKS_SOMETIMES},
    {"cublasSgemmStridedBatched", ACTION_HANDLE_WORK, BLOCKS_NEVER},
    {"cublasSetMathMode", ACTION_NONE, BLOCKS_NEVER},
    {"thrust::stable_sort_by_key", ACTION_ALGORITHM, BLOCKS_SOMETIMES},
    {"at::Tensor::masked_select", ACTION_TENSOR, BLOCKS_ALWAYS},
    {".item", ACTION_TENSOR, BLOCKS_ALWAYS},
    {"std::malloc", ACTION_ALLOCATE, BLOCKS_NEVER},
    {"operator delete[]", ACTION_FREE, BLOCKS_NEVER},
};

START_TEST(finds_each_spelling)
{
    const HostCall *call = host_call_named(rows[_i].name);
    ck_assert_msg(call, "no row for %s", rows[_i].name);
    ck_assert_int_eq(call->action, rows[_i].action);
    ck_assert_int_eq(call->behaviour->blocking, rows[_i].blocking);
}
END_TEST

START_TEST(near_names_have_no_row)
{
    static const char *const names[] = {
        "", "_v2", "cudaMemcpy_v", "cudaMemcpyAsyncer", "my::cudaFree", "item", "free_v2", "{", "cuda"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_msg(!host_call_named(names[i]), "'%s' has a row", names[i]);
}
END_TEST

START_TEST(no_row_is_hidden_by_an_earlier_one)
{
    for (const HostLibrary *library = host_libraries; library->title; library++)
        for (const HostCall *call = library->calls; call->names; call++) {
            StringList names = host_call_names(test_arena(), call);
            FOR_EACH (name, names)
                ck_assert_msg(strchr(*name, '?') || host_call_named(*name) == call, "%s is hidden", *name);
            bool has_advice = call->behaviour->blocking == BLOCKS_NEVER || call->behaviour->alternative;
            ck_assert_msg(has_advice, "%s blocks, and names no alternative", call->names);
        }
}
END_TEST

START_TEST(tells_lowering_what_it_needs)
{
    ck_assert(host_call_uses_cuda("cudaEventRecord") && host_call_uses_cuda("thrust::reduce"));
    ck_assert(!host_call_uses_cuda("malloc") && !host_call_uses_cuda("cudaGetDeviceCount"));
    ck_assert(host_call_keeps_memory("free") && host_call_keeps_memory("printf"));
    ck_assert(!host_call_keeps_memory("fread") && !host_call_keeps_memory("cudaGetDeviceCount"));
    ck_assert_int_eq(host_call_role(host_call_named("printf"), 5), ROLE_TEXT);
    ck_assert_int_eq(host_call_role(host_call_named("fread"), 3), ROLE_IGNORED);
}
END_TEST

static const struct {
    const char *name, *answer;
} answers[] = {
    {"cudaMemcpyAsync", "device to pageable host: blocks (observed, not documented)"},
    {"cudaMemcpyAsync", "device to pinned host: does not block (documented)"},
    {"cudaMemcpy", "device to device: does not block"},
    {"cuMemcpyDtoH_v2_ptds", "cuMemcpyDtoH_v2_ptds blocks the host"},
    {"cuMemcpyDtoD", "does not block the host"},
    {"cudaFree", "every stream of the device"},
    {"cudaFree()", "cudaFreeAsync"},
    {"thrust::reduce", "par_nosync included"},
    {"item", "at::Tensor::item blocks the host"},
    {"'loss.item<float>()'", "at::Tensor::item blocks the host"},
    {"torch::Tensor::cpu", "blocks the host"},
    {"numel", "does not block the host"},
    {"unique", "thrust::unique blocks the host"},
    {"malloc", "pageable memory"},
};

START_TEST(explains_a_call)
{
    Run run = run_tpcheck(text_format(test_arena(), "explain %s", answers[_i].name));
    ASSERT_STATUS(run, 0);
    ASSERT_HAS(run.out, answers[_i].answer);
}
END_TEST

START_TEST(suggests_the_nearest_names)
{
    Run run = run_tpcheck("explain cudaMemcopyAsync");
    ASSERT_STATUS(run, 2);
    ASSERT_HAS(run.errors, "the nearest are cudaMemcpyAsync,");
    ck_assert_str_eq(run.out, "");
    ASSERT_HAS(run_tpcheck("explain implicit_sync").errors, "the nearest are implicit-sync,");
    ASSERT_LACKS(run_tpcheck("explain '\033[2J'").errors, "\033");
}
END_TEST

START_TEST(the_reference_page_is_current)
{
    static const char path[] = SOURCE_DIRECTORY "/docs/blocking-calls.md";
    const char *written =
        getenv("TPCHECK_UPDATE_SNAPSHOTS") ? path : text_format(test_arena(), "%s/page.md", test_folder());
    FILE *page = fopen(written, "w");
    ck_assert_ptr_nonnull(page);
    write_blocking_calls_page(test_arena(), page);
    ck_assert_int_eq(fclose(page), 0);
    ck_assert_msg(text_equal(get_file(written), get_file(path)),
                  "docs/blocking-calls.md is out of date; its first paragraph says how to update it");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, finds_each_spelling, 0, COUNT_OF(rows));
    tcase_add_test(tests, near_names_have_no_row);
    tcase_add_test(tests, no_row_is_hidden_by_an_earlier_one);
    tcase_add_test(tests, tells_lowering_what_it_needs);
    tcase_add_loop_test(tests, explains_a_call, 0, COUNT_OF(answers));
    tcase_add_test(tests, suggests_the_nearest_names);
    tcase_add_test(tests, the_reference_page_is_current);
}
