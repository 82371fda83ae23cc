// Worker processes: a task that crashes, hangs or grows costs only itself.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "project/workers.h"
#include "support/interrupts.h"
#include "tests/harness/program.h"

typedef enum { TASK_CRASH, TASK_ANSWER, TASK_HANG, TASK_GROW, TASK_RECURSE, TASK_EXIT, TASK_COUNT } Task;
enum { MEGABYTE = 1024 * 1024, ANSWER_SIZE = MEGABYTE, FRAME_SIZE = 4096, FRAMES = 8192 };

// About 32 MB of stack, four times what a process starts with.
static int recurse(int depth)
{
    volatile char frame[FRAME_SIZE];
    frame[0] = 1;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static Text work(void *context, size_t task)
{
    (void)context;
    Text answer = {.arena = arena_create()};
    if (task == TASK_CRASH)
        abort();
    if (task == TASK_EXIT) {
        fputs("last words", stderr);
        _exit(3);
    }
    if (task == TASK_GROW)
        (void)mmap(NULL, 300 * MEGABYTE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (task == TASK_HANG || task == TASK_GROW)
        pause();
    text_append(&answer, "%*d", ANSWER_SIZE, task == TASK_RECURSE ? recurse(FRAMES) : 0);
    return answer;
}

static void finish(void *context, size_t task, const WorkerOutcome *outcome)
{
    const char **endings = context;
    ck_assert_ptr_null(endings[task]);
    ck_assert(outcome->failure || outcome->answer.length == ANSWER_SIZE);
    const char *answer = text_string(&outcome->answer);
    endings[task] = text_format(test_arena(), "%s: %s",
                                outcome->failure ? outcome->failure : answer + strspn(answer, " "),
                                text_string(&outcome->messages));
}

START_TEST(each_failure_is_its_own)
{
    const char *endings[TASK_COUNT] = {0};
    sigset_t before = interrupts_hold();
    workers_run(&(Tasks){TASK_COUNT, endings, work, finish},
                (WorkerLimits){.jobs = 2, .seconds = 4, .megabytes = 200});
    interrupts_release(&before);
    ASSERT_HAS(endings[TASK_CRASH], "the checker crashed");
    ck_assert_str_eq(endings[TASK_ANSWER], "0: ");
    ASSERT_HAS(endings[TASK_HANG], "more than 4 s; --time-limit");
    ASSERT_HAS(endings[TASK_GROW], "more than 200 MB of memory; --memory-limit");
    ck_assert_str_eq(endings[TASK_RECURSE], "8192: ");
    ASSERT_HAS(endings[TASK_EXIT], "status 3: last words");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_failure_is_its_own);
}
