// Lines of the user's source, as findings and line tables name them.
#ifndef TPVERIFY_PTX_LINES_H
#define TPVERIFY_PTX_LINES_H

#include "support/vector.h"

typedef struct {
    const char *path;
    unsigned line;
} SourceLine;

typedef VECTOR(SourceLine) LineList;

// A finding's path is relative to a repository that may have been elsewhere, so it need only end the other.
bool path_is_named(const char *path, const char *name);

// The first of a site's frames that is among a finding's lines, or NULL.
const SourceLine *lines_find(const LineList *frames, const LineList *wanted);

// The line of the outermost parenthesis that is open where this line starts, or else the line itself.
// Compilers put all of a macro's code on the line of its name, wherever the arguments are.
unsigned lines_opening(const char *source, unsigned line);

#endif
