// Verdicts from traces: written by hand, and from random programs under random schedules.
#include <stdlib.h>

#include "runtime-verify/findings/kernel_verdict.h"
#include "tests/harness/program.h"

// Each action has one site, at the line of its number plus one.
#define LINE_OF(action) ((unsigned)(action) + 1)
enum { ADDRESS = 0x7000, OBJECT = 0x7100 };

typedef struct {
    unsigned first_thread, last_thread;
    TraceAction action;
    uint64_t address;
    unsigned operand;
} TraceStep;

typedef VECTOR(TraceEvent) TraceEvents;

static void add_event(TraceEvents *events, unsigned thread, unsigned site, uint64_t address, unsigned operand)
{
    VECTOR_PUSH(test_arena(), *events,
                (TraceEvent){address, (uint16_t)operand, (uint16_t)site,
                             (uint16_t)(thread + TRACED_FIRST_BLOCK * BLOCK_THREAD_LIMIT), 1});
}

static LineList line_list(unsigned line)
{
    return (LineList){arena_copy(test_arena(), &(SourceLine){"k.cu", line}, sizeof(SourceLine)), 1, 1};
}

static const char *judge(TraceEvents events, FindingKind kind, unsigned line, unsigned other_line)
{
    Records records = {.events = events.items, .event_count = (uint32_t)events.count};
    for (TraceAction action = 0; action <= TRACE_MBARRIER_WAIT; action++)
        VECTOR_PUSH(test_arena(), records.sites,
                    (ProbeSite){.kind = SITE_TRACED,
                                .frames = line_list(LINE_OF(action)),
                                .action = action,
                                .size = action <= TRACE_COPY ? 4 : 0});
    records.bytes = arena_allocate(test_arena(), records_size(records.sites.count));
    SarifFinding finding = {.kind = kind, .sites = line_list(line), .causes = line_list(other_line)};
    GpuVerdict verdict = kernel_verdict(test_arena(), &finding, &records);
    return text_format(test_arena(), "%s: %s", verdict_status_name(verdict.status), verdict.evidence);
}

static TraceEvents events_of(const TraceStep *steps, size_t room)
{
    TraceEvents events = {0};
    for (const TraceStep *step = steps; step < steps + room && (step->action || step->address); step++)
        for (unsigned thread = step->first_thread; thread <= step->last_thread; thread++)
            add_event(&events, thread, step->action, step->address, step->operand);
    return events;
}

// clang-format off
#define WRITE(thread) {thread, thread, TRACE_WRITE, ADDRESS, 0}
#define READ(thread) {thread, thread, TRACE_READ, ADDRESS, 0}
#define COPY(thread) {thread, thread, TRACE_COPY, ADDRESS, 0}
#define COMMIT(thread) {thread, thread, TRACE_COPY_COMMIT, 0, 0}
#define WAIT(thread, pending) {thread, thread, TRACE_COPY_WAIT, 0, pending}
#define BARRIER {0, 63, TRACE_BLOCK_BARRIER, 0, 0}
#define ORDERED "not-reproduced: threads made 1 access at line 1 and 1 at line"

