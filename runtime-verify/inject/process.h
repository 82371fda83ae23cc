// The library's state inside the user's process, and its subscription to CUPTI.
//
// The driver calls back with no argument of ours at first, and a signal handler has none, so the state here
// and in the other files of this folder is static.
#ifndef TPVERIFY_INJECT_PROCESS_H
#define TPVERIFY_INJECT_PROCESS_H

#include "runtime-verify/inject/calls.h"
#include "runtime-verify/program/session.h"

typedef struct {
    Arena *arena; // lasts as long as the process; use it only between process_enter and process_leave
    Driver driver;
    Session *session;   // a private one outside `tpverify run`
    const char *folder; // the session's, or NULL for a private one
    atomic_int sync_debug_mode;
} Process;

Process *process_get(void) __attribute__((returns_nonnull));

// Between these one thread runs at a time, and its CUDA calls are neither watched nor part of a capture.
void process_enter(void);
void process_leave(void);

// Starts watching, if it has not yet. Returns NULL, or why it cannot.
const char *process_subscribe(void);

#endif
