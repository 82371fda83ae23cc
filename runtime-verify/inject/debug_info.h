// Reads a program's debugging information.
#ifndef TPVERIFY_INJECT_DEBUG_INFO_H
#define TPVERIFY_INJECT_DEBUG_INFO_H

#include <stdint.h>

#include "runtime-verify/program/session.h"

// Addresses are as the file has them, before it is loaded.
typedef struct {
    uintptr_t start, end;
    bool starts_statement;
} CodeRange;

typedef VECTOR(CodeRange) CodeRanges;

typedef struct DebugFile DebugFile;

// NULL if it is no program or library.
DebugFile *debug_file_open(Arena *arena, const char *path);
void debug_file_close(DebugFile *file);

CodeRanges debug_file_find_line(Arena *arena, const DebugFile *file, const WatchedLine *line);

// The innermost frame first, then those that it is inlined in.
LineList debug_file_find_frames(Arena *arena, const DebugFile *file, uintptr_t address);

// By the symbol table; NULL when unknown.
const char *debug_file_find_function(Arena *arena, const DebugFile *file, uintptr_t address);

// The path of a loaded object, given the name that the loader has for it.
const char *loaded_object_path(Arena *arena, const char *name);

// Whether the object belongs to the system, to CUDA, to Python or to tpverify, and so not to the user.
bool loaded_object_is_system(const char *path);

#endif
