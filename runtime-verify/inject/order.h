// Follows the order that streams and events impose, to tell when a synchronize covers a copy.
#ifndef TPVERIFY_INJECT_ORDER_H
#define TPVERIFY_INJECT_ORDER_H

#include "runtime-verify/inject/calls.h"

enum { FOLLOWER_LIMIT = 32 };

// The streams and events whose completion implies the copy's.
typedef struct {
    const void *handles[FOLLOWER_LIMIT];
    size_t count;
    bool has_all_streams;
    bool has_blocking; // one is a stream that the legacy stream waits for
} Followers;

Followers order_start(CUstream stream, bool is_blocking);

// Whether new work on the stream comes after the copy.
bool order_follows(const Followers *followers, CUstream stream, bool is_blocking);

// Takes a call that succeeded, and whether its stream is a blocking one. Returns whether it waited for the
// copy as CUDA documents: the wait in a free, or in a pageable copy, does not count.
bool order_advance(Followers *followers, const DriverCall *call, bool is_blocking);

#endif
