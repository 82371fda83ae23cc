// Running another program, without a shell.
#ifndef TPCHECK_SUPPORT_SUBPROCESS_H
#define TPCHECK_SUPPORT_SUBPROCESS_H

#include <sys/types.h>

#include "support/vector.h"

typedef struct {
    StringList arguments; // the first is the program, looked up on PATH unless it has a slash
    const char *folder;   // NULL for ours
    const char *output;   // the files that get its standard output and error; NULL for ours
    const char *errors;
} Subprocess;

// Returns -1, with errno, if the program could not be started.
pid_t subprocess_start(Arena *arena, const Subprocess *subprocess);

// The exit status, or 128 plus the signal that ended it.
int subprocess_wait(pid_t process);

#endif
