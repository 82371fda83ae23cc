// Verdicts, from counters as a GPU or a watched program leaves them.
#include <unistd.h>

#include "runtime-verify/findings/kernel_verdict.h"
#include "runtime-verify/gpu/source.h"
#include "runtime-verify/program/session.h"
#include "tests/harness/program.h"

enum { LOOP, AFTER, CALLED, SHUFFLE, READ, WRITE, SPIN, TRAP, FENCE };

static LineList lines(unsigned first, unsigned second, const char *path)
{
    LineList list = {0};
    if (first)
        VECTOR_PUSH(test_arena(), list, (SourceLine){path, first});
    if (second)
        VECTOR_PUSH(test_arena(), list, (SourceLine){path, second});
    return list;
}

static Records empty_records(void)
{
    static const unsigned sites[][3] = {{SITE_BARRIER, 14}, {SITE_BARRIER, 18}, {SITE_BARRIER, 14, 30},
                                        {SITE_WARP, 40},    {SITE_READ, 50},    {SITE_WRITE, 51},
                                        {SITE_SPIN, 60},    {SITE_TRAP, 70},    {SITE_FENCE, 80}};
    Records records = {.bytes = arena_allocate(test_arena(), records_size(COUNT_OF(sites)))};
    for (size_t i = 0; i < COUNT_OF(sites); i++)
        VECTOR_PUSH(test_arena(), records.sites,
                    (ProbeSite){.kind = (ProbeKind)sites[i][0],
                                .frames = lines(sites[i][1], sites[i][2], "/a/src/k.cu")});
    return records;
}

static void count(Records *records, size_t site, size_t stripe, uint64_t arrivals)
{
    uint64_t *counters = (uint64_t *)(records->bytes + records_counters_offset(records->sites.count));
    counters[stripe * records->sites.count + site] = arrivals;
}

static SarifFinding finding_at(FindingKind kind, unsigned site, unsigned cause)
{
    return (SarifFinding){
        .kind = kind, .sites = lines(site, 0, "src/k.cu"), .causes = lines(cause, 0, "src/k.cu")};
}

static const char *spell(GpuVerdict verdict)
{
    return text_format(test_arena(), "%s: %s", verdict_status_name(verdict.status), verdict.evidence);
}

// A fault's members are is_written, block, warp, expected, arrived, live, other_site, other and address.
static const struct {
    FindingKind kind;
    unsigned line, site;
    FaultKind fault_kind;
    Fault fault;
    const char *verdict;
} kernel_cases[] = {
    {FINDING_BARRIER,
     14,
     LOOP,
     FAULT_APART,
     {1, 3, 0, 256, 232, 256, AFTER, 24, 0},
     "confirmed: 232 of 256 threads of block 3 arrived at line 14; 24 were at line 18"},
    {FINDING_BARRIER,
     14,
     LOOP,
     FAULT_APART,
     {1, 0, 0, 64, 8, 60, CALLED, 51, 0},
     "51 were at line 14 by way of line 30; 1 was at a third barrier; 4 had left the kernel"},
    {FINDING_BARRIER,
     30,
     CALLED,
     FAULT_EXITED,
     {1, 0, 0, 64, 8, 8, 0, 0, 0},
     "confirmed: 8 of 64 threads of block 0 arrived at line 30; 56 had left the kernel"},
    {FINDING_BARRIER,
     18,
     LOOP,
     FAULT_EXITED,
     {1, 0, 0, 64, 8, 8, 0, 0, 0},
     "not-reproduced: no thread came to line 18"},
    {FINDING_BARRIER,
     40,
     SHUFFLE,
     FAULT_EXITED,
     {1, 0, 0, 64, 8, 8, 0, 0, 0},
     "not-run: line 40 yields no barrier of the whole block in the PTX"},
    {FINDING_WARP,
     40,
     SHUFFLE,
     FAULT_APART,
     {1, 0, 3, ~0U, 0xf, ~0U, AFTER, ~0xfU, 0},
     "confirmed: in warp 3 of block 0 the mask at line 40 named 32 lanes (0xffffffff) and 4 came "
     "(0x0000000f); 28 "
     "were at line 18"},
    {FINDING_WARP,
     40,
     SHUFFLE,
     FAULT_APART,
     {1, 0, 0, 1, 3, 3, SHUFFLE, 0, 0},
     "1 of those was not in the mask"},
    {FINDING_WARP,
     40,
     SHUFFLE,
     FAULT_SOURCE,
     {1, 0, 0, ~0U, 3, 3, SHUFFLE, 2, 0},
     "read lane 2, which was gone"},
    {FINDING_CROSS_BLOCK,
     50,
     READ,
     FAULT_APART,
     {1, 2, 0, 0, 0, 0, WRITE, 1, 0x700},
     "confirmed: block 1 wrote address 0x700 at line 51, and block 2 read it at line 50"},
    {FINDING_CROSS_BLOCK, 50, READ, FAULT_APART, {1, 2, 0, 0, 0, 0, 9999, 1, 0x700}, "not-reproduced"},
    {FINDING_GRID_SPIN,
     60,
     SPIN,
     FAULT_APART,
     {1, 5, 0, 924, 792, 0, 0, 0, 0},
     "when 792 of 924 blocks had started"},
    {FINDING_GRID_SPIN, 60, SPIN, FAULT_APART, {1, 5, 0, 4, 4, 0, 0, 0, 0}, "not-reproduced"},
    {FINDING_GRID_DIVERGENCE,
     60,
     SPIN,
     FAULT_APART,
     {1, 5, 0, 4, 4, 0, 0, 0, 0},
     "confirmed: block 5 was still"},
    {FINDING_GRID_LAUNCH, 70, TRAP, FAULT_APART, {1, 0, 0, 0, 0, 0, 0, 0, 0}, "confirmed: the launch failed"},
    {FINDING_LAUNCH, 0, AFTER, FAULT_EXITED, {1, 0, 0, 64, 8, 8, 0, 0, 0}, "confirmed: 8 of 64 threads"},
};

