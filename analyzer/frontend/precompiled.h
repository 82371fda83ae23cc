// Precompiled system headers, kept in a folder that several processes share.
#ifndef TPCHECK_FRONTEND_PRECOMPILED_H
#define TPCHECK_FRONTEND_PRECOMPILED_H

#include "frontend/built_in_headers.h"

typedef struct {
    const char *path;
    const char *content_key;  // changes with the file's bytes
    StringList files;         // what was read from the disk for it, and for the one that it extends
    StringList names;         // of the headers in it and in that one, as written in angle brackets
    const char *missing_name; // the first include that a base header did not find, or NULL
} Precompiled;

typedef struct {
    const char *folder;
    StringList arguments;
    const MemoryFiles *built_in;
    bool skips_bodies;
} PrecompiledStore;

// Finds a sound and current header for the text, or builds one. It extends `base` unless that is NULL.
// Returns NULL when none can be written.
const Precompiled *precompiled_obtain(Arena *arena, const PrecompiledStore *store, const Precompiled *base,
                                      const char *text);

#endif
