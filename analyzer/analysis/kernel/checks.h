// The checks that run on each launch of each kernel.
#ifndef TPCHECK_ANALYSIS_KERNEL_CHECKS_H
#define TPCHECK_ANALYSIS_KERNEL_CHECKS_H

// A row gives the name of the list in KernelFacts that find_NAME() fills, the tag of its items, and the rules
// that need it. Only the first check also looks at device functions that no kernel reaches.
// clang-format off
#define KERNEL_CHECKS(CHECK)                                                                                 \
    CHECK(divergences, Divergence, "divergent-barrier barrier-after-exit divergent-warp-sync unsafe-grid-barrier") \
    CHECK(callers_outside_mask, SiteProblem, "divergent-warp-sync")                                          \
    CHECK(absent_sources, AbsentSource, "divergent-warp-sync")                                               \
    CHECK(conflicts, Conflict, "grid-sync-assumption")                                                       \
    CHECK(ordinary_launches, SiteProblem, "unsafe-grid-barrier")                                             \
    CHECK(spin_waits, SiteProblem, "unsafe-grid-barrier")                                                    \
    CHECK(launches, Witness, "")
// clang-format on

#endif
