// Repair: code that uses what nothing declares ends up with no error, and its barrier is checked.
// fixtures/no-build shows that the findings are right as well.
#include "support/text.h"
#include "tests/harness/parsing.h"

#define WAIT " __syncthreads(); "
#define KERNEL(body) "__global__ void k(float *p, int n) { " body " }\n"
#define WITH_KERNEL(code) KERNEL(WAIT) code

static const char *const sources[] = {
    // Types
    "__global__ void k(real *p, const index_t n) { real v = p[n]; real *q = (real *)p; q[0] = real(v);" WAIT
    "}",
    "__global__ void k(Params a) { if (a.grid.cells[2].size() > a.limit) a.out[0] = a.in->x;" WAIT "}",
    "__global__ void k(Params a) { const float *in = a.in; auto *q = reinterpret_cast<int *>(a.raw);" WAIT
    "}",
    "__global__ void k(real *p) { float *q = p; __shared__ Cell cells[4]; cells[0].x = q[0];" WAIT "}",
    "struct Late; __global__ void k(Late *a, struct Other b) { a[1].x = b.y;" WAIT "}",
    "struct Mine : Base<int, 2> { __device__ void f() { if (this->size > count_)" WAIT "} };",
    KERNEL("Vec3 v(1, 2, 3), w{4, 5, 6}; p[0] = sizeof(Cell) + static_cast<Count>(n);" WAIT),
    KERNEL("using Tile = lib::Tile<float, 8>; typename Tile::Storage s; p[0] = Tile::kSize;" WAIT),
    // Namespaces
    "namespace a = lib::detail; using namespace other; using lib::Span;"
    "__global__ void k(Span s) { if (a::ready(s.size))" WAIT "}",
    "namespace lib { __device__ int own() { return 1; } }" KERNEL(
        "if (lib::own() > lib::absent(lib::kLimit))" WAIT),
    // Values and functions
    KERNEL(
        "__shared__ float s[WIDTH][pad(WIDTH)]; constexpr int half = divide(WIDTH, 2); s[0][half] = 0;" WAIT),
    KERNEL("switch (n) { case RED: case Colour::Green: break; case BLUE:" WAIT "}"),
    "#define ARM(x) case x: break;\n" KERNEL("switch (n) { ARM(RED) ARM(BLUE) }" WAIT),
    KERNEL("counter += table[n]; atomicAdd(&total, *cursor); p[0] = n ? table[0] : 0;" WAIT),
    KERNEL("p[0] = load<float, 4>(p) + AS(unsigned, n) + WIDEN(float4, n);" WAIT),
    "template <class T, bool B> __global__ void k(T *p) {" WAIT
    "} void f(void *p) { k<scalar_t, kFlag><<<1, 1>>>((scalar_t *)p); }",
    WITH_KERNEL("void f(float *p) { dim3 block(WIDTH, HEIGHT); k<<<grid_for(4), block, 0, "
                "current_stream>>>(p, 1); }"),
    WITH_KERNEL(
        "void f(float *p, stream_t s) { other<float, 2><<<1, 2, 0, s>>>(p); cudaStreamSynchronize(s); }"),
    WITH_KERNEL("void g(); void f() { CHECK(g()); LOG(INFO) << \"done\" << 1; printf(\"%\" FORMAT, 1); }"),
    // Macros
    "API DEVICE_INLINE Real twice(Real *RESTRICT p) NOEXCEPT {" WAIT "return p[0]; }",
    "PORTABLE void helper() {" WAIT "}" KERNEL("helper();"),
    "template <int N> ENTRY void k() {" WAIT "} void f() { k<1><<<1, 1>>>(); }",
    "__global__ void\nMAX_THREADS(128, 2)\nk() {" WAIT "}",
    "__global__ void NAME(scale)(float *p) {" WAIT "}",
    "BEGIN_NAMESPACE\nclass EXPORT Box { int a; };\n" KERNEL(WAIT) "END_NAMESPACE\n",
    WITH_KERNEL("REGISTER(k, float);\nINSTANTIATE(double)\nMODULE(name, m) { m.def(\"k\", &k); }"),
    KERNEL("EACH(i, n) { EACH(j, i) p[i] += j;" WAIT "}"),
    KERNEL("UNROLL(4)\nfor (int i = 0; i < n; i++) { ONCE {" WAIT "} }"),
    KERNEL("DISPATCH(n, T, { T v = 0;" WAIT "});"),
    "extern \"C\" ENTRY_KERNEL void k(GLOBAL_MEMORY float *p) { CELL(p, 1) = 0; NO_CODE;" WAIT "}",
    WITH_KERNEL(
        "namespace net { template <class T> void Layer<T>::run(const T *p) { k<<<1, count_>>>(0, 0); } }"),
    "static_assert(WIDTH < 4);" KERNEL("enum Order order = (enum Order)n;" WAIT),
    // nvcc's dialect
    WITH_KERNEL("void f() { k << <1, 2 >> > (0, 0); k< < <1, 2> > >(0, 0); }"),
    "struct S { __device__ S() : a(0) {} int a; };" KERNEL(
        "static __shared__ S s; extern __shared__ int rest[]; s.a = rest[0];" WAIT),
    KERNEL("asm(\"mov.u32 %0,%laneid;\" : \"=r\"(n)); asm(\"mov.u32 %0, %tid.x;\" : \"=r\"(n));" WAIT),
};

