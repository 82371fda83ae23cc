// The part of tpcheck that needs libclang.
//
// Loading libclang and LLVM takes several times as long as a whole run from the cache. So this part is a
// module, tpcheck-engine.so, which the program loads when it first has to parse something.
#ifndef TPCHECK_PROJECT_ENGINE_H
#define TPCHECK_PROJECT_ENGINE_H

#include "project/unit.h"

typedef struct {
    const char *version;
    LoweredUnit (*lower)(Arena *arena, const UnitRequest *request);
    void (*analyse)(Arena *arena, const UnitRequest *request, LoweredUnit *unit); // completes the result
    const char *(*clang_version)(Arena *arena);
} Engine;

// The module's entry; the program itself must not refer to it.
extern const Engine tpcheck_engine;

// Where the module is, or should be.
const char *engine_path(Arena *arena);

// Returns NULL and sets the error if the module cannot be loaded.
const Engine *engine_load(Arena *arena, const char **error);

#endif
