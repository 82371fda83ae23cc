// Putting off Ctrl-C and its kin until child processes and temporary files are cleaned up.
#include "support/interrupts.h"

#include <time.h>

#include "support/vector.h"

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

sigset_t interrupts_hold(void)
{
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        // A signal that nohup has us ignore would become pending if it were blocked.
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&held, interrupts[i]);
    }
    // Inherited as ignored, it would discard the children's exit statuses.
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&held, SIGCHLD);
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

bool interrupts_pending(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (sigismember(&pending, interrupts[i]))
            return true;
    return false;
}

void interrupts_wait_for_child(long milliseconds)
{
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigtimedwait(&child, NULL, &(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000});
}

void interrupts_release(const sigset_t *before)
{
    sigprocmask(SIG_SETMASK, before, NULL);
}
