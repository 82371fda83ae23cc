// Gathers the evidence for findings about streams. These run on the helper thread.
#ifndef TPVERIFY_INJECT_STREAM_WATCH_H
#define TPVERIFY_INJECT_STREAM_WATCH_H

#include "runtime-verify/inject/host_watch.h"

// Each takes the index of one of the session's watches.
void stream_watch_before_call(size_t index, const WatchedCode *code, WatchedCall *watched);

// Returns whether the host's own use of the memory is now awaited.
bool stream_watch_after_call(size_t index, const WatchedCode *code, const WatchedCall *watched);

void stream_watch_judge_use(size_t index, unsigned line);

// A stream that a made-up call passes to the function, or NULL as the next such call begins.
void stream_watch_note_given(CUstream stream);

#endif
