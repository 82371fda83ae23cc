// The PTX of each probe: a fast path in line, and a call into device/probes.cu for the rest.
#ifndef TPVERIFY_PTX_EMIT_H
#define TPVERIFY_PTX_EMIT_H

#include "runtime-verify/device/records.h"
#include "runtime-verify/ptx/predict.h"

#define NAMED_BARRIERS_SYMBOL "tpv_named_barriers_"

typedef struct {
    Text text;
    const char *id; // ends the module's symbols
    ProbeSiteList sites;
    // For the function being written:
    Predictor *predictor;
    size_t first_site; // with `bits`, spans every barrier that a block could be at
    unsigned bits;
    bool has_votes; // one of those votes
    size_t first_own_site;
    bool meets_warps; // some lanes could be in a warp intrinsic's probe while others are at a barrier
    bool counts_blocks;
    bool has_named_barriers; // whose words a kernel clears first
    bool is_traced;
    unsigned witness_block;
    bool holds_other_blocks;
} Emitter;

void emit_prologue(Emitter *emitter, const PtxFunction *function);

// Writes the probes of `count` sites that share an instruction, with the instruction or what replaces it.
void emit_probes(Emitter *emitter, const ProbeSite *sites, size_t count);

void emit_before_return(Emitter *emitter, const PtxInstruction *statement);

// A callee's barriers make the caller's guess stale.
void emit_after_call(Emitter *emitter);

// Leaves the generic address of the site's access in %tpv_x.
void emit_address(Emitter *emitter, const ProbeSite *site);

// These are in emit_trace.c.
void emit_trace_prologue(Emitter *emitter, const PtxFunction *function);
void emit_trace_before(Emitter *emitter, const ProbeSite *site);
void emit_trace_after(Emitter *emitter, const ProbeSite *site);

#endif
