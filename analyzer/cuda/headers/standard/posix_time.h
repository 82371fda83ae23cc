// POSIX time of day and resource usage.
#ifndef __STAND_IN_POSIX_TIME_H
#define __STAND_IN_POSIX_TIME_H

#include "libc_stdlib.h"

#define RUSAGE_SELF 0
#define timersub(left, right, result) __timersub(left, right, result)

struct timezone {
    int tz_minuteswest, tz_dsttime;
};
struct rusage {
    timeval ru_utime, ru_stime;
    long ru_maxrss;
};

extern "C" {
int gettimeofday(timeval *, void *zone);
int getrusage(int, rusage *);
void __timersub(const timeval *, const timeval *, timeval *result);
}

#endif
