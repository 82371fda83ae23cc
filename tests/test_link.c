// Storing lowered code, outlining files, and the index's choice of files to read.
#include <clang-c/Index.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/unit_graphs.h"
#include "frontend/clang_text.h"
#include "frontend/libclang.h"
#include "frontend/lower.h"
#include "link/index.h"
#include "link/module_record.h"
#include "tests/harness/program.h"

typedef struct {
    const char *structure; // the outermost, which holds the member by value
    size_t offset;
    StringList *seen;
} MemberWalk;

static void check_structure(CXType type, StringList *seen);

static enum CXVisitorResult check_member(CXCursor field, CXClientData data)
{
    MemberWalk walk = *(MemberWalk *)data;
    walk.offset += (size_t)clang_Cursor_getOffsetOfField(field) / 8;
    CXType type = clang_getCanonicalType(clang_getCursorType(field));
    while (type.kind == CXType_ConstantArray)
        type = clang_getArrayElementType(type);
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, check_member, &walk);
    if (type.kind != CXType_Pointer)
        return CXVisit_Continue;
    const char *name = clang_text(test_arena(), clang_getCursorSpelling(field));
    ck_assert_msg(module_record_follows(walk.structure, walk.offset),
                  "link/module_record.c needs a row for the pointer '%s', at byte %zu of %s", name,
                  walk.offset, walk.structure);
    while (type.kind == CXType_Pointer)
        type = clang_getPointeeType(type);
    if (type.kind == CXType_Record)
        check_structure(type, walk.seen);
    return CXVisit_Continue;
}

static void check_structure(CXType type, StringList *seen)
{
    const char *name = clang_text(test_arena(), clang_getCursorSpelling(clang_getTypeDeclaration(type)));
    // The sites are for the audit, which is over before a module is stored.
    if (string_list_contains(seen, name) || text_equal(name, "LoweredSite"))
        return;
    VECTOR_PUSH(test_arena(), *seen, name);
    clang_Type_visitFields(type, check_member, &(MemberWalk){name, 0, seen});
}

static enum CXChildVisitResult check_variable(CXCursor cursor, CXCursor parent, CXClientData seen)
{
    (void)parent;
    if (cursor.kind == CXCursor_VarDecl && clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        check_structure(clang_getCanonicalType(clang_getCursorType(cursor)), seen);
    return CXChildVisit_Continue;
}

START_TEST(every_pointer_of_a_module_is_stored)
{
    put_file("module.c", "#include \"ir/code.h\"\nModule module;\n");
    const char *arguments[] = {"-I" SOURCE_DIRECTORY "/analyzer", "-resource-dir",
                               libclang_resource_folder(test_arena())};
    CXIndex index = clang_createIndex(0, 1);
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, "module.c", arguments, COUNT_OF(arguments), NULL, 0, 0);
    ck_assert(unit && !clang_getNumDiagnostics(unit));
    StringList seen = {0};
    clang_visitChildren(clang_getTranslationUnitCursor(unit), check_variable, &seen);
    ck_assert(string_list_contains(&seen, "Passing") && string_list_contains(&seen, "Variable"));
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
}
END_TEST

static const char *dump_of(const Module *module)
{
    FILE *stream = fopen("dump.txt", "we");
    ck_assert_ptr_nonnull(stream);
    unit_graphs_print(unit_graphs_create(test_arena(), module), stream);
    fclose(stream);
    return get_file("dump.txt");
}

START_TEST(a_stored_module_gives_the_same_graphs)
{
    put_file("a.cu",
             "struct Shape { int rows, sizes[4]; };\n__device__ int total;\nvoid unseen(float *, Shape &);\n"
             "template <int N> __global__ void k(float *p, Shape s) {\n  __shared__ float tile[N];\n"
             "  auto put = [&](int i) { tile[i] = p[i - 7]; };\n"
             "  for (int i = threadIdx.x; i < s.rows; i += N) { put(i); __syncthreads(); }\n"
             "  atomicAdd(&total, __shfl_down_sync(~0u, s.sizes[1], 1)); }\n"
             "void run(float *p, float *h, cudaStream_t q) { Shape s{-3}; unseen(p, s);\n"
             "  k<64><<<2, 64, 0, q>>>(p, s); cudaMemcpyAsync(h, p, 8, cudaMemcpyDeviceToHost, q); }\n");
    Arena *first = arena_create();
    const char *error = NULL;
    ParsedUnit *unit =
        parse_unit(first, &(ParseRequest){.path = text_format(first, "%s/a.cu", test_folder())}, &error);
    ck_assert_msg(unit != NULL, "%s", error);
    Module *module = lower_unit(first, unit, NULL);
    parse_release(unit);
    const char *before = dump_of(module);
    Record writer = record_writer(test_arena());
    module_store(&writer, module);
    arena_destroy(first);

    Record reader = record_reader(test_arena(), writer.written.bytes, writer.written.length);
    StoredModule *stored = stored_module_open(&reader);
    ck_assert_ptr_nonnull(stored);
    const Module *part = stored_module_part(stored, "run");
    ck_assert_uint_eq(part->functions.count, 1);
    ck_assert_uint_gt(part->functions.items[0]->instructions.count, 0);
    ck_assert_uint_eq(stored_module_part(stored, "unseen")->functions.count, 0);
    ASSERT_HAS(before, "tile");
    ck_assert(text_equal(dump_of(stored_module_whole(stored)), before));
    reader = record_reader(test_arena(), writer.written.bytes, writer.written.length / 2);
    ck_assert_ptr_null(stored_module_open(&reader));
}
END_TEST

