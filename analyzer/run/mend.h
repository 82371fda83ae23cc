// Trying fixes on copies of the files, and keeping those that a new check bears out.
#ifndef TPCHECK_RUN_MEND_H
#define TPCHECK_RUN_MEND_H

#include "run/draft.h"

typedef struct {
    MendedFileList files;
    StringList descriptions; // of the fixes that were kept
    size_t count;            // of the findings that are gone
} Mending;

// Mends what it can of some of a run's results, one after another. A fix is kept if the files that it touches
// then lose its finding and gain none of any rule, no error and no unchecked code. Nothing is written.
Mending mend_results(Arena *arena, const CheckRun *run, const Result *results, size_t count);

#endif
