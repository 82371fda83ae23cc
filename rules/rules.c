// The list of rules, and running them over one translation unit.
#include "rules/rules.h"

#include <string.h>

#include "support/embedded.h"
#include "support/text.h"

extern const EmbeddedFile rule_pages[];

const Rule rules[] = {
    {"divergent-barrier", "Only some threads of a block reach a barrier", LEVEL_ERROR,
     check_divergent_barrier},
    {"barrier-after-exit", "Threads return before a barrier and skip work that the rest rely on",
     LEVEL_WARNING, check_barrier_after_exit},
    {"divergent-warp-sync", "A warp intrinsic's mask does not match the lanes that call it", LEVEL_ERROR,
     check_divergent_warp_sync},
    {"grid-sync-assumption", "A block barrier is used as if it ordered the whole grid", LEVEL_ERROR,
     check_grid_sync_assumption},
    {"unsafe-grid-barrier", "A barrier across the grid can fail or hang", LEVEL_ERROR,
     check_unsafe_grid_barrier},
    {"unsynced-async-copy", "The host uses a buffer that an asynchronous copy may still be using",
     LEVEL_ERROR, check_unsynced_async_copy},
    {"pageable-async-copy", "An asynchronous copy uses pageable memory", LEVEL_WARNING,
     check_pageable_async_copy},
    {"implicit-sync", "A call makes the host or other streams wait without saying so", LEVEL_ERROR,
     check_implicit_sync},
    {0},
};

const Rule *rule_named(const char *id)
{
    for (const Rule *rule = rules; rule->id; rule++)
        if (text_equal(rule->id, id))
            return rule;
    return NULL;
}

const char *rule_page(const Rule *rule)
{
    for (const EmbeddedFile *page = rule_pages; page->name; page++)
        if (text_starts_with(page->name, rule->id) && text_equal(page->name + strlen(rule->id), ".md"))
            return page->text;
    return rule->summary;
}

void rules_run(RuleContext *context)
{
    for (const Rule *rule = rules; rule->id; rule++)
        if (!string_list_contains(&context->skipped, rule->id))
            rule->check(context);
}
