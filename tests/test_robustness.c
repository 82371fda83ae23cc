// Files as people save and break them, and runs that are cut short.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "report/json.h"
#include "support/files.h"
#include "support/subprocess.h"
#include "support/utf8.h"
#include "tests/harness/program.h"
#include "tests/harness/samples.h"

// The barrier starts at the 14th character of line 4.
static const char source[] = "// café\n__global__ void kernel(float *data) {\n\tif (threadIdx.x < 16)\n"
                             "\t\t/* déjà */ __syncthreads();\n\tdata[threadIdx.x] = 1;\n}";

typedef enum {
    FORM_PLAIN,
    FORM_CRLF,
    FORM_CR,
    FORM_MARKED,
    FORM_LATIN_1,
    FORM_UTF_16_LE,
    FORM_UTF_16_BE,
    FORM_COUNT
} Form;

static void put_in_form(const char *name, Form form)
{
    static const char *const marks[FORM_COUNT] = {"", "", "", "\xEF\xBB\xBF", "", "\xFF\xFE", "\xFE\xFF"};
    Text text = {.arena = test_arena()};
    text_append(&text, "%s", marks[form]);
    for (size_t at = 0; at < strlen(source);) {
        uint32_t character = 0;
        at += utf8_read(source + at, strlen(source) - at, &character);
        char wide[] = {0, (char)character, 0};
        if (character == '\n' && (form == FORM_CRLF || form == FORM_CR))
            text_append(&text, form == FORM_CR ? "\r" : "\r\n");
        else if (form >= FORM_LATIN_1)
            text_append_bytes(&text, wide + (form != FORM_UTF_16_BE), form == FORM_LATIN_1 ? 1 : 2);
        else
            utf8_write(&text, character);
    }
    put_bytes(name, text.bytes, text.length);
}

START_TEST(every_way_of_saving_gives_the_same_finding)
{
    put_in_form("a.cu", FORM_PLAIN);
    Run plain = run_tpcheck("--no-toolkit a.cu"),
        plain_sarif = run_tpcheck("--no-toolkit --format sarif a.cu");
    ASSERT_HAS(plain.out, "a.cu:4:14: warning:");
    ASSERT_HAS(plain.out, "/* déjà */ __syncthreads();\n      |                    ^~~~~~~~~~~~~~~\n");
    put_file("includer.cu", "#include \"a.cu\"\n");
    put_in_form("a.cu", (Form)_i);
    ck_assert_str_eq(run_tpcheck("--no-toolkit a.cu").out, plain.out);
    ck_assert_str_eq(run_tpcheck("--no-toolkit includer.cu").out, plain.out);
    const char *region = "runs.0.results.0.locations";
    ck_assert(json_equal(member_at(parse_json(run_tpcheck("--no-toolkit --format sarif a.cu").out), region),
                         member_at(parse_json(plain_sarif.out), region)));
}
END_TEST

START_TEST(odd_paths_stay_text)
{
    put_file("my kernels/größe $(x).cu", BUGGY_KERNEL("kernel"));
    put_file("my kernels/caf\xE9 \033[2J.cu", BUGGY_KERNEL("kernel"));
    ck_assert_int_eq(symlink("my kernels", "link"), 0);
    Run run = run_tpcheck("--no-toolkit link 'my kernels'");
    ASSERT_HAS(run.errors, "2 warnings");
    ASSERT_HAS(run.out, "my kernels/größe $(x).cu:4:9:");
    ASSERT_HAS(run.out, "my kernels/café <U+001B>[2J.cu:4:9:");
    const json_t *results =
        member_at(parse_json(run_tpcheck("--no-toolkit --format sarif link").out), "runs.0.results");
    ck_assert_str_eq(string_at(results, "0.locations.0.physicalLocation.artifactLocation.uri"),
                     "my%20kernels/caf%E9%20%1B%5B2J.cu");
}
END_TEST

static const struct {
    const char *text;
    int status;
    const char *message;
} broken_files[] = {
    {"", 0, "no findings"},
    {BUGGY_KERNEL("kernel") "__global__ void cut(float *data) { for (int i = 0; i <", 1, "parse error"},
    {"void half() { int x = ; }\n" BUGGY_KERNEL("kernel"), 1, "parse error"},
    {"#error \033[2J\n" BUGGY_KERNEL("kernel"), 1, "1 warning"},
    {"#ifndef ONCE\n#define ONCE\n" BUGGY_KERNEL("kernel") "#endif\n#include \"a.cu\"\n", 1, "parse error"},
    {"__device__ int odd(int);\n__device__ int even(int n) { __syncthreads(); return n ? odd(n - 1) : 1; }\n"
     "__device__ int odd(int n) { return n ? even(n - 1) : 0; }\n"
     "__global__ void recursive(int *p, int n) { p[threadIdx.x] = even(n); }\n" BUGGY_KERNEL("kernel"),
     1, "1 warning"},
};

