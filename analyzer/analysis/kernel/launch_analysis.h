// What the kernel analyses share while they look at one launch of one kernel.
#ifndef TPCHECK_ANALYSIS_KERNEL_LAUNCH_ANALYSIS_H
#define TPCHECK_ANALYSIS_KERNEL_LAUNCH_ANALYSIS_H

#include "analysis/kernel/accesses.h"
#include "analysis/kernel/facts.h"
#include "analysis/kernel/ordering.h"
#include "analysis/kernel/presumptions.h"

typedef struct {
    Arena *arena;   // for the facts
    Arena *scratch; // released after the launch
    UnitGraphs *unit;
    CheckLog *log;
    KernelQuestions questions;
    KernelFacts *facts;
    Terms *terms;
    Solver *solver;
    Map settled;       // by source position, what an earlier launch or instantiation has already shown
    Map live_branches; // by source position, those outside the arms that constants turn off
    const Kernel *kernel;
    const Launch *launch;
    Encoder *encoders[2];
    const AccessTable *accesses;
    Ordering *ordering;
} LaunchAnalysis;

#define CHECK_DECLARATION(name, type, subjects, rules) void find_##name(LaunchAnalysis *analysis);
KERNEL_CHECKS(CHECK_DECLARATION)

// These are made on first use, since most kernels need none.
Encoder *analysis_encoder(LaunchAnalysis *analysis, bool spans_blocks);
const AccessTable *analysis_accesses(LaunchAnalysis *analysis);
Ordering *analysis_ordering(LaunchAnalysis *analysis);

// The thread at an effect, on any trip of its own.
const Moment *analysis_moment(Encoder *encoder, ThreadName thread, const Effect *effect);

// Solves, and logs the site as undecided if there is neither a witness nor a proof.
Found analysis_solve(LaunchAnalysis *analysis, Encoder *encoder, const Term *goal, const Effect *site);

// A mark for a kind of problem at a place in the source, which starts as 0.
int *analysis_mark(LaunchAnalysis *analysis, const char *kind, Location place);
// The same at an effect. Only launches and instantiations that come there through the same calls share it.
int *analysis_effect_mark(LaunchAnalysis *analysis, const char *kind, const Effect *effect);

// An effect ahead of a branch. If the way there goes round a loop that holds the branch, that loop is named.
typedef struct {
    const Effect *effect;
    const Loop *around;
} Arrival;
typedef VECTOR(Arrival) ArrivalList;

// Two threads that are at a branch together and leave it by different arms.
typedef struct {
    Encoder *encoder;
    const Block *cause;
    int side; // the successor that the first thread takes
    const Moment *first, *second;
    const Term *goal;
} Split;

// split.c
Split split_at(LaunchAnalysis *analysis, Encoder *encoder, const Block *cause, int side, int64_t group);
// The effects that pass the test, the nearest first. `until_rejoined` stops where the arms meet again.
ArrivalList arrivals_after(Arena *arena, const Block *cause, int side, bool until_rejoined,
                           bool (*test)(const Effect *), size_t most);
const Moment *arrival_moment(Encoder *encoder, const Moment *at_cause, Arrival arrival, const void *sharing);
const Term *split_reaches(const Split *split, ThreadName thread, Arrival arrival, const void *sharing);
const Term *split_only_first_reaches(const Split *split, Arrival arrival);

// open_constants.c
// Whether the threads stay together for some ordinary choice of several open constants.
bool is_even_for_some_constants(const Split *split, Arrival arrival, Scope scope);
// With no launch in sight, whether threads still return but do no harm once an open constant is blockDim.x.
bool is_harmless_at_block_width(Encoder *encoder, const Term *returns, const Term *harms, const Found *found);

// skipping_threads.c
bool needs_group(const Effect *effect); // every member of a known group of several has to reach it
bool leaves_loop(const Block *cause);
// These fill in what the second thread does, narrow the goal to a case of that, and return whether it
// matters.
bool judge_warp_split(LaunchAnalysis *analysis, Split *split, Arrival arrival, Divergence *divergence,
                      Found *found);
bool judge_block_split(LaunchAnalysis *analysis, Split *split, Divergence *divergence, Found *found);

// barrier_threads.c: adds to the wrong counts, and returns whether it found one. Otherwise it marks, by
// Effect.id, the barriers whose count is just that of the warps that may come.
bool bound_named_barriers(LaunchAnalysis *analysis, bool *is_decided_site);

// early_return.c: fills in the harm, and narrows the goal and what was found to a case of it.
bool find_harm_of_return(LaunchAnalysis *analysis, Split *split, Divergence *divergence, Found *found);

// warp_mask.c
bool has_full_mask(const Effect *sync);
// In a block whose shape is a guess, holds if the shifts that make the mask stay within its 32 bits.
const Term *mask_fits(Encoder *encoder, const Moment *moment, const Effect *sync);
// The lane that the first thread's shuffle names, which may lie outside its segment; NULL when unknown.
const Term *shuffle_source(Encoder *encoder, const Moment *moment, const Effect *shuffle);
// Whether the mask, as the moment's thread has it, names a thread. NULL when that cannot be told.
const Term *mask_names(Encoder *encoder, const Moment *moment, const Value *mask, ThreadName thread);
// Whether the first thread's shuffle takes the second's value and uses it. NULL for other operations.
const Term *shuffle_reads_second(Encoder *encoder, const Moment *moment, const Effect *shuffle);

#endif
