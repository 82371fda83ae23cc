// The list of rules, and running them over one translation unit.
#ifndef TPCHECK_RULES_RULES_H
#define TPCHECK_RULES_RULES_H

#include "analysis/check_log.h"
#include "analysis/unit_graphs.h"
#include "cuda/project_calls.h"
#include "report/finding.h"
#include "rules/host_rules.h"
#include "rules/kernel_rules.h"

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

    CoveredSiteList sites;                 // the audit's, which running the rules brings up to date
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
#define RULE_LIST(RULE) KERNEL_RULE_LIST(RULE) HOST_RULE_LIST(RULE)

#define RULE_DECLARATION(id, check, level, summary) void check(RuleContext *context);
RULE_LIST(RULE_DECLARATION)

#endif
