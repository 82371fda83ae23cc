// Small random kernels, as source text and as something that can be run thread by thread.
#ifndef TPCHECK_TESTS_HARNESS_RANDOM_KERNEL_H
#define TPCHECK_TESTS_HARNESS_RANDOM_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

#include "support/text.h"

// Every kernel is `k(int n, int m)`, launched with this many blocks and arguments up to these bounds.
enum { RANDOM_BLOCKS = 2, LARGEST_N = 70, LARGEST_M = 4, RANDOM_CELLS = 256 };

typedef struct {
    const struct Node *body;
    int threads;
} RandomKernel;

// Appends the kernel and its launch to the source, which so far has `*line` lines. One that uses memory reads
// and writes an array of shared cells.
RandomKernel random_kernel(Arena *arena, uint64_t seed, bool uses_memory, Text *source, unsigned *line);

// A thread at a barrier, on one trip of each loop around it.
typedef struct {
    unsigned line;
    uint64_t trips;
} Visit;
typedef VECTOR(Visit) VisitList;

typedef struct {
    unsigned line;
    int cell;
    size_t epoch; // how many barriers the thread has passed
    bool writes;
} CellAccess;

typedef struct {
    VisitList barriers;
    VECTOR(CellAccess) accesses;
} ThreadTrace;

ThreadTrace run_thread(Arena *arena, const RandomKernel *kernel, int block, int thread, int n, int m);

#endif
