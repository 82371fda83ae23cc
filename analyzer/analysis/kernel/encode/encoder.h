// Encoding a launch's values and paths as terms, for two threads at once.
#ifndef TPCHECK_ANALYSIS_KERNEL_ENCODE_ENCODER_H
#define TPCHECK_ANALYSIS_KERNEL_ENCODE_ENCODER_H

#include "analysis/kernel/launches.h"
#include "analysis/kernel/solver/search.h"

typedef enum {
    THREAD_FIRST,
    THREAD_SECOND,
    THREAD_STAYING, // the second thread, as if it took none of the kernel's early returns
    THREAD_HOST,
    THREAD_COUNT,
} ThreadName;

// Host code can be a whole program. What is larger than this counts as an unknown value, or as no guard.
enum { HEAVIEST_HOST_TERM = 120, LONGEST_HOST_BRANCH = 24 };

// A thread on one trip of each loop around some block.
typedef struct Moment {
    ThreadName thread;
    const struct Moment *outer;
    const Loop *loop; // NULL outside every loop
    const Term *trip; // counts from 0; NULL for the trip on which the thread leaves the loop
} Moment;

// A load that a formula depends on, so that a witness can say what memory must hold.
typedef struct {
    const Value *load;
    const Term *address, *content;
} EncodedLoad;

typedef struct {
    Arena *arena;
    Terms *terms;
    Solver *solver;
    const Launch *launch;
    bool spans_blocks; // the two threads may be in different blocks, and distinct buffers lie far apart
    const Term *block_size[3], *grid_size[3], *thread_index[2][3], *block_index[2][3];
    const Term *shape; // the ranges of all those
    TermList facts;    // each holds, and joins a query that shares an unknown with it
    Map defined;       // by a fact that only defines an unknown, that one; it joins the queries that use it
    bool has_guards;   // the host's guards and the kernel's assertions are among the facts
    VECTOR(EncodedLoad) loads;
    TermList open_constants; // template parameters, and constants from missing headers
    const Moment *roots[THREAD_COUNT];
    Map moments, values, steps, reaches, symbols, names, properties;
    Map stand_ins; // by the number of a symbol: the device value that it stands in for
    Map *shared_accesses;
    int symbol_count;
    bool *is_leaving; // by Block.id, for THREAD_STAYING: only an early return lies ahead
} Encoder;

// encoder.c
Encoder *encoder_create(Arena *arena, Terms *terms, Solver *solver, const Launch *launch, bool spans_blocks);
Symbol encoder_symbol(Encoder *encoder, SymbolKind role, const void *first, const void *second, int64_t low,
                      int64_t high);
const Term *encode_host_value(Encoder *encoder, const Value *value); // as it is at the launch
TermList encode_host_guards(Encoder *encoder);                       // what holds on the way to the launch
const Term *encode_block_threads(Encoder *encoder);
const Term *encode_cluster_size(Encoder *encoder, int axis);
const Term *encode_rank(Encoder *encoder, ThreadName thread);
const Term *encode_lane(Encoder *encoder, ThreadName thread);
const Term *encode_same_group(Encoder *encoder, int64_t group);
const Term *encode_same_block(Encoder *encoder);
// A search whose guards are the facts that bear on the goal.
Search encoder_search(Encoder *encoder, const Term *goal);
Found encoder_solve(Encoder *encoder, const Term *goal);

// encode_path.c
const Moment *moment_on_trip(Encoder *encoder, const Moment *outer, const Loop *loop, const Term *trip);
// Drops the loops that do not contain this one, and enters the missing ones on their last trip.
const Moment *moment_in(Encoder *encoder, const Moment *moment, const Loop *loop);
// The same, but on any trip. Threads given the same `sharing` key are on the same trip.
const Moment *moment_anywhere_in(Encoder *encoder, const Moment *moment, const Loop *loop,
                                 const void *sharing);
const Moment *moment_of_thread(Encoder *encoder, const Moment *moment, ThreadName thread);
bool is_short_host_branch(const Block *block); // the way from its dominator is, with no loop on it
const Term *encode_trip(Encoder *encoder, const Moment *moment);
const Term *encode_step(Encoder *encoder, const Moment *moment, const Block *block); // from its dominator
const Term *encode_reach(Encoder *encoder, const Moment *moment, const Block *block);
const Term *encode_entry(Encoder *encoder, const Moment *moment, const Block *join, size_t predecessor);
const Term *encode_continues(Encoder *encoder, const Moment *moment); // goes round its loop again

// encode_value.c
const Term *encode_integer(Encoder *encoder, const Moment *moment, const Value *value);
const Term *encode_condition(Encoder *encoder, const Moment *moment, const Value *value);
// An unknown that depends on the moment's trips, and on the thread as far as the dependence says.
const Term *encode_unknown(Encoder *encoder, const Moment *moment, Symbol symbol, Dependence dependence);
// A value that is the same for the whole launch, about which nothing more is known.
const Term *encode_setting(Encoder *encoder, const Moment *moment, const Value *value);
const Term *encode_opaque(Encoder *encoder, const Moment *moment, const Value *value);

// encode_operator.c: NULL when the operator has no linear form for these operands.
const Term *encode_operator(Terms *terms, const Value *value, const Term *left, const Term *right);

// encode_broadcast.c: adds a fact about a load from shared memory, if it has one.
void encode_broadcast(Encoder *encoder, const Moment *moment, const Value *load, const Term *content);

// encode_induction.c
const Term *encode_loop_phi(Encoder *encoder, const Moment *moment, const Value *phi);

#endif
