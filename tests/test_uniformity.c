// Uniformity: which bits of a thread's rank, and whether its block, a value depends on.
#include "analysis/kernel/uniformity.h"
#include "support/text.h"
#include "tests/harness/graphs.h"
#include "tests/harness/program.h"

static const struct {
    const char *body;
    int64_t block[3];
    Dependence expected;
} cases[] = {
    {"r = n;", {256, 1, 1}, 0},
    {"r = t;", {256, 1, 1}, 0xff},
    {"r = t % 32;", {256, 1, 1}, 0x1f},
    {"r = t / 32;", {256, 1, 1}, 0xe0},
    {"r = t < 64;", {256, 1, 1}, 0xc0},
    {"r = t > 31;", {256, 1, 1}, 0xe0},
    {"r = t < 20;", {256, 1, 1}, 0xfc},
    {"r = (n + t) / 32;", {256, 1, 1}, 0xff},
    {"r = (blockIdx.x * blockDim.x + t) / 32;", {0, 1, 1}, 0x3e0 | ON_BLOCK},
    {"r = (blockIdx.x * blockDim.x + t) - t;", {0, 1, 1}, ON_BLOCK},
    {"r = threadIdx.y;", {256, 1, 1}, 0},
    {"r = threadIdx.y;", {16, 16, 1}, 0xf0},
    {"r = threadIdx.y;", {0, 0, 1}, 0x3e0},
    {"r = in[n];", {256, 1, 1}, 0},
    {"r = in[t / 8];", {256, 1, 1}, 0xf8},
    {"if (t < 128) r = 1;", {256, 1, 1}, 0x80},
    {"if (n) { if (t) in[0] = 1; r = 1; }", {256, 1, 1}, 0},
    {"for (int i = t; i < n; i += 256) r++;", {256, 1, 1}, 0xff},
    {"for (int i = 0; i < n; i++) { if (t) in[0] = 1; r++; }", {256, 1, 1}, 0},
    {"for (int i = t; i < t + n; i++) r++;", {256, 1, 1}, 0},
    {"int a[4] = {}; a[t & 3] = 1; r = a[0];", {256, 1, 1}, 3},
    {"r = __syncthreads_count(t);", {256, 1, 1}, 0},
    {"r = __ballot_sync(~0u, in[t]);", {256, 1, 1}, 0xe0},
    {"r = __shfl_sync(~0u, in[t], 0, 8);", {256, 1, 1}, 0xf8},
    {"r = in[t]; for (int d = 1; d < 16; d *= 2) r += __shfl_xor_sync(~0u, r, d);", {256, 1, 1}, 0xf0},
    {"r = in[t]; for (int d = 16; d; d /= 2) r += __shfl_down_sync(~0u, r, d);", {256, 1, 1}, 0xff},
    {"r = atomicAdd(in, 1);", {256, 1, 1}, ON_THREAD | ON_BLOCK},
    {"unknown(&r, t / 64);", {256, 1, 1}, 0xc0},
};

START_TEST(a_value_depends_on_what_it_should)
{
    const Graph *graph = device_graph_of(
        text_format(test_arena(),
                    "__device__ void unknown(int *, int);\n__global__ void k(int *in, int *out, int n)"
                    "{ int t = threadIdx.x, r = 0; %s __syncthreads(); *out = r; }",
                    cases[_i].body));
    Dependence found = uniformity_of(test_arena(), graph, cases[_i].block)->values[last_stored(graph)->id];
    ck_assert_msg(found == cases[_i].expected, "%s: %#x, not %#x", cases[_i].body, found, cases[_i].expected);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_value_depends_on_what_it_should, 0, COUNT_OF(cases));
}
