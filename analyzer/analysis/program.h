// The flattened graphs of a translation unit, built when first asked for.
#ifndef TPCHECK_ANALYSIS_PROGRAM_H
#define TPCHECK_ANALYSIS_PROGRAM_H

#include <stdio.h>

#include "ir/graph.h"

typedef struct Program Program;

Program *program_create(Arena *arena, const Module *module);

// One graph per kernel that synchronizes, and per such device function that no kernel reaches.
GraphList program_device_graphs(Program *program);

// Between them these hold every host function that launches a kernel or calls into CUDA or a library built
// on it. A function appears inlined in its callers, or on its own if nothing inlined it.
GraphList program_host_graphs(Program *program);

// Records that a limit left something unchecked; the sentence reaches the user.
void program_note_limit(Program *program, const char *sentence);
StringList program_limits(const Program *program);

void program_print(Program *program, FILE *stream);

#endif
