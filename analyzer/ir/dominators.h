// Dominators and post-dominators of a flattened graph.
#ifndef TPCHECK_IR_DOMINATORS_H
#define TPCHECK_IR_DOMINATORS_H

#include "ir/graph.h"

// Fills in each block's dominator, post-dominator and numbering.
void find_dominators(Arena *scratch, Graph *graph);

#endif
