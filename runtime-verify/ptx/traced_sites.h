// The events that an instruction adds to the trace (see device/records.h).
#ifndef TPVERIFY_PTX_TRACED_SITES_H
#define TPVERIFY_PTX_TRACED_SITES_H

#include "runtime-verify/ptx/sites.h"

// Sets the site's action and size if its instruction is an access that can be traced.
bool traced_access(Arena *arena, ProbeSite *site);

// Adds a site for each way in which the instruction orders threads. Atomic and volatile accesses do so only
// in code that has a fence.
void traced_orderings(Arena *arena, ProbeSite site, bool has_fence, ProbeSiteList *sites);

#endif
