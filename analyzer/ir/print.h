// Printing a flattened graph, for --dump-ir and for tests.
#ifndef TPCHECK_IR_PRINT_H
#define TPCHECK_IR_PRINT_H

#include <stdio.h>

#include "ir/graph.h"

void graph_print(Arena *arena, const Graph *graph, FILE *stream);

// The name that the source gives threadIdx and its kin.
const char *builtin_name(Operator builtin);

#endif
