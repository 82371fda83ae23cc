// Lowering and flattening: what C++ constructs become, and the shape of the graphs.
#include "support/text.h"
#include "tests/harness/graphs.h"
#include "tests/harness/program.h"

// Each computes 42 by a route that lowering has to follow for the result to fold to a constant.
static const struct {
    const char *declarations, *body;
} routes[] = {
    {"", "int x = 6; x *= 7; r = x;"},
    {"", "int x = 41; int &y = x; y++; r = x;"},
    {"", "int x = 1, *p = &x; *p = 42; r = x;"},
    {"", "int a[3] = {1, 40}; r = a[1] + a[2] + 2 * a[0];"},
    {"struct P { int a, b; };", "P p{.a = 2, .b = 40}; P q = p; r = q.a + q.b;"},
    {"struct P { int a[2]; int b; };", "P p = {1, 2, 39}; r = p.a[0] + p.a[1] + p.b;"},
    {"struct P { int a = 40, b; __device__ P(int x) : b(x) {} };", "P p(2); r = p.a + p.b;"},
    {"struct A { int a; }; struct B { int b; __device__ int get() { return b; } }; struct C : A, B {};",
     "C c; c.a = 1; c.b = 42; r = c.get();"},
    {"struct P { int tag; union { int a; int b; }; };", "P p; p.tag = 0; p.a = 42; r = p.b;"},
    {"struct G { int &x; __device__ ~G() { x = 42; } };", "{ G g{r}; }"},
    {"struct V { int x; __device__ V operator+(V o) const { return {x + o.x}; } __device__ operator int() { "
     "return x; } };",
     "r = V{40} + V{2};"},
    {"__device__ int f(int a, int b = 2) { return a + b; }", "int x = 40; r = f(x);"},
    {"template <int N> __device__ int f(int x) { if constexpr (N == 0) return x; else return f<N - 1>(x + "
     "1); }",
     "int x = 39; r = f<3>(x);"},
    {"template <class... T> __device__ int sum(T... x) { return (x + ...); }",
     "int x = 40; r = sum(x, 1, 1);"},
    {"", "int x = 40; auto f = [=](int y) { return x + y; }; x = 0; r = f(2);"},
    {"", "int x = 0; auto f = [&](auto y) { x = y; }; f(42); r = x;"},
    {"", "int x = 2; auto f = [y = x * 20] { return y; }; r = f() + x;"},
    {"struct S { int x; __device__ int f() { return [this] { return x; }(); } };", "S s{42}; r = s.f();"},
    {"", "int x = 2; switch (x) { case 1: r = 1; case 2: r += 40; case 3: r += 2; break; default: r = 0; }"},
    {"", "r = 42; goto end; r = 0; end:;"},
    {"", "int x = 0; bool b = x && (r = 1); r += b ? 0 : 42;"},
    {"", "if (int x = 42; x > 0) r = x;"},
    {"", "r = ({ int x = 40; x + 2; });"},
    {"", "int x = 298; r = (unsigned char)x;"},
    {"", "dim3 d(6, 7); r = d.x * d.y * d.z;"},
    {"__device__ int f(int a[2]) { return *(a + 1); }", "int a[2] = {0, 42}; r = f(a);"},
    {"enum class E { a = 42 };", "E e = E::a; r = static_cast<int>(e);"},
    {"", "do { r = 42; } while (r < 0);"},
    {"template <int N> constexpr int twice = 2 * N;", "r = twice<21>;"},
    {"struct C { int x; __device__ C(int a, int b) : x(a + b) {} };",
     "int x = 40; C a[2] = {{0, 0}, {x, 2}}; r = a[1].x;"},
    {"struct B { int x; __device__ B(int a) : x(a) {} }; struct D : B { using B::B; int y = 2; };",
     "int x = 40; D d(x); r = d.x + d.y;"},
    {"", "int n = 83; r = ceilf(n / 2.0f);"},
    {"", "int n = 85; r = floorf((float)n / 2);"},
    {"", "int level = 5; r = powf(2, level) + 10;"},
    {"", "int n = 83, i = 41; r = i < ceilf(n / 2.0f) && !(i + 1 < ceilf(n / 2.0f)) ? 42 : 0;"},
};

static const char open_declarations[] =
    "template <class T> struct Node { T value; int count; };\n"
    "template <class T> struct View { T *p; __device__ T *operator->() const { return p; }\n"
    "  __device__ operator T *() const { return p; }\n"
    "  template <int N> static __device__ int times(int x) { return N * x; } };\n"
    "template <class T> struct Base { T *q; __device__ void put(int x) { q->count = x; } };\n"
    "template <class T> struct Derived : Base<T> { using Base<T>::q;\n"
    "  __device__ void set(int x) { q->count = x; } __device__ void pass(int x) { Base<T>::put(x); } };\n"
    "template <class T> __device__ auto after(T *p, int i) { return p + i; }\n"
    "template <class T> __device__ auto &at(T *p, int i) { return p[i]; }\n";

