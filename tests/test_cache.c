// The cache: a run that uses it gives exactly what a cold one gives, whatever has happened in between.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "project/cache.h"
#include "project/cache_folder.h"
#include "support/files.h"
#include "support/path.h"
#include "support/subprocess.h"
#include "tests/harness/program.h"
#include "tests/harness/samples.h"

#define CHECK "--no-toolkit --format sarif --stats src/a.cu -Ifirst -Isecond "

// The run after a change, which must match a cold one; and the run after that, which must be a hit.
static void assert_after_change(const char *options, int status)
{
    Arena *arena = test_arena();
    Run cold = run_tpcheck(text_format(arena, CHECK "--no-cache %s", options));
    ASSERT_STATUS(cold, status);
    for (int i = 0; i < 2; i++) {
        Run warm = run_tpcheck(text_format(arena, CHECK "--cache-dir ../cache %s", options));
        ASSERT_STATUS(warm, status);
        ck_assert_msg(text_equal(warm.out, cold.out), "the SARIF differs from a cold run's");
        if (i)
            ASSERT_HAS(warm.errors, "0 parsed, 1 from the cache");
    }
}

START_TEST(headers_that_are_edited_added_and_deleted_count)
{
    put_file("src/a.cu", "#include \"choice.h\"\n" CONDITIONAL_KERNEL);
    put_file("second/choice.h", UNIFORM);
    assert_after_change("", 0);
    put_file("second/choice.h", DIVERGENT);
    assert_after_change("", 1);
    put_file("first/choice.h", UNIFORM);
    assert_after_change("", 0);
    put_file("src/choice.h", DIVERGENT);
    assert_after_change("", 1);
    unlink("src/choice.h");
    assert_after_change("", 0);
}
END_TEST

START_TEST(a_header_that_was_missing_counts_once_it_exists)
{
    put_file("src/a.cu",
             "#include \"deep/choice.h\"\n#ifndef CONDITION\n" UNIFORM "#endif\n" CONDITIONAL_KERNEL);
    assert_after_change("", 0);
    put_file("elsewhere/deep/choice.h", DIVERGENT);
    assert_after_change("", 1);
    put_file("src/nearer/deep/choice.h", UNIFORM);
    assert_after_change("", 0);
}
END_TEST

START_TEST(a_link_that_is_pointed_elsewhere_counts)
{
    put_file("src/a.cu", "#include \"choice.h\"\n" CONDITIONAL_KERNEL);
    put_file("uniform.h", UNIFORM);
    put_file("divergent.h", DIVERGENT);
    ck_assert_int_eq(symlink("../uniform.h", "src/choice.h"), 0);
    assert_after_change("", 0);
    ck_assert(unlink("src/choice.h") == 0 && symlink("../divergent.h", "src/choice.h") == 0);
    assert_after_change("", 1);
}
END_TEST

START_TEST(sarif_gets_its_sources_after_a_run_that_needed_none)
{
    put_file("src/a.cu", BUGGY_KERNEL("k"));
    const char *as_text = "--no-toolkit --stats --cache-dir ../cache src/a.cu -Ifirst -Isecond";
    ASSERT_STATUS(run_tpcheck(as_text), 1);
    assert_after_change("", 1);
    ASSERT_HAS(run_tpcheck(CHECK "--cache-dir ../cache").out, "__global__ void k(float *data)\\n{");
    ASSERT_HAS(run_tpcheck(as_text).errors, "0 parsed, 1 from the cache");
}
END_TEST

START_TEST(macros_options_and_settings_count)
{
    put_file("src/choice.h", "#ifdef BAD\n" DIVERGENT "#else\n" UNIFORM "#endif\n");
    put_file("src/a.cu", "#include \"choice.h\"\n" CONDITIONAL_KERNEL);
    assert_after_change("", 0);
    assert_after_change("-DBAD", 1);
    put_file("src/a.cu", "#define BAD\n#include \"choice.h\"\n" CONDITIONAL_KERNEL);
    assert_after_change("", 1);
    put_file(".tpcheck.yaml", "rules: {divergent-barrier: off}\n");
    assert_after_change("", 0);
}
END_TEST

START_TEST(an_edit_that_keeps_the_size_and_date_counts)
{
    put_file("a.h", "one");
    struct stat status;
    ck_assert_int_eq(stat("a.h", &status), 0);
    Arena *arena = test_arena();
    CacheKey key = {{.bytes = "key", .length = 3}, NULL};
    const char *folder = cache_folder_open(arena, "cache");
    Dependencies dependencies = {.paths = split_words("a.h")};
    Record reader;
    // The file changed after this work started.
    cache_put(&(Cache){.arena = arena, .folder = folder}, &key, key.question, &dependencies, status.st_ctim);
    ck_assert(!cache_get(&(Cache){.arena = arena, .folder = folder}, &key, &reader));
    cache_put(&(Cache){.arena = arena, .folder = folder}, &key, key.question, &dependencies,
              (struct timespec){status.st_ctim.tv_sec + 60, 0});
    ck_assert(cache_get(&(Cache){.arena = arena, .folder = folder}, &key, &reader));
    put_file("a.h", "two");
    ck_assert_int_eq(utimensat(AT_FDCWD, "a.h", (struct timespec[]){status.st_atim, status.st_mtim}, 0), 0);
    ck_assert(!cache_get(&(Cache){.arena = arena, .folder = folder}, &key, &reader));
}
END_TEST

