// The cache of precompiled headers and of repairs: it is shared, and it never changes a result.
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/files.h"
#include "support/path.h"
#include "support/text.h"
#include "tests/harness/parsing.h"

static Parsed parse_cached(const char *text, const char *flags)
{
    if (text)
        put_file("main.cu", text);
    ParseRequest request = request_for("main.cu", flags);
    request.cache_directory = path_join(test_arena(), test_folder(), "cache");
    return parse_request(request);
}

static StringList cached(const char *extension)
{
    StringList names = {0}, paths = {0};
    folder_list(test_arena(), "cache/headers", &names);
    FOR_EACH (name, names)
        if (text_ends_with(*name, extension))
            VECTOR_PUSH(test_arena(), paths, path_join(test_arena(), "cache/headers", *name));
    return paths;
}

static const char *library_flag(void)
{
    return text_format(test_arena(), "'-isystem%s/installed'", test_folder());
}

START_TEST(files_share_headers_whatever_their_order_and_route)
{
    put_file("common.h", "#ifndef _COMMON_H\n#define _COMMON_H\n#include <vector>\n#ifdef HIP\n#include "
                         "<map>\n#endif\n#endif\nint after;\n");
    assert_no_errors(
        parse_cached("#include <string>\n#include \"common.h\"\nstd::vector<std::string> v;\n", ""));
    ck_assert_uint_eq(cached(".pch").count, 2);
    assert_no_errors(parse_cached(
        "#include <vector>\n#include <stdio.h>\n#include <string>\nstd::string s;\n", "-DMINE=1"));
    ck_assert_uint_eq(cached(".pch").count, 2);
}
END_TEST

START_TEST(a_header_that_a_shared_layer_holds_needs_no_layer_more)
{
    ParseRequest request = request_for("main.cu", "");
    request.cache_directory = path_join(test_arena(), test_folder(), "cache");
    request.toolkit = installed_toolkit(test_arena());
    put_file("main.cu", "#include <iostream>\n");
    assert_no_errors(parse_request(request));
    size_t count = cached(".pch").count;
    put_file("main.cu", "#include <iostream>\n#include <ios>\nstd::ios::fmtflags flags;\n");
    assert_no_errors(parse_request(request));
    ck_assert_uint_eq(cached(".pch").count, count);
}
END_TEST

START_TEST(a_macro_before_an_include_reaches_the_header)
{
    put_file(
        "installed/boost/width.h",
        "#pragma once\n#ifndef BOOST_WIDTH\n#define BOOST_WIDTH 1\n#endif\nenum { width = BOOST_WIDTH };\n");
    put_file("installed/depth.h", "#pragma once\nenum { depth = DEPTH };\n");
    for (int value = 1; value < 4; value++) {
        const char *text = text_format(test_arena(),
                                       "#define BOOST_WIDTH %d\n#define DEPTH BOOST_WIDTH\n#include "
                                       "<boost/width.h>\n#include <depth.h>\n"
                                       "static_assert(width == %d && depth == BOOST_WIDTH);\n",
                                       value, value);
        ck_assert_str_eq(parse_cached(text, library_flag()).problems, "");
    }
    ck_assert_str_eq(
        parse_cached("#include <boost/width.h>\nstatic_assert(width == 1);\n", library_flag()).problems, "");
}
END_TEST

START_TEST(an_edited_system_header_is_read_again)
{
    put_file("installed/boost/width.h", "#pragma once\nenum { width = 1 };\n");
    ck_assert_str_eq(
        parse_cached("#include <boost/width.h>\nstatic_assert(width == 1);\n", library_flag()).problems, "");
    put_file("installed/boost/width.h", "#pragma once\nenum { width = 20 };\n");
    Parsed parsed = parse_cached(NULL, library_flag());
    ASSERT_HAS(parsed.problems, "static assertion failed");
    ck_assert(string_list_contains(&parsed.report.system_files,
                                   path_join(test_arena(), test_folder(), "installed/boost/width.h")));
}
END_TEST

#define NEEDS_REPAIR                                                                                         \
    "#include <vector>\nstd::vector<int> v;\n__global__ void k(Grid g) { if (g.size > LIMIT) "               \
    "__syncthreads(); }\n"

START_TEST(damage_only_costs_time)
{
    static const char *const extensions[] = {".pch", ".inputs", ".repairs"};
    Parsed first = parse_cached(NEEDS_REPAIR, "");
    StringList paths = cached(extensions[_i]);
    ck_assert_uint_gt(paths.count, 0);
    for (int truncates = 0; truncates < 2; truncates++) {
        paths = cached(extensions[_i]);
        FOR_EACH (path, paths) {
            size_t size = 0;
            char *bytes = file_read(test_arena(), *path, &size);
            memset(bytes + size / 2, 'x', size / 4);
            put_bytes(*path, bytes, truncates ? size / 2 : size);
        }
        Parsed again = parse_cached(NULL, "");
        ck_assert_str_eq(again.problems, "");
        ck_assert_str_eq(again.invented, first.invented);
    }
}
END_TEST

