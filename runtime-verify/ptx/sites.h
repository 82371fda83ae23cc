// The instructions that get a probe, and the table of them that travels with a module.
#ifndef TPVERIFY_PTX_SITES_H
#define TPVERIFY_PTX_SITES_H

#include "runtime-verify/ptx/lines.h"
#include "runtime-verify/ptx/parse.h"
#include "support/record.h"

typedef enum { SITE_BARRIER, SITE_WARP, SITE_READ, SITE_WRITE, SITE_SPIN, SITE_TRAP, SITE_FENCE } SiteKind;

typedef struct {
    SiteKind kind;
    LineList frames; // in the user's files: the innermost first, then each call that it was inlined at
    // The rest is known only while instrumenting.
    unsigned channel; // reads are compared with the writes of the same channel
    const PtxFunction *function;
    const PtxStatement *statement;
} Site;

typedef VECTOR(Site) SiteList;

typedef struct {
    LineList writes, reads;
    LineList inner; // those of the above that lie in a helper, and count only where it was not inlined
} Channel;

// Barriers, warp intrinsics, fences and the trap in grid.sync() are always probed; this says what else is.
typedef struct {
    const char *toolkit;       // lines below this folder are not the user's
    const char *folder;        // where the compiler ran
    const PtxFunction *kernel; // the only kernel to keep, or NULL for all
    VECTOR(Channel) channels;
    LineList spins;
    bool is_everything; // every global access and every poll
} ProbePlan;

bool plan_keeps(const ProbePlan *plan, const PtxFunction *function);

// In the order of the text.
SiteList sites_find(Arena *arena, const PtxModule *module, const ProbePlan *plan);

LineList sites_frames(Arena *arena, const PtxModule *module, const ProbePlan *plan, const PtxFrame *frame);

// Whether the instruction is barrier 0 of the whole block, with or without a vote.
bool sites_is_barrier(Arena *arena, const PtxStatement *statement);

// Writes the kinds and frames, or reads them.
void sites_record(Record *record, SiteList *sites);

#endif
