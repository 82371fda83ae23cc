// Compile databases: those that CMake, Ninja and bear write on this machine, and those that are broken.
#include <stdio.h>
#include <unistd.h>

#include "support/path.h"
#include "support/subprocess.h"
#include "support/text.h"
#include "tests/harness/program.h"
#include "tests/harness/samples.h"

// The bug shows only with the build's include folder, macros and architecture. The search of the repository
// would find the other choice.h, which is nearer.
static void put_project(void)
{
    put_file("the headers/choice.h", "#if LEVEL == 2 && __CUDA_ARCH__ == 800 && defined(TEXT)\n" DIVERGENT
                                     "#else\n" UNIFORM "#endif\n");
    put_file("src/decoy/choice.h", UNIFORM);
    put_file("src/kernel.cuh", "#include \"choice.h\"\n" CONDITIONAL_KERNEL);
    put_file("src/a.cu", "#include \"kernel.cuh\"\n");
    put_file("src/plain.cpp", "int plain() { return 0; }\n");
}

static void assert_flags_arrive(void)
{
    Run run = run_tpcheck("--no-toolkit -p build");
    ASSERT_STATUS(run, 1);
    ASSERT_HAS(run.errors, "1 warning; checked 1 of 1 barrier and 1 of 1 kernel in 1 file\n");
    ASSERT_STATUS(run_tpcheck("--no-toolkit src/kernel.cuh"), 1);
    ASSERT_STATUS(run_tpcheck("--no-toolkit --no-database src/a.cu"), 0);
}

START_TEST(cmake_writes_one_that_works)
{
    put_project();
    put_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CUDA_ARCHITECTURES 75 80)\n"
                               "project(sample CXX CUDA)\nadd_library(sample src/a.cu src/plain.cpp)\n"
                               "target_include_directories(sample PRIVATE \"the headers\")\n"
                               "target_compile_definitions(sample PRIVATE LEVEL=2 TEXT=\"a b\")\n");
    const char *generator = _i ? "Ninja" : "Unix Makefiles";
    ASSERT_STATUS(run_line(text_format(
                      test_arena(), "cmake -B build -G '%s' -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", generator)),
                  0);
    assert_flags_arrive();
    if (_i) {
        put_file("build/compile_commands.json", run_line("ninja -C build -t compdb").out);
        assert_flags_arrive();
    }
}
END_TEST

START_TEST(bear_writes_one_that_works)
{
    put_project();
    put_file("build/keep", "");
    ASSERT_STATUS(run_line("bear --output build/compile_commands.json -- nvcc -I'the headers' -DLEVEL=2,TEXT "
                           "-arch=sm_80 -c src/a.cu -o build/a.o"),
                  0);
    assert_flags_arrive();
}
END_TEST

static void put_database(const char *entries)
{
    put_file("build/compile_commands.json", text_format(test_arena(), "[\n%s\n]\n", entries));
}

#define ENTRY(file, command) "{\"directory\": \"..\", \"file\": \"" file "\", \"command\": \"" command "\"}"
#define FLAGS "-I'the headers' -DLEVEL=2 -DTEXT "

START_TEST(option_files_launchers_and_clang_are_understood)
{
    put_project();
    put_file("flags.rsp", FLAGS);
    put_database(ENTRY(
        "src/a.cu",
        "sccache nvcc --options-file flags.rsp "
        "-gencode=arch=compute_80,code=sm_80 -c src/a.cu") ",\n" ENTRY("all",
                                                                       "") ",\n" ENTRY("src/plain.cpp",
                                                                                       "c++ -c "
                                                                                       "src/plain.cpp"));
    assert_flags_arrive();
    put_file("flags.rsp", "");
    ASSERT_STATUS(run_tpcheck("--no-toolkit -p build"), 0);
    put_database(ENTRY("src/a.cu", "clang++ -x cuda --cuda-gpu-arch=sm_80 " FLAGS "-c src/a.cu"));
    assert_flags_arrive();
}
END_TEST