static void damage_files(const char *folder)
{
    StringList names;
    ck_assert(folder_list(test_arena(), folder, &names));
    FOR_EACH (name, names) {
        const char *path = path_join(test_arena(), folder, *name);
        size_t size = 0;
        const char *bytes = file_read(test_arena(), path, &size);
        if (bytes)
            put_bytes(path, bytes, size / 2);
        else
            damage_files(path);
    }
}

START_TEST(a_damaged_or_unusable_cache_only_costs_time)
{
    put_file("src/a.cu", BUGGY_KERNEL("kernel"));
    assert_after_change("", 1);
    damage_files("../cache");
    assert_after_change("", 1);
    ASSERT_STATUS(run_tpcheck(CHECK "--cache-dir src/a.cu/cache"), 1);
}
END_TEST

START_TEST(runs_at_the_same_time_agree)
{
    put_file("src/a.cu", BUGGY_KERNEL("kernel"));
    pid_t runs[3];
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const char *line =
            text_format(test_arena(), "'%s' " CHECK "--cache-dir ../cache -o %zu.sarif", TPCHECK_PROGRAM, i);
        runs[i] = subprocess_start(test_arena(),
                                   &(Subprocess){.arguments = split_words(line), .errors = "/dev/null"});
    }
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        ck_assert_int_eq(subprocess_wait(runs[i]), 1);
    ck_assert(text_equal(get_file("0.sarif"), get_file("1.sarif")) &&
              text_equal(get_file("0.sarif"), get_file("2.sarif")));
}
END_TEST

START_TEST(a_run_from_the_cache_does_not_load_libclang)
{
    put_file("src/a.cu", BUGGY_KERNEL("kernel"));
    put_file("compile_commands.json",
             "[{\"directory\": \".\", \"file\": \"src/a.cu\", \"command\": \"nvcc -c src/a.cu\"}]");
    setenv("LD_DEBUG", "files", 1);
    ASSERT_HAS(run_tpcheck(CHECK).errors, "file=libclang");
    Run warm = run_tpcheck(CHECK);
    ASSERT_STATUS(warm, 1);
    ASSERT_LACKS(warm.errors, "file=libclang");
}
END_TEST

START_TEST(the_cache_is_private_and_bounded)
{
    put_file("cache/headers/users_own.h", "not the cache's");
    const char *folder = cache_folder_open(test_arena(), "cache");
    struct stat status;
    ck_assert(stat(folder, &status) == 0 && (status.st_mode & 0777) == 0700);
    const char *names[] = {"cache/cache-v1/headers/old", "cache/cache-v1/results/newer",
                           "cache/cache-v1/headers/read"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put_file(names[i], "0123456789");
        struct timespec times[] = {{(time_t)i + 10, 0}, {1, 0}};
        ck_assert_int_eq(utimensat(AT_FDCWD, names[i], times, 0), 0);
    }
    cache_folder_trim(folder, 25);
    ck_assert(!file_is_regular(names[0]) && file_is_regular(names[1]) && file_is_regular(names[2]));
    cache_folder_trim(folder, 0);
    ck_assert(!file_is_regular(names[2]) && file_is_regular("cache/headers/users_own.h"));
    ck_assert(folder_create(test_arena(), "trap", 0700) && symlink("../cache", "trap/cache-v1") == 0);
    ck_assert_ptr_null(cache_folder_open(test_arena(), "trap"));
}
END_TEST

START_TEST(a_checkout_in_another_place_uses_the_same_results)
{
    const char *checkouts[] = {"one", "two"}, *outputs[2];
    for (size_t i = 0; i < COUNT_OF(checkouts); i++) {
        put_file(text_format(test_arena(), "%s/.git/HEAD", checkouts[i]), "");
        put_file(text_format(test_arena(), "%s/include/choice.h", checkouts[i]), DIVERGENT);
        put_file(text_format(test_arena(), "%s/a.cu", checkouts[i]),
                 "#include \"choice.h\"\n" CONDITIONAL_KERNEL);
        Run run = run_tpcheck(
            text_format(test_arena(), "--no-toolkit --stats --cache-dir cache %s/a.cu", checkouts[i]));
        ASSERT_STATUS(run, 1);
        ASSERT_HAS(run.errors, i ? "0 parsed, 1 from the cache" : "1 parsed, 0 from the cache");
        outputs[i] = run.out;
    }
    ASSERT_HAS(outputs[1], "two/a.cu");
    ASSERT_LACKS(outputs[1], "one/");
    put_file("two/include/choice.h", UNIFORM);
    ASSERT_STATUS(run_tpcheck("--no-toolkit --cache-dir cache two/a.cu"), 0);
    ASSERT_HAS(run_tpcheck("--no-toolkit --stats --cache-dir cache one/a.cu").errors,
               "0 parsed, 1 from the cache");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, headers_that_are_edited_added_and_deleted_count);
    tcase_add_test(tests, a_header_that_was_missing_counts_once_it_exists);
    tcase_add_test(tests, a_link_that_is_pointed_elsewhere_counts);
    tcase_add_test(tests, sarif_gets_its_sources_after_a_run_that_needed_none);
    tcase_add_test(tests, macros_options_and_settings_count);
    tcase_add_test(tests, an_edit_that_keeps_the_size_and_date_counts);
    tcase_add_test(tests, a_damaged_or_unusable_cache_only_costs_time);
    tcase_add_test(tests, runs_at_the_same_time_agree);
    tcase_add_test(tests, a_run_from_the_cache_does_not_load_libclang);
    tcase_add_test(tests, the_cache_is_private_and_bounded);
    tcase_add_test(tests, a_checkout_in_another_place_uses_the_same_results);
}
