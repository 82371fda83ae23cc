// Gathers the evidence for host findings from the program's own calls.
// Call these between process_enter and process_leave.
#ifndef TPVERIFY_INJECT_HOST_WATCH_H
#define TPVERIFY_INJECT_HOST_WATCH_H

#include "runtime-verify/inject/calls.h"

void host_watch_before_call(const Call *call);
void host_watch_after_call(const Call *call);

#endif
