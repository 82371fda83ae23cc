// The form in which findings and coverage pass between processes and through the cache.
#include "report/records.h"

#include <limits.h>

void record_remarks(Record *record, RemarkList *remarks)
{
    RECORD_VECTOR(record, *remarks);
    FOR_EACH (remark, *remarks) {
        record_location(record, &remark->location);
        record_string(record, &remark->message);
        RECORD_MEMBER(record, remark->is_cause, true);
    }
}

static void record_fixes(Record *record, FixList *fixes)
{
    RECORD_VECTOR(record, *fixes);
    FOR_EACH (fix, *fixes) {
        record_string(record, &fix->description);
        RECORD_VECTOR(record, fix->edits);
        FOR_EACH (edit, fix->edits) {
            RECORD_MEMBER(record, edit->kind, EDIT_INCLUDE);
            record_location(record, &edit->location);
            record_string(record, &edit->text);
            RECORD_MEMBER(record, edit->index, UCHAR_MAX);
        }
    }
}

static void record_finding(Record *record, Finding *finding)
{
    record_string(record, &finding->rule);
    RECORD_MEMBER(record, finding->level, LEVEL_ERROR);
    record_location(record, &finding->location);
    record_string(record, &finding->message);
    record_optional_string(record, &finding->function);
    record_remarks(record, &finding->remarks);
    record_remarks(record, &finding->calls);
    record_strings(record, &finding->witness);
    record_optional_string(record, &finding->help);
    record_fixes(record, &finding->fixes);
    record_optional_string(record, &finding->replay);
    record_optional_string(record, &finding->configuration);
    RECORD_MEMBER(record, finding->is_follow_up, true);
    RECORD_MEMBER(record, finding->sight, SIGHT_LAUNCH);
    record_location(record, &finding->subject);
    record_location(record, &finding->holder);
}

void record_findings(Record *record, FindingList *findings)
{
    RECORD_VECTOR(record, *findings);
    FOR_EACH (finding, *findings)
        record_finding(record, finding);
}

void record_checked_functions(Record *record, CheckedFunctionList *functions)
{
    RECORD_VECTOR(record, *functions);
    FOR_EACH (function, *functions) {
        record_location(record, &function->location);
        RECORD_MEMBER(record, function->sight, SIGHT_LAUNCH);
    }
}

void record_covered_sites(Record *record, CoveredSiteList *sites)
{
    RECORD_VECTOR(record, *sites);
    FOR_EACH (site, *sites) {
        record_location(record, &site->location);
        RECORD_MEMBER(record, site->kind, SITE_KIND_COUNT - 1);
        RECORD_MEMBER(record, site->outcome, OUTCOME_COUNT - 1);
        record_optional_string(record, &site->reason);
        record_optional_string(record, &site->name);
        record_optional_string(record, &site->function);
    }
}
