// The wording of the rules about races within a block, and what they say when they could not check a kernel.
#include "support/text.h"
#include "tests/harness/program.h"

static const struct {
    const char *snapshot, *folder, *fixtures[6];
} groups[] = {
    {"missing_barrier.txt",
     "missing-barrier",
     {"gemm_one_stage_short.cu", "layernorm_sum_twice.cu", "histogram_optional_table.cu",
      "cub_storage_reused.cu", "lanes_and_tiles.cu", "done_too_soon.cu"}},
    {"unsynced_device_copy.txt",
     "unsynced-device-copy",
     {"barrier_before_wait.cu", "wait_group_too_high.cu", "bulk_copies.cu", "bulk.h"}},
};

START_TEST(findings_read_as_they_should)
{
    for (size_t i = 0; i < COUNT_OF(groups[_i].fixtures) && groups[_i].fixtures[i]; i++)
        put_file(groups[_i].fixtures[i],
                 get_file(text_format(test_arena(), SOURCE_DIRECTORY "/fixtures/races/%s/%s",
                                      groups[_i].folder, groups[_i].fixtures[i])));
    assert_snapshot(groups[_i].snapshot,
                    run_tpcheck("--no-toolkit --select missing-barrier,unsynced-device-copy .").out);
}
END_TEST

START_TEST(a_call_that_may_synchronize_leaves_the_kernel_unchecked)
{
    put_file("k.cu", "__device__ void meet();\n"
                     "__global__ void k(int *out) {\n"
                     "    __shared__ int cells[64];\n"
                     "    cells[threadIdx.x] = 1;\n"
                     "    meet();\n"
                     "    out[threadIdx.x] = cells[0];\n"
                     "}\n");
    ck_assert_int_eq(run_tpcheck("--no-toolkit k.cu").status, 0);
    ck_assert_int_eq(run_tpcheck("--no-toolkit --strict k.cu").status, 2);
    ASSERT_HAS(run_tpcheck("--no-toolkit --stats k.cu").errors, "what line 5 synchronizes is not known");
}
END_TEST

START_TEST(each_presumption_is_counted)
{
    static const char *const names[] = {
        "equal-values", "data-picks-one-thread", "elected-thread",    "glance-before-atomic", "test-and-set",
        "stop-flag",    "launch-fits-kernel",    "stride-covers-row", "guesses-go-together"};
    put_file("intended.cu", get_file(SOURCE_DIRECTORY "/fixtures/races/missing-barrier/ok_intended.cu"));
    put_file("open.cu", get_file(SOURCE_DIRECTORY "/fixtures/races/missing-barrier/ok_open_launch.cu"));
    const char *statistics = run_tpcheck("--no-toolkit --select missing-barrier --stats .").errors;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ASSERT_HAS(statistics, names[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, findings_read_as_they_should, 0, COUNT_OF(groups));
    tcase_add_test(tests, a_call_that_may_synchronize_leaves_the_kernel_unchecked);
    tcase_add_test(tests, each_presumption_is_counted);
}
