// What a worker does for one job: lower its file, link what that needs, and run the rules.
#ifndef TPCHECK_PROJECT_WORK_H
#define TPCHECK_PROJECT_WORK_H

#include "project/plan.h"
#include "project/store.h"

typedef struct {
    Project *project;
    Plan *plan;
    ModuleStore store;
    const char *headers; // where workers keep precompiled headers
} Workshop;

// The parts are records, which go into the cache as they are.
typedef struct {
    Text lowered; // the file's module, if this worker made it and others may want it
    Dependencies lowered_from;
    StringList missing; // the files whose modules the job has to wait for
    Text result;        // a UnitResult, when there are none
    Dependencies result_from;
    StatisticList statistics; // of work that gave no result
} WorkerAnswer;

// Both need the job's request.
CacheKey result_key(Project *project, Job *job);
CacheKey module_key(Project *project, Job *job);

// The job that lowers a file for another job to link, under that one's configuration.
Job job_for_import(Workshop *workshop, const Job *importer, const char *path);

// Runs in the worker, with the engine loaded.
WorkerAnswer work_on(Arena *arena, Workshop *workshop, Job *job);

void record_worker_answer(Record *record, WorkerAnswer *answer);

// Whether the index still leads to the files that the result was linked with.
bool lookups_hold(Project *project, const Job *job, const UnitResult *result);

#endif