static Outline outline(const char *text)
{
    return outline_of_text(test_arena(), text, strlen(text));
}

START_TEST(an_outline_tells_cuda_from_talk_of_it)
{
    static const char *const cuda[] = {"cudaMemcpyAsync (a, b);",
                                       "cuMemAlloc(&p, 4);",
                                       "k<<<1, 2>>>();",
                                       "thrust::sort(a, b);",
                                       "void f() { hipMemcpy(a, b); }",
                                       "#define WAIT() cudaDeviceSynchronize()"};
    for (size_t i = 0; i < COUNT_OF(cuda); i++)
        ck_assert_msg(outline(cuda[i]).mentions_cuda, "%s", cuda[i]);
    ck_assert(
        !outline("// cudaMalloc(p)\nint current(void); int use_cuda; barracudaSwim(\"<<<\");\n<<<<<<< HEAD")
             .mentions_cuda);
    Outline program = outline("#include <a.h>\n# include \"b/c.cu\"\n/* #include \"d.h\" */ int main() {}");
    ck_assert(program.has_main && program.includes.count == 2);
    ck_assert_str_eq(program.includes.items[1], "b/c.cu");
}
END_TEST

static const struct {
    const char *text;
    bool is_exported;
} definitions[] = {
    {"void f() {}", true},
    {"namespace a { extern \"C\" { int f(int x = g()) { return x; } } }", true},
    {"template <class T, int N = (1 > 0)> __global__ void __launch_bounds__(N) f(T t) {}", true},
    {"INSTANTIATE(float) INSTANTIATE(int)\nstruct S *A<T>::f() const noexcept(true) {}", true},
    {"f::f(int n) : a{n}, b(n) {}", true},
    {"bool f::operator()(int n) {}", true},
    {"void g() {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n  }\n}\nvoid f() {}", true},
    {"int table[] = {1, 2}; enum class E : int { A }; auto h = [](int) {}; void f() {}", true},
    {"static void f() {}", false},
    {"namespace { void f() {} }", false},
    {"class EXPORT A : public B<int> { public: void f() {} };", false},
    {"DEFINE_KERNEL(f, int N) {}", false},
    {"#define f(x) g(x)", false},
};

START_TEST(an_outline_finds_definitions)
{
    const OutlinedDefinition *found = NULL;
    Outline result = outline(definitions[_i].text);
    FOR_EACH (definition, result.definitions)
        found = definition->name == name_hash("f", 1) ? definition : found;
    ck_assert_msg(found && found->is_exported == definitions[_i].is_exported, "%s", definitions[_i].text);
}
END_TEST

// Pairs of a path and its text, up to a NULL.
static SourceIndex *index_of(const char *const *words)
{
    OutlinedFiles files = {0};
    for (; *words; words += 2)
        VECTOR_PUSH(test_arena(), files,
                    (OutlinedFile){words[0], !text_ends_with(words[0], "h"), outline(words[1])});
    return index_create(test_arena(), files);
}

#define INDEX_OF(...) index_of((const char *[]){__VA_ARGS__, NULL})
#define COPY "void get() { cudaMemcpyAsync(a, b, n, kind, s); }"

static const char *definer(SourceIndex *index, const char *unit, const char *name, bool may_overlap)
{
    return index_definer(index, unit, (WantedFunction){.name = name, .may_overlap = may_overlap}).path;
}

START_TEST(a_definition_is_linked_only_if_it_is_unique_or_nearest)
{
    SourceIndex *index = INDEX_OF("/r/a/get.cu", COPY, "/r/a/use.cu", "", "/r/b/get.cu", COPY,
                                  "/r/b/stub.cpp", "void get() {}", "/r/b/use.cu", "", "/r/c/use.cu", "",
                                  "/r/cpu/get.cpp", "void get() {}", "/r/cpu/use.cpp", "");
    ck_assert_pstr_eq(definer(index, "/r/a/use.cu", "ns::get", false), "/r/a/get.cu");
    ck_assert_pstr_eq(definer(index, "/r/b/use.cu", "get", false), "/r/b/get.cu");
    ck_assert_pstr_eq(definer(index, "/r/c/use.cu", "get", false), NULL);
    ck_assert_pstr_eq(definer(index, "/r/cpu/use.cpp", "get", true), NULL);
    index = INDEX_OF("/r/one.cu", COPY "int main() {}", "/r/two.cu", "int main() {}", "/r/x.cu",
                     "void A::put() { cudaMemcpyAsync(a, b, n, kind, s); } void go() { k<<<1, 1>>>(); }");
    ck_assert_pstr_eq(definer(index, "/r/two.cu", "get", false), NULL);
    ck_assert_pstr_eq(definer(index, "/r/two.cu", "B::put", false), NULL);
    ck_assert_pstr_eq(definer(index, "/r/two.cu", "n::A::put", false), "/r/x.cu");
    ck_assert_pstr_eq(definer(index, "/r/two.cu", "go", false), NULL);
    ck_assert_pstr_eq(definer(index, "/r/two.cu", "go", true), "/r/x.cu");
}
END_TEST

