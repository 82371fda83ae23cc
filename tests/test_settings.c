// What users and builds tell tpcheck: options, compiler flags, .tpcheck.yaml and patterns for paths.
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "project/config.h"
#include "project/patterns.h"
#include "tests/harness/program.h"
#include "tests/harness/samples.h"

// The words with '|' between them, and the test's folder as '.'.
static const char *shown(StringList words)
{
    Text text = {.arena = test_arena()};
    FOR_EACH (word, words) {
        const char *folder = strstr(*word, test_folder());
        text_append(&text, "%s%.*s", text.length ? "|" : "",
                    (int)(folder ? (size_t)(folder - *word) : strlen(*word)), *word);
        if (folder)
            text_append(&text, ".%s", folder + strlen(test_folder()));
    }
    return text_string(&text);
}

static FlagReader read_command(const char *line)
{
    unsetenv("NVCC_PREPEND_FLAGS");
    FlagReader reader = {.arena = test_arena(), .directory = test_folder()};
    StringList command = split_words(line);
    flags_read_command(&reader, &command);
    return reader;
}

static const struct {
    const char *command, *flags, *architecture;
} commands[] = {
    {"nvcc -Ia,b -I c -I=d --include-path=e -isystem=s -isystem t -c k.cu",
     "-I./a|-I./b|-I./c|-I./d|-I./e|-isystem|./s|-isystem|./t", NULL},
    {"nvcc -DA=1,B=2 '-DC=x\\,y' '-DD=\"p,q\"' --define-macro E -UF k.cu",
     "-DA=1|-DB=2|-DC=x,y|-DD=\"p,q\"|-DE|-UF", NULL},
    {"ccache /usr/bin/nvcc -forward-unknown-to-host-compiler -ccbin /usr/bin/g++ -x cu -c k.cu -o k.o -DLATE",
     "-DLATE", NULL},
    {"nvcc --generate-code=arch=compute_80,code=[compute_80,sm_80] -gencode arch=compute_100a,code=sm_100a "
     "-gencode=arch=compute_90,code=sm_90 k.cu",
     "", "sm_100a"},
    {"nvcc -arch native -std c++20 k.cu", "-std=c++20", NULL},
    {"nvcc -Xcompiler=-fPIC,-DHOST --compiler-options '-Wall -Ih' -Xptxas -DNOT -Xlinker -Ino k.cu",
     "-I./h|-DHOST", NULL},
    {"nvcc --default-stream per-thread -rdc true --expt-extended-lambda --expt-relaxed-constexpr -G k.cu",
     "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1|-D__CUDACC_RDC__|-D__CUDACC_EXTENDED_LAMBDA__|-D__CUDACC_"
     "RELAXED_CONSTEXPR__|-D__CUDACC_DEBUG__",
     NULL},
    {"nvcc -MD -MT k.o -MF k.d -t 4 -diag-suppress 177 -lineinfo --use_fast_math -O3 -default-stream legacy "
     "k.cu",
     "", NULL},
    {"nvcc --options-file one.rsp,two.rsp k.cu", "-I./a b|-isystem|./sys|-DINNER|-DINNER", NULL},
    {"clang++ -x cuda --cuda-gpu-arch=sm_86 -DPAIR=1,2 -fgpu-default-stream=per-thread -include pre.h "
     "-std=gnu++17 k.cu",
     "-DPAIR=1,2|-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1|-include|pre.h|-std=gnu++17", "sm_86"},
    {"cc -std=c11 -Wp,-DA -iquote q -isystem/sys @two.rsp -Werror k.cu", "-I./q|-isystem|/sys|-DA|-DINNER",
     NULL},
};

START_TEST(commands_are_translated)
{
    put_file("one.rsp", "-I\"a b\" -isystem=sys\r\n-optf two.rsp");
    put_file("two.rsp", "-DINNER\n");
    unsetenv("NVCC_APPEND_FLAGS");
    FlagReader reader = read_command(commands[_i].command);
    ck_assert_pstr_eq(reader.error, NULL);
    ck_assert_str_eq(shown(flags_for_clang(reader.arena, &reader.flags)), commands[_i].flags);
    ck_assert_pstr_eq(reader.flags.architecture, commands[_i].architecture);
    ck_assert_str_eq(shown(reader.operands), "k.cu");
}
END_TEST

