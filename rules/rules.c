// The rules' names and pages. Running them is in run.c, so that what needs only these links no analysis.
#include "rules/rules.h"

#include <string.h>

#include "report/unchecked.h"
#include "support/embedded.h"
#include "support/text.h"

extern const EmbeddedFile rule_pages[];

#define DESCRIPTION(id, check, level, summary) {id, summary, level},
const Rule rules[] = {
    RULE_LIST(DESCRIPTION)
    // It has no function: only all units together tell what is left unchecked (report/unchecked.h).
    {UNCHECKED_CODE_RULE, "A parse error or a limit left synchronizing code unchecked", LEVEL_WARNING},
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
