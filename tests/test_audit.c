// The audit: each barrier and copy among the tokens is checked, or has a reason why not.
#include "support/text.h"
#include "tests/harness/parsing.h"

#define KERNEL(body) "__global__ void k(int *p) {\n" body "\n}\n"

// Each has one site.
static const struct {
    const char *source;
    SiteOutcome outcome;
    const char *reason;
} cases[] = {
    {KERNEL("__syncthreads(); // __syncthreads();\nprintf(\"__syncthreads()\");"), OUTCOME_CHECKED, NULL},
    {"#define WAIT() __syncthreads()\n" KERNEL("WAIT();"), OUTCOME_CHECKED, NULL},
    {"#include <cooperative_groups.h>\n" KERNEL(
         "auto b = cooperative_groups::this_thread_block();\nb\n.sync();"),
     OUTCOME_CHECKED, NULL},
    {"struct Own { __device__ void sync() { __syncthreads(); } };\n" KERNEL("Own own;\nown.sync();"),
     OUTCOME_CHECKED, NULL},
    {"void f(int *a, int *b) { cudaMemcpyAsync(a, b, 4, cudaMemcpyDefault); }", OUTCOME_CHECKED, NULL},
    {KERNEL("p[0] = __shfl_xor_sync(~0u, p[1], 1);"), OUTCOME_CHECKED, NULL},
    {KERNEL("asm volatile(\"bar.sync 1, 64;\");"), OUTCOME_CHECKED, NULL},
    {KERNEL("#ifdef OLD\nasm(\"{\"\n\"cp.async.wait_all; }\");\n#endif"), OUTCOME_DISABLED, "try -DOLD"},
    {"struct Pair {};\n__device__ Pair __shfl_sync(unsigned, Pair, int);\n" KERNEL("__syncwarp();"),
     OUTCOME_CHECKED, NULL},
    {"#define WAIT() __syncthreads()\n", OUTCOME_UNUSED, "macro that no checked code expands"},
    {"#define DROP(x)\n" KERNEL("DROP(__syncthreads());"), OUTCOME_UNUSED, "macro"},
    {KERNEL("#if defined(FAST) && __CUDA_ARCH__\n#ifdef INNER\n#endif\n__syncthreads();\n#endif"),
     OUTCOME_DISABLED, "(line 2); try -DFAST"},
    {KERNEL("#if __CUDA_ARCH__ >= 300\n#else\n__syncthreads();\n#endif"), OUTCOME_DISABLED,
     "#else of '#if __CUDA_ARCH__ >= 300' (line 2); try another -arch"},
    {KERNEL("#if 0\n#elif SLOW\n__syncthreads();\n#else\n#endif"), OUTCOME_DISABLED,
     "'#elif SLOW' (line 3); try -DSLOW"},
    {"#include \"gone.h\"\n" KERNEL("int a = ] 3 __syncthreads();"), OUTCOME_LOST,
     "at line 3: expected expression; 'gone.h' file not found"},
};

START_TEST(explains_each_site)
{
    Parsed parsed = parse_text(cases[_i].source);
    // An error is listed too, after the sites.
    ck_assert_uint_eq(parsed.sites.count, 1 + (cases[_i].outcome == OUTCOME_LOST));
    const CoveredSite *site = parsed.sites.items;
    ck_assert_int_eq(site->outcome, cases[_i].outcome);
    if (cases[_i].reason)
        ASSERT_HAS(site->reason, cases[_i].reason);
    else
        ck_assert_ptr_null(site->reason);
}
END_TEST

START_TEST(covers_headers_and_tells_copies_from_barriers)
{
    put_file("wait.cuh",
             "#ifndef WAIT\n#define WAIT\n__device__ void wait() {\n\t__syncthreads_or(1);\n}\n#endif\n");
    Parsed parsed = parse_text("#include \"wait.cuh\"\n#include \"wait.cuh\"\n"
                               "void f(int *a) { cudaMemcpyAsync(a, a + 1, 4, cudaMemcpyDefault); "
                               "cudaMemcpy(a, a, 4, cudaMemcpyDefault); }\n");
    ck_assert_uint_eq(parsed.sites.count, 2);
    FOR_EACH (site, parsed.sites) {
        bool is_barrier = text_ends_with(site->location.path, "wait.cuh");
        ck_assert_int_eq(site->kind, is_barrier ? SITE_BARRIER : SITE_COPY);
        ck_assert_int_eq(site->outcome, OUTCOME_CHECKED);
        ck_assert_uint_eq(site->location.line, is_barrier ? 4 : 3);
        ck_assert_uint_eq(site->location.column, is_barrier ? 2 : 18);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, explains_each_site, 0, COUNT_OF(cases));
    tcase_add_test(tests, covers_headers_and_tells_copies_from_barriers);
}