START_TEST(flags_go_back_to_nvcc_in_its_spelling)
{
    unsetenv("NVCC_APPEND_FLAGS");
    FlagReader reader = read_command("clang++ -DPAIR=1,2 -fgpu-rdc -std=gnu++17");
    ck_assert_str_eq(shown(flags_for_nvcc(reader.arena, &reader.flags)), "-DPAIR=1\\,2|-rdc=true|-std=c++17");
    setenv("NVCC_APPEND_FLAGS", "-DEXTRA", 1);
    ck_assert_str_eq(shown(read_command("nvcc -DOWN").flags.macros), "-DOWN|-DEXTRA");
}
END_TEST

START_TEST(bad_option_files_are_named)
{
    put_file("self.rsp", "-optf self.rsp -optf self.rsp");
    ASSERT_HAS(read_command("nvcc -optf self.rsp").error, "self.rsp' includes itself");
    ASSERT_HAS(read_command("nvcc -optf gone.rsp").error, "gone.rsp': No such file");
}
END_TEST

static const char *const bad_options[][2] = {
    {"--formt sarif", "unknown option '--formt'; did you mean '--format'?"},
    {"--frobnicate", "unknown option '--frobnicate'; 'tpcheck --help'"},
    {"--format xml", "--format takes text, sarif, github or gitlab, not 'xml'"},
    {"--format", "'--format' needs a value"},
    {"--baseline --notes", "'--baseline' needs a value"},
    {"a.cu -I", "'-I' needs a value"},
    {"--notes=1", "takes no value"},
    {"--select divergent-barier", "did you mean 'divergent-barrier'?"},
    {"-j many", "-j takes a whole number"},
    {"--time-limit -1", "above 0"},
    {"--shard 0/2", "I from 1 to N"},
    {"--shard 3/2", "I from 1 to N"},
    {"-std=c++18", "-std takes a standard"},
    {"-arch=hopper", "names no GPU architecture"},
    {"--no-toolkit --cuda-path /x", "contradict"},
};

START_TEST(a_bad_option_gets_its_cause)
{
    Options options;
    StringList words = split_words(bad_options[_i][0]);
    ASSERT_HAS(options_parse(test_arena(), &words, &options), bad_options[_i][1]);
}
END_TEST

START_TEST(options_take_each_spelling)
{
    test_folder();
    Options options;
    StringList words =
        split_words("a.cu -j4 --format=sarif -o out -I inc -DX -arch sm_80 --sync-debug-mode 2 "
                    "--ignore implicit-sync,pageable-async-copy --shard 2/3 b.cu -- nvcc -c c.cu");
    ck_assert_pstr_eq(options_parse(test_arena(), &words, &options), NULL);
    const Settings *settings = &options.settings;
    ck_assert_str_eq(shown(settings->paths), "a.cu|b.cu");
    ck_assert_str_eq(shown(settings->command), "nvcc|-c|c.cu");
    ck_assert_str_eq(shown(flags_for_clang(test_arena(), &settings->flags)), "-I./inc|-DX");
    ck_assert_str_eq(options.output, "out");
    ck_assert(options.format.value == FORMAT_SARIF && settings->sync_debug_mode.value == SYNC_DEBUG_ERROR);
    ck_assert(settings->limits.jobs == 4 && settings->ignored.count == 2 && settings->shard_count == 3);
    words = split_words("-- -odd.cu");
    ck_assert_pstr_eq(options_parse(test_arena(), &words, &options), NULL);
    ck_assert_str_eq(shown(settings->paths), "-odd.cu");
}
END_TEST

static Config *parse_config(Report *report, const char *text)
{
    return config_parse(report, text_format(report->arena, "%s/.tpcheck.yaml", test_folder()), text,
                        strlen(text));
}

