// The list of rules, and running them over one translation unit.
#ifndef TPCHECK_RULES_RULES_H
#define TPCHECK_RULES_RULES_H

#include "analysis/unit_graphs.h"
#include "cuda/project_calls.h"
#include "report/finding.h"

typedef enum { SYNC_DEBUG_DEFAULT, SYNC_DEBUG_WARN, SYNC_DEBUG_ERROR } SyncDebugMode;

typedef struct {
    Arena *arena;
    const Module *module;
    UnitGraphs *unit;
    const ProjectCalls *project_calls;
    SyncDebugMode sync_debug_mode;
    bool wants_notes;    // when false, a rule may skip work that can only yield notes
    bool wants_launches; // describe every launch, for tpverify --all-sites
    StringList skipped;  // the ids of rules that are switched off

    // The analyses that several rules share; the first rule to ask fills them in.
    struct KernelFacts *kernel_facts;
    struct HostFacts *host_facts;

    FindingList findings;                  // may repeat a location, once per instantiation or call path
    CheckedFunctionList checked_functions; // may repeat too
    StringList launches;                   // JSON objects shaped like Finding.replay
} RuleContext;

typedef struct {
    const char *id;
    const char *summary;
    Level level; // the highest that it reports
} Rule;

// Ends with a NULL id.
extern const Rule rules[];

const Rule *rule_named(const char *id);

// The rule's page, in Markdown.
const char *rule_page(const Rule *rule);

void rules_run(RuleContext *context);

// Each rule: its id, its function, the highest level that it reports, and its summary.
// clang-format off
#define RULE_LIST(RULE)                                                                             \
    RULE("divergent-barrier", check_divergent_barrier, LEVEL_ERROR,                                 \
         "Only some threads of a block reach a barrier")                                            \
    RULE("barrier-after-exit", check_barrier_after_exit, LEVEL_WARNING,                             \
         "Threads return before a barrier and skip work that the rest rely on")                     \
    RULE("divergent-warp-sync", check_divergent_warp_sync, LEVEL_ERROR,                             \
         "A warp intrinsic's mask does not match the lanes that call it")                           \
    RULE("grid-sync-assumption", check_grid_sync_assumption, LEVEL_ERROR,                           \
         "A block barrier is used as if it ordered the whole grid")                                 \
    RULE("unsafe-grid-barrier", check_unsafe_grid_barrier, LEVEL_ERROR,                             \
         "A barrier across the grid can fail or hang")                                              \
    RULE("unsynced-async-copy", check_unsynced_async_copy, LEVEL_ERROR,                             \
         "The host uses a buffer that an asynchronous copy may still be using")                     \
    RULE("pageable-async-copy", check_pageable_async_copy, LEVEL_WARNING,                           \
         "An asynchronous copy uses pageable memory")                                               \
    RULE("implicit-sync", check_implicit_sync, LEVEL_ERROR,                                         \
         "A call makes the host or other streams wait without saying so")
// clang-format on

#define RULE_DECLARATION(id, check, level, summary) void check(RuleContext *context);
RULE_LIST(RULE_DECLARATION)

#endif
