// Gives a finding's replay the source that tpverify needs to compile its function alone (docs/sarif.md).
#ifndef TPCHECK_FRONTEND_CUT_OUT_H
#define TPCHECK_FRONTEND_CUT_OUT_H

#include "frontend/parse.h"

typedef struct Cutter Cutter;

// Does no work until it is used. If the unit is NULL, it then parses the request's file itself.
Cutter *cutter_create(Arena *arena, const ParseRequest *request, ParsedUnit *unit);
void cutter_release(Cutter *cutter);

// `entry` is a place in the outermost function of a host finding. Returns the replay unchanged if the
// function cannot be found.
const char *cutter_extend_replay(Cutter *cutter, const char *replay, Location entry);

#endif
