// What device calls and inline PTX become: their effects, operands and semantics.
#include <stdlib.h>

#include "cuda/inline_ptx.h"
#include "ir/print.h"
#include "support/text.h"
#include "tests/harness/graphs.h"
#include "tests/harness/program.h"

// Each body runs with `tile`, its address `at`, the mbarrier `bar` and the pointer `in` at hand.
static const struct {
    const char *body, *effect;
} operations[] = {
    {"asm(\"cp.async.ca.shared.global [%0+8], [%1], 4;\" :: \"r\"(at - 8), \"l\"(in));",
     "copy &tile in 4 0 1"},
    {"asm(\"cp.async.wait_group %0;\" :: \"n\"(2));", "wait 2"},
    {"asm(\"cp.async.wait_all;\");", "commit"},
    {"asm(\"cp.async.bulk.wait_group.read 0;\");", "wait bulk reads 0"},
    {"asm(\"cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 64, [%2];\""
     ":: \"r\"(at), \"l\"(in), \"l\"(&bar));",
     "copy bulk &tile in 64 &bar 1"},
    {"asm(\"mbarrier.arrive.expect_tx.shared.b64 _, [%0], 64;\" :: \"l\"(&bar));", "32 &bar 1 0 64"},
    {"asm(\"bar.arrive 3, 64;\");", "sync named arrives orders aligned bar.arrive -1 4294967295 0 0 32 3 64"},
    {"asm(\"barrier.sync 3;\");", "sync barrier arrives waits orders barrier.sync -1"},
    {"asm(\"bar.warp.sync 0xff;\");", "bar.warp.sync 32 255"},
    {"asm(\"barrier.cluster.arrive.relaxed;\");", "sync barrier arrives barrier.cluster.arrive.relaxed -3"},
    {"asm(\"fence.proxy.async;\");", "fence async-proxy"},
    {"asm(\"griddepcontrol.wait;\");", "sync dependency-wait"},
    {"asm(\"st.shared.u32 [%0], 7;\" :: \"r\"(at));", "store shared &tile 7"},
    {"asm(\"red.release.sys.global.add.u32 [%0], 1;\" :: \"l\"(in));", "atomic global release system"},
    {"asm(\"tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%0];\" :: \"l\"(&bar));", "sync unknown"},
    {"__pipeline_memcpy_async(tile, in, 16);", "copy &tile in 16 0 1"},
    {"__threadfence_block();", "fence acquire-release block"},
    {"atomicAdd_block(in, 1);", "atomic relaxed block"},
    {"cuda::atomic_ref<int, cuda::thread_scope_device>(*in).fetch_add(1, cuda::memory_order_release);",
     "atomic release grid"},
    {"auto queue = cuda::make_pipeline(); queue.producer_commit(); queue.producer_commit(); "
     "queue.consumer_wait();",
     "wait 1"},
    {"cooperative_groups::memcpy_async(cooperative_groups::this_thread_block(), tile, in, 64);",
     "copy &tile in 64 0 -1"},
    {"cuda::ptx::mbarrier_arrive(cuda::ptx::sem_release, cuda::ptx::scope_cta, cuda::ptx::space_shared, "
     "&bar, 2);",
     "32 &bar 2 0 0"},
    {"using Sum = cub::BlockReduce<int, 64>; __shared__ Sum::TempStorage storage; Sum(storage).Sum(1);",
     "32 &storage"},
    {"extern __shared__ int one[]; extern __shared__ char other[]; one[0] = 1; other[0] = 2;",
     "store &one 2"},
};

static const char *dump_of(const char *body)
{
    Arena *arena = test_arena();
    const Graph *graph = device_graph_of(
        text_format(arena,
                    "#include <cooperative_groups.h>\n#include <cub/cub.cuh>\n#include <cuda/barrier>\n"
                    "#include <cuda_pipeline.h>\n"
                    "__global__ void k(int *in) { __shared__ int tile[64]; __shared__ uint64_t bar;\n"
                    "unsigned at = __cvta_generic_to_shared(tile); %s }",
                    body));
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    graph_print(arena, graph, stream);
    fclose(stream);
    const char *dump = text_copy(arena, bytes);
    free(bytes);
    return dump;
}

START_TEST(an_operation_leaves_its_effect)
{
    ASSERT_HAS(dump_of(operations[_i].body), operations[_i].effect);
}
END_TEST

START_TEST(arithmetic_in_ptx_leaves_no_effect_and_folds)
{
    const Graph *graph = device_graph_of(
        "__global__ void k(int *out) { int r; float f;\n"
        "asm(\"ex2.approx.f32 %0, %1;\" : \"=f\"(f) : \"f\"(1.f));\n"
        "asm(\"{ .reg .pred p; .reg .s32 t; add.s32 t, %1, 2; setp.gt.s32 p, t, 41; mov.s32 %0, 0;\"\n"
        "    \"@p mov.s32 %0, t; @!p trap; }\" : \"=r\"(r) : \"r\"(40)); *out = r; }");
    ck_assert_int_eq(graph->effect_count, 1);
    ck_assert_int_eq(last_stored(graph)->number, 42);
}
END_TEST

START_TEST(launch_attributes_are_read)
{
    const Graph *graph = host_graph_of(
        "__global__ void k() {}\n"
        "void run() { cudaLaunchAttribute a[2]; a[0].id = cudaLaunchAttributeClusterDimension;\n"
        "a[0].val.clusterDim.x = 4; a[0].val.clusterDim.y = 2; a[0].val.clusterDim.z = 1;\n"
        "a[1].id = cudaLaunchAttributeProgrammaticStreamSerialization;\n"
        "a[1].val.programmaticStreamSerializationAllowed = 1;\n"
        "cudaLaunchConfig_t c = {dim3(8, 2), dim3(32), 0, 0, a, 2}; cudaLaunchKernelEx(&c, k); }");
    Value **operands = effects_of(graph, EFFECT_LAUNCH).items[0]->operands;
    static const int64_t expected[] = {0, 1, 4, 2, 1};
    for (int i = LAUNCH_IS_COOPERATIVE; i < LAUNCH_ARGUMENTS; i++) {
        int64_t number = -1;
        ck_assert(value_is_constant(operands[i], &number));
        ck_assert_int_eq(number, expected[i - LAUNCH_IS_COOPERATIVE]);
    }
}
END_TEST

START_TEST(any_text_is_read_to_its_end)
{
    static const char *const pieces[] = {"bar.sync", "ld.v2.f32", "$0", "${1:x}", "${", "[", "]", "{",  "}",
                                         ",",        ";",         "@",  "!",      "+",  "-", ":", "::", "/*",
                                         "*/",       "//",        "\n", " ",      "|",  "$", "."};
    uint32_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        Text text = {.arena = test_arena()};
        for (int i = 0; i < 12; i++) {
            seed = seed * 1664525 + 1013904223;
            text_append(&text, "%s", pieces[(seed >> 16) % COUNT_OF(pieces)]);
        }
        PtxStatementList statements = inline_ptx_read(test_arena(), text_string(&text));
        FOR_EACH (statement, statements)
            ck_assert(!statement->label != !statement->opcode);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_operation_leaves_its_effect, 0, COUNT_OF(operations));
    tcase_add_test(tests, arithmetic_in_ptx_leaves_no_effect_and_folds);
    tcase_add_test(tests, launch_attributes_are_read);
    tcase_add_test(tests, any_text_is_read_to_its_end);
}
