// Turns values into forms, as they are on one path.
#ifndef TPCHECK_ANALYSIS_HOST_EVALUATE_H
#define TPCHECK_ANALYSIS_HOST_EVALUATE_H

#include "analysis/host/host_graph.h"
#include "analysis/host/overlap.h"

typedef enum {
    ENTRY_EDGE,       // into a join
    ENTRY_FIRST_TRIP, // of a loop
    ENTRY_NEXT_TRIP,
    ENTRY_ANY_TRIP,   // the first trip or any later one
    ENTRY_LATER_TRIP, // the next trip or any later one
} EntryKind;

// How a path entered the blocks that have phis, newest first. NULL knows nothing.
typedef struct History {
    const struct History *older;
    EntryKind kind;
    const Block *block;
    int predecessor; // of ENTRY_EDGE
    int64_t serial;  // unique, and above 0
    int trip, trips_left;
    bool has_skipped;       // follows an entry that stands for any trip
    const Condition *known; // on entry
} History;

typedef struct {
    HostGraph *host;
    Arena *arena;
    Map forms; // by value and history
} Evaluator;

// The form that holds on every path.
const LinearForm *static_form(HostGraph *host, const Value *value);
const LinearForm *static_stream(HostGraph *host, const Step *step);

const LinearForm *evaluate(Evaluator *evaluator, const History *history, const Value *value);

// NULL if the step's stream is unknown.
const LinearForm *evaluate_stream(Evaluator *evaluator, const History *history, const Step *step);

ByteSpan evaluate_span(Evaluator *evaluator, const History *history, const BufferAccess *access);

// What a call wrote through one of its arguments, or returned.
const LinearForm *created_form(HostGraph *host, const Effect *effect, int argument);

// The path's latest entry into a loop's header, if it still counts.
const History *current_trip(const History *history, const Loop *loop);

// PyTorch's current stream, as it is when the graph's function starts.
const LinearForm *current_stream_form(HostGraph *host);

// Whether a condition says that a `try` block throws nothing, which is taken to hold.
bool is_exception_test(const Value *condition);

bool is_default_stream(const LinearForm *stream);
bool is_legacy_stream(const LinearForm *stream);

#endif
