// The rules about device code, as rows of RULE_LIST (rules.h).
#ifndef TPCHECK_RULES_KERNEL_RULES_H
#define TPCHECK_RULES_KERNEL_RULES_H

// clang-format off
#define KERNEL_RULE_LIST(RULE)                                                                      \
    RULE("missing-barrier", check_missing_barrier, LEVEL_WARNING,                                   \
         "Two threads of a block touch the same memory, and no barrier orders them")                \
    RULE("unsynced-device-copy", check_unsynced_device_copy, LEVEL_WARNING,                         \
         "A kernel uses the memory of an asynchronous copy that may not be done")                   \
    RULE("barrier-mismatch", check_barrier_mismatch, LEVEL_ERROR,                                   \
         "A named barrier, an mbarrier or a cluster is used against its protocol")                  \
    RULE("early-dependent-read", check_early_dependent_read, LEVEL_ERROR,                           \
         "A kernel that may start early reads what the one before it writes")                       \
    RULE("divergent-barrier", check_divergent_barrier, LEVEL_ERROR,                                 \
         "Only some threads of a block reach a barrier")                                            \
    RULE("barrier-after-exit", check_barrier_after_exit, LEVEL_WARNING,                             \
         "Threads return before a barrier and skip work that the rest rely on")                     \
    RULE("divergent-warp-sync", check_divergent_warp_sync, LEVEL_ERROR,                             \
         "A warp intrinsic's mask does not match the lanes that call it")                           \
    RULE("grid-sync-assumption", check_grid_sync_assumption, LEVEL_ERROR,                           \
         "A block barrier is used as if it ordered the whole grid")                                 \
    RULE("unsafe-grid-barrier", check_unsafe_grid_barrier, LEVEL_ERROR,                             \
         "A barrier across the grid can fail or hang")
// clang-format on

#endif
