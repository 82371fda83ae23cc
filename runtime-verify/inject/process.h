// The library's state inside the user's process, and its subscription to CUPTI.
//
// The driver calls back with no argument of ours at first, and a signal handler has none, so the state here
// and in the other files of this folder is static.
#ifndef TPVERIFY_INJECT_PROCESS_H
#define TPVERIFY_INJECT_PROCESS_H

#include "runtime-verify/inject/calls.h"
#include "runtime-verify/program/session.h"

typedef struct {
    Arena *arena; // lasts as long as the process; only the helper thread uses it
    Driver driver;
    Session *session;   // a private one outside `tpverify run`
    const char *folder; // the session's, or NULL for a private one
    atomic_int sync_debug_mode;
} Process;

Process *process_get(void) __attribute__((returns_nonnull));

// Runs work for the findings on the helper thread. If that overruns, no verdict can be trusted, and the
// session says so.
bool process_hand_over(void (*task)(void *data), void *data, size_t size);

// Starts watching, if it has not yet. Returns NULL, or why it cannot.
const char *process_subscribe(void);

#endif
