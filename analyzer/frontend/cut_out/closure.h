// The pieces that one function needs, as text.
#ifndef TPCHECK_FRONTEND_CUT_OUT_CLOSURE_H
#define TPCHECK_FRONTEND_CUT_OUT_CLOSURE_H

#include <jansson.h>

#include "frontend/cut_out/pieces.h"

// Adds `includes`, `pieces` and `invented` to the object. The texts are further code whose names are needed.
void closure_write(Pieces *pieces, Piece *entry, CXCursor function, const StringList *texts,
                   bool is_for_device, json_t *source);

#endif