START_TEST(a_header_borrows_from_its_includer_and_each_build_of_a_file_counts)
{
    put_project();
    put_file("src/0.cu", "");
    put_database(ENTRY("src/0.cu", "nvcc -c src/0.cu") ",\n" ENTRY("src/a.cu",
                                                                   "nvcc " FLAGS "-arch=sm_80 -c src/a.cu"));
    ASSERT_STATUS(run_tpcheck("--no-toolkit src/kernel.cuh"), 1);
    put_database(ENTRY("src/a.cu", "nvcc -c src/a.cu") ",\n" ENTRY("src/a.cu",
                                                                   "nvcc " FLAGS "-arch=sm_80 -c src/a.cu"));
    ASSERT_HAS(run_tpcheck("--no-toolkit").errors,
               "1 warning; checked 1 of 1 barrier and 1 of 1 kernel in 1 file\n");
}
END_TEST

START_TEST(one_command_stands_for_a_database)
{
    put_project();
    ASSERT_STATUS(run_tpcheck("--no-toolkit -- ccache nvcc " FLAGS "-arch=sm_80 -x cu -c src/a.cu -o a.cu.o"),
                  1);
    ASSERT_STATUS(run_tpcheck("--no-toolkit src/a.cu -- " FLAGS "-arch=sm_80"), 1);
    ASSERT_STATUS(run_tpcheck("--no-toolkit -- nvcc --version"), 2);
}
END_TEST

START_TEST(a_broken_one_gets_its_place_and_files_are_still_checked)
{
    put_file("a.cu", BUGGY_KERNEL("kernel"));
    const char *const cases[][2] = {
        {ENTRY("a.cu", "nvcc a.cu") "\n" ENTRY("b.cu", "nvcc b.cu"),
         "compile_commands.json:3:1: error: the compile database is not valid JSON"},
        {ENTRY("a.cu", "nvcc a.cu") ",\n\n{\"file\": \"b.cu\"}",
         "compile_commands.json:4: error: entry 2 of the compile database has no \"directory\""},
        {ENTRY("a.cu", "nvcc -optf gone.rsp a.cu"),
         "a.cu: error: checked without some of its flags: cannot read the option file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_database(cases[i][0]);
        Run run = run_tpcheck("--no-toolkit a.cu");
        ASSERT_STATUS(run, 2);
        ASSERT_HAS(run.errors, cases[i][1]);
        ASSERT_HAS(run.out, "[divergent-barrier]");
    }
}
END_TEST

static bool has_program(const char *name)
{
    Arena *arena = arena_create();
    const char *words[] = {name, "--version"};
    pid_t process = subprocess_start(arena, &(Subprocess){{words, 2, 2}, NULL, "/dev/null", "/dev/null"});
    arena_destroy(arena);
    bool is_there = process > 0 && subprocess_wait(process) == 0;
    if (!is_there)
        printf("skipped: the tests that need %s\n", name);
    return is_there;
}

START_TEST(paths_resolve_alike_when_folders_are_remembered)
{
    static const char *const names[] = {
        "real/a.cu",      "link/a.cu",   "link/same.cu",   "link/../real/a.cu", "link/absent.cu",
        "real/./deep/..", "real//deep/", "link/deep/b.cu", "link/a.cu",         "/",
        "absent/../real"};
    put_file("real/a.cu", "");
    put_file("real/deep/b.cu", "");
    ck_assert(symlink("real", "link") == 0 && symlink("a.cu", "real/same.cu") == 0);
    Map known = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_str_eq(path_resolve_among(test_arena(), &known, test_folder(), names[i]),
                         path_resolve(test_arena(), test_folder(), names[i]));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, paths_resolve_alike_when_folders_are_remembered);
    tcase_add_test(tests, option_files_launchers_and_clang_are_understood);
    tcase_add_test(tests, a_header_borrows_from_its_includer_and_each_build_of_a_file_counts);
    tcase_add_test(tests, one_command_stands_for_a_database);
    tcase_add_test(tests, a_broken_one_gets_its_place_and_files_are_still_checked);
    if (has_program("nvcc")) {
        tcase_add_loop_test(tests, cmake_writes_one_that_works, !has_program("make"),
                            1 + has_program("ninja"));
        if (has_program("bear"))
            tcase_add_test(tests, bear_writes_one_that_works);
    }
}
