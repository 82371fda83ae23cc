// The functions that a project declares as its own barriers, waits and pinned allocators.
#ifndef TPCHECK_CUDA_PROJECT_CALLS_H
#define TPCHECK_CUDA_PROJECT_CALLS_H

#include "support/vector.h"

// Qualified names. A listed function's body is not looked at.
typedef struct {
    StringList barriers;          // act as __syncthreads()
    StringList waits;             // wait for the stream or event that they are given, or else for the device
    StringList pinned_allocators; // return pinned memory, or write it through their first argument
} ProjectCalls;

#endif
