// Switch macros, which call a lambda once for each value of a constant that they define.
#ifndef TPCHECK_FRONTEND_SWITCHES_H
#define TPCHECK_FRONTEND_SWITCHES_H

#include "frontend/sources.h"

// How deep the file nests their uses. Each level at least doubles the instantiations.
int switches_depth(const Source *source);

// Empties every arm but the last of those that the file defines, so that clang makes one instantiation.
void switches_narrow(Arena *arena, Source *source);

#endif
