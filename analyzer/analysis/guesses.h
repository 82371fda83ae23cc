// Finding the parts of a graph whose control rests on a guess about code that tpcheck could not see.
#ifndef TPCHECK_ANALYSIS_GUESSES_H
#define TPCHECK_ANALYSIS_GUESSES_H

#include "ir/graph.h"

// By Block.id: why it is not known which threads come there, or NULL.
const char **guesses_about_blocks(Arena *arena, const Graph *graph);

#endif
