// What a worker is asked about one translation unit, and what it answers.
#ifndef TPCHECK_PROJECT_UNIT_H
#define TPCHECK_PROJECT_UNIT_H

#include "frontend/parse.h"
#include "report/coverage.h"
#include "rules/rules.h"
#include "support/record.h"

typedef struct {
    ParseRequest parse;
    ProjectCalls project_calls;
    SyncDebugMode sync_debug_mode;
    StringList skipped_rules;
    bool wants_notes, wants_launches, wants_ir;
} UnitRequest;

typedef struct {
    const char *error; // why nothing of the file was checked, or NULL
    FindingList findings;
    CheckedFunctionList checked_functions;
    CoveredSiteList sites;
    RemarkList problems; // of the parse
    StringList limits;
    StringList launches;
    StringList user_files, include_folders; // as in ParseReport
    StatisticList statistics;
    const char *ir;
} UnitResult;

// What a result depends on besides its request.
typedef struct {
    StringList paths;          // of files that were read or looked for, the checker's own libraries included
    StringList searched_names; // as in ParseReport
} Dependencies;

// Everything in the request that bears on the result.
void record_unit_request(Record *record, UnitRequest *request);
void record_unit_result(Record *record, UnitResult *result);
void record_dependencies(Record *record, Dependencies *dependencies);

#endif
