// POSIX threads and semaphores.
#ifndef __STAND_IN_POSIX_THREADS_H
#define __STAND_IN_POSIX_THREADS_H

#include "libc_stdlib.h"

#define PTHREAD_MUTEX_INITIALIZER                                                                            \
    {}
#define PTHREAD_COND_INITIALIZER                                                                             \
    {}

typedef unsigned long pthread_t;
struct pthread_attr_t {
    long __state[7];
};
struct pthread_mutex_t {
    long __state[5];
};
struct pthread_cond_t {
    long __state[6];
};
struct pthread_barrier_t {
    long __state[4];
};
struct sem_t {
    long __state[4];
};

extern "C" {
int pthread_create(pthread_t *, const pthread_attr_t *, void *(*function)(void *), void *data);
int pthread_join(pthread_t, void **result);
int pthread_detach(pthread_t);
pthread_t pthread_self();
__attribute__((noreturn)) void pthread_exit(void *);
int pthread_attr_init(pthread_attr_t *);
int pthread_attr_destroy(pthread_attr_t *);
int sched_yield();
int pthread_mutex_init(pthread_mutex_t *, const void *attributes);
int pthread_mutex_destroy(pthread_mutex_t *), pthread_mutex_lock(pthread_mutex_t *),
    pthread_mutex_trylock(pthread_mutex_t *), pthread_mutex_unlock(pthread_mutex_t *);
int pthread_cond_init(pthread_cond_t *, const void *attributes);
int pthread_cond_destroy(pthread_cond_t *), pthread_cond_signal(pthread_cond_t *),
    pthread_cond_broadcast(pthread_cond_t *);
int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *);
int pthread_cond_timedwait(pthread_cond_t *, pthread_mutex_t *, const timespec *);
int pthread_barrier_init(pthread_barrier_t *, const void *attributes, unsigned count);
int pthread_barrier_destroy(pthread_barrier_t *), pthread_barrier_wait(pthread_barrier_t *);
int sem_init(sem_t *, int shared, unsigned value);
int sem_destroy(sem_t *), sem_wait(sem_t *), sem_post(sem_t *);
}

#endif
