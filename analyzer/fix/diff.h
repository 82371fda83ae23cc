// The lines in which two texts differ.
#ifndef TPCHECK_FIX_DIFF_H
#define TPCHECK_FIX_DIFF_H

#include "report/sources.h"

// Lines count from 0, and the ends are exclusive.
typedef struct {
    size_t old_start, old_end, new_start, new_end;
} LineChange;
typedef VECTOR(LineChange) LineChangeList;

// Meant for a few small changes: the list is right for any two texts, but is not always the shortest.
LineChangeList diff_lines(Arena *arena, const SourceFile *old, const SourceFile *new);

// Some lines, with their endings.
Span diff_span(const SourceFile *source, size_t start, size_t end);

// As `diff -u` writes it, for `patch -p1` and `git apply`.
void diff_write(Text *text, const char *name, const SourceFile *old, const SourceFile *new);

#endif
