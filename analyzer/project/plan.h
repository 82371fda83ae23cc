// The translation units of a run, each with what its worker is to be asked.
#ifndef TPCHECK_PROJECT_PLAN_H
#define TPCHECK_PROJECT_PLAN_H

#include "project/database.h"

typedef enum { JOB_WAITING, JOB_CHECKED, JOB_CACHED, JOB_COVERED, JOB_FAILED } JobState;

// What is added to a unit's own flags.
typedef struct {
    StringList macros;
    const char *architecture;
    LocationList focus;    // for a guess, the lines that it is meant for; one with no path stands for all
    LocationList fragile;  // those that enable only a part of a function
    bool narrows_switches; // as in ParseRequest
} Variant;

// The rules that a job runs. Only the host's side is parsed without __CUDA_ARCH__.
typedef enum { SIDE_BOTH, SIDE_DEVICE, SIDE_HOST } JobSides;

typedef struct Job {
    const char *path, *repository;
    DatabaseEntry *entry; // its own command, if the build has one
    bool may_be_covered;  // checking a file that includes it may make checking it alone needless
    bool is_supporting;   // nobody named it: it shows more of a file that was named, and counts as no file
    bool is_imported;     // another job is likely to link its module
    bool only_lowers;
    bool is_queued;
    const struct Job *base; // the job that this is another configuration or side of
    Variant variant;
    LocationList supported;    // the files for whose sake an unnamed file is checked
    const char *configuration; // the variant in words, or NULL
    JobSides sides;
    JobState state;
    CompilerFlags flags;
    UnitRequest request;
    UnitResult result;
} Job;

typedef struct {
    VECTOR(Job) jobs; // sorted by path, but for the supporting ones, which come last
    Database *database;
    Map toolkits; // for each that a command names, whether it is usable
    const char *toolkit;
} Plan;

// Returns NULL, with a notice, if the settings allow no run at all.
Plan *plan_create(Project *project);

// Fills in the job's flags and request. That is put off until now because many headers never need them.
void plan_prepare(Project *project, Plan *plan, Job *job);

#endif
