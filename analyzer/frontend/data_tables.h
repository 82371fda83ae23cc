// Hides most of a long table of floats, or of a long vector, from clang.
#ifndef TPCHECK_FRONTEND_DATA_TABLES_H
#define TPCHECK_FRONTEND_DATA_TABLES_H

#include "frontend/sources.h"

void data_tables_shorten(Arena *arena, Source *source);

#endif
