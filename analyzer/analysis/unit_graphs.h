// The flattened graphs of a translation unit, built when first asked for.
#ifndef TPCHECK_ANALYSIS_UNIT_GRAPHS_H
#define TPCHECK_ANALYSIS_UNIT_GRAPHS_H

#include <stdio.h>

#include "analysis/check_log.h"

typedef struct UnitGraphs UnitGraphs;

UnitGraphs *unit_graphs_create(Arena *arena, const Module *module);

// A host function with callers out of sight gets a graph of its own, even if others inline it.
void unit_graphs_add_entry(UnitGraphs *unit, const Function *function);

// Leaves out the device code that neither reaches a function of interest nor is launched by one.
void unit_graphs_focus(UnitGraphs *unit, bool (*is_of_interest)(const void *context, Location function),
                       const void *context);

// One graph per kernel, and per device function that no kernel reaches if it synchronizes, or writes memory
// and names a thread's index or shared memory.
GraphList unit_graphs_on_device(UnitGraphs *unit);

// The graph of one kernel, also of one that only code linked in from another file launches, and which the
// list above therefore leaves to that file.
const Graph *unit_graph_of_kernel(UnitGraphs *unit, const Function *kernel);

// For each barrier that is in none of the device's graphs, its function with every arm taken. Each call
// flattens them again.
GraphList unit_graphs_of_dropped_arms(UnitGraphs *unit);

// Between them these hold every host function that launches a kernel or calls into CUDA or a library built
// on it. A function appears inlined in its callers, or on its own if nothing inlined it.
GraphList unit_graphs_on_host(UnitGraphs *unit);

// The same, and the instantiations that those leave out as alike but that launch kernels of their own.
GraphList unit_graphs_with_launches(UnitGraphs *unit);

CheckLog *unit_graphs_log(UnitGraphs *unit);

void unit_graphs_print(UnitGraphs *unit, FILE *stream);

#endif
