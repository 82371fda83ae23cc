// The C library's allocation, conversion, process, string, character and clock functions.
#ifndef __STAND_IN_LIBC_STDLIB_H
#define __STAND_IN_LIBC_STDLIB_H

#include "libc_types.h"

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_MONOTONIC_RAW 4
#define alloca(size) __builtin_alloca(size)

typedef struct {
    int quot, rem;
} div_t;
typedef int clockid_t;
struct timespec {
    time_t tv_sec;
    long tv_nsec;
};
struct timeval {
    time_t tv_sec;
    long tv_usec;
};
struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

extern "C" {
__ON_BOTH_SIDES(void *malloc(size_t size));
__ON_BOTH_SIDES(void free(void *memory));
void *calloc(size_t count, size_t size);
void *realloc(void *memory, size_t size);
void *aligned_alloc(size_t alignment, size_t size);
void *memalign(size_t alignment, size_t size);
void *valloc(size_t size);
int posix_memalign(void **memory, size_t alignment, size_t size);

__ON_BOTH_SIDES(__attribute__((noreturn)) void abort());
__ON_BOTH_SIDES(__attribute__((noreturn)) void __assert_fail(const char *condition, const char *file,
                                                             unsigned line, const char *function));
__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void _Exit(int status);
__attribute__((noreturn)) void quick_exit(int status);
int atexit(void (*)());
int system(const char *);
char *getenv(const char *);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
int putenv(char *);
char *realpath(const char *, char *);
int mkstemp(char *);

int atoi(const char *);
long atol(const char *);
long long atoll(const char *);
double atof(const char *);
long strtol(const char *, char **, int);
long long strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
float strtof(const char *, char **);
double strtod(const char *, char **);
int rand();
int rand_r(unsigned *);
void srand(unsigned);
long random();
void srandom(unsigned);
double drand48();
long lrand48();
void srand48(long);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
div_t div(int, int);

__ON_BOTH_SIDES(void *memcpy(void *to, const void *from, size_t size));
__ON_BOTH_SIDES(void *memset(void *to, int value, size_t size));
void *memmove(void *to, const void *from, size_t size);
int memcmp(const void *, const void *, size_t);
void *memchr(const void *, int, size_t);
void bzero(void *, size_t);
size_t strlen(const char *);
size_t strnlen(const char *, size_t);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
char *strchr(const char *, int);
char *strrchr(const char *, int);
char *strstr(const char *, const char *);
char *strpbrk(const char *, const char *);
char *strtok(char *, const char *);
char *strtok_r(char *, const char *, char **);
char *strsep(char **, const char *);
char *strdup(const char *);
char *strndup(const char *, size_t);
char *strerror(int);
int ffs(int);

int isalnum(int), isalpha(int), iscntrl(int), isdigit(int), isgraph(int), islower(int), isprint(int),
    ispunct(int), isspace(int), isupper(int), isxdigit(int), tolower(int), toupper(int);

__ON_BOTH_SIDES(clock_t clock());
time_t time(time_t *);
double difftime(time_t, time_t);
time_t mktime(tm *);
tm *localtime(const time_t *);
tm *gmtime(const time_t *);
tm *localtime_r(const time_t *, tm *);
char *ctime(const time_t *);
char *asctime(const tm *);
size_t strftime(char *, size_t, const char *, const tm *);
int clock_gettime(clockid_t, timespec *);
int nanosleep(const timespec *, timespec *);
}

namespace std {
using ::malloc, ::free, ::calloc, ::realloc, ::aligned_alloc, ::abort, ::exit, ::_Exit, ::quick_exit,
    ::atexit, ::system, ::getenv;
using ::atoi, ::atol, ::atoll, ::atof, ::strtol, ::strtoll, ::strtoul, ::strtoull, ::strtof, ::strtod, ::rand,
    ::srand, ::qsort, ::bsearch, ::div, ::div_t;
using ::memcpy, ::memset, ::memmove, ::memcmp, ::memchr, ::strlen, ::strspn, ::strcspn, ::strcpy, ::strncpy,
    ::strcat, ::strncat, ::strcmp, ::strncmp, ::strchr, ::strrchr, ::strstr, ::strtok, ::strerror;
using ::isalnum, ::isalpha, ::isdigit, ::islower, ::isprint, ::ispunct, ::isspace, ::isupper, ::isxdigit,
    ::tolower, ::toupper;
using ::clock, ::time, ::difftime, ::mktime, ::localtime, ::gmtime, ::ctime, ::asctime, ::strftime, ::tm,
    ::timespec;
} // namespace std

#endif