// The finding is between the reads and this action.
static const struct {
    TraceAction other;
    TraceStep steps[7];
    const char *verdict;
} races[] = {
    {TRACE_WRITE, {BARRIER, WRITE(0), READ(40)},
     "confirmed: in block 0, thread 0 wrote an address at line 2 and thread 40 read it at line 1, both after 1 "
     "barrier of the block, with no barrier between"},
    {TRACE_WRITE, {WRITE(0), BARRIER, READ(40)}, ORDERED " 2, always in order"},
    {TRACE_WRITE, {WRITE(3), READ(3)}, ORDERED},
    {TRACE_WRITE, {WRITE(0), {1, 1, TRACE_READ, ADDRESS + 4, 0}}, "never to the same address"},
    {TRACE_WRITE, {WRITE(0), {1, 1, TRACE_READ, ADDRESS + 2, 0}}, "with no __syncwarp or barrier between"},
    {TRACE_WRITE, {WRITE(0)}, "no traced thread came to line 1"},
    {TRACE_ATOMIC, {{0, 0, TRACE_ATOMIC, ADDRESS, 0}, READ(1)}, "thread 0 atomically updated"},
    // __syncwarp orders the lanes of its mask, also by way of a third.
    {TRACE_WRITE, {WRITE(0), {0, 1, TRACE_WARP_BARRIER, 3, 0}, READ(1)}, ORDERED},
    {TRACE_WRITE, {WRITE(0), {0, 1, TRACE_WARP_BARRIER, 3, 0}, READ(2)}, "confirmed"},
    {TRACE_WRITE, {WRITE(0), {0, 1, TRACE_WARP_BARRIER, 3, 0}, {1, 2, TRACE_WARP_BARRIER, 6, 0}, READ(2)}, ORDERED},
    {TRACE_WRITE, {WRITE(0), {0, 63, TRACE_WARP_BARRIER, UINT32_MAX, 0}, READ(32)}, "confirmed"},
    // An arrival publishes only what came before it, and only to that barrier.
    {TRACE_WRITE, {WRITE(0), {0, 31, TRACE_NAMED_ARRIVE, 1, 64}, {32, 63, TRACE_NAMED_SYNC, 1, 64}, READ(40)}, ORDERED},
    {TRACE_WRITE, {{0, 31, TRACE_NAMED_ARRIVE, 1, 64}, WRITE(0), {32, 63, TRACE_NAMED_SYNC, 1, 64}, READ(40)}, "confirmed"},
    {TRACE_WRITE, {WRITE(0), {0, 31, TRACE_NAMED_SYNC, 1, 32}, {32, 63, TRACE_NAMED_SYNC, 2, 32}, READ(40)}, "confirmed"},
    {TRACE_WRITE, {WRITE(0), {0, 0, TRACE_MBARRIER_ARRIVE, OBJECT, 1}, {40, 40, TRACE_MBARRIER_WAIT, OBJECT, 0}, READ(40)}, ORDERED},
    {TRACE_WRITE, {WRITE(0), {0, 0, TRACE_RELEASE, OBJECT, 0}, {40, 40, TRACE_ACQUIRE, OBJECT, 0}, READ(40)}, ORDERED},
    // A copy lasts until its own thread's wait, and others need a barrier after that.
    {TRACE_COPY, {COPY(0), COMMIT(0), WAIT(0, 0), BARRIER, READ(1)}, ORDERED},
    {TRACE_COPY, {COPY(0), COMMIT(0), BARRIER, WAIT(0, 0), READ(1)}, "with no __syncwarp or barrier between"},
    {TRACE_COPY, {COPY(0), COMMIT(0), WAIT(0, 1), READ(0)}, "before any wait had finished the copy"},
    {TRACE_COPY, {COPY(0), COMMIT(0), COMMIT(0), WAIT(0, 1), READ(0)}, ORDERED},
    {TRACE_COPY, {COPY(0), WAIT(0, 0), READ(0)}, "before any wait"},
    {TRACE_COPY, {COPY(0), {0, 0, TRACE_COPY_ARRIVE, OBJECT, 1}, {40, 40, TRACE_MBARRIER_WAIT, OBJECT, 0}, READ(40)}, ORDERED},
};

#define INIT(count) {0, 0, TRACE_MBARRIER_INIT, OBJECT, count}
#define ARRIVE(first, last) {first, last, TRACE_MBARRIER_ARRIVE, OBJECT, 1}

static const struct {
    TraceAction flagged;
    TraceStep steps[7];
    const char *verdict;
} counts[] = {
    {TRACE_MBARRIER_ARRIVE, {INIT(64), BARRIER, ARRIVE(0, 63), ARRIVE(0, 63)}, "128 times, and no count was wrong"},
    {TRACE_MBARRIER_ARRIVE, {INIT(32), BARRIER, ARRIVE(0, 63)}, "confirmed: the barrier at line 16 expects 32 arrivals, and 64 came"},
    {TRACE_MBARRIER_ARRIVE, {INIT(32), BARRIER, ARRIVE(0, 31), BARRIER, ARRIVE(32, 63)}, "not-reproduced"},
    {TRACE_MBARRIER_ARRIVE, {INIT(96), BARRIER, ARRIVE(0, 63)}, "not-reproduced"},
    {TRACE_MBARRIER_ARRIVE, {INIT(64), ARRIVE(0, 63)}, "with no barrier since thread 0 initialized it"},
    {TRACE_MBARRIER_ARRIVE, {ARRIVE(40, 40), INIT(64)}, "before any thread had initialized it"},
    {TRACE_NAMED_SYNC, {{0, 63, TRACE_NAMED_SYNC, 1, 64}, {0, 63, TRACE_NAMED_SYNC, 1, 64}}, "not-reproduced"},
    {TRACE_NAMED_SYNC, {{0, 95, TRACE_NAMED_SYNC, 1, 64}}, "expects 64 arrivals, and 96 came"},
    {TRACE_READ, {READ(0)}, "not-run: line 1 yields no named barrier"},
};
// clang-format on

