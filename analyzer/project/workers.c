// Running tasks in processes of their own. Each is forked for one task, and answers through a file in memory.
#include "project/workers.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/files.h"
#include "support/heap.h"
#include "support/interrupts.h"

enum { MEGABYTE = 1024 * 1024, STACK_SIZE = 256 * MEGABYTE, HEAP_MEGABYTES = 512, WATCH_MILLISECONDS = 50 };

typedef enum { BREACH_NONE, BREACH_TIME, BREACH_MEMORY } Breach;

typedef struct {
    const Tasks *tasks;
    size_t task;
    pid_t process; // 0 while the place is free
    int answer, messages;
    double seconds;      // of processor time
    double idle_seconds; // since it last used any
    Breach breach;
} Worker;

// The first two numbers of a small file of the kernel's; zeros if it has none.
static void read_two_numbers(const char *path, long numbers[2])
{
    char line[128] = "", *rest = NULL;
    FILE *file = fopen(path, "re");
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    numbers[0] = strtol(line, &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
}

// In a container, the quota may allow fewer processors than are in sight.
static unsigned count_processors(void)
{
    cpu_set_t set;
    long count = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1, quota[2];
    read_two_numbers("/sys/fs/cgroup/cpu.max", quota);
    if (quota[0] > 0 && quota[1] > 0 && quota[0] / quota[1] < count)
        count = (quota[0] + quota[1] - 1) / quota[1];
    return (unsigned)count;
}

static void *work(void *argument)
{
    const Worker *worker = argument;
    Text answer = worker->tasks->work(worker->tasks->context, worker->task);
    _exit(file_write_all(worker->answer, answer.bytes, answer.length) ? 0 : 1);
}

static void become_worker(Worker *worker, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    sigset_t none;
    sigemptyset(&none);
    interrupts_release(&none);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(worker->messages, STDOUT_FILENO);
    dup2(worker->messages, STDERR_FILENO);
    // libclang would otherwise parse on a small stack of its own, and carry on after a crash.
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    heap_prefer_large_pages(HEAP_MEGABYTES);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&thread, &attributes, work, worker) == 0)
        pthread_join(thread, NULL);
    work(worker);
}

static void release(Worker *worker)
{
    close(worker->answer);
    close(worker->messages);
    worker->process = 0;
}

static bool start(Worker *worker, const Tasks *tasks, size_t task)
{
    *worker = (Worker){.tasks = tasks, .task = task, .process = -1};
    worker->answer = memfd_create("answer", MFD_CLOEXEC);
    worker->messages = memfd_create("messages", MFD_CLOEXEC);
    pid_t parent = getpid();
    fflush(NULL);
    if (worker->answer >= 0 && worker->messages >= 0)
        worker->process = fork();
    if (worker->process == 0)
        become_worker(worker, parent);
    if (worker->process > 0)
        return true;
    int error = errno;
    release(worker);
    errno = error;
    return false;
}

static Text read_back(Arena *arena, int descriptor)
{
    off_t size = lseek(descriptor, 0, SEEK_END);
    char *bytes = arena_allocate(arena, size > 0 ? (size_t)size + 1 : 1);
    ssize_t count = size > 0 ? pread(descriptor, bytes, (size_t)size, 0) : 0;
    return (Text){.arena = arena, .bytes = bytes, .length = count > 0 ? (size_t)count : 0};
}

static const char *describe_failure(Arena *arena, const Worker *worker, int status, WorkerLimits limits)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return NULL;
    if (worker->breach == BREACH_TIME)
        return text_format(arena, "it took more than %u s; --time-limit allows more", limits.seconds);
    if (worker->breach == BREACH_MEMORY)
        return text_format(arena, "it took more than %u MB of memory; --memory-limit allows more",
                           limits.megabytes);
    if (WIFEXITED(status))
        return text_format(arena, "the checker stopped with status %d", WEXITSTATUS(status));
    if (WTERMSIG(status) == SIGKILL)
        return "the checker was killed, perhaps for lack of memory; a lower -j needs less";
    return text_format(arena, "the checker crashed (%s)", strsignal(WTERMSIG(status)));
}

static bool finish_if_ended(Worker *worker, WorkerLimits limits)
{
    int status = 0;
    if (waitpid(worker->process, &status, WNOHANG) != worker->process)
        return false;
    Arena *arena = arena_create();
    WorkerOutcome outcome = {describe_failure(arena, worker, status, limits),
                             read_back(arena, worker->answer), read_back(arena, worker->messages)};
    release(worker);
    worker->tasks->finish(worker->tasks->context, worker->task, &outcome);
    arena_destroy(arena);
    return true;
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// The time limit is in processor time, so that the machine's load changes no result. A worker that uses none
// for as long, such as one that reads a pipe, is stuck.
static void watch(Worker *worker, double seconds, WorkerLimits limits)
{
    char path[64];
    long pages[2];
    snprintf(path, sizeof path, "/proc/%d/statm", (int)worker->process);
    read_two_numbers(path, pages);
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(worker->process, &clock) == 0)
        clock_gettime(clock, &used);
    worker->idle_seconds = seconds_of(used) > worker->seconds ? 0 : worker->idle_seconds + seconds;
    worker->seconds = seconds_of(used);
    if (worker->breach)
        return;
    if (worker->seconds > limits.seconds || worker->idle_seconds > limits.seconds)
        worker->breach = BREACH_TIME;
    else if (pages[1] * sysconf(_SC_PAGESIZE) / MEGABYTE > limits.megabytes)
        worker->breach = BREACH_MEMORY;
    if (worker->breach)
        kill(worker->process, SIGKILL);
}

// The time since the last call. A long gap is the user's Ctrl-Z, and does not count against a worker.
static double take_seconds(struct timespec *last)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double seconds = seconds_of(now) - seconds_of(*last);
    *last = now;
    return seconds < 1 ? seconds : 0;
}

// Fills the free places. When the system refuses a process, the task waits for a running one to end.
static void start_tasks(const Tasks *tasks, Worker *workers, size_t places, size_t *next, size_t *running)
{
    for (size_t i = 0; i < places && *next < tasks->count; i++) {
        if (workers[i].process)
            continue;
        if (start(&workers[i], tasks, *next)) {
            ++*running;
        } else if (*running) {
            return;
        } else {
            char failure[128];
            snprintf(failure, sizeof failure, "cannot start a process: %s", strerror(errno));
            tasks->finish(tasks->context, *next, &(WorkerOutcome){.failure = failure});
        }
        ++*next;
    }
}

void workers_run(const Tasks *tasks, WorkerLimits limits)
{
    size_t places = limits.jobs ? limits.jobs : count_processors(), next = 0, running = 0;
    Arena *arena = arena_create();
    Worker *workers = ARENA_ARRAY(arena, Worker, places);
    struct timespec last = {0};
    while ((running || next < tasks->count) && !interrupts_pending()) {
        start_tasks(tasks, workers, places, &next, &running);
        if (running)
            interrupts_wait_for_child(WATCH_MILLISECONDS);
        double seconds = take_seconds(&last);
        for (size_t i = 0; i < places && !interrupts_pending(); i++) {
            if (workers[i].process && finish_if_ended(&workers[i], limits))
                running--;
            else if (workers[i].process)
                watch(&workers[i], seconds, limits);
        }
    }
    for (size_t i = 0; i < places; i++)
        if (workers[i].process) {
            kill(workers[i].process, SIGKILL);
            waitpid(workers[i].process, NULL, 0);
            release(&workers[i]);
        }
    arena_destroy(arena);
}