START_TEST(leaves_no_error)
{
    Parsed parsed = parse_text(sources[_i]);
    assert_no_errors(parsed);
    ck_assert_uint_eq(parsed.sites.count, 1);
    ck_assert_int_eq(parsed.sites.items[0].outcome, OUTCOME_CHECKED);
}
END_TEST

START_TEST(invents_nothing_that_the_file_declares)
{
    Parsed parsed = parse_text("HELPER(1) __device__ void wait(Cell *cell) {" WAIT
                               "}\n" KERNEL("Cell *mine = nullptr; wait(mine);"));
    assert_no_errors(parsed);
    ck_assert_str_eq(parsed.invented, " HELPER  Cell ");
}
END_TEST

START_TEST(a_standard_name_brings_its_header_before_the_first_parse)
{
    Parsed parsed = parse_text(WITH_KERNEL("std::function<void()> later; std::unordered_set<int> seen;\n"));
    assert_no_errors(parsed);
    ck_assert_int_eq(parsed.report.parse_count, 1);
    ck_assert_str_eq(parsed.invented, "");
    assert_no_errors(parse_text(WITH_KERNEL(
        "namespace std { template <int N> struct array { int at[N]; }; }\nstd::array<4> own;\n")));
}
END_TEST

START_TEST(an_alignment_that_nvcc_lets_pass_is_no_error)
{
    assert_no_errors(parse_text("struct alignas(128) Map { char bytes[128]; };\n" KERNEL(
        "alignas(64) Map map; __shared__ float alignas(16) tile[32];" WAIT)));
}
END_TEST

START_TEST(does_not_parse_again_for_nothing)
{
    ck_assert_int_eq(parse_text("real twice(real x) { return x * TWO; }\n").report.parse_count, 1);
    ck_assert_int_eq(parse_text(KERNEL("int a = ;" WAIT)).report.parse_count, 1);
}
END_TEST

// Every prefix of a file is what an editor may have saved.
START_TEST(survives_truncation)
{
    const char *whole = "template <class T> API __global__ void BOUNDS(4) k(lib::View<T, 2> v) { EACH(i, "
                        "v.size<1>()) { DISPATCH(a, T, {" WAIT "}); } }";
    for (int length = 1; whole[length - 1]; length++) {
        if (whole[length] && whole[length] != ' ' && whole[length - 1] != '(')
            continue;
        Parsed parsed = parse_text(text_format(test_arena(), "// __syncthreads\n%.*s", length, whole));
        ck_assert(parsed.report.problems.count > 0 || !whole[length]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, leaves_no_error, 0, COUNT_OF(sources));
    tcase_add_test(tests, invents_nothing_that_the_file_declares);
    tcase_add_test(tests, a_standard_name_brings_its_header_before_the_first_parse);
    tcase_add_test(tests, an_alignment_that_nvcc_lets_pass_is_no_error);
    tcase_add_test(tests, does_not_parse_again_for_nothing);
    tcase_add_test(tests, survives_truncation);
}
