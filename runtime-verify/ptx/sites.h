// The instructions that get a probe, and the table of them that travels with a module.
#ifndef TPVERIFY_PTX_SITES_H
#define TPVERIFY_PTX_SITES_H

#include "runtime-verify/ptx/lines.h"
#include "runtime-verify/ptx/parse.h"
#include "support/record.h"

typedef enum {
    SITE_BARRIER,
    SITE_WARP,
    SITE_READ,
    SITE_WRITE,
    SITE_SPIN,
    SITE_TRAP,
    SITE_FENCE,
    SITE_NAMED_BARRIER,
    SITE_MBARRIER_WAIT,
    SITE_TRACED
} ProbeKind;

typedef enum {
    TRACE_READ,
    TRACE_WRITE,
    TRACE_ATOMIC,
    TRACE_COPY, // cp.async, at its target
    TRACE_COPY_COMMIT,
    TRACE_COPY_WAIT,
    TRACE_BLOCK_BARRIER,
    TRACE_WARP_BARRIER,
    TRACE_RELEASE,
    TRACE_ACQUIRE,
    TRACE_DEPENDENCY_WAIT,
    // The rest are uses of a barrier that has a count.
    TRACE_NAMED_SYNC,
    TRACE_NAMED_ARRIVE,
    TRACE_COPY_ARRIVE,
    TRACE_MBARRIER_INIT,
    TRACE_MBARRIER_ARRIVE,
    TRACE_MBARRIER_WAIT, // one that succeeded
} TraceAction;

typedef struct {
    ProbeKind kind;
    LineList frames;    // in the user's files: the innermost first, then each call that it was inlined at
    TraceAction action; // of SITE_TRACED
    unsigned size;      // the bytes of a traced access; 0 for all else
    bool stands_in;     // a read or a write that is probed since its channel has none at its lines
    // The rest is known only while instrumenting.
    bool is_global;   // it may access global memory
    unsigned channel; // reads are compared with the writes of the same channel
    const PtxFunction *function;
    const PtxInstruction *statement;
} ProbeSite;

typedef VECTOR(ProbeSite) ProbeSiteList;

typedef struct {
    LineList writes, reads;
    LineList inner; // those of the above that lie in a helper, and count only where it was not inlined
    const char *other_space; // "shared" or "global", where a race's accesses are known not to be; or NULL
    bool reads_are_stores;   // the two sides of a conflict between blocks both store
    bool takes_any_write, takes_any_read; // set for a module that has none at those lines
} Channel;

// Barriers, warp intrinsics, fences and the trap in grid.sync() are always probed; this says what else is.
typedef struct {
    const char *toolkit;       // lines below this folder are not the user's
    const char *folder;        // where the compiler ran
    const PtxFunction *kernel; // the only kernel to keep, or NULL for all
    VECTOR(Channel) channels;
    VECTOR(Channel) races; // the lines of each one's two accesses
    LineList spins;
    LineList counted;        // barriers whose arrivals are traced
    unsigned witness_block;  // traced besides the first and the last
    bool holds_other_blocks; // all but the witness's start late
    bool limits_waits;       // at named barriers and mbarriers, which takes 64 bytes of shared memory
    bool is_everything;      // every global access and every poll
} ProbePlan;

bool plan_keeps(const ProbePlan *plan, const PtxFunction *function);

// In the order of the text.
ProbeSiteList sites_find(Arena *arena, const PtxModule *module, const ProbePlan *plan);

LineList sites_frames(Arena *arena, const PtxModule *module, const ProbePlan *plan, const PtxFrame *frame);

bool sites_have(const ProbeSiteList *sites, ProbeKind kind);

// Writes what is known beyond instrumenting, or reads it.
void sites_record(Record *record, ProbeSiteList *sites);

#endif
