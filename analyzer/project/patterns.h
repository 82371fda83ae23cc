// Patterns for paths, as .gitignore has them.
#ifndef TPCHECK_PROJECT_PATTERNS_H
#define TPCHECK_PROJECT_PATTERNS_H

#include "support/vector.h"

// Whether the patterns, which start at the folder, name the absolute path or a folder above it. The last
// that matches decides, and one that starts with '!' decides against.
bool patterns_match(Arena *arena, const StringList *patterns, const char *folder, const char *path);

#endif
