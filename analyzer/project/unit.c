// The stored form of requests and results, which pass between processes and through the cache.
#include "project/unit.h"

void record_unit_request(Record *record, UnitRequest *request)
{
    record_string(record, &request->parse.path);
    record_strings(record, &request->parse.flags);
    record_optional_string(record, &request->parse.architecture);
    record_optional_string(record, &request->parse.toolkit);
    record_optional_string(record, &request->parse.repository);
    record_strings(record, &request->project_calls.barriers);
    record_strings(record, &request->project_calls.waits);
    record_strings(record, &request->project_calls.pinned_allocators);
    RECORD_MEMBER(record, request->sync_debug_mode, SYNC_DEBUG_ERROR);
    record_strings(record, &request->skipped_rules);
    RECORD_MEMBER(record, request->wants_notes, true);
    RECORD_MEMBER(record, request->wants_launches, true);
    RECORD_MEMBER(record, request->wants_ir, true);
}

static void record_remarks(Record *record, RemarkList *remarks)
{
    RECORD_VECTOR(record, *remarks);
    FOR_EACH (remark, *remarks) {
        record_location(record, &remark->location);
        record_string(record, &remark->message);
        RECORD_MEMBER(record, remark->is_cause, true);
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
    record_optional_string(record, &finding->replay);
    RECORD_MEMBER(record, finding->sight, SIGHT_LAUNCH);
    record_location(record, &finding->subject);
}

void record_unit_result(Record *record, UnitResult *result)
{
    record_optional_string(record, &result->error);
    RECORD_VECTOR(record, result->findings);
    FOR_EACH (finding, result->findings)
        record_finding(record, finding);
    RECORD_VECTOR(record, result->checked_functions);
    FOR_EACH (site, result->checked_functions) {
        record_location(record, &site->location);
        RECORD_MEMBER(record, site->sight, SIGHT_LAUNCH);
    }
    RECORD_VECTOR(record, result->sites);
    FOR_EACH (site, result->sites) {
        record_location(record, &site->location);
        RECORD_MEMBER(record, site->kind, SITE_COPY);
        RECORD_MEMBER(record, site->outcome, OUTCOME_CHECKED);
        record_string(record, &site->explanation);
    }
    record_remarks(record, &result->problems);
    record_strings(record, &result->limits);
    record_strings(record, &result->launches);
    record_strings(record, &result->user_files);
    record_strings(record, &result->include_folders);
    record_optional_string(record, &result->ir);
}

void record_dependencies(Record *record, Dependencies *dependencies)
{
    record_strings(record, &dependencies->paths);
    record_strings(record, &dependencies->searched_names);
}
