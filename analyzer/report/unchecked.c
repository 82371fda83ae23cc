// The rule unchecked-code, whose findings come from the coverage of the whole run.
#include "report/unchecked.h"

#include <string.h>

#include "support/text.h"

FindingList unchecked_findings(Report *report)
{
    Arena *arena = report->arena;
    FindingList findings = {0};
    CoveredSiteList sites = coverage_unchecked(arena, &report->coverage);
    FOR_EACH (site, sites) {
        if (site->outcome != OUTCOME_LOST && site->outcome != OUTCOME_CUT_SHORT)
            continue;
        const char *help =
            site->outcome == OUTCOME_LOST
                ? "mend the error, or give tpcheck the build's flags: -I, -D, or -p with a compile database"
                : "split the function, or review it yourself and mark it NOLINT(" UNCHECKED_CODE_RULE ")";
        VECTOR_PUSH(arena, findings,
                    (Finding){.rule = UNCHECKED_CODE_RULE,
                              .level = LEVEL_WARNING,
                              .location = site->location,
                              .message = site_sentence(arena, site),
                              .function = site->function,
                              .help = help,
                              .sight = SIGHT_LAUNCH});
    }
    return findings;
}

static bool have_one_reason(const Finding *left, const Finding *right)
{
    return text_equal(left->location.path, right->location.path) &&
           text_equal(left->function, right->function) &&
           text_equal(strstr(left->message, "checked"), strstr(right->message, "checked"));
}

void unchecked_join(Arena *arena, ResultList *results)
{
    ResultList joined = {0};
    FOR_EACH (result, *results) {
        if (!joined.count || !have_one_reason(&VECTOR_LAST(joined).finding, &result->finding)) {
            VECTOR_PUSH(arena, joined, *result);
            continue;
        }
        Result *first = &VECTOR_LAST(joined);
        VECTOR_PUSH(arena, first->finding.remarks, (Remark){result->finding.location, "nor was this", false});
        VECTOR_PUSH(arena, first->uses, text_format(arena, "%zu sites", first->finding.remarks.count + 1));
    }
    *results = joined;
}

static bool is_unchecked(Report *report, Location location)
{
    return coverage_has(report->arena, &report->coverage, location, OUTCOME_LOST) ||
           coverage_has(report->arena, &report->coverage, location, OUTCOME_CUT_SHORT);
}

bool unchecked_holds(Report *report, const Finding *finding)
{
    bool holds = is_unchecked(report, finding->location);
    FOR_EACH (remark, finding->remarks)
        holds |= is_unchecked(report, remark->location);
    return holds;
}
