// Finds the user's own line on the calling thread's Python stack, in whatever interpreter the process has.
#ifndef TPVERIFY_INJECT_PYTHON_SITE_H
#define TPVERIFY_INJECT_PYTHON_SITE_H

#include "support/arena.h"

// "FILE:LINE" of the innermost frame outside installed packages, or else of the innermost; NULL if the thread
// is not running Python.
const char *python_site_find(Arena *arena);

#endif