START_TEST(a_fault_speaks_only_for_its_own_finding)
{
    Records records = empty_records();
    *records_fault(&records, kernel_cases[_i].site, kernel_cases[_i].fault_kind) = kernel_cases[_i].fault;
    SarifFinding finding = finding_at(kernel_cases[_i].kind, kernel_cases[_i].line, 51);
    ASSERT_HAS(spell(kernel_verdict(test_arena(), &finding, &records)), kernel_cases[_i].verdict);
}
END_TEST

START_TEST(copies_of_one_line_are_the_last_evidence)
{
    Records records = empty_records();
    records.sites.items[CALLED].frames.count = 1;
    SarifFinding finding = finding_at(FINDING_BARRIER, 14, 0);
    *records_fault(&records, LOOP, FAULT_APART) = (Fault){1, 0, 0, 256, 24, 256, CALLED, 232, 0};
    ASSERT_HAS(kernel_verdict(test_arena(), &finding, &records).evidence, "at line 14 on another trip");
    *records_fault(&records, CALLED, FAULT_APART) = (Fault){1, 0, 0, 256, 232, 256, AFTER, 24, 0};
    ASSERT_HAS(kernel_verdict(test_arena(), &finding, &records).evidence, "24 were at line 18");
}
END_TEST

START_TEST(arrivals_alone_confirm_nothing)
{
    Records records = empty_records();
    count(&records, LOOP, 0, 256);
    count(&records, CALLED, COUNTER_STRIPES - 1, 512);
    count(&records, AFTER, 1, 64);
    SarifFinding finding = finding_at(FINDING_BARRIER, 14, 0);
    GpuVerdict verdict = kernel_verdict(test_arena(), &finding, &records);
    ck_assert_int_eq(verdict.status, VERDICT_NOT_REPRODUCED);
    ck_assert_uint_eq(verdict_counter(&verdict, "arrivals"), 768);
}
END_TEST

