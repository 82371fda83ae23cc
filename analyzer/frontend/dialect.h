// Respelling what nvcc accepts and clang does not, without moving any token that lowering reports.
#ifndef TPCHECK_FRONTEND_DIALECT_H
#define TPCHECK_FRONTEND_DIALECT_H

#include "frontend/sources.h"

void dialect_patch(Arena *arena, Source *source, const TokenList *tokens);

#endif
