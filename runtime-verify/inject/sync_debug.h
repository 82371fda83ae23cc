// The sync debug mode: counts the calls that make the host wait by call site, or stops at the first.
#ifndef TPVERIFY_INJECT_SYNC_DEBUG_H
#define TPVERIFY_INJECT_SYNC_DEBUG_H

#include "runtime-verify/inject/calls.h"

// These run on the program's own threads, and make no CUDA call.
void sync_debug_before_call(const DriverCall *call);
void sync_debug_after_call(void);
void sync_debug_print_waits(void);

#endif
