// The sync debug mode: counts the calls that make the host wait by call site, or stops at the first.
#ifndef TPVERIFY_INJECT_SYNC_DEBUG_H
#define TPVERIFY_INJECT_SYNC_DEBUG_H

#include "runtime-verify/inject/calls.h"

// Call these outside process_enter: finding a Python line may need the interpreter's lock.
void sync_debug_before_call(const Call *call);
void sync_debug_after_call(void);

#endif