START_TEST(only_what_orders_two_threads_hides_their_race)
{
    TraceEvents events = events_of(races[_i].steps, COUNT_OF(races[_i].steps));
    const char *verdict = judge(events, FINDING_RACE, LINE_OF(TRACE_READ), LINE_OF(races[_i].other));
    ASSERT_HAS(verdict, races[_i].verdict);
}
END_TEST

START_TEST(arrivals_are_counted)
{
    TraceEvents events = events_of(counts[_i].steps, COUNT_OF(counts[_i].steps));
    ASSERT_HAS(judge(events, FINDING_BARRIER_MISMATCH, LINE_OF(counts[_i].flagged), 0), counts[_i].verdict);
}
END_TEST

START_TEST(a_moved_access_is_found_by_its_address)
{
    TraceEvents events = events_of((TraceStep[]){WRITE(0), READ(40)}, 2);
    ASSERT_HAS(judge(events, FINDING_RACE, 99, LINE_OF(TRACE_WRITE)), "nvcc left no such access at line 99");
    ASSERT_HAS(judge(events, FINDING_RACE, 99, 98), "not-run");
}
END_TEST

START_TEST(a_flag_is_early_if_another_block_begins_to_write_after_it)
{
    enum { OTHER = (TRACED_LAST_BLOCK - TRACED_FIRST_BLOCK) * BLOCK_THREAD_LIMIT };
    TraceStep flag = {0, 0, TRACE_ATOMIC, OBJECT, 0};
    const struct {
        TraceStep steps[3];
        const char *verdict;
    } cases[] = {
        {{WRITE(0), flag, WRITE(OTHER)},
         "confirmed: block 0 raised the flag at line 3 before the last block, which was held back, made"},
        {{WRITE(0), WRITE(OTHER), flag}, "not-reproduced: no other traced block"},
        {{WRITE(OTHER), flag, WRITE(OTHER)}, "not-reproduced: no other traced block"},
        {{flag, WRITE(40)}, "not-reproduced: no other traced block"},
        {{WRITE(OTHER)}, "not-reproduced: no traced thread came to line 3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_HAS(judge(events_of(cases[i].steps, COUNT_OF(cases[i].steps)), FINDING_EARLY_FLAG,
                         LINE_OF(TRACE_ATOMIC), LINE_OF(TRACE_WRITE)),
                   cases[i].verdict);
}
END_TEST

START_TEST(a_read_is_early_until_its_block_has_waited)
{
    TraceStep wait = {0, 0, TRACE_DEPENDENCY_WAIT, OBJECT, 0};
    ASSERT_HAS(judge(events_of((TraceStep[]){READ(40), wait}, 2), FINDING_EARLY_READ, LINE_OF(TRACE_READ), 0),
               "confirmed: thread 40 of block 0 read global memory at line 1 before");
    ASSERT_HAS(judge(events_of((TraceStep[]){wait, READ(40)}, 2), FINDING_EARLY_READ, LINE_OF(TRACE_READ), 0),
               "not-reproduced: threads made 1 read at line 1, all after");
}
END_TEST

START_TEST(two_launches_of_a_graph_do_not_race)
{
    TraceEvents events = {0};
    for (unsigned launch = 0; launch < 2; launch++) {
        add_event(&events, 0, TRACE_START_SITE, 0, 0);
        add_event(&events, 1, TRACE_START_SITE, 0, 0);
        add_event(&events, launch, launch ? TRACE_READ : TRACE_WRITE, ADDRESS, 0);
    }
    ASSERT_HAS(judge(events, FINDING_RACE, LINE_OF(TRACE_READ), LINE_OF(TRACE_WRITE)), "not-reproduced");
}
END_TEST

