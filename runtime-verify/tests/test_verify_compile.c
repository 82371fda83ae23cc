// All that needs nvcc but no GPU: probed fixtures assemble, replays are prepared, and the launcher builds.
#include <string.h>

#include "runtime-verify/device/records.h"
#include "runtime-verify/program/own_code.h"
#include "runtime-verify/replay/replay.h"
#include "support/files.h"
#include "support/path.h"
#include "tests/harness/program.h"

#define SAMPLES SOURCE_DIRECTORY "/runtime-verify/tests/samples"

enum { CAPABILITY = 90, BATCH_FILES = 16, TRACED_LINES = 24 };

static Toolkit open_toolkit(void)
{
    Toolkit toolkit;
    ck_assert_pstr_eq(toolkit_open(test_arena(), NVCC, &toolkit), NULL);
    ck_assert_pstr_eq(toolkit_compile_probes(&toolkit, NULL), NULL);
    return toolkit;
}

static void find_buggy_fixtures(const char *folder, StringList *paths)
{
    StringList names = {0};
    folder_list(test_arena(), folder, &names);
    FOR_EACH (name, names) {
        const char *path = path_join(test_arena(), folder, *name);
        if (file_is_folder(path))
            find_buggy_fixtures(path, paths);
        else if (text_ends_with(path, ".cu") && strstr(get_file(path), "// expect:"))
            VECTOR_PUSH(test_arena(), *paths, path);
    }
}

// Headers are nearly all of nvcc's time, so the files go into one unit, each in a namespace of its own.
// One that needs a library which is not installed is left out.
static void write_batch(const char *const *paths, size_t count)
{
    Text includes = {.arena = test_arena()}, files = {.arena = test_arena()};
    for (size_t i = 0; i < count; i++) {
        const char *text = get_file(paths[i]);
        text_append(&files, "#if 1");
        for (const char *next = text; (next = strstr(next, "#include <"));) {
            next += strlen("#include <");
            const char *name = text_copy_bytes(test_arena(), next, strcspn(next, ">"));
            text_append(&includes, "#if __has_include(<%s>)\n#include <%s>\n#endif\n", name, name);
            text_append(&files, " && __has_include(<%s>)", name);
        }
        text_append(&files, "\nnamespace file_%zu {\n#include \"%s\"\n}\n#endif\n", i, paths[i]);
        for (const char *next = text; (next = strstr(next, "#define "));) {
            next += strlen("#define ");
            text_append(&files, "#undef %.*s\n", (int)strcspn(next, " (\n"), next);
        }
    }
    put_file("batch.cu",
             count == 1 ? text_format(test_arena(), "#include \"%s\"\n", *paths)
                        : text_format(test_arena(), "%s%s", text_string(&includes), text_string(&files)));
}

// Returns the number of files that nvcc takes. Files that do not get on together are tried in halves.
static size_t assemble_probed(const Toolkit *toolkit, const char *const *paths, size_t count)
{
    write_batch(paths, count);
    StringList arguments = split_words("-std=c++17 -arch=sm_90 --extended-lambda --expt-relaxed-constexpr "
                                       "-lineinfo -w -ptx batch.cu -o batch.ptx");
    const char *error = toolkit_run(toolkit, NULL, &arguments), *cubin = NULL;
    // A call of a function that another file defines cannot be assembled alone, with or without probes.
    if (!error)
        error = toolkit_assemble(toolkit, get_file("batch.ptx"), "sm_90", 1024, false, &cubin);
    if (error && count > 1)
        return assemble_probed(toolkit, paths, count / 2) +
               assemble_probed(toolkit, paths + count / 2, count - count / 2);
    if (error) {
        fprintf(stderr, "left out, since nvcc rejects it: %s\n", error);
        return 0;
    }
    PtxModule module;
    ck_assert_pstr_eq(ptx_parse(test_arena(), get_file("batch.ptx"), &module), NULL);
    ProbePlan plan = {
        .toolkit = toolkit->home, .folder = test_folder(), .is_everything = true, .limits_waits = true};
    // With no lines for the reads, every access of a kernel that has one of these lines is traced.
    for (size_t i = 0; i < count; i++) {
        Channel race = {0};
        for (unsigned line = 1; line < TRACED_LINES; line++)
            VECTOR_PUSH(test_arena(), race.writes, (SourceLine){paths[i], line});
        VECTOR_PUSH(test_arena(), plan.races, race);
    }
    Instrumented probed = ptx_instrument(test_arena(), &module, &plan, toolkit->probes);
    ck_assert(probed.sites.count > 0 || count < BATCH_FILES);
    ck_assert_pstr_eq(toolkit_assemble(toolkit, probed.text, "sm_90", 1024, false, &cubin), NULL);
    return count;
}

