// Child processes with a time limit.
#include "runtime-verify/gpu/child.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "runtime-verify/gpu/driver.h"
#include "support/subprocess.h"
#include "support/text.h"

enum { DRIVER_START_SECONDS = 60 };

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void clock_sleep(double seconds)
{
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

void *child_shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        fputs("tpverify: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

int child_wait(pid_t child, double seconds)
{
    for (double end = clock_seconds() + seconds; seconds > 0; clock_sleep(0.01)) {
        siginfo_t state = {0};
        if (waitid(P_PID, (id_t)child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid)
            break;
        if (clock_seconds() > end) {
            kill(child, SIGKILL);
            subprocess_wait(child);
            return CHILD_TIMED_OUT;
        }
    }
    return subprocess_wait(child);
}

int child_call(void (*function)(void *), void *argument, double seconds)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        function(argument);
        _exit(0);
    }
    return child < 0 ? -1 : child_wait(child, seconds);
}

typedef struct {
    int major, minor;
    char problem[256];
} GpuAnswer;

static void ask_driver(void *argument)
{
    GpuAnswer *answer = argument;
    Driver driver;
    const char *problem = driver_load(&driver);
    if (problem) {
        snprintf(answer->problem, sizeof answer->problem, "%s", problem);
        return;
    }
    CUdevice device = 0;
    CUresult result = driver.cuInit(0);
    result = result ? result : driver.cuDeviceGet(&device, 0);
    if (result) {
        snprintf(answer->problem, sizeof answer->problem, "there is no GPU (%s)",
                 driver_error(&driver, result));
        return;
    }
    driver.cuDeviceGetAttribute(&answer->minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    driver.cuDeviceGetAttribute(&answer->major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
}

const char *child_find_gpu(Arena *arena, unsigned *capability)
{
    GpuAnswer *answer = child_shared_memory(sizeof *answer);
    child_call(ask_driver, answer, DRIVER_START_SECONDS);
    *capability = (unsigned)(answer->major * 10 + answer->minor);
    const char *problem =
        text_copy(arena, *answer->problem ? answer->problem : "the NVIDIA driver did not answer");
    munmap(answer, sizeof *answer);
    return *capability ? NULL : problem;
}
