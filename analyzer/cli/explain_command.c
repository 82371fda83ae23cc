// `tpcheck explain`: a rule's page, what a call does, or the list of rules.
#include "cli/commands.h"
#include "cli/explain_call.h"
#include "support/utf8.h"

static void list_rules(void)
{
    for (const Rule *rule = rules; rule->id; rule++)
        printf("%-22s%s\n", rule->id, rule->summary);
    puts("\n'tpcheck explain RULE' prints a rule's page. 'tpcheck explain CALL' says whether a\n"
         "call such as cudaMemcpy blocks the host, and what it waits for.");
}

int command_explain(Arena *arena, const Options *options)
{
    const StringList *names = &options->settings.paths;
    if (!names->count)
        list_rules();
    int status = STATUS_CLEAN;
    FOR_EACH (name, *names) {
        const Rule *rule = rule_named(*name);
        if (name != names->items)
            putchar('\n');
        if (rule)
            fputs(rule_page(rule), stdout);
        else if (explain_call(arena, utf8_visible(arena, *name), stdout, stderr) != STATUS_CLEAN)
            status = STATUS_TROUBLE;
    }
    return status;
}
