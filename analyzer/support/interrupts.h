// Putting off Ctrl-C and its kin until child processes and temporary files are cleaned up.
#ifndef TPCHECK_SUPPORT_INTERRUPTS_H
#define TPCHECK_SUPPORT_INTERRUPTS_H

#include <signal.h>
#include <stdbool.h>

// Returns what to give to interrupts_release.
sigset_t interrupts_hold(void);
bool interrupts_pending(void);

// Sleeps until a child process ends or the time is over. Interrupts must be held.
void interrupts_wait_for_child(long milliseconds);

// A pending interrupt ends the process here, as it would have when it came.
void interrupts_release(const sigset_t *before);

#endif
