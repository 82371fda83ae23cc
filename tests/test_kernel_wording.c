// The wording of the kernel rules, and the data that they hand to tpverify.
#include "support/text.h"
#include "tests/harness/program.h"

static const struct {
    const char *snapshot, *fixtures[5];
} groups[] = {
    {"divergent_barrier.txt",
     {"divergent-barrier/barrier_in_both_arms.cu", "divergent-barrier/grid_stride_tile.cu",
      "divergent-barrier/helper_under_mask.cu", "divergent-barrier/cub_result_branch.cu",
      "divergent-barrier/break_when_opaque.cu"}},
    {"barrier_after_exit.txt", {"barrier-after-exit/reduction_slot.cu", "correct/ok_bounds_return.cu"}},
    {"divergent_warp_sync.txt",
     {"divergent-warp-sync/caller_not_in_mask.cu", "divergent-warp-sync/tail_warp_shuffle.cu"}},
    {"grid_sync_assumption.txt",
     {"grid-sync-assumption/inplace_scan.cu", "grid-sync-assumption/reduction_finish.cu"}},
    {"unsafe_grid_barrier.txt",
     {"unsafe-grid-barrier/grid_sync_plain_launch.cu", "unsafe-grid-barrier/spin_on_arrival_count.cu"}},
};

START_TEST(findings_read_as_they_should)
{
    for (size_t i = 0; i < COUNT_OF(groups[_i].fixtures) && groups[_i].fixtures[i]; i++)
        put_file(groups[_i].fixtures[i],
                 get_file(text_format(test_arena(), SOURCE_DIRECTORY "/fixtures/device/%s",
                                      groups[_i].fixtures[i])));
    assert_snapshot(groups[_i].snapshot, run_tpcheck("--no-toolkit --notes .").out);
}
END_TEST

START_TEST(the_replay_holds_the_launch_the_arguments_and_the_memory)
{
    put_file("k.cu", "struct View { const int *flags; int count; };\n"
                     "__global__ void k(View view, const int *same) { if (view.flags[threadIdx.x] == "
                     "view.count) __syncthreads(); }\n"
                     "void run(int *flags) { k<<<3, 64, 128>>>({flags, 7}, flags); }\n");
    json_t *sarif = parse_json(run_tpcheck("--no-toolkit --format sarif k.cu").out);
    const char *symbol = NULL, *pointee = NULL;
    int blocks = 0, threads = 0, bytes = 0, count = 0, alias = -1;
    json_t *memory = NULL;
    ck_assert_int_eq(json_unpack(sarif, "{s[{s[{s{s{s{ss}s{s[i]s[i]si}s[{s[{ss}{si}]}{s[{s{si}}]}]so}}}]}]}",
                                 "runs", "results", "properties", "replay", "kernel", "symbol", &symbol,
                                 "launch", "grid", &blocks, "block", &threads, "sharedBytes", &bytes,
                                 "arguments", "fields", "pointee", &pointee, "value", &count, "fields",
                                 "sameAs", "argument", &alias, "memory", &memory),
                     0);
    ck_assert_str_eq(symbol, "_Z1k4ViewPKi");
    ck_assert_str_eq(pointee, "const int");
    ck_assert(blocks == 3 && threads == 64 && bytes == 128 && count == 7 && alias == 0);
    // One thread's flag is the count, and the other's is not.
    ck_assert_uint_eq(json_array_size(memory), 2);
    json_int_t first = json_integer_value(json_object_get(json_array_get(memory, 0), "value"));
    ck_assert((first == 7) != (json_integer_value(json_object_get(json_array_get(memory, 1), "value")) == 7));
}
END_TEST

START_TEST(the_replay_names_a_helpers_load_by_its_call)
{
    put_file("k.cu", "__device__ int load(const int *from) { return *from; }\n"
                     "__global__ void k(int *parts, int *out) {\n"
                     "    if (threadIdx.x == 0) parts[blockIdx.x] = 1;\n"
                     "    __syncthreads();\n"
                     "    out[blockIdx.x] = load(parts + 1);\n"
                     "}\n");
    json_t *sarif = parse_json(run_tpcheck("--no-toolkit --format sarif k.cu").out);
    const char *roles[3] = {0};
    int lines[3] = {0};
    ck_assert_int_eq(json_unpack(sarif, "{s[{s[{s{s{s[{sssi}{sssi}{sssi}!]}}}]}]}", "runs", "results",
                                 "properties", "replay", "sites", "role", &roles[0], "line", &lines[0],
                                 "role", &roles[1], "line", &lines[1], "role", &roles[2], "line", &lines[2]),
                     0);
    ck_assert_str_eq(text_format(test_arena(), "%s %d, %s %d, %s %d", roles[0], lines[0], roles[1], lines[1],
                                 roles[2], lines[2]),
                     "read 5, write 3, inner-read 1");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, findings_read_as_they_should, 0, COUNT_OF(groups));
    tcase_add_test(tests, the_replay_names_a_helpers_load_by_its_call);
    tcase_add_test(tests, the_replay_holds_the_launch_the_arguments_and_the_memory);
}
