// What the kernel analyses find in a translation unit. The rules put it into words.
#ifndef TPCHECK_ANALYSIS_KERNEL_FACTS_H
#define TPCHECK_ANALYSIS_KERNEL_FACTS_H

#include "analysis/kernel/origin.h"
#include "analysis/kernel/race/race.h"
#include "analysis/kernel/witness.h"

// What becomes of the threads that skip a synchronizing operation.
typedef enum {
    FATE_UNDECIDED,
    FATE_WAITS_ELSEWHERE,
    FATE_WAITS_IN_OTHER_ARM,
    FATE_ENDS,
    FATE_RETURNS,
} SkipKind;

// A branch sends some members of a group to an operation, and others past it.
typedef struct {
    Scope scope;
    SkipKind fate;
    bool is_undecided; // the solver gave up, so there is no witness
    const Block *cause;
    bool leaves_loop; // the branch decides whether to go round again
    DependenceChain origin;
    const Effect *site;
    EffectList affected;     // the other operations behind the same branch
    const Effect *elsewhere; // where the others wait, or their return statement
    bool splits_warp;
    const Effect *skipped_store, *reader; // the harm that an early return does, if any
    const Effect *collective;             // or a collective that needs every thread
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
    const Effect *write, *read;
    EffectList other_reads;
    const Effect *barrier; // NULL only with a ticket
    const Effect *ticket;  // the atomic that elects the last block, when the fence before it is missing
    bool read_comes_first;
    const char *buffer; // NULL when it has no name
    Witness witness;    // the first thread writes
} Conflict;

typedef struct {
    bool divergences, masks, conflicts, grid_barriers, races, harmless_returns, launches;
} KernelQuestions;

typedef struct KernelFacts {
    KernelList kernels;
    VECTOR(Divergence) divergences;
    VECTOR(SiteProblem) callers_outside_mask, ordinary_launches, spin_waits;
    VECTOR(Conflict) conflicts;
    VECTOR(Race) races;
    VECTOR(Witness) launches;
} KernelFacts;

KernelFacts *kernel_facts_find(Arena *arena, UnitGraphs *unit, KernelQuestions questions);

#endif
