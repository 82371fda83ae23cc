// Signals, jumps, child processes, rounding modes, file patterns, shared libraries and the system's name.
#ifndef __STAND_IN_POSIX_SYSTEM_H
#define __STAND_IN_POSIX_SYSTEM_H

#include "libc_stdlib.h"

#define SIGINT 2
#define SIGABRT 6
#define SIGKILL 9
#define SIGSEGV 11
#define SIGTERM 15
#define SIG_DFL ((sighandler_t)0)
#define SIG_IGN ((sighandler_t)1)
#define WIFEXITED(status) (((status)&0x7f) == 0)
#define WEXITSTATUS(status) (((status) >> 8) & 0xff)
#define RTLD_LAZY 1
#define RTLD_NOW 2
#define FE_TONEAREST 0
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00

typedef int sig_atomic_t;
typedef void (*sighandler_t)(int);
typedef long jmp_buf[25];
struct glob_t {
    size_t gl_pathc;
    char **gl_pathv;
};
struct utsname {
    char sysname[65], nodename[65], release[65], version[65], machine[65];
};

extern "C" {
sighandler_t signal(int, sighandler_t);
int raise(int);
int kill(pid_t, int);
pid_t wait(int *status);
pid_t waitpid(pid_t, int *status, int options);
int setjmp(jmp_buf);
__attribute__((noreturn)) void longjmp(jmp_buf, int);
int fegetround();
int fesetround(int);
int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *);
void globfree(glob_t *);
int uname(utsname *);
void *dlopen(const char *path, int flags);
void *dlsym(void *library, const char *name);
int dlclose(void *library);
char *dlerror();
}

namespace std {
using ::sig_atomic_t, ::signal, ::raise, ::jmp_buf, ::longjmp, ::fegetround, ::fesetround;
}

#endif
