// The list of rules, and running them over one translation unit.
#ifndef TPCHECK_RULES_RULES_H
#define TPCHECK_RULES_RULES_H

#include "analysis/program.h"
#include "cuda/project_calls.h"
#include "report/finding.h"

typedef enum { SYNC_DEBUG_DEFAULT, SYNC_DEBUG_WARN, SYNC_DEBUG_ERROR } SyncDebugMode;

typedef struct {
    Arena *arena;
    const Module *module;
    Program *program;
    const ProjectCalls *project_calls;
    SyncDebugMode sync_debug_mode;
    bool wants_notes;    // when false, a rule may skip work that can only yield notes
    bool wants_launches; // describe every launch, for tpverify --all-sites
    StringList skipped;  // the ids of rules that are switched off

    // The analyses that several rules share; the first rule to ask fills them in.
    struct KernelFacts *kernel_facts;
    struct HostFacts *host_facts;

    FindingList findings;          // may repeat a location, once per instantiation or call path
    CheckedSiteList checked_sites; // may repeat too
    StringList launches;           // JSON objects shaped like Finding.replay
} RuleContext;

typedef struct {
    const char *id;
    const char *summary;
    Level level; // the highest that it reports
    void (*check)(RuleContext *context);
} Rule;

// Ends with a NULL id.
extern const Rule rules[];

const Rule *rule_named(const char *id);

// The rule's page, in Markdown.
const char *rule_page(const Rule *rule);

void rules_run(RuleContext *context);

void check_divergent_barrier(RuleContext *context);
void check_barrier_after_exit(RuleContext *context);
void check_divergent_warp_sync(RuleContext *context);
void check_grid_sync_assumption(RuleContext *context);
void check_unsafe_grid_barrier(RuleContext *context);
void check_unsynced_async_copy(RuleContext *context);
void check_pageable_async_copy(RuleContext *context);
void check_implicit_sync(RuleContext *context);

#endif
