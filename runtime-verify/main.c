// The tpverify command: reads the options and calls libtpverify.
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tpverify.h>

#include "support/utf8.h"

static const char help[] =
    "Usage: tpverify [OPTION...] FINDINGS.sarif\n"
    "       tpverify [--findings FILE] nvcc NVCC_ARGUMENT...\n"
    "       tpverify run [OPTION...] -- PROGRAM [ARGUMENT...]\n"
    "\n"
    "Confirms tpcheck's findings on a GPU. This runs your code: the first form compiles the files\n"
    "that the findings name, launches their kernels on made-up inputs and, for a host finding, runs\n"
    "the function that holds it. The second compiles with probes, and serves as\n"
    "CMAKE_CUDA_COMPILER_LAUNCHER. The third runs your program, to collect verdicts from it or to\n"
    "report the calls that make the host wait.\n"
    "\n"
    "  -o, --output FILE           write the SARIF, with verdicts, to FILE\n"
    "      --all-sites             also run each listed launch with every site probed, as a control\n"
    "      --findings FILE         the SARIF that 'nvcc' adds probes for, or that 'run' judges\n"
    "      --sync-debug-mode MODE  for 'run': default, warn or error (or 0, 1, 2)\n"
    "      --timeout SECONDS       the limit for a launch (10), a file's main (60) or 'run' (none)\n"
    "      --root DIR              where the findings' relative paths start\n"
    "      --cuda-path DIR         the CUDA toolkit\n"
    "  -q, --quiet                 do not print the verdicts\n"
    "  -h, --help                  print this text\n"
    "      --version               print the version\n"
    "\n"
    "Exit status: 1 if the findings hold a warning or error, whatever their verdicts, or a control\n"
    "shows a fault; 2 for bad usage or input, or a program that could not be watched; otherwise 0,\n"
    "or the status of nvcc or of the program.\n";

enum { SECONDS_LIMIT = 1000000, GO_ON = -1 };
enum {
    OPTION_ALL_SITES = 256,
    OPTION_FINDINGS,
    OPTION_MODE,
    OPTION_TIMEOUT,
    OPTION_ROOT,
    OPTION_CUDA,
    OPTION_VERSION
};

static const struct option long_options[] = {{"output", required_argument, NULL, 'o'},
                                             {"all-sites", no_argument, NULL, OPTION_ALL_SITES},
                                             {"findings", required_argument, NULL, OPTION_FINDINGS},
                                             {"sync-debug-mode", required_argument, NULL, OPTION_MODE},
                                             {"timeout", required_argument, NULL, OPTION_TIMEOUT},
                                             {"root", required_argument, NULL, OPTION_ROOT},
                                             {"cuda-path", required_argument, NULL, OPTION_CUDA},
                                             {"quiet", no_argument, NULL, 'q'},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, OPTION_VERSION},
                                             {0}};

static int refuse(const char *problem, const char *word)
{
    Arena *arena = arena_create();
    fprintf(stderr, "tpverify: %s%s; see 'tpverify --help'\n", problem,
            word ? text_format(arena, " '%s'", utf8_visible(arena, word)) : "");
    arena_destroy(arena);
    return 2;
}

static int read_mode(const char *word, TpvOptions *options)
{
    static const char *const names[][2] = {{"default", "0"}, {"warn", "1"}, {"error", "2"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_equal(word, names[i][0]) || text_equal(word, names[i][1])) {
            options->sync_debug_mode = (TpvSyncDebugMode)i;
            return GO_ON;
        }
    }
    return refuse("the mode is default, warn or error, not", word);
}

static int read_seconds(const char *word, TpvOptions *options)
{
    char *end = NULL;
    long seconds = strtol(word, &end, 10);
    options->seconds = (unsigned)seconds;
    return *end || seconds < 1 || seconds > SECONDS_LIMIT ? refuse("a time limit is whole seconds, not", word)
                                                          : GO_ON;
}

// Returns GO_ON, or the exit status.
static int take_option(int option, const char *spelling, TpvOptions *options)
{
    switch (option) {
    case 'o':
        options->output = optarg;
        return GO_ON;
    case OPTION_ALL_SITES:
        options->all_sites = 1;
        return GO_ON;
    case OPTION_FINDINGS:
        options->findings = optarg;
        return GO_ON;
    case OPTION_MODE:
        return read_mode(optarg, options);
    case OPTION_TIMEOUT:
        return read_seconds(optarg, options);
    case OPTION_ROOT:
        options->root = optarg;
        return GO_ON;
    case OPTION_CUDA:
        options->cuda_path = optarg;
        return GO_ON;
    case 'q':
        options->quiet = 1;
        return GO_ON;
    case 'h':
        fputs(help, stdout);
        return 0;
    case OPTION_VERSION:
        puts("tpverify " TPCHECK_VERSION);
        return 0;
    default:
        return refuse(option == ':' ? "a value is missing after" : "unknown option", spelling);
    }
}

// Reads options up to the next word that is none, which may belong to another program.
static int read_options(int count, char **arguments, TpvOptions *options)
{
    int status = GO_ON;
    for (int start = optind ? optind : 1, option;
         status == GO_ON && (option = getopt_long(count, arguments, "+:o:qh", long_options, NULL)) != -1;
         start = optind)
        status = take_option(option, arguments[start], options);
    return status;
}

static bool is_nvcc(const char *word)
{
    const char *name = strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
    return text_equal(name, "nvcc") || (text_starts_with(name, "nvcc-") && !text_ends_with(name, ".sarif"));
}

int main(int count, char **arguments)
{
    TpvOptions options = TPV_OPTIONS_INIT;
    int status = read_options(count, arguments, &options);
    if (status != GO_ON)
        return status;
    if (optind >= count)
        return refuse("name a file of findings, 'nvcc' or 'run'", NULL);
    if (is_nvcc(arguments[optind]))
        return tpv_compile(&options, (const char *const *)arguments + optind);
    // getopt remembers a "--" that it has passed, so it starts afresh after the first word.
    count -= optind;
    arguments += optind;
    optind = 0;
    if ((status = read_options(count, arguments, &options)) != GO_ON)
        return status;
    if (text_equal(arguments[0], "run")) {
        if (options.all_sites || (options.output && !options.findings))
            return refuse(options.all_sites ? "'run' does not take --all-sites" : "-o needs --findings",
                          NULL);
        return optind < count ? tpv_run(&options, (const char *const *)arguments + optind)
                              : refuse("'run' needs a program", NULL);
    }
    if (optind < count || options.findings)
        return refuse("one file of findings is enough; there is also",
                      optind < count ? arguments[optind] : options.findings);
    if (options.sync_debug_mode)
        return refuse("--sync-debug-mode is for 'tpverify run'", NULL);
    options.findings = arguments[0];
    return tpv_verify(&options);
}