// Each stores 42 in `nodes[1].count`, in a template that nothing instantiates.
static const char *const open_routes[] = {
    "auto *p = nodes + 1; p->count = 42;",
    "auto v = View<Node<T>>{nodes + 1}; v->count = 42;",
    "View<Node<T>> v{nodes}; v[1].count = 42;",
    "View<T> v{}; nodes[1].count = v.template times<2>(21);",
    "Derived<Node<T>> d; d.q = nodes + 1; d.set(42);",
    "Derived<Node<T>> d; d.q = nodes + 1; d.pass(42);",
    "after(nodes, 1)->count = 42;",
    "at(nodes, 1).count = 42;",
    "auto f = [&](int i) { return nodes + i; }; f(1)->count = 42;",
    "reinterpret_cast<Node<T> &>(nodes[1].value).count = 42;",
};

START_TEST(types_survive_each_construct_of_an_open_template)
{
    const Graph *graph =
        device_graph_of(text_format(test_arena(),
                                    "%s template <class T> __global__ void k(int *out) { Node<T> nodes[2] = "
                                    "{}; %s __syncthreads(); *out = nodes[1].count; }",
                                    open_declarations, open_routes[_i]));
    int64_t number = 0;
    ck_assert_msg(value_is_constant(last_stored(graph), &number) && number == 42, "%s", open_routes[_i]);
}
END_TEST

START_TEST(values_survive_each_construct)
{
    const Graph *graph = device_graph_of(text_format(
        test_arena(), "%s\n__global__ void k(int *out) { int r = 0; %s __syncthreads(); *out = r; }",
        routes[_i].declarations, routes[_i].body));
    int64_t number = 0;
    ck_assert_msg(value_is_constant(last_stored(graph), &number) && number == 42, "%s", routes[_i].body);
}
END_TEST

START_TEST(only_what_a_loop_changes_gets_a_phi)
{
    const Graph *graph = device_graph_of("__global__ void k(int *out, int n) { int kept = n, sum = 0;"
                                         "for (int i = 0; i < n; i++) { int inner = i * 2; sum += inner + "
                                         "kept; __syncthreads(); } *out = sum; }");
    ck_assert_uint_eq(graph->loops.count, 1);
    const Loop *loop = graph->loops.items[0];
    ck_assert_uint_eq(loop->header->phis.count, 2);
    ck_assert_ptr_eq(loop->header->predecessors.items[1], loop->latch);
    ck_assert_ptr_eq(last_stored(graph)->exited_loop, loop);
}
END_TEST

// libclang does not say which slots of a `for` are empty.
START_TEST(each_form_of_for_counts_up_to_its_bound)
{
    static const char *const loops[] = {"for (i = 0; i < n; i++) {",
                                        "for (; i < n; i++) {",
                                        "for (i = 0; i < n;) { i++;",
                                        "for (; i < n;) { i++;",
                                        "for (i = 0;; i++) { if (i >= n) break;",
                                        "for (;; i++) { if (i >= n) break;"};
    const Graph *graph = device_graph_of(text_format(
        test_arena(), "__global__ void k(int *out, int n) { int i = 0; %s __syncthreads(); } *out = i; }",
        loops[_i]));
    const Value *phi = last_stored(graph)->operands[0];
    int64_t step = 0;
    ck_assert_int_eq(phi->operands[0]->number, 0);
    ck_assert_ptr_eq(value_split_offset(phi->operands[1], &step), phi);
    ck_assert_int_eq(step, 1);
}
END_TEST

START_TEST(a_branch_dominates_its_arms_and_its_join_follows_it)
{
    const Graph *graph = device_graph_of(
        "__global__ void k(int *out, int n) { if (n) out[0] = 1; else out[1] = 2; __syncthreads(); }");
    const Block *entry = graph->blocks.items[0], *join = effects_of(graph, EFFECT_SYNC).items[0]->block;
    ck_assert_ptr_eq(entry->post_dominator, join);
    ck_assert_ptr_eq(join->dominator, entry);
    ck_assert(block_dominates(entry, entry->successors[1]));
    ck_assert(!block_dominates(entry->successors[0], join));
}
END_TEST

START_TEST(a_trap_becomes_an_assumption)
{
    const Graph *graph =
        device_graph_of("__global__ void k(int n) { if (threadIdx.x > n) __trap(); __syncthreads(); }");
    ck_assert_uint_eq(effects_of(graph, EFFECT_ASSUME).count, 1);
    ck_assert_int_eq(graph->blocks.items[0]->ending, END_JUMP);
}
END_TEST