START_TEST(every_buggy_kernel_assembles_with_every_probe)
{
    Toolkit toolkit = open_toolkit();
    StringList paths = {0};
    find_buggy_fixtures(SOURCE_DIRECTORY "/fixtures/device", &paths);
    find_buggy_fixtures(SOURCE_DIRECTORY "/fixtures/races", &paths);
    size_t assembled = 0;
    for (size_t first = 0; first < paths.count; first += BATCH_FILES)
        assembled += assemble_probed(&toolkit, paths.items + first,
                                     paths.count - first < BATCH_FILES ? paths.count - first : BATCH_FILES);
    ck_assert_uint_gt(assembled * 10, paths.count * 9);
    toolkit_close(&toolkit);
}
END_TEST

START_TEST(the_first_version_of_the_format_is_replayed)
{
    Toolkit toolkit = open_toolkit();
    SarifFindings findings;
    ck_assert_pstr_eq(findings_read(test_arena(), SAMPLES "/findings-v1.sarif", SAMPLES, false, &findings),
                      NULL);
    Replayer replayer = {.toolkit = &toolkit, .root = findings.root, .capability = CAPABILITY};
    ProbedLaunch launch;
    for (size_t i = 8; i-- > 0;)
        ck_assert_pstr_eq(replay_prepare(test_arena(), &replayer, &findings.list.items[i], &launch), NULL);
    ASSERT_HAS(launch.symbol, "6smoothIfLi256E");
    ck_assert(launch.has_dynamic_shared);

    uint64_t buffers[] = {0x100, 0x200}, rows[3] = {0};
    inputs_write_argument(&launch.inputs, (LaunchAttempt){0}, 0, buffers, (char *)rows);
    ck_assert(rows[0] == 0x100 && rows[1] == 1000 && rows[2] == 0x200);
    inputs_write_argument(&launch.inputs, (LaunchAttempt){.limit = 64}, 0, buffers, (char *)rows);
    ck_assert(rows[0] == 0x100 && rows[1] == 64 && rows[2] == 0x200);
    ASSERT_HAS(replay_prepare(test_arena(), &replayer, &findings.list.items[8], &launch),
               "nothing in the file instantiates");
    replayer_close(&replayer);
    findings_close(&findings);
    toolkit_close(&toolkit);
}
END_TEST

START_TEST(a_grid_is_one_that_a_gpu_has_and_can_be_cut_down_to_the_witness)
{
    json_t *replay = json_pack("{s{s[iii]s[iii]}s[{s[iii]}{s[iii]}]}", "launch", "grid", 900, 70000, 1,
                               "block", 32, 1, 1, "threads", "block", 0, 3, 0, "block", 0, 5, 0);
    KernelInputs inputs;
    ck_assert_pstr_eq(inputs_read(test_arena(), replay, &inputs), NULL);
    ck_assert_uint_eq(inputs.grid[1], 65535);
    ck_assert_uint_eq(inputs.witness_block, 2700);
    ck_assert(inputs.least_grid[0] == 2 && inputs.least_grid[1] == 6 && inputs.least_grid[2] == 1);
    json_decref(replay);
}
END_TEST

