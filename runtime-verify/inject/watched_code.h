// Where the lines of the host findings are in the running program.
#ifndef TPVERIFY_INJECT_WATCHED_CODE_H
#define TPVERIFY_INJECT_WATCHED_CODE_H

#include "runtime-verify/inject/binutils.h"
#include "runtime-verify/inject/call_site.h"

typedef struct {
    uintptr_t address;
    unsigned line;
} UseAddress;

typedef struct {
    CodeRanges calls; // as loaded
    VECTOR(UseAddress) uses;
} WatchedCode;

// Adds what is in the objects loaded since last time. There is one WatchedCode for each of the session's
// watches.
void watched_code_update(Arena *arena, Session *session, WatchedCode *codes);

// Whether one of the calls in progress was made at the watched line.
bool watched_code_is_calling(const WatchedCode *code, const Stack *stack);

#endif
