// Small random kernels, as source text and as something that can be run thread by thread.
#ifndef TPCHECK_TESTS_HARNESS_RANDOM_KERNEL_H
#define TPCHECK_TESTS_HARNESS_RANDOM_KERNEL_H

#include <stdint.h>

#include "support/text.h"

// Every kernel is `k(int n, int m)`, launched with this many blocks and arguments up to these bounds.
enum { RANDOM_BLOCKS = 2, LARGEST_N = 70, LARGEST_M = 4 };

typedef struct {
    const struct Node *body;
    int threads;
} RandomKernel;

// Appends the kernel and its launch to the source, which so far has `*line` lines.
RandomKernel random_kernel(Arena *arena, uint64_t seed, Text *source, unsigned *line);

// A thread at a barrier, on one trip of each loop around it.
typedef struct {
    unsigned line;
    uint64_t trips;
} Visit;
typedef VECTOR(Visit) VisitList;

VisitList run_thread(Arena *arena, const RandomKernel *kernel, int block, int thread, int n, int m);

#endif