START_TEST(a_broken_file_gets_a_result)
{
    put_file("a.cu", broken_files[_i].text);
    Run run = run_tpcheck("--no-toolkit a.cu");
    ASSERT_STATUS(run, broken_files[_i].status);
    ASSERT_HAS(run.errors, broken_files[_i].message);
    ASSERT_LACKS(run.errors, "\033");
}
END_TEST

// Beside a file with a bug, which must still be found.
static void assert_refused(const char *options, const char *message)
{
    put_file("good.cu", BUGGY_KERNEL("kernel"));
    // The headers are precompiled first, so that the limits meet only the bad file.
    run_tpcheck("--no-toolkit good.cu");
    Run run = run_tpcheck(text_format(test_arena(), "--no-toolkit bad.cu good.cu %s", options));
    ASSERT_STATUS(run, 2);
    ASSERT_HAS(run.errors, text_format(test_arena(), "bad.cu: error: not checked: %s", message));
    ASSERT_HAS(run.out, "good.cu:4:9: warning");
}

START_TEST(what_is_no_source_file_is_refused)
{
    const char binary[] = "\x7F\x45LF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1\0\0\0";
    put_bytes("bad.cu", binary, sizeof binary);
    assert_refused("", "this is a binary file");
    ck_assert_int_eq(truncate("bad.cu", 100L << 20), 0);
    assert_refused("", "");
    ck_assert(unlink("bad.cu") == 0 && mkfifo("bad.cu", 0600) == 0);
    assert_refused("", "it is not a regular file");
}
END_TEST

START_TEST(a_crash_in_libclang_costs_one_file)
{
    put_file("bad.cu", "#pragma clang __debug crash\n");
    assert_refused("", "the checker ");
}
END_TEST

// The macro doubles its argument 40 times.
static void put_blow_up(void)
{
    Text text = {.arena = test_arena()};
    text_append(&text, "#define M0(x) x x\n");
    for (int i = 1; i <= 40; i++)
        text_append(&text, "#define M%d(x) M%d(M0(x))\n", i, i - 1);
    text_append(&text, "int x = M40(1 +) 1;\n");
    put_file("bad.cu", text_string(&text));
}

START_TEST(a_blow_up_or_a_hang_costs_one_file)
{
    put_blow_up();
    assert_refused("--memory-limit 300", "it took more than 300 MB");
    assert_refused("--time-limit 1", "it took more than 1 s");
}
END_TEST

START_TEST(a_long_table_of_floats_moves_nothing_and_keeps_its_length)
{
    Text items = {.arena = test_arena()};
    for (int i = 0; i < 3000; i++)
        text_append(&items, "-%d.5f, ", i);
    put_file("a.cu", text_format(test_arena(),
                                 "const float sized[3001] = {%s1};\nconst float open[] = {%s1};\n"
                                 "__global__ void k()\n{\n"
                                 "    if (threadIdx.x < sizeof open / sizeof *open - 2985)\n"
                                 "        __syncthreads();\n    __syncthreads();\n}\n",
                                 items.bytes, items.bytes));
    Run run = run_tpcheck("--no-toolkit a.cu");
    ASSERT_HAS(run.out, "a.cu:6:9: error");
    ASSERT_HAS(run.out, "threads 0-15 arrive");
}
END_TEST

START_TEST(only_a_vector_of_integers_is_shortened)
{
    Text items = {.arena = test_arena()};
    for (int i = 0; i < 3000; i++)
        text_append(&items, "%d, ", i);
    put_file("a.cu",
             text_format(test_arena(),
                         "#include <vector>\nconst std::vector<int> data = {%s1};\n"
                         "constexpr int table[3001] = {%s1};\n__global__ void k()\n{\n"
                         "    constexpr int count = table[2500] - 2484;\n"
                         "    if (threadIdx.x < count)\n        __syncthreads();\n    __syncthreads();\n}\n",
                         items.bytes, items.bytes));
    Run run = run_tpcheck("--no-toolkit a.cu");
    ASSERT_HAS(run.out, "a.cu:8:9: error");
    ASSERT_HAS(run.out, "threads 0-15 arrive");
    ASSERT_LACKS(run.errors, "parse error");
}
END_TEST

