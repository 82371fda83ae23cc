// Where the lines of the host findings are in the running program.
#ifndef TPVERIFY_INJECT_WATCHED_CODE_H
#define TPVERIFY_INJECT_WATCHED_CODE_H

#include "runtime-verify/inject/call_site.h"
#include "runtime-verify/inject/debug_info.h"

typedef struct {
    uintptr_t address;
    unsigned line;
} UseAddress;

typedef struct {
    CodeRanges calls, later_calls; // as loaded
    VECTOR(UseAddress) uses;
} WatchedCode;

// Adds what is in the objects loaded since last time. There is one WatchedCode for each of the session's
// watches.
void watched_code_update(Arena *arena, Session *session, WatchedCode *codes);

// Whether one of the calls in progress was made within the ranges.
bool ranges_hold_call(const CodeRanges *ranges, const CallStack *stack);

#endif
