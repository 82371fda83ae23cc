// What the kernel analyses find in a translation unit. The rules put it into words.
#ifndef TPCHECK_ANALYSIS_KERNEL_FACTS_H
#define TPCHECK_ANALYSIS_KERNEL_FACTS_H

#include "analysis/kernel/checks.h"
#include "analysis/kernel/checks/absent_source.h"
#include "analysis/kernel/checks/barrier_mismatch.h"
#include "analysis/kernel/checks/early_read.h"
#include "analysis/kernel/origin.h"
#include "analysis/kernel/race/race.h"
#include "analysis/kernel/witness.h"

// What becomes of the threads that skip a synchronizing operation.
typedef enum {
    SKIP_UNDECIDED,
    SKIP_WAITS_ELSEWHERE,
    SKIP_WAITS_IN_OTHER_ARM,
    SKIP_ENDS,
    SKIP_RETURNS,
} SkipKind;

// A branch sends some members of a group to an operation, and others past it.
typedef struct {
    Scope scope;
    SkipKind skip;
    bool is_undecided; // the solver gave up, so there is no witness
    const Block *cause;
    bool leaves_loop; // the branch decides whether to go round again
    DependenceChain origin;
    const Effect *site;
    EffectList affected;     // the other operations behind the same branch
    const Effect *elsewhere; // where the others wait, or their return statement
    bool is_fallback;        // an outer branch already parts the threads at this operation
    bool splits_warp;
    const Effect *skipped_store, *reader; // the harm that an early return does, if any
    const Effect *collective;             // or a collective that needs every thread
    const char *doubt;                    // why harm that was not found is not ruled out, or NULL
    bool reads_absent_lane;
    Witness witness;
} Divergence;

typedef struct {
    const Effect *site;
    Witness witness;
    EffectList affected; // other operations with the same problem
} SiteProblem;

// One block writes what another reads, with nothing between them that orders blocks.
typedef struct {
    const Effect *write, *read; // the second may also be a store, which the first can undo
    EffectList other_reads;
    const Effect *barrier; // NULL only with a ticket
    const Effect *ticket;  // the atomic that elects the last block, when too little comes before it
    bool lacks_barrier;    // the ticket has its fence, but its thread does not wait for the writers
    bool is_fallback;      // an earlier read of the buffer has a finding that lists this one
    bool read_comes_first;
    const char *buffer; // NULL when it has no name
    Witness witness;    // the first thread writes
} Conflict;

// One block tells the host, a peer or another kernel that data is ready, while other blocks may still write
// it.
typedef struct {
    const Effect *flag, *write;
    const char *buffer; // NULL when it has no name
    Witness witness;    // the first thread raises the flag, and the second writes
} EarlyFlag;

#define CHECK_QUESTION(name, type, subjects, rules) bool name;
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CHECK_RESULTS(name, type, subjects, rules) VECTOR(type) name;

// Which checks to run.
typedef struct {
    KERNEL_CHECKS(CHECK_QUESTION)
    bool harmless_returns;
} KernelQuestions;

typedef struct KernelFacts {
    KernelList kernels;
    KERNEL_CHECKS(CHECK_RESULTS)
} KernelFacts;

KernelFacts *kernel_facts_find(Arena *arena, UnitGraphs *unit, KernelQuestions questions);

#endif
