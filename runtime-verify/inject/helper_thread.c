// The thread that makes all of the library's CUDA calls inside the user's process.
#include "runtime-verify/inject/helper_thread.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef enum { HELPER_IDLE, HELPER_WORKING, HELPER_DONE, HELPER_OVERRAN } HelperState;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pid_t process; // that started it; a forked child has no such thread
    HelperState state;
    void (*task)(void *data);
    _Alignas(max_align_t) char data[HELPER_DATA_BYTES];
} helper = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool is_helper;

bool helper_thread_is_current(void)
{
    return is_helper;
}

static void change_state(HelperState state)
{
    helper.state = state;
    pthread_cond_broadcast(&helper.changed);
}

static void *serve(void *unused)
{
    is_helper = true;
    pthread_mutex_lock(&helper.lock);
    for (;;) {
        while (helper.state != HELPER_WORKING && helper.state != HELPER_OVERRAN)
            pthread_cond_wait(&helper.changed, &helper.lock);
        pthread_mutex_unlock(&helper.lock);
        helper.task(helper.data);
        pthread_mutex_lock(&helper.lock);
        change_state(helper.state == HELPER_OVERRAN ? HELPER_IDLE : HELPER_DONE);
    }
    return unused;
}

// The program's signals are not for this thread.
static void start(void)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&helper.changed, &attributes);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, NULL) == 0 && pthread_detach(thread) == 0)
        helper.process = getpid();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static struct timespec time_in(unsigned milliseconds)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long nanoseconds = time.tv_nsec + (long)(milliseconds % 1000) * 1000000;
    return (struct timespec){time.tv_sec + milliseconds / 1000 + nanoseconds / 1000000000,
                             nanoseconds % 1000000000};
}

bool helper_thread_run(void (*task)(void *data), void *data, size_t size, unsigned milliseconds)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    if (helper.process != getpid() || size > sizeof helper.data)
        return false;
    pthread_mutex_lock(&helper.lock);
    // Another caller's turn ends within that caller's own limit.
    while (helper.state == HELPER_WORKING || helper.state == HELPER_DONE)
        pthread_cond_wait(&helper.changed, &helper.lock);
    bool is_done = false;
    if (helper.state == HELPER_IDLE) {
        struct timespec deadline = time_in(milliseconds);
        helper.task = task;
        memcpy(helper.data, data, size);
        change_state(HELPER_WORKING);
        while (helper.state == HELPER_WORKING &&
               pthread_cond_timedwait(&helper.changed, &helper.lock, &deadline) == 0)
            continue;
        is_done = helper.state == HELPER_DONE;
        if (is_done)
            memcpy(data, helper.data, size);
        change_state(is_done ? HELPER_IDLE : HELPER_OVERRAN);
    }
    pthread_mutex_unlock(&helper.lock);
    return is_done;
}
