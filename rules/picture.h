// The picture of which threads arrive.
#ifndef TPCHECK_RULES_PICTURE_H
#define TPCHECK_RULES_PICTURE_H

#include "analysis/kernel/witness.h"

// A bar and a list, such as "threads 0-231 arrive, 232-255 do not": of the block, or of the first thread's
// warp.
const char *draw_arrivals(Arena *arena, const Witness *witness, bool only_warp, const char *members);

#endif
