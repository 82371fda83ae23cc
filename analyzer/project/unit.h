// What a worker is asked about one translation unit, and what it answers.
#ifndef TPCHECK_PROJECT_UNIT_H
#define TPCHECK_PROJECT_UNIT_H

#include "frontend/parse.h"
#include "link/index.h"
#include "report/coverage.h"
#include "rules/rules.h"
#include "support/record.h"

typedef VECTOR(Location) LocationList;

typedef struct {
    ParseRequest parse;
    ProjectCalls project_calls;
    SyncDebugMode sync_debug_mode;
    StringList skipped_rules;
    NameHashes called_elsewhere; // the file's host functions that have callers out of sight
    LocationList focus;          // the lines whose code is to be checked; none for all
    bool wants_notes, wants_launches, wants_ir;
    bool wants_sources; // in the replays; no part of the key, since most results have no replay
} UnitRequest;

// What the index said of a function that the unit lacks.
typedef struct {
    WantedFunction wanted;
    ImportChoice choice;
} Lookup;
typedef VECTOR(Lookup) Lookups;

typedef struct {
    const char *error; // why nothing of the file was checked, or NULL
    FindingList findings;
    bool lacks_sources;         // in some replay, since they were not asked for
    bool has_too_many_switches; // as in ParseReport
    CheckedFunctionList checked_functions;
    CoveredSiteList sites;
    RemarkList problems; // of the parse: the first few
    LocationList errors; // where the parse has errors
    Lookups lookups;
    StringList limits;
    StringList launches;
    StringList user_files, include_folders, invented_names; // as in ParseReport
    StatisticList statistics;
    const char *ir;
} UnitResult;

// What a result depends on besides its request.
typedef struct {
    StringList paths;          // of files that were read or looked for, the checker's own libraries included
    StringList searched_names; // as in ParseReport
} Dependencies;

// A translation unit between the parse and the rules.
typedef struct {
    Module *module;     // NULL if it could not be parsed; the result then says why
    ParsedUnit *parsed; // NULL if the module was stored
    UnitResult result;
    Dependencies dependencies;
} LoweredUnit;

// Whether the line lies in one of the ranges. One with no path holds every line.
bool locations_hold(LocationList ranges, Location location);

void record_locations(Record *record, LocationList *locations);

// Everything in the request that bears on the result.
void record_unit_request(Record *record, UnitRequest *request);
void record_unit_result(Record *record, UnitResult *result);
void record_dependencies(Record *record, Dependencies *dependencies);

#endif