static bool allow_all(void *context, const char *path)
{
    (void)context, (void)path;
    return true;
}

START_TEST(includers_are_bounded_and_cover_the_header)
{
    StringList words = split_words("/r/lib/k.cuh '__global__ void common() {} __global__ void rare() {}' "
                                   "/r/lib/launch.h '#include \"k.cuh\"\nvoid go() { rare<<<1, 1>>>(); }' "
                                   "/r/far/away/z.cu '#include <lib/launch.h>\nvoid z() { go(); }' "
                                   "/r/lib/idle.cu '#include \"launch.h\"'");
    for (int i = 0; i < 20; i++) {
        VECTOR_PUSH(test_arena(), words, text_format(test_arena(), "/r/lib/user%d.cu", i));
        VECTOR_PUSH(test_arena(), words, "#include \"k.cuh\"\nvoid f() { common<<<1, 1>>>(); }");
    }
    VECTOR_PUSH(test_arena(), words, NULL);
    StringList chosen = index_includers(index_of(words.items), "/r/lib/k.cuh", (FileFilter){allow_all, NULL});
    ck_assert_uint_le(chosen.count, MOST_INCLUDERS);
    ck_assert(string_list_contains(&chosen, "/r/lib/user0.cu") &&
              string_list_contains(&chosen, "/r/far/away/z.cu"));
    ck_assert(!string_list_contains(&chosen, "/r/lib/idle.cu"));
}
END_TEST

START_TEST(files_of_instantiations_are_taken_from_all_along_their_list)
{
    StringList words = split_words("/r/k.cuh 'template <int N> __global__ void k() {}\n"
                                   "#define CASE(N) template __global__ void k<N>()'");
    for (int i = 10; i < 50; i++) {
        VECTOR_PUSH(test_arena(), words, text_format(test_arena(), "/r/cases/%d.cu", i));
        VECTOR_PUSH(test_arena(), words, text_format(test_arena(), "#include \"../k.cuh\"\nCASE(%d);", i));
    }
    VECTOR_PUSH(test_arena(), words, NULL);
    StringList chosen = index_includers(index_of(words.items), "/r/k.cuh", (FileFilter){allow_all, NULL});
    static const int expected[] = {10, 11, 12, 22, 31, 40};
    ck_assert_uint_eq(chosen.count, COUNT_OF(expected));
    for (size_t i = 0; i < chosen.count; i++)
        ck_assert_str_eq(chosen.items[i], text_format(test_arena(), "/r/cases/%d.cu", expected[i]));
}
END_TEST

START_TEST(the_host_gets_a_pass_only_where_its_code_differs)
{
    static const char checks[] =
        "#ifdef __CUDA_ARCH__\n#define CHECK(x) ((void)0)\n#else\n#define CHECK(x) f(x)\n#endif\n";
    SourceIndex *index =
        INDEX_OF("/r/check.h", checks, "/r/waits.cu",
                 "#include \"check.h\"\nvoid f() { CHECK(cudaStreamSynchronize(s)); }", "/r/plain.cu",
                 "#include \"check.h\"\nvoid f() { CHECK(n > 0); cudaStreamSynchronize(s); }", "/r/inner.cu",
                 "void f() {\n#ifndef __CUDA_ARCH__\ncudaDeviceSynchronize();\n#endif\n}", "/r/newer.cu",
                 "#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700\nvoid f() { k<<<1, 1>>>(); }\n#endif");
    ck_assert(index_needs_host_pass(index, "/r/waits.cu") && index_needs_host_pass(index, "/r/inner.cu"));
    ck_assert(!index_needs_host_pass(index, "/r/plain.cu") && !index_needs_host_pass(index, "/r/newer.cu"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_pointer_of_a_module_is_stored);
    tcase_add_test(tests, a_stored_module_gives_the_same_graphs);
    tcase_add_test(tests, an_outline_tells_cuda_from_talk_of_it);
    tcase_add_loop_test(tests, an_outline_finds_definitions, 0, COUNT_OF(definitions));
    tcase_add_test(tests, a_definition_is_linked_only_if_it_is_unique_or_nearest);
    tcase_add_test(tests, includers_are_bounded_and_cover_the_header);
    tcase_add_test(tests, files_of_instantiations_are_taken_from_all_along_their_list);
    tcase_add_test(tests, the_host_gets_a_pass_only_where_its_code_differs);
}