static const char *prepare_barrier_in(const char *source)
{
    Toolkit toolkit = open_toolkit();
    put_file("a b.cu", source);
    SourceLine line = {"a b.cu", 1};
    SarifFinding finding = {.kind = FINDING_BARRIER, .sites = {&line, 1, 1}};
    finding.replay =
        parse_json("{\"unit\": {\"file\": \"a b.cu\", \"flags\": [\"-arch\", \"sm_35\", \"-G\"]},"
                   "\"kernel\": {\"name\": \"k\", \"symbol\": \"_Z1kv\"},"
                   "\"launch\": {\"grid\": [1, 1, 1], \"block\": [32, 1, 1]}}");
    Replayer replayer = {.toolkit = &toolkit, .root = test_folder(), .capability = CAPABILITY};
    const char *problem = replay_prepare(test_arena(), &replayer, &finding, &(ProbedLaunch){0});
    problem = text_copy(test_arena(), problem ? problem : "ready");
    replayer_close(&replayer);
    toolkit_close(&toolkit);
    return problem;
}

static const char *const sources[][2] = {
    {"__global__ void k() { __syncthreads(); }\n"
     "void old(int *p) { cudaThreadSynchronize(); cudaMemAdvise(p, 4, cudaMemAdviseSetReadMostly, 0); }\n",
     "ready"},
    {"__device__ int elsewhere(int); __global__ void k() { __syncthreads(); elsewhere(1); }\n", "ready"},
    {"__global__ void child(int); __global__ void k() { __syncthreads(); child<<<1, 1>>>(1); }\n", "ready"},
    {"__global__ void k() { if (false) __syncthreads(); }\n", "line 1 yields no barrier"},
    {"__global__ void k() { unknown(); }\n", "identifier \"unknown\" is undefined"},
};

START_TEST(a_file_is_ready_or_says_why_not)
{
    ASSERT_HAS(prepare_barrier_in(sources[_i][0]), sources[_i][1]);
}
END_TEST

static SarifFindings find_in(const char *file)
{
    SarifFindings findings;
    ASSERT_STATUS(
        run_tpcheck(text_format(test_arena(), "--no-toolkit --format sarif -o found.sarif %s", file)), 1);
    ck_assert_pstr_eq(findings_read(test_arena(), "found.sarif", NULL, false, &findings), NULL);
    return findings;
}

// Returns what the evidence would say of how it was compiled, or why it cannot run.
static const char *prepare(Replayer *replayer, const SarifFinding *finding, ProbedLaunch *launch)
{
    BuiltProgram program = {0};
    const char *problem = finding_is_host(finding) ? own_code_build(replayer->toolkit, replayer->root,
                                                                    finding->replay, CAPABILITY, &program)
                                                   : replay_prepare(test_arena(), replayer, finding, launch);
    return problem ? problem : finding_is_host(finding) ? program.note : launch->note;
}

START_TEST(findings_are_cut_out_of_a_file_that_nvcc_rejects)
{
    const char *text = get_file(SOURCE_DIRECTORY "/runtime-verify/tests/gpu/cut_outs.cu"),
               *mark = "// verdict: ";
    put_file("cut outs.cu", text);
    SarifFindings findings = find_in("'cut outs.cu'");
    ck_assert_uint_eq(findings.list.count, count_occurrences(text, mark));
    Toolkit toolkit = open_toolkit();
    Replayer replayer = {.toolkit = &toolkit, .root = findings.root, .capability = CAPABILITY};
    FOR_EACH (finding, findings.list) {
        ProbedLaunch launch = {0};
        text = strstr(text, mark) + strlen(mark);
        ASSERT_HAS(prepare(&replayer, finding, &launch),
                   text_copy_bytes(test_arena(), text, strcspn(text, "\n")));
        if (finding != findings.list.items)
            continue;
        // The pointer in each row, and the variable that the host would have set.
        uint64_t rows[4];
        inputs_fill(&launch.inputs, 0, 0, 0x700, (char *)rows, sizeof rows);
        ck_assert(rows[0] == 0 && rows[1] == 0x700 && rows[3] == 0x700);
        ck_assert_uint_eq(launch.inputs.variables.count, 1);
    }
    replayer_close(&replayer);
    findings_close(&findings);
    toolkit_close(&toolkit);
}
END_TEST