START_TEST(a_fence_excuses_a_control_but_not_a_ticket)
{
    Records records = empty_records();
    *records_fault(&records, READ, FAULT_APART) = (Fault){.is_written = 1, .other_site = WRITE, .other = 1};
    SarifFinding control = finding_at(FINDING_LAUNCH, 0, 0), ticket = finding_at(FINDING_CROSS_BLOCK, 50, 51);
    ticket.has_ticket = true;
    ck_assert_int_eq(kernel_verdict(test_arena(), &control, &records).status, VERDICT_CONFIRMED);
    ASSERT_HAS(kernel_verdict(test_arena(), &ticket, &records).evidence, "no fence ran");
    count(&records, FENCE, 0, 2);
    ck_assert_int_eq(kernel_verdict(test_arena(), &control, &records).status, VERDICT_NOT_REPRODUCED);
    ASSERT_LACKS(kernel_verdict(test_arena(), &ticket, &records).evidence, "no fence ran");
}
END_TEST

START_TEST(records_survive_the_session_folder)
{
    Records records = empty_records();
    count(&records, AFTER, 2, 7);
    records_set_trace(&records,
                      (TraceEvent[]){{.thread = 1}, {.thread = 2, .address = 8}, {0}, {.thread = 3}}, 4);
    session_save_records(test_arena(), test_folder(), "whole", &records);
    session_save_records(test_arena(), test_folder(), "cut", &records);
    ck_assert_int_eq(truncate("records-cut", 1000), 0);
    RecordsList loaded = session_load_records(test_arena(), test_folder());
    ck_assert_uint_eq(loaded.count, 1);
    ck_assert(loaded.items->event_count == 2 && loaded.items->events[1].address == 8);
    ck_assert_uint_eq(records_arrivals(loaded.items, AFTER), 7);
    ck_assert_uint_eq(loaded.items->sites.items[CALLED].frames.items[1].line, 30);
}
END_TEST

static const struct {
    FindingKind kind;
    bool has_ended;
    HostEvidence seen;
    const char *verdict;
} host_cases[] = {
    {FINDING_PENDING_COPY, true, {.calls = 0}, "not-run: the program has no line table for src/k.cu:10"},
    {FINDING_PENDING_COPY, true, {.has_code = 1}, "not-reproduced: the program made no asynchronous copy"},
    {FINDING_PENDING_COPY, true, {.has_code = 1, .calls = 1}, "but line 20 did not run"},
    {FINDING_PENDING_COPY, true, {.has_code = 1, .calls = 1, .reached = 1}, "not-reproduced"},
    {FINDING_PENDING_COPY,
     true,
     {.has_code = 1, .calls = 1, .pageable = 1, .uncovered = 1},
     "not-reproduced"},
    {FINDING_PENDING_COPY,
     false,
     {.has_code = 1, .calls = 4, .bytes = 8, .pending = 3, .reached_line = 20},
     "confirmed: 3 of 4 copies from line 10 (8 bytes) were still pending when line 20 ran"},
    {FINDING_PENDING_COPY,
     true,
     {.has_code = 1, .calls = 1, .blocked = 1, .unsynchronized = 1, .reached_line = 20},
     "no synchronize came before line 20; the call blocked until its stream was free, and no stale data was "
     "seen"},
    {FINDING_PENDING_COPY,
     true,
     {.has_code = 1, .calls = 4, .pending = 3, .is_provisional = 1},
     "confirmed: 3 of 4"},
    {FINDING_PENDING_COPY,
     false,
     {.has_code = 1, .calls = 4, .pending = 3, .is_provisional = 1},
     "cut short"},
    {FINDING_PAGEABLE_COPY,
     true,
     {.has_code = 1, .calls = 1, .pageable = 1, .uncovered = 1},
     "before the program ended; the call did not block"},
    {FINDING_PAGEABLE_COPY,
     false,
     {.has_code = 1, .calls = 1, .pageable = 1, .uncovered = 1},
     "was cut short"},
    {FINDING_PAGEABLE_COPY, true, {.has_code = 1, .calls = 1, .pageable = 1}, "a synchronize came in time"},
    {FINDING_PAGEABLE_COPY, true, {.has_code = 1, .calls = 1}, "the memory was not pageable"},
    {FINDING_IMPLICIT_SYNC,
     true,
     {.has_code = 1, .calls = 2, .holds = 2},
     "not-reproduced: line 20 made 2 calls"},
    {FINDING_IMPLICIT_SYNC,
     true,
     {.has_code = 1, .waited_milliseconds = 249, .call = "cudaFree"},
     "confirmed: cudaFree at line 20 made the host wait 249 ms"},
    {FINDING_IMPLICIT_SYNC, true, {.has_code = 1, .held_back = 1}, "held an idle stream back"},
    {FINDING_IMPLICIT_SYNC, false, {.has_code = 1, .broke_capture = 1}, "broke the stream capture"},
    {FINDING_WRONG_STREAM,
     true,
     {.has_code = 1, .calls = 1, .on_default = 1},
     "not-reproduced: line 20 queued work 1 time, on the default"},
    {FINDING_WRONG_STREAM,
     false,
     {.has_code = 1, .calls = 1, .misplaced = MISPLACED_DESPITE_ARGUMENT},
     "confirmed: the work of line 20 went to the default stream"},
    {FINDING_STREAM_RACE,
     true,
     {.has_code = 1, .calls = 1, .holds = 1, .overtook = 1},
     "confirmed: line 20 ran while the work of line 10 had not begun"},
    {FINDING_STREAM_RACE,
     true,
     {.has_code = 1, .calls = 1, .holds = 1, .reached = 1},
     "not-reproduced: the work of line 10 was held back 1 time"},
    {FINDING_STREAM_RACE,
     true,
     {.has_code = 1, .calls = 1, .holds = 1, .blocked = 1},
     "not-run: the work of line 10 could not be held back"},
};

