// A range of a user's source file.
#ifndef TPCHECK_SUPPORT_LOCATION_H
#define TPCHECK_SUPPORT_LOCATION_H

#include <stdbool.h>

// Lines and columns start at 1. Columns count bytes of the file's text as UTF-8 (other 8-bit text stays as
// it is), after any byte order mark. The end is exclusive.
typedef struct {
    const char *path; // absolute, with symbolic links resolved; NULL when there is no such place
    unsigned line, column, end_line, end_column;
} Location;

// Orders by path and start; the ends do not count.
int location_compare(Location left, Location right);
bool location_same_line(Location left, Location right);

#endif
