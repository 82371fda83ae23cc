// What a name says about the code that uses it, as far as choosing files to read needs to know.
#ifndef TPCHECK_LINK_TRAITS_H
#define TPCHECK_LINK_TRAITS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    DOES_COPY = 1 << 0,     // starts an asynchronous copy, and may return before it ends
    DOES_ORDER = 1 << 1,    // captures streams, binds them to handles, or orders them by events
    DOES_PIN = 1 << 2,      // provides pinned or managed memory
    DOES_WAIT = 1 << 3,     // for a stream, an event or the device
    DOES_LAUNCH = 1 << 4,   // queues a kernel or a library's work
    DOES_ALLOCATE = 1 << 5, // or free, on the device
    DOES_CREATE = 1 << 6,   // a stream
    DOES_DEVICE = 1 << 7,   // is a kernel, synchronizes in one, or tells its threads apart

    DOES_OVERLAP = DOES_COPY | DOES_ORDER | DOES_CREATE, // after these, it matters what each other call does
    DOES_HOST_WORK = DOES_DEVICE - 1,
} CodeTrait;
typedef unsigned CodeTraits;

// Goes by parts of the name, so that HIP's names and a project's own gpuMemcpyAsync count too. A wrong
// guess costs only a parse: what a call means comes from the tables and from lowered code.
CodeTraits traits_of_name(const char *name, size_t length);

#endif
