// Finds the user's own line on the calling thread's stack.
#ifndef TPVERIFY_INJECT_CALL_SITE_H
#define TPVERIFY_INJECT_CALL_SITE_H

#include <stdint.h>

#include "support/arena.h"

enum { STACK_DEPTH = 128 };

// An address within each call in progress, the innermost first.
typedef struct {
    uintptr_t addresses[STACK_DEPTH];
    size_t count;
} CallStack;

void call_site_read_stack(CallStack *stack);

// The innermost C or C++ line of the user's; else the Python place, if it is not NULL; else a function or an
// address. Answers are remembered in the arena, so it must be the same each time.
const char *call_site_find(Arena *arena, const char *python_place);

#endif
