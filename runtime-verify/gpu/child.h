// Child processes with a time limit. All work on the GPU happens in one, so that a fault or a hang ends only
// it.
#ifndef TPVERIFY_GPU_CHILD_H
#define TPVERIFY_GPU_CHILD_H

#include <sys/types.h>

#include "support/arena.h"

enum { CHILD_TIMED_OUT = -2 };

double clock_seconds(void);
void clock_sleep(double seconds);

// Zeroed memory that later children share with this process; release it with munmap.
void *child_shared_memory(size_t size) __attribute__((returns_nonnull));

// The exit status, 128 plus a signal, or CHILD_TIMED_OUT after killing it. No limit if `seconds` is 0.
int child_wait(pid_t child, double seconds);

// Calls the function in a child, and waits as above; -1 if there could be no child.
int child_call(void (*function)(void *), void *argument, double seconds);

// Asks a child for the first GPU's compute capability, 90 for 9.0. Returns NULL, or why there is none.
const char *child_find_gpu(Arena *arena, unsigned *capability);

#endif
