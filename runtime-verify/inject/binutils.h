// Reads a program's debugging information through binutils, which is wherever nvcc's host compiler is.
#ifndef TPVERIFY_INJECT_BINUTILS_H
#define TPVERIFY_INJECT_BINUTILS_H

#include <stdint.h>

#include "runtime-verify/program/session.h"

// Addresses are as the file has them, before it is loaded.
typedef struct {
    uintptr_t start, end;
    bool starts_statement;
} CodeRange;

typedef VECTOR(CodeRange) CodeRanges;

typedef struct {
    const char *function; // NULL when unknown
    SourceLine line;      // its path is NULL when unknown
} SourceFrame;

typedef VECTOR(SourceFrame) SourceFrames;

// The file's line table as text, or NULL if readelf cannot be run.
const char *binutils_line_table(Arena *arena, const char *path);

CodeRanges binutils_find_line(Arena *arena, const char *table, const WatchedLine *line);

// The innermost frame first, then those that it is inlined in.
SourceFrames binutils_find_frames(Arena *arena, const char *path, uintptr_t address);

// The path of a loaded object, given the name that the loader has for it.
const char *binutils_object_path(Arena *arena, const char *name);

// Whether the object belongs to the system, to CUDA, to Python or to tpverify, and so not to the user.
bool binutils_is_system(const char *path);

#endif
