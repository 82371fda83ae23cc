// What a kernel's own constants say about the blocks that it is written for.
#ifndef TPCHECK_ANALYSIS_KERNEL_BLOCK_SHAPES_H
#define TPCHECK_ANALYSIS_KERNEL_BLOCK_SHAPES_H

#include "ir/graph.h"

enum { LARGEST_BLOCK = 1024, MOST_SUGGESTED_SHAPES = 4 };

typedef struct {
    int64_t most[3];       // threads along each axis
    bool arrays_set_limit; // one of those comes from the size of a shared array
    int64_t suggested[MOST_SUGGESTED_SHAPES][3];
    int suggested_count;
} BlockHints;

BlockHints block_hints_of(const Graph *graph);

#endif
