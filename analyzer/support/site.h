// The places in the source that tpcheck answers for, and how far it got with each.
#ifndef TPCHECK_SUPPORT_SITE_H
#define TPCHECK_SUPPORT_SITE_H

#include "support/location.h"
#include "support/vector.h"

typedef enum {
    SITE_BARRIER, // of a block, a cluster or the grid; named barriers and mbarriers too
    SITE_WARP,    // a warp intrinsic, or an operation of a tile
    SITE_WAIT,    // in a kernel, for an asynchronous copy or an earlier grid
    SITE_COPY,    // an asynchronous copy that the host starts
    SITE_KERNEL,  // a kernel's accesses, which are checked for races
    SITE_OTHER,   // any other call or function; listed only when it was not checked
    SITE_KIND_COUNT,
} SiteKind;

// When instantiations or translation units differ about a site, the later outcome in this list counts.
typedef enum {
    OUTCOME_DISABLED,  // the preprocessor skipped it
    OUTCOME_UNUSED,    // in a macro that nothing expands
    OUTCOME_DROPPED,   // in an arm that no launch or instantiation takes
    OUTCOME_LOST,      // a parse error dropped it
    OUTCOME_GUESSED,   // the answer rests on a guess about a missing header or a statement that did not parse
    OUTCOME_CHECKED,   // an analysis reached it and decided
    OUTCOME_UNDECIDED, // neither a witness nor a proof: the solver gave up, or a sample ran out
    OUTCOME_CUT_SHORT, // a limit stopped the analysis before it
    OUTCOME_COUNT,
} SiteOutcome;

typedef struct {
    Location location;
    SiteKind kind;
    SiteOutcome outcome;
    const char *reason;   // why it was not checked, and what would help; NULL if it was
    const char *name;     // as written: "__syncthreads"; NULL for code that has none
    const char *function; // the qualified name of the function around it, where that is known
} CoveredSite;
typedef VECTOR(CoveredSite) CoveredSiteList;

#endif
