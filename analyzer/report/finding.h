// What a rule reports.
#ifndef TPCHECK_REPORT_FINDING_H
#define TPCHECK_REPORT_FINDING_H

#include "report/fix.h"

typedef enum { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR } Level;

// How much of a kernel's context one translation unit showed. A header on its own shows less than the file
// that instantiates and launches its kernels.
typedef enum { SIGHT_TEMPLATE, SIGHT_FUNCTION, SIGHT_KERNEL, SIGHT_LAUNCH } Sight;

typedef struct {
    Location location;
    const char *message;
    bool is_cause; // a suppression comment here silences the finding too
} Remark;
typedef VECTOR(Remark) RemarkList;

typedef struct {
    const char *rule;
    Level level;
    Location location;
    const char *message;
    const char *function; // the qualified name of the function that holds the location
    RemarkList remarks;   // the related locations
    RemarkList calls;     // the calls that lead to the location, outermost first
    StringList witness;   // lines that show the values that break it
    const char *help;
    FixList fixes;
    const char *replay;        // a JSON object with what tpverify needs (docs/sarif.md), or NULL
    const char *configuration; // the flags that enable its code, where the unit's own do not; or NULL
    // Another finding of the rule already tells of it: one with its cause, or one that points at its place.
    // It is shown only when comments or exclusions hide all those, and a baseline keeps it as a use of
    // theirs.
    bool is_follow_up;
    Location holder;  // the function that the site is in; the path may be NULL
    Sight sight;      // host rules always use SIGHT_LAUNCH
    Location subject; // the kernel or device function that was checked; no path for host findings
} Finding;
typedef VECTOR(Finding) FindingList;

// The location is a function's. A finding is dropped when another translation unit checked its subject with
// better sight; a helper's barrier is judged once for each kernel that calls it.
typedef struct {
    Location location;
    Sight sight;
} CheckedFunction;
typedef VECTOR(CheckedFunction) CheckedFunctionList;

#endif
