// Gives a finding's replay the source that tpverify needs to compile its function alone (docs/sarif.md).
#ifndef TPCHECK_FRONTEND_CUT_OUT_H
#define TPCHECK_FRONTEND_CUT_OUT_H

#include "frontend/parse.h"

typedef struct Cutter Cutter;

// Does no work until it is used. The parse must outlast it.
Cutter *cutter_create(Arena *arena, ParsedUnit *unit);

// `entry` is a place in the outermost function of a host finding. Returns the replay unchanged if the
// function is not in this parse.
const char *cutter_extend_replay(Cutter *cutter, const char *replay, Location entry);

#endif