START_TEST(an_inlined_barrier_keeps_its_call_chain)
{
    const Graph *graph = device_graph_of("__device__ void inner() { __syncthreads(); }\n__device__ void "
                                         "outer() { inner(); }\n__global__ void k() { outer(); }");
    const Frame *frame = effects_of(graph, EFFECT_SYNC).items[0]->frame;
    ck_assert_str_eq(frame->function->name, "inner");
    ck_assert_uint_eq(frame->call->line, 2);
    ck_assert_uint_eq(frame->caller->call->line, 3);
}
END_TEST

START_TEST(recursion_stays_a_call)
{
    const Graph *graph = device_graph_of(
        "__device__ void f(int n) { __syncthreads(); if (n) f(n - 1); } __global__ void k(int n) { f(n); }");
    ck_assert_uint_eq(effects_of(graph, EFFECT_SYNC).count, 1);
    ck_assert_uint_eq(effects_of(graph, EFFECT_CALL).count, 1);
}
END_TEST

START_TEST(a_jump_into_a_loop_is_followed_unless_barriers_would_be_copied)
{
    UnitGraphs *unit = graphs_of(
        "__global__ void k(int n) { if (n & 1) goto in; while (n > 0) { n--; in: __syncthreads(); n--; } }\n"
        "__global__ void l(int n) { if (n & 1) goto in; while (n > 0) { __syncwarp(); in: __syncthreads(); "
        "n--; } }");
    GraphList graphs = unit_graphs_on_device(unit);
    ck_assert_ptr_null(graphs.items[0]->limit);
    ck_assert_uint_eq(effects_of(graphs.items[0], EFFECT_SYNC).count, 1);
    ASSERT_HAS(graphs.items[1]->limit, "goto");
}
END_TEST

START_TEST(short_host_loops_are_unrolled_and_long_ones_are_not)
{
    const Graph *graph =
        host_graph_of("void f(cudaStream_t *s) { for (int i = 0; i < 4; i++) cudaStreamSynchronize(s[i]);"
                      "for (int i = 0; i < 400; i++) cudaDeviceSynchronize(); }");
    ck_assert_uint_eq(effects_of(graph, EFFECT_CALL).count, 5);
    ck_assert_uint_eq(graph->loops.count, 1);
}
END_TEST

// The inner loop writes through an address that the outer one makes anew on each of its runs.
START_TEST(nested_loops_over_fresh_memory_settle)
{
    const Graph *graph =
        host_graph_of("void f(int n) { for (int i = 0; i < n; i++) { int *p; cudaMallocHost(&p, 8);"
                      "for (int j = 0; j < n; j++) p[0] += j; } }");
    ck_assert_uint_eq(graph->loops.count, 2);
}
END_TEST

START_TEST(a_template_is_checked_through_its_instantiations_or_else_itself)
{
    static const char kernel[] = "template <int N> __global__ void k() { __syncthreads(); }\n";
    ck_assert(device_graph_of(kernel)->function->is_pattern);
    ck_assert(!device_graph_of(text_format(test_arena(), "%stemplate __global__ void k<1>();", kernel))
                   ->function->is_pattern);
    UnitGraphs *specialized = graphs_of(
        text_format(test_arena(), "%stemplate <> __global__ void k<1>() { __syncthreads(); }", kernel));
    ck_assert_uint_eq(unit_graphs_on_device(specialized).count, 2);
}
END_TEST

START_TEST(the_dump_shows_values_effects_and_edges)
{
    put_file("k.cu", "__global__ void k(int *out, int n)\n{\n    for (int i = threadIdx.x; i < n; i += 32)\n "
                     "       out[i] = __syncthreads_or(i);\n}\n"
                     "void run(int *out) { k<<<1, 32>>>(out, 64); }\n");
    assert_snapshot("dump.txt", run_tpcheck("--no-toolkit --dump-ir k.cu").out);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, types_survive_each_construct_of_an_open_template, 0, COUNT_OF(open_routes));
    tcase_add_loop_test(tests, values_survive_each_construct, 0, COUNT_OF(routes));
    tcase_add_test(tests, only_what_a_loop_changes_gets_a_phi);
    tcase_add_loop_test(tests, each_form_of_for_counts_up_to_its_bound, 0, 6);
    tcase_add_test(tests, a_branch_dominates_its_arms_and_its_join_follows_it);
    tcase_add_test(tests, a_trap_becomes_an_assumption);
    tcase_add_test(tests, an_inlined_barrier_keeps_its_call_chain);
    tcase_add_test(tests, recursion_stays_a_call);
    tcase_add_test(tests, a_jump_into_a_loop_is_followed_unless_barriers_would_be_copied);
    tcase_add_test(tests, short_host_loops_are_unrolled_and_long_ones_are_not);
    tcase_add_test(tests, nested_loops_over_fresh_memory_settle);
    tcase_add_test(tests, a_template_is_checked_through_its_instantiations_or_else_itself);
    tcase_add_test(tests, the_dump_shows_values_effects_and_edges);
}
