// Spelling a fix out as replacements in the text of its files, in their own style.
#ifndef TPCHECK_FIX_PLACEMENT_H
#define TPCHECK_FIX_PLACEMENT_H

#include "report/report.h"

// A statement's edit goes to the statement that many levels around its own. Returns false if there is no such
// place, or if it is written in a macro's definition.
bool fix_place(SourceFiles *sources, const Fix *fix, unsigned outwards, TextFix *placed);

// Whether going one level further out would take the fix's statement out of a loop.
bool fix_is_in_loop(SourceFiles *sources, const Fix *fix, unsigned outwards);

// The text of one file with those of the replacements that are in it.
Span fix_apply(SourceFiles *sources, const TextFix *fix, const char *path);

// Where a place in the old text is in the new. It keeps only its start.
Location fix_follow(SourceFiles *sources, const TextFix *fix, Location location);

#endif
