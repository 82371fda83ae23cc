// Files that the build compiles into the program (see cmake/embed.cmake).
#ifndef TPCHECK_SUPPORT_EMBEDDED_H
#define TPCHECK_SUPPORT_EMBEDDED_H

#include <stddef.h>

// A table of these ends with a NULL name.
typedef struct {
    const char *name; // relative to the embedded folder
    const char *text; // ends with a NUL, which the size does not count
    size_t size;
} EmbeddedFile;

#endif
