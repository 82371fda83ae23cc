// The checks that run on each launch of each kernel.
#ifndef TPCHECK_ANALYSIS_KERNEL_CHECKS_H
#define TPCHECK_ANALYSIS_KERNEL_CHECKS_H

typedef enum { KERNELS_ONLY, FUNCTIONS_TOO } CheckSubjects; // the functions are those that no kernel reaches

// A row gives the name of the list in KernelFacts that find_NAME() fills, the type of its items, what it
// looks at, and the rules that need it. The types are declared in facts.h, or in a header that it includes.
// clang-format off
#define KERNEL_CHECKS(CHECK)                                                                                 \
    CHECK(divergences, Divergence, FUNCTIONS_TOO,                                                            \
          "divergent-barrier barrier-after-exit divergent-warp-sync unsafe-grid-barrier missing-barrier")    \
    CHECK(callers_outside_mask, SiteProblem, KERNELS_ONLY, "divergent-warp-sync")                            \
    CHECK(absent_sources, AbsentSource, KERNELS_ONLY, "divergent-warp-sync")                                 \
    CHECK(conflicts, Conflict, KERNELS_ONLY, "grid-sync-assumption")                                         \
    CHECK(early_flags, EarlyFlag, KERNELS_ONLY, "grid-sync-assumption")                                      \
    CHECK(ordinary_launches, SiteProblem, KERNELS_ONLY, "unsafe-grid-barrier")                               \
    CHECK(spin_waits, SiteProblem, KERNELS_ONLY, "unsafe-grid-barrier")                                      \
    CHECK(races, Race, FUNCTIONS_TOO, "missing-barrier unsynced-device-copy")                                \
    CHECK(wrong_counts, BarrierMismatch, FUNCTIONS_TOO, "barrier-mismatch")                                  \
    CHECK(barrier_misuses, BarrierMismatch, FUNCTIONS_TOO, "barrier-mismatch")                               \
    CHECK(absent_peers, BarrierMismatch, KERNELS_ONLY, "barrier-mismatch")                                   \
    CHECK(early_reads, EarlyRead, KERNELS_ONLY, "early-dependent-read")                                      \
    CHECK(launches, Witness, KERNELS_ONLY, "")
// clang-format on

#endif
