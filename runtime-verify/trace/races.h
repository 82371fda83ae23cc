// Finds two accesses in a trace that touch the same byte with nothing to order them.
#ifndef TPVERIFY_TRACE_RACES_H
#define TPVERIFY_TRACE_RACES_H

#include "runtime-verify/ptx/records.h"

// A race has an access of each side. A site may be on both.
enum { RACE_FIRST_SIDE = 1, RACE_SECOND_SIDE = 2 };

typedef struct {
    const TraceEvent *earlier, *later; // NULL if there is no race
    bool is_pending;                   // the earlier is a copy that its thread had not waited for
    unsigned epoch;
    uint64_t accesses[2]; // of each side
    bool sides_meet;      // they touched the same memory, in order or not
} TracedRace;

// `sides` has an entry for each site.
TracedRace trace_find_race(const Records *records, const unsigned char *sides);

#endif