START_TEST(a_cache_that_cannot_be_written_only_costs_time)
{
    put_file("cache", "a file, where a folder should be");
    assert_no_errors(parse_cached(NEEDS_REPAIR, ""));
}
END_TEST

START_TEST(processes_build_one_header_between_them)
{
    put_file("main.cu", NEEDS_REPAIR);
    enum { PROCESSES = 3 };
    for (int i = 0; i < PROCESSES; i++)
        if (fork() == 0)
            _exit(parse_cached(NULL, "").report.problems.count != 0);
    for (int i = 0, status = 0; i < PROCESSES; i++) {
        ck_assert_int_gt(wait(&status), 0);
        ck_assert_int_eq(status, 0);
    }
    ck_assert_uint_eq(cached(".pch").count, 2);
}
END_TEST

START_TEST(an_edit_costs_one_parse)
{
    Parsed first = parse_cached(NEEDS_REPAIR, "");
    ck_assert_int_gt(first.report.parse_count, 1);
    Parsed edited =
        parse_cached("// A new line.\n" NEEDS_REPAIR "__global__ void other() { __syncthreads(); }\n", "");
    ck_assert_int_eq(edited.report.parse_count, 1);
    ck_assert_str_eq(edited.invented, first.invented);
}
END_TEST

static const char *const edits[] = {
    "#define LIMIT 4\n" NEEDS_REPAIR,
    "struct Grid { int size; };\n" NEEDS_REPAIR,
    NEEDS_REPAIR "__device__ int more() { return OTHER; }\n",
    "#include <vector>\n__global__ void k(Grid g) { if (g.size) __syncthreads(); }\n",
};

START_TEST(remembered_repairs_give_way_to_an_edit)
{
    parse_cached(NEEDS_REPAIR, "");
    Parsed warm = parse_cached(edits[_i], "");
    ParseRequest request = request_for("main.cu", "");
    request.cache_directory = NULL;
    Parsed cold = parse_request(request);
    ck_assert_str_eq(warm.problems, cold.problems);
    ck_assert_str_eq(warm.invented, cold.invented);
}
END_TEST

START_TEST(files_that_instantiate_one_header_share_its_repairs)
{
    Text header = {.arena = test_arena()};
    text_append(&header, "#include \"absent.h\"\n");
    for (int i = 0; i < 20; i++)
        text_append(
            &header,
            "template <class T> __global__ void k%d(lib::View<T> v) { v.at(ROW) = 1; __syncthreads(); }\n",
            i);
    put_file("kernels.h", text_string(&header));
    put_file("other.cu",
             "#include \"kernels.h\"\ntemplate <class T> void run() {}\ntemplate void run<int>();\n");
    Parsed alone = parse_request(request_for("other.cu", ""));
    parse_cached("#include \"kernels.h\"\n", "");
    ParseRequest request = request_for("other.cu", "");
    request.cache_directory = path_join(test_arena(), test_folder(), "cache");
    Parsed second = parse_request(request);
    ck_assert_int_lt(second.report.parse_count, alone.report.parse_count);
    ck_assert_str_eq(second.invented, alone.invented);
    ck_assert_str_eq(second.problems, alone.problems);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, files_share_headers_whatever_their_order_and_route);
    Arena *arena = arena_create();
    if (installed_toolkit(arena))
        tcase_add_test(tests, a_header_that_a_shared_layer_holds_needs_no_layer_more);
    else
        puts("skipped a_header_that_a_shared_layer_holds_needs_no_layer_more: no CUDA toolkit is installed");
    arena_destroy(arena);
    tcase_add_test(tests, a_macro_before_an_include_reaches_the_header);
    tcase_add_test(tests, an_edited_system_header_is_read_again);
    tcase_add_loop_test(tests, damage_only_costs_time, 0, 3);
    tcase_add_test(tests, a_cache_that_cannot_be_written_only_costs_time);
    tcase_add_test(tests, processes_build_one_header_between_them);
    tcase_add_test(tests, an_edit_costs_one_parse);
    tcase_add_test(tests, files_that_instantiate_one_header_share_its_repairs);
    tcase_add_loop_test(tests, remembered_repairs_give_way_to_an_edit, 0, COUNT_OF(edits));
}