START_TEST(a_config_of_version_1_is_read)
{
    Report *report = sample_report();
    Config *config = parse_config(report, get_file(SOURCE_DIRECTORY "/tests/samples/config-v1.yaml"));
    ck_assert_uint_eq(report->notices.count, 0);
    ck_assert_int_eq(config_rule(config, "pageable-async-copy"), RULE_OFF);
    ck_assert_int_eq(config_rule(config, "barrier-after-exit"), RULE_AS_ERROR);
    ck_assert_int_eq(config_rule(config, "implicit-sync"), RULE_ON);
    ck_assert_str_eq(shown(config->excluded), "third_party/|*.generated.cu");
    ck_assert_str_eq(shown(flags_for_clang(report->arena, &config->flags)),
                     "-I./include|-I./other headers|-DBLOCK=256|-std=c++20");
    ck_assert_str_eq(shown(config->calls.barriers), "engine::block_sync");
    ck_assert_str_eq(shown(config->calls.waits), "engine::Stream::wait");
    ck_assert_str_eq(shown(config->calls.pinned_allocators), "engine::allocate_pinned");
    ck_assert(config->notes.value && config->fail_on.is_set &&
              config->sync_debug_mode.value == SYNC_DEBUG_WARN);
    ASSERT_HAS(config->baseline, "/work/findings.json");
}
END_TEST

static const struct {
    const char *text;
    unsigned line;
    const char *message;
} bad_configs[] = {
    {"# comment\nexlude: [a]\n", 2, "unknown key 'exlude'; did you mean 'exclude'?"},
    {"rules:\n  divergent_barrier: off\n", 2, "did you mean 'divergent-barrier'?"},
    {"functions:\n  barriers: [a]\n  pinned: [b]\n", 3, "did you mean 'pinned-allocators'?"},
    {"rules:\n  implicit-sync: loud\n", 2, "takes note, warning, error, on or off, not 'loud'"},
    {"rules: [implicit-sync]\n", 1, "takes keys with values"},
    {"notes: true\nnotes: false\n", 2, "given twice"},
    {"version: 2\n", 1, "takes 1"},
    {"flags: include\n", 1, "'include' is not a compiler flag"},
    {"exclude: &a [*a]\n", 1, "a list of plain words"},
    {"exclude:\n\t- a\n", 2, "not valid YAML"},
    {"notes: true\n---\nfail-on: never\n", 3, "a second document"},
};

START_TEST(a_bad_config_gets_its_line)
{
    Report *report = sample_report();
    parse_config(report, bad_configs[_i].text);
    ck_assert_uint_eq(report->notices.count, 1);
    ASSERT_HAS(report->notices.items[0].message, bad_configs[_i].message);
    ck_assert_uint_eq(report->notices.items[0].location.line, bad_configs[_i].line);
}
END_TEST

static const struct {
    const char *patterns, *path;
    bool matches;
} patterns[] = {
    {"vendor", "/p/a/vendor/x.cu", true}, {"vendor/", "/p/vendor/b/x.cu", true},
    {"vendor", "/p/vendors/x.cu", false}, {"/vendor", "/p/a/vendor/x.cu", false},
    {"./a/b", "/p/a/b/x.cu", true},       {"a/*.cu", "/p/a/b/x.cu", false},
    {"a/**/x.cu", "/p/a/x.cu", true},     {"a/**/x.cu", "/p/a/b/c/x.cu", true},
    {"*.gen.cu", "/p/a/k.gen.cu", true},  {"p", "/p/x.cu", false},
    {"*.cu", "/q/x.cu", false},           {"a !a/keep.cu", "/p/a/keep.cu", false},
    {"/p/a", "/p/a/x.cu", true},          {"../q", "/q/x.cu", true},
};

START_TEST(patterns_match_as_gitignore_does)
{
    StringList list = split_words(patterns[_i].patterns);
    ck_assert_int_eq(patterns_match(test_arena(), &list, "/p", patterns[_i].path), patterns[_i].matches);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, flags_go_back_to_nvcc_in_its_spelling);
    tcase_add_test(tests, bad_option_files_are_named);
    tcase_add_test(tests, options_take_each_spelling);
    tcase_add_test(tests, a_config_of_version_1_is_read);
    tcase_add_loop_test(tests, commands_are_translated, 0, COUNT_OF(commands));
    tcase_add_loop_test(tests, a_bad_option_gets_its_cause, 0, COUNT_OF(bad_options));
    tcase_add_loop_test(tests, a_bad_config_gets_its_line, 0, COUNT_OF(bad_configs));
    tcase_add_loop_test(tests, patterns_match_as_gitignore_does, 0, COUNT_OF(patterns));
}
