// Finding the toolkit and the included files, and the flags' effect on a parse.
#include <stdlib.h>

#include "frontend/toolkit.h"
#include "support/path.h"
#include "support/text.h"
#include "tests/harness/parsing.h"

static const char *in_folder(const char *name)
{
    return path_join(test_arena(), test_folder(), name);
}

static void put_toolkit(const char *include_folder, int version)
{
    Arena *arena = test_arena();
    put_file(path_join(arena, include_folder, "cuda_runtime.h"), "");
    put_file(path_join(arena, include_folder, "crt/host_defines.h"), "");
    put_file(path_join(arena, include_folder, "cuda.h"),
             text_format(arena, "#define CUDA_VERSION %d\n", version));
}

// On a machine with no C++ headers a toolkit is named only in the notice.
static const char *found_toolkit(const char *requested)
{
    const char *error = NULL, *notice = NULL, *root = toolkit_find(test_arena(), requested, &error, &notice);
    return root ? root : notice ? notice : error;
}

START_TEST(finds_the_toolkit_in_order)
{
    put_toolkit("on-path/include", 12040);
    put_toolkit("home/targets/x86_64-linux/include", 12040);
    put_toolkit("asked/include", 13000);
    put_file("on-path/bin/nvcc", "");
    setenv("PATH", in_folder("on-path/bin"), 1);
    setenv("CUDA_PATH", in_folder("gone"), 1);
    unsetenv("CUDA_HOME");
    ASSERT_HAS(found_toolkit(NULL), in_folder("on-path"));
    setenv("CUDA_HOME", in_folder("home"), 1);
    ASSERT_HAS(found_toolkit(NULL), in_folder("home"));
    ASSERT_HAS(found_toolkit("asked"), in_folder("asked"));
    ck_assert_int_eq(toolkit_version(test_arena(), "asked"), 13000);
}
END_TEST

START_TEST(says_why_a_toolkit_cannot_serve)
{
    put_toolkit("old/include", 10020);
    ASSERT_HAS(found_toolkit("old"), "older than CUDA 11");
    ASSERT_HAS(found_toolkit("nowhere"), "is not a CUDA toolkit");
}
END_TEST

START_TEST(falls_back_from_an_incomplete_toolkit)
{
    put_toolkit("part/include", 12040);
    put_file("part/include/cuda_runtime.h", "#include <another_package.h>\n");
    put_file("main.cu", "__global__ void k() { __syncthreads(); }\n");
    ParseRequest request = request_for("main.cu", "");
    request.toolkit = in_folder("part");
    request.cache_directory = in_folder("cache");
    Parsed parsed = parse_request(request);
    ASSERT_HAS(parsed.problems, "using built-in headers");
    ck_assert_uint_eq(parsed.report.problems.count, 1);
    ck_assert_int_eq(parsed.sites.items[0].outcome, OUTCOME_CHECKED);
}
END_TEST

START_TEST(takes_the_nearest_header_with_that_ending)
{
    put_file("lib/size.h", "#define SIZE 1\n");
    put_file("app/include/deep/lib/size.h", "#define SIZE 2\n");
    put_file("app/include/lib/size.h", "#define SIZE 3\n#include \"../../far/away.h\"\n");
    put_file("app/src/mylib/size.h", "#define SIZE 4\n");
    put_file("other/far/away.h", "#define AWAY 5\n");
    put_file("app/src/main.cu", "#include <lib/size.h>\nstatic_assert(SIZE == 3 && AWAY == 5);\n");
    Parsed parsed = parse_request(request_for("app/src/main.cu", ""));
    ck_assert_str_eq(parsed.problems, "");
    ck_assert_int_eq(parsed.report.parse_count, 1);
    ck_assert(string_list_contains(&parsed.report.include_folders, in_folder("app/include")));
    ck_assert(string_list_contains(&parsed.report.user_files, in_folder("other/far/away.h")));
    ck_assert(string_list_contains(&parsed.report.searched_names, "lib/size.h"));
}
END_TEST

