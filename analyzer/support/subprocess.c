// Running another program, without a shell.
#include "support/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static bool redirect(const char *path, int stream)
{
    int file = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600) : stream;
    return file == stream || (file >= 0 && dup2(file, stream) >= 0 && close(file) == 0);
}

// Returns only on failure. The caller may be holding signals back; the program should get them.
static void become_program(const Subprocess *subprocess, char **arguments)
{
    sigset_t none;
    sigemptyset(&none);
    if (redirect(subprocess->output, STDOUT_FILENO) && redirect(subprocess->errors, STDERR_FILENO) &&
        (!subprocess->folder || chdir(subprocess->folder) == 0) && sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execvp(arguments[0], arguments);
}

pid_t subprocess_start(Arena *arena, const Subprocess *subprocess)
{
    const char **arguments = ARENA_ARRAY(arena, const char *, subprocess->arguments.count + 1);
    for (size_t i = 0; i < subprocess->arguments.count; i++)
        arguments[i] = subprocess->arguments.items[i];

    // posix_spawn() cannot change folder before glibc 2.29. The pipe closes when the program starts, and
    // otherwise says why it did not.
    int ends[2], error = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t process = fork();
    if (process == 0) {
        become_program(subprocess, (char **)arguments);
        error = errno;
        _exit(write(ends[1], &error, sizeof error) < 0 ? 126 : 127);
    }
    error = process < 0 ? errno : 0;
    close(ends[1]);
    if (process > 0 && TEMP_FAILURE_RETRY(read(ends[0], &error, sizeof error)) > 0)
        subprocess_wait(process);
    close(ends[0]);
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
