// The order and the loops of a lowered function's blocks.
#ifndef TPCHECK_IR_SHAPE_H
#define TPCHECK_IR_SHAPE_H

#include "ir/code.h"

typedef VECTOR(int) IndexList;

typedef struct CodeLoop {
    int header; // -1 for the whole function
    struct CodeLoop *parent;
    IndexList members; // in order: its own blocks, and the headers of the loops directly within it
    IndexList exits;   // the blocks outside it that it jumps to
    bool is_innermost;
} CodeLoop;

typedef struct {
    VECTOR(CodeBlock) blocks; // the function's, then copies of those through which a goto enters a loop
    CodeLoop whole;
    CodeLoop **loops;       // per block, the innermost loop
    int *ranks;             // per block, its place in reverse postorder; -1 when nothing reaches it
    bool configures_launch; // the function launches a kernel with attributes
} Shape;

const Shape *shape_of(Arena *arena, const Function *function);
// Whether an edge leads forwards, or back to the header of a loop around it.
bool shape_follows(const Shape *shape, int from, int target);
bool code_loop_contains(const CodeLoop *outer, const CodeLoop *inner);

#endif