START_TEST(a_host_verdict_follows_its_evidence)
{
    SarifFinding finding = finding_at(host_cases[_i].kind, 20, 10);
    GpuVerdict verdict = host_verdict(test_arena(), &finding, &host_cases[_i].seen, host_cases[_i].has_ended);
    ASSERT_HAS(spell(verdict), host_cases[_i].verdict);
    if (host_evidence_confirms(&host_cases[_i].seen))
        ck_assert_int_eq(verdict.status, VERDICT_CONFIRMED);
}
END_TEST

START_TEST(waits_are_listed_once_for_each_site)
{
    Session *session = session_create(test_arena(), test_folder(), 0);
    session->wait_sites[0] = (WaitSite){"a.py:3", "cudaFree", 1, 1000000};
    session->wait_sites[1] = (WaitSite){"b\033.py:9", "cudaMemcpy", 1, 2000000};
    session->wait_sites[2] = (WaitSite){"a.py:3", "cudaFree", 4, 1500000};
    session->wait_site_count = 3;
    FILE *stream = fopen("waits", "w");
    session_print_waits(test_arena(), session_open(test_arena(), test_folder()), stream);
    fclose(stream);
    ck_assert_str_eq(
        get_file("waits"),
        "a.py:3: warning: the host waited in cudaFree: 5 calls, 2.500 ms [sync-debug-mode]\n"
        "b<U+001B>.py:9: warning: the host waited in cudaMemcpy: 1 call, 2.000 ms [sync-debug-mode]\n");
}
END_TEST

START_TEST(host_code_for_pytorch_is_refused_in_plain_words)
{
    json_t *host = json_pack("{s{sss[s]}}", "source", "kind", "host", "includes", "torch/extension.h");
    json_t *kernel = json_pack("{s{sss[s]}}", "source", "kind", "kernel", "includes", "torch/extension.h");
    SourceForm form = {.is_cut_out = true, .name = "leaky"};
    ck_assert_str_eq(source_rejection(test_arena(), host, &form, "an error"),
                     "'leaky' is host code for PyTorch, whose tensors cannot be made up");
    ck_assert_str_eq(source_rejection(test_arena(), kernel, &form, "an error"),
                     "nvcc rejects 'leaky' even when cut out: an error");
    json_decref(host);
    json_decref(kernel);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, host_code_for_pytorch_is_refused_in_plain_words);
    tcase_add_loop_test(tests, a_fault_speaks_only_for_its_own_finding, 0, COUNT_OF(kernel_cases));
    tcase_add_test(tests, copies_of_one_line_are_the_last_evidence);
    tcase_add_test(tests, arrivals_alone_confirm_nothing);
    tcase_add_test(tests, a_fence_excuses_a_control_but_not_a_ticket);
    tcase_add_test(tests, records_survive_the_session_folder);
    tcase_add_loop_test(tests, a_host_verdict_follows_its_evidence, 0, COUNT_OF(host_cases));
    tcase_add_test(tests, waits_are_listed_once_for_each_site);
}
