// Keeps track of the program's streams, and holds them back so that a race goes the bad way.
// These run on the helper thread, which cannot name another thread's own default stream: that is held by way
// of the legacy stream, and cannot be marked.
#ifndef TPVERIFY_INJECT_STREAMS_H
#define TPVERIFY_INJECT_STREAMS_H

#include "runtime-verify/inject/calls.h"

// Takes each call that has returned.
void streams_note(const DriverCall *call);

bool streams_is_blocking(CUstream stream);

// The state of the latest capture that has begun and not ended.
CUstreamCaptureStatus streams_capture_status(void);

// Needed before a hold, and slow the first time in a context.
bool streams_prepare_holds(void);

typedef struct {
    volatile uint32_t is_released; // set it to end the hold early
    volatile uint32_t is_over;
} Hold;

// Later work on the stream waits at least HOLD_MILLISECONDS. NULL on failure, or for a capturing stream.
Hold *streams_hold(CUstream stream);

typedef struct {
    bool any, any_blocking;
} HeldStreams;

// Holds the streams that the program used last, but for this one and the legacy one.
HeldStreams streams_hold_recent(CUstream except);

// Whether work on an idle blocking stream is still waiting at that time.
bool streams_idle_one_waits(double until);

// Marks the stream's work so far; NULL on failure.
CUevent streams_mark(CUstream stream);

#endif