START_TEST(deep_nesting_does_not_overflow_the_stack)
{
    Text text = {.arena = test_arena()};
    text_append(&text, "__device__ int sum(int x) { return x");
    for (int i = 0; i < 20000; i++)
        text_append(&text, " + x");
    text_append(&text, "; }\n%s", BUGGY_KERNEL("kernel"));
    put_file("a.cu", text_string(&text));
    ASSERT_STATUS(run_tpcheck("--no-toolkit a.cu"), 1);
}
END_TEST

static size_t count_entries(const char *folder)
{
    StringList names;
    ck_assert(folder_list(test_arena(), folder, &names));
    return names.count;
}

START_TEST(an_interrupt_leaves_nothing_behind)
{
    put_blow_up();
    put_file("out/findings.sarif", "earlier");
    ck_assert(folder_create(test_arena(), "temporary", 0700));
    setenv("TMPDIR", "temporary", 1);
    signal(SIGINT, SIG_DFL);
    // What outlives tpcheck becomes this process's child.
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    StringList words =
        split_words("'" TPCHECK_PROGRAM "' --no-toolkit --no-cache bad.cu -o out/findings.sarif");
    pid_t process = subprocess_start(test_arena(), &(Subprocess){.arguments = words});
    do
        nanosleep(&(struct timespec){0, 100000000}, NULL);
    while (!count_entries("temporary") && waitpid(process, NULL, WNOHANG) == 0);
    kill(process, SIGINT);
    ck_assert_int_eq(subprocess_wait(process), 128 + SIGINT);
    // The one orphan there can be was saving a precompiled header, and ends with its worker.
    int orphans = 0;
    while (wait(NULL) > 0)
        orphans++;
    ck_assert(orphans <= 1 && errno == ECHILD);
    ck_assert(count_entries("temporary") == 0 && count_entries("out") == 1);
    ck_assert_str_eq(get_file("out/findings.sarif"), "earlier");
}
END_TEST

// What tpcheck prints when both its streams are a terminal.
static const char *on_terminal(void)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    Subprocess tpcheck = {split_words("'" TPCHECK_PROGRAM "' --no-toolkit a.cu"), NULL, ptsname(terminal),
                          ptsname(terminal)};
    pid_t process = subprocess_start(test_arena(), &tpcheck);
    Text text = {.arena = test_arena()};
    char bytes[256];
    for (ssize_t count; (count = read(terminal, bytes, sizeof bytes)) > 0;)
        text_append_bytes(&text, bytes, (size_t)count);
    ck_assert_int_eq(subprocess_wait(process), 1);
    close(terminal);
    return text_string(&text);
}

START_TEST(a_terminal_gets_progress_and_color)
{
    put_file("a.cu", BUGGY_KERNEL("kernel"));
    setenv("TERM", "xterm", 1);
    setenv("NO_COLOR", "", 1);
    const char *text = on_terminal();
    ASSERT_HAS(text, "checking [1/1] a.cu\r\033[K");
    ASSERT_HAS(text, "\033[1;35mwarning:");
    setenv("NO_COLOR", "0", 1);
    ASSERT_LACKS(on_terminal(), "\033[1");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, odd_paths_stay_text);
    tcase_add_test(tests, what_is_no_source_file_is_refused);
    tcase_add_test(tests, a_crash_in_libclang_costs_one_file);
    tcase_add_test(tests, a_blow_up_or_a_hang_costs_one_file);
    tcase_add_test(tests, a_long_table_of_floats_moves_nothing_and_keeps_its_length);
    tcase_add_test(tests, only_a_vector_of_integers_is_shortened);
    tcase_add_test(tests, deep_nesting_does_not_overflow_the_stack);
    tcase_add_test(tests, an_interrupt_leaves_nothing_behind);
    tcase_add_test(tests, a_terminal_gets_progress_and_color);
    tcase_add_loop_test(tests, every_way_of_saving_gives_the_same_finding, FORM_CRLF, FORM_COUNT);
    tcase_add_loop_test(tests, a_broken_file_gets_a_result, 0, COUNT_OF(broken_files));
}