START_TEST(a_host_function_gets_arguments_of_each_kind)
{
    put_file("host.cu",
             "#include <cstdio>\n#include <string>\n#include <vector>\n"
             "struct Plain { float *data; int sizes[2]; cudaStream_t stream; };\n"
             "class Owner {\n"
             "    cudaStream_t stream;\n"
             "public:\n"
             "    Owner(cudaStream_t stream, const float *, size_t) : stream(stream) {}\n"
             "    float read(const Plain &plain, std::vector<Plain> many, float **table, FILE *log,\n"
             "               cudaStream_t (&streams)[2], const std::string &name, void *raw) const {\n"
             "        float *pinned;\n"
             "        cudaMallocHost(&pinned, 4);\n"
             "        cudaMemcpyAsync(pinned, plain.data, 4, cudaMemcpyDeviceToHost, stream);\n"
             "        return *pinned;\n"
             "    }\n"
             "    float read(int) const;\n"
             "};\n"
             "int main() {}\n");
    SarifFindings findings = find_in("host.cu");
    Toolkit toolkit = open_toolkit();
    Replayer replayer = {.toolkit = &toolkit, .root = findings.root};
    ck_assert_str_eq(prepare(&replayer, findings.list.items, &(ProbedLaunch){0}),
                     " ('Owner::read' was called with made-up arguments)");
    findings_close(&findings);
    toolkit_close(&toolkit);
}
END_TEST

START_TEST(a_name_that_nvcc_would_expand_is_refused)
{
    put_file("$(date).cu", "");
    put_file("k.cu", "");
    json_t *named = parse_json("{\"file\": \"$(date).cu\"}");
    json_t *flagged = parse_json("{\"file\": \"k.cu\", \"flags\": [\"-DX=`date`\"]}");
    ASSERT_HAS(toolkit_check_unit(test_arena(), test_folder(), named), "expand the path");
    ASSERT_HAS(toolkit_check_unit(test_arena(), test_folder(), flagged), "expand the flag");
}
END_TEST

START_TEST(the_launcher_builds_what_cmake_asks_for)
{
    put_file("my src/k.cu", "__global__ void k() { __syncthreads(); }\nint main() { k<<<1, 1>>>(); }\n");
    Run run = run_line("'" BUILD_DIRECTORY "/tpverify' '" NVCC "' -forward-unknown-to-host-compiler -O3 "
                       "--generate-code=arch=compute_80,code=[compute_80,sm_80] -MD -MT k.o -MF k.d -x cu "
                       "-c 'my src/k.cu' -o k.o");
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.errors, "");
    size_t size = 0;
    const char *object = file_read(test_arena(), "k.o", &size);
    ck_assert(memmem(object, size, RECORDS_SYMBOL, strlen(RECORDS_SYMBOL)));
    ck_assert(memmem(object, size, ".debug_line", strlen(".debug_line")));
    ASSERT_HAS(get_file("k.d"), "k.cu");
    ASSERT_LACKS(get_file("k.d"), "kept");
}
END_TEST

START_TEST(the_launcher_passes_on_errors)
{
    put_file("k.cu", "__global__ void k() { unknown(); }\n");
    Run run = run_line("'" BUILD_DIRECTORY "/tpverify' '" NVCC "' -c k.cu");
    ck_assert_int_ne(run.status, 0);
    ck_assert_uint_eq(count_occurrences(run.errors, "is undefined"), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_buggy_kernel_assembles_with_every_probe);
    tcase_add_test(tests, findings_are_cut_out_of_a_file_that_nvcc_rejects);
    tcase_add_test(tests, a_host_function_gets_arguments_of_each_kind);
    tcase_add_test(tests, a_name_that_nvcc_would_expand_is_refused);
    tcase_add_test(tests, a_grid_is_one_that_a_gpu_has_and_can_be_cut_down_to_the_witness);
    tcase_add_test(tests, the_first_version_of_the_format_is_replayed);
    tcase_add_loop_test(tests, a_file_is_ready_or_says_why_not, 0, COUNT_OF(sources));
    tcase_add_test(tests, the_launcher_builds_what_cmake_asks_for);
    tcase_add_test(tests, the_launcher_passes_on_errors);
}