enum { THREADS = 64, STEPS = 8, PROGRAMS = 300 };

// All threads take the same steps, but only one of them makes each access.
typedef struct {
    TraceAction action;
    unsigned thread, word;
} RandomStep;

static bool has_race(const RandomStep *steps)
{
    for (size_t i = 0; i < STEPS; i++) {
        bool met_in_warp = false;
        for (size_t j = i + 1;
             j < STEPS && steps[i].action <= TRACE_WRITE && steps[j].action != TRACE_BLOCK_BARRIER; j++) {
            met_in_warp |= steps[j].action == TRACE_WARP_BARRIER;
            if (steps[j].action == !steps[i].action && steps[i].word == steps[j].word &&
                steps[i].thread != steps[j].thread &&
                !(met_in_warp && steps[i].thread / 32 == steps[j].thread / 32))
                return true;
        }
    }
    return false;
}

// A thread is past a barrier once all of its group have come to it.
static bool may_go_on(const RandomStep *steps, const size_t *next, unsigned thread)
{
    TraceAction last = next[thread] ? steps[next[thread] - 1].action : TRACE_READ;
    for (unsigned other = 0; last > TRACE_WRITE && other < THREADS; other++)
        if (next[other] < next[thread] && (last == TRACE_BLOCK_BARRIER || other / 32 == thread / 32))
            return false;
    return next[thread] < STEPS;
}

static TraceEvents run_in_random_order(const RandomStep *steps, unsigned short *seed)
{
    TraceEvents events = {0};
    size_t next[THREADS] = {0};
    for (size_t left = (size_t)THREADS * STEPS; left;) {
        unsigned thread = (unsigned)nrand48(seed) % THREADS;
        if (!may_go_on(steps, next, thread))
            continue;
        const RandomStep *step = &steps[next[thread]++];
        left--;
        if (step->action > TRACE_WRITE || step->thread == thread)
            add_event(&events, thread, step->action,
                      step->action > TRACE_WRITE ? UINT32_MAX : ADDRESS + 4 * step->word, 0);
    }
    return events;
}

START_TEST(the_verdict_does_not_depend_on_the_schedule)
{
    static const TraceAction actions[] = {TRACE_READ,  TRACE_WRITE,        TRACE_READ,
                                          TRACE_WRITE, TRACE_WARP_BARRIER, TRACE_BLOCK_BARRIER};
    unsigned short seed[3] = {1, 2, 3};
    size_t racy = 0;
    for (size_t program = 0; program < PROGRAMS; program++) {
        RandomStep steps[STEPS];
        for (size_t i = 0; i < STEPS; i++)
            steps[i] = (RandomStep){actions[(size_t)nrand48(seed) % COUNT_OF(actions)],
                                    (unsigned)nrand48(seed) % 4 * 16, (unsigned)nrand48(seed) % 3};
        const char *verdict =
            judge(run_in_random_order(steps, seed), FINDING_RACE, LINE_OF(TRACE_READ), LINE_OF(TRACE_WRITE));
        ck_assert_msg(text_starts_with(verdict, "confirmed") == has_race(steps), "program %zu: %s", program,
                      verdict);
        racy += has_race(steps);
    }
    ck_assert(racy > PROGRAMS / 5 && racy < PROGRAMS * 4 / 5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_what_orders_two_threads_hides_their_race, 0, COUNT_OF(races));
    tcase_add_loop_test(tests, arrivals_are_counted, 0, COUNT_OF(counts));
    tcase_add_test(tests, a_moved_access_is_found_by_its_address);
    tcase_add_test(tests, a_flag_is_early_if_another_block_begins_to_write_after_it);
    tcase_add_test(tests, a_read_is_early_until_its_block_has_waited);
    tcase_add_test(tests, two_launches_of_a_graph_do_not_race);
    tcase_add_test(tests, the_verdict_does_not_depend_on_the_schedule);
}
