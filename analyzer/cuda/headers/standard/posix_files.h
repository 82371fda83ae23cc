// POSIX processes, descriptors, folders, mappings and options.
#ifndef __STAND_IN_POSIX_FILES_H
#define __STAND_IN_POSIX_FILES_H

#include "libc_stdlib.h"

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define O_RDONLY 00
#define O_WRONLY 01
#define O_RDWR 02
#define O_CREAT 0100
#define O_EXCL 0200
#define O_TRUNC 01000
#define O_APPEND 02000
#define S_IRUSR 0400
#define S_IWUSR 0200
#define S_IRWXU 0700
#define S_IRGRP 040
#define S_IWGRP 020
#define S_IROTH 04
#define S_IWOTH 02
#define S_ISDIR(mode) (((mode)&0170000) == 0040000)
#define S_ISREG(mode) (((mode)&0170000) == 0100000)
#define PROT_NONE 0
#define PROT_READ 1
#define PROT_WRITE 2
#define MAP_SHARED 1
#define MAP_PRIVATE 2
#define MAP_ANONYMOUS 0x20
#define MAP_ANON MAP_ANONYMOUS
#define MAP_FAILED ((void *)-1)
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE _SC_PAGESIZE
#define _SC_NPROCESSORS_ONLN 84
#define no_argument 0
#define required_argument 1
#define optional_argument 2

struct stat {
    mode_t st_mode;
    off_t st_size;
    time_t st_mtime;
};
struct dirent {
    unsigned char d_type;
    char d_name[256];
};
typedef struct __dirstream DIR;
struct option {
    const char *name;
    int has_arg, *flag, val;
};

extern "C" {
int open(const char *, int flags, ...);
int close(int);
ssize_t read(int, void *to, size_t size);
ssize_t write(int, const void *from, size_t size);
ssize_t pread(int, void *to, size_t size, off_t);
ssize_t pwrite(int, const void *from, size_t size, off_t);
off_t lseek(int, off_t, int);
int ftruncate(int, off_t);
int fsync(int);
int isatty(int);
int stat(const char *, struct stat *);
int fstat(int, struct stat *);
int access(const char *, int);
int unlink(const char *);
int mkdir(const char *, mode_t);
int rmdir(const char *);
int chdir(const char *);
char *getcwd(char *, size_t);
ssize_t readlink(const char *, char *, size_t);
DIR *opendir(const char *);
dirent *readdir(DIR *);
int closedir(DIR *);
void *mmap(void *wanted, size_t size, int protection, int flags, int descriptor, off_t);
int munmap(void *, size_t);
int mlock(const void *, size_t);
int munlock(const void *, size_t);
int shm_open(const char *, int, mode_t);
int shm_unlink(const char *);
pid_t fork(), getpid(), getppid();
__attribute__((noreturn)) void _exit(int);
unsigned sleep(unsigned);
int usleep(unsigned);
long sysconf(int);
int getpagesize();
int gethostname(char *, size_t);
extern char *optarg;
extern int optind, opterr, optopt;
int getopt(int, char *const *, const char *);
int getopt_long(int, char *const *, const char *, const option *, int *);
}

#endif
