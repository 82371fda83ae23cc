// The thread that makes all of the library's CUDA calls inside the user's process.
//
// CUPTI does not support calling the driver from one of its callbacks, where the driver may hold a lock. So a
// callback hands its work to this thread, and waits for a limited time: if the work does need that lock, the
// program goes on and the work ends later.
#ifndef TPVERIFY_INJECT_HELPER_THREAD_H
#define TPVERIFY_INJECT_HELPER_THREAD_H

#include <stdbool.h>
#include <stddef.h>

enum { HELPER_DATA_BYTES = 2048 };

// Runs the task on a copy of the data, one task at a time, and copies the data back. Returns false if it has
// not ended in time, or if an earlier one that overran is still running.
bool helper_thread_run(void (*task)(void *data), void *data, size_t size, unsigned milliseconds);

bool helper_thread_is_current(void);

#endif
