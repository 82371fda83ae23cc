// Rewrites a PTX module with probes at its sites.
#ifndef TPVERIFY_PTX_INSTRUMENT_H
#define TPVERIFY_PTX_INSTRUMENT_H

#include "runtime-verify/ptx/sites.h"

// The probes need non-aligned barriers and match.sync.
enum { OLDEST_TARGET = 70 };

typedef struct {
    const char *text;
    const char *id; // ends the module's symbols (see device/records.h)
    ProbeSiteList sites;
} Instrumented;

// `probes` is the PTX of device/probes.cu.
Instrumented ptx_instrument(Arena *arena, const PtxModule *module, const ProbePlan *plan, const char *probes);

#endif