START_TEST(prefers_flags_and_system_headers_to_the_repository)
{
    put_file("near/size.h", "#error the search came before the flag\n");
    put_file("near/stdio.h", "#error the search came before the standard library\n");
    put_file("a/b/size.h", "");
    put_file("main.cu", "#include \"size.h\"\n#include <stdio.h>\n");
    Parsed parsed =
        parse_request(request_for("main.cu", text_format(test_arena(), "-I '%s'", in_folder("a/b"))));
    ck_assert_str_eq(parsed.problems, "");
    ck_assert(string_list_contains(&parsed.report.absent_paths, in_folder("size.h")));
}
END_TEST

START_TEST(finds_an_include_that_only_clang_sees)
{
    put_bytes("lib/wide.h", "\xFF\xFEi\0n\0t\0 \0w\0;\0", 14);
    Parsed parsed =
        parse_text("#define AT_LEAST(n) (n < 2)\n#if AT_LEAST(1)\n#include \"wide.h\"\n#endif\nint x = w;\n");
    ck_assert_str_eq(parsed.problems, "");
}
END_TEST

START_TEST(carries_on_after_a_missing_include)
{
    Parsed parsed =
        parse_text("#include \"gone.h\"\n#include \"main.cu.h\"\nstatic_assert(1 == 2, \"later\");\n");
    ASSERT_HAS(parsed.problems, "1: 'gone.h' file not found");
    ASSERT_HAS(parsed.problems, "later");
    ck_assert_int_eq(parsed.report.problems.items[0].kind, PROBLEM_MISSING_INCLUDE);
}
END_TEST

START_TEST(survives_recursive_includes)
{
    put_file("a.h", "#include \"b.h\"\n");
    put_file("b.h", "#include \"a.h\"\n");
    Parsed parsed = parse_text("#include \"a.h\"\n__global__ void k() { __syncthreads(); }\n");
    ASSERT_HAS(parsed.problems, "nested too deeply");
}
END_TEST

START_TEST(a_header_may_lead_back_to_itself)
{
    put_file("part.cuh", "#pragma once\n#include \"whole.cuh\"\n");
    put_file("whole.cuh", "#pragma once\n#include \"part.cuh\"\n__global__ void k() { __syncthreads(); }\n");
    Parsed parsed = parse_request(request_for("whole.cuh", ""));
    ck_assert_str_eq(parsed.problems, "");
    ck_assert_int_eq(parsed.sites.items[0].outcome, OUTCOME_CHECKED);
}
END_TEST

START_TEST(the_environment_adds_no_headers)
{
    put_file("site/vector", "#error from the environment\n");
    put_file("main.cu", "#include <vector>\n");
    setenv("CPATH", in_folder("site"), 1);
    ParseRequest request = request_for("main.cu", "");
    request.cache_directory = NULL;
    ck_assert_str_eq(parse_request(request).problems, "");
}
END_TEST

START_TEST(applies_flags)
{
    put_file("first.h", "constexpr int first = N;\n");
    put_file(
        "main.cu",
        "static_assert(first == 4 && TWICE(2) == 4 && ON && __CUDA_ARCH__ == 750 && __cplusplus > 201703);\n"
        "#if defined OFF || !defined __NVCC__ || __CUDACC_VER_MAJOR__ < 12\n#error\n#endif\n");
    ParseRequest request =
        request_for("main.cu", "-DN=4 '-DTWICE(x)=2*x' -D ON -DOFF -UOFF -std=c++20 -include first.h");
    request.architecture = "sm_75";
    ck_assert_str_eq(parse_request(request).problems, "");
}
END_TEST

START_TEST(takes_an_architecture_that_libclang_lacks)
{
    put_file("main.cu", "static_assert(__CUDA_ARCH__ == 9910 && __CUDA_ARCH_FAMILY_SPECIFIC__ == 9910);\n"
                        "#ifdef __CUDA_ARCH_SPECIFIC__\n#error\n#endif\n");
    ParseRequest request = request_for("main.cu", "");
    request.architecture = "sm_991f";
    ck_assert_str_eq(parse_request(request).problems, "");
}
END_TEST

