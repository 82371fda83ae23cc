// Breakpoints in the process's own code. Each fires once, and costs nothing while it is not armed.
#ifndef TPVERIFY_INJECT_BREAKPOINTS_H
#define TPVERIFY_INJECT_BREAKPOINTS_H

#include <stdbool.h>
#include <stdint.h>

// `on_hit` runs on the thread that came to the address, before the instruction there. The caller keeps two
// threads from arming at once.
bool breakpoint_arm(uintptr_t address, void (*on_hit)(uintptr_t address));

#endif
