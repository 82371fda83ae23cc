// The stored form of requests and results, which pass between processes and through the cache.
#include "project/unit.h"

#include "report/records.h"

bool locations_hold(LocationList ranges, Location location)
{
    FOR_EACH (range, ranges)
        if (!range->path || (range->line <= location.line && location.line <= range->end_line &&
                             text_equal(range->path, location.path)))
            return true;
    return false;
}

void record_locations(Record *record, LocationList *locations)
{
    RECORD_VECTOR(record, *locations);
    FOR_EACH (location, *locations)
        record_location(record, location);
}

static void record_lookups(Record *record, Lookups *lookups)
{
    RECORD_VECTOR(record, *lookups);
    FOR_EACH (lookup, *lookups) {
        record_string(record, &lookup->wanted.name);
        RECORD_MEMBER(record, lookup->wanted.is_on_device, true);
        RECORD_MEMBER(record, lookup->wanted.may_overlap, true);
        record_optional_string(record, &lookup->choice.path);
        RECORD_MEMBER(record, lookup->choice.reason, IMPORT_NOTHING);
    }
}

void record_unit_request(Record *record, UnitRequest *request)
{
    record_string(record, &request->parse.path);
    record_strings(record, &request->parse.flags);
    record_optional_string(record, &request->parse.architecture);
    record_optional_string(record, &request->parse.toolkit);
    record_optional_string(record, &request->parse.repository);
    RECORD_MEMBER(record, request->parse.is_host_pass, true);
    RECORD_MEMBER(record, request->parse.narrows_switches, true);
    record_strings(record, &request->project_calls.barriers);
    record_strings(record, &request->project_calls.waits);
    record_strings(record, &request->project_calls.pinned_allocators);
    RECORD_MEMBER(record, request->sync_debug_mode, SYNC_DEBUG_ERROR);
    record_strings(record, &request->skipped_rules);
    record_locations(record, &request->focus);
    RECORD_VECTOR(record, request->called_elsewhere);
    FOR_EACH (name, request->called_elsewhere)
        RECORD_MEMBER(record, *name, UINT32_MAX);
    RECORD_MEMBER(record, request->wants_notes, true);
    RECORD_MEMBER(record, request->wants_launches, true);
    RECORD_MEMBER(record, request->wants_ir, true);
}

void record_unit_result(Record *record, UnitResult *result)
{
    record_optional_string(record, &result->error);
    record_findings(record, &result->findings);
    RECORD_MEMBER(record, result->lacks_sources, true);
    RECORD_MEMBER(record, result->has_too_many_switches, true);
    record_checked_functions(record, &result->checked_functions);
    record_covered_sites(record, &result->sites);
    record_remarks(record, &result->problems);
    record_locations(record, &result->errors);
    record_lookups(record, &result->lookups);
    record_strings(record, &result->limits);
    record_strings(record, &result->launches);
    record_strings(record, &result->user_files);
    record_strings(record, &result->include_folders);
    record_strings(record, &result->invented_names);
    record_statistics(record, &result->statistics);
    record_optional_string(record, &result->ir);
}

void record_dependencies(Record *record, Dependencies *dependencies)
{
    record_strings(record, &dependencies->paths);
    record_strings(record, &dependencies->searched_names);
}
