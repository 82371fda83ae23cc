// Running another program, without a shell.
#include "support/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t subprocess_start(Arena *arena, const Subprocess *subprocess)
{
    const char **arguments = ARENA_ARRAY(arena, const char *, subprocess->arguments.count + 1);
    for (size_t i = 0; i < subprocess->arguments.count; i++)
        arguments[i] = subprocess->arguments.items[i];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int flags = O_WRONLY | O_CREAT | O_TRUNC;
    if (subprocess->output)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, subprocess->output, flags, 0600);
    if (subprocess->errors)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, subprocess->errors, flags, 0600);
    if (subprocess->folder)
        posix_spawn_file_actions_addchdir_np(&actions, subprocess->folder);

    // The caller may be holding signals back; the program should get them.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    pid_t process = -1;
    int error = posix_spawnp(&process, arguments[0], &actions, &attributes, (char **)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error ? -1 : process;
}

int subprocess_wait(pid_t process)
{
    int status = 0;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