START_TEST(takes_a_vendored_cutlass_for_a_library)
{
    put_file("vendor/cutlass/include/cutlass/cutlass.h",
             "#pragma once\n__device__ inline void meet() { __syncthreads(); }\n");
    put_file("vendor/cutlass/include/cutlass/numeric_types.h", "");
    put_file("main.cu", "#include <cutlass/cutlass.h>\n__global__ void k() { meet(); }\n");
    Parsed parsed = parse_request(request_for("main.cu", ""));
    ck_assert_str_eq(parsed.problems, "");
    ck_assert_uint_eq(parsed.report.user_files.count, 1);
    put_file("vendor/cutlass/test.cu", "#include <cutlass/cutlass.h>\n");
    // Its headers alone, in a project's include folder, do not make that project CUTLASS.
    ck_assert_uint_eq(parse_request(request_for("vendor/cutlass/test.cu", "")).report.user_files.count, 1);
    put_file("vendor/cutlass/tools/util/include/cutlass/util/helper.h", "");
    ck_assert_uint_eq(parse_request(request_for("vendor/cutlass/test.cu", "")).report.user_files.count, 2);
}
END_TEST

START_TEST(hides_the_architecture_in_the_host_pass)
{
    put_file("main.cu", "#ifdef __CUDA_ARCH__\n#error\n#endif\n");
    ParseRequest request = request_for("main.cu", "");
    request.is_host_pass = true;
    ck_assert_str_eq(parse_request(request).problems, "");
}
END_TEST

START_TEST(notices_newer_and_older_languages)
{
    ck_assert_str_eq(parse_text("template <class T> concept Small = sizeof(T) < 4;\n").problems, "");
    put_file("old.c", "void f(float *restrict p) { register int i = 0; typeof(i) j = i; p[j] = 0; }\n");
    ck_assert_str_eq(parse_request(request_for("old.c", "-std=c99")).problems, "");
}
END_TEST

START_TEST(a_header_under_hips_macro_is_found_before_the_first_parse)
{
    put_file("deep/tools/warp.cuh", "enum { LANES = 32 };\n");
    Parsed parsed =
        parse_text("#include <hip/hip_runtime.h>\n#ifdef __HIPCC__\n#include \"tools/warp.cuh\"\n#endif\n"
                   "__global__ void k(int *p) { p[threadIdx.x % LANES] = 0; }\n");
    assert_no_errors(parsed);
    ck_assert_int_eq(parsed.report.parse_count, 1);
}
END_TEST

START_TEST(headers_under_a_demanded_macro_cost_no_parse_each)
{
    put_file("deep/tools/outer.h", "#include \"tools/middle.h\"\n");
    put_file("deep/tools/middle.h", "#include \"tools/inner.h\"\n");
    put_file("deep/tools/inner.h", "enum { LANES = 32 };\n");
    Parsed parsed = parse_text("#if !HAVE_GPU\n#error configure it first\n#endif\n"
                               "#if HAVE_GPU\n#include \"tools/outer.h\"\n#endif\n"
                               "__global__ void k(int *p) { p[threadIdx.x % LANES] = 0; }\n");
    assert_no_errors(parsed);
    ck_assert_int_eq(parsed.report.parse_count, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, headers_under_a_demanded_macro_cost_no_parse_each);
    tcase_add_test(tests, a_header_under_hips_macro_is_found_before_the_first_parse);
    tcase_add_test(tests, finds_the_toolkit_in_order);
    tcase_add_test(tests, says_why_a_toolkit_cannot_serve);
    tcase_add_test(tests, falls_back_from_an_incomplete_toolkit);
    tcase_add_test(tests, takes_the_nearest_header_with_that_ending);
    tcase_add_test(tests, prefers_flags_and_system_headers_to_the_repository);
    tcase_add_test(tests, finds_an_include_that_only_clang_sees);
    tcase_add_test(tests, carries_on_after_a_missing_include);
    tcase_add_test(tests, survives_recursive_includes);
    tcase_add_test(tests, a_header_may_lead_back_to_itself);
    tcase_add_test(tests, the_environment_adds_no_headers);
    tcase_add_test(tests, applies_flags);
    tcase_add_test(tests, takes_an_architecture_that_libclang_lacks);
    tcase_add_test(tests, takes_a_vendored_cutlass_for_a_library);
    tcase_add_test(tests, hides_the_architecture_in_the_host_pass);
    tcase_add_test(tests, notices_newer_and_older_languages);
}
