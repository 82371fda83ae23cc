// From source text to flattened graphs, for the tests of the IR and the analyses.
#ifndef TPCHECK_TESTS_HARNESS_GRAPHS_H
#define TPCHECK_TESTS_HARNESS_GRAPHS_H

#include "analysis/unit_graphs.h"

// Parsed with the stand-in headers.
UnitGraphs *graphs_of(const char *source);

// The one graph that the source yields on that side.
const Graph *device_graph_of(const char *source);
const Graph *host_graph_of(const char *source);

EffectList effects_of(const Graph *graph, EffectKind kind);

// What the graph's last store writes.
const Value *last_stored(const Graph *graph);

#endif
