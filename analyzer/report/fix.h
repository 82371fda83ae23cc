// A change to the source that would mend a finding, in terms that need no sight of the text.
#ifndef TPCHECK_REPORT_FIX_H
#define TPCHECK_REPORT_FIX_H

#include "support/location.h"
#include "support/vector.h"

// "The statement" is the innermost one that holds the location. For the condition of an `if` or a loop, that
// is the whole `if` or loop. A body without braces gets them.
typedef enum {
    EDIT_BEFORE_STATEMENT, // the text is a statement, with its semicolon
    EDIT_AFTER_STATEMENT,
    EDIT_START_OF_BODY, // of the statement, which is a loop or an `if`
    EDIT_END_OF_BODY,
    EDIT_ARGUMENT,        // of the call that starts at the location; see Edit.index
    EDIT_LAUNCH_ARGUMENT, // the same, between the <<< and >>> of the launch that starts there
    EDIT_FIRST_ARGUMENT,  // the text goes in front of the call's arguments
    EDIT_INSERT,          // at the start of the location
    EDIT_REPLACE,         // what the location covers
    EDIT_INCLUDE,         // the text is <name> or "name", for the location's file unless it has it already
} EditKind;

typedef struct {
    EditKind kind;
    Location location;
    const char *text;
    // The argument, from 0, that the text replaces. One that is not written yet is added, and any that lack
    // before it become 0.
    unsigned index;
} Edit;
typedef VECTOR(Edit) EditList;

typedef struct {
    const char *description; // an order: "insert __syncthreads() before the read"
    EditList edits;          // all or none
} Fix;

// Alternatives, the best first.
typedef VECTOR(Fix) FixList;

#endif
