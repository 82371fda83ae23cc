// Gathers the evidence for host findings from the program's own calls. These run on the helper thread.
#ifndef TPVERIFY_INJECT_HOST_WATCH_H
#define TPVERIFY_INJECT_HOST_WATCH_H

#include "runtime-verify/inject/streams.h"
#include "runtime-verify/inject/watched_code.h"

// Per finding, so that one which does not reproduce costs the program a few seconds at most.
enum { HOLD_LIMIT = 16 };

// A call in progress.
typedef struct {
    DriverCall call;
    CallStack stack;
    // Set before the call, if a finding is at its line:
    bool is_watched;
    double start, held_until; // 0 if nothing was held
    Hold *hold;               // on the call's own stream
    bool held_blocking_stream;
    CUstreamCaptureStatus capture;
    Allocations memory;
} WatchedCall;

void host_watch_before_call(WatchedCall *current);
void host_watch_after_call(const WatchedCall *current);

#endif
