// What the type of a host call's argument means to the host analysis. Lowering decides it, once.
#ifndef TPCHECK_IR_HOST_TYPES_H
#define TPCHECK_IR_HOST_TYPES_H

typedef enum {
    HOST_TYPE_OTHER,
    HOST_TYPE_UNKNOWN,   // left open by a template or a missing header
    HOST_TYPE_DEFAULTED, // not a stream, and left to the parameter's default
    HOST_TYPE_FLAG,      // bool
    HOST_TYPE_TEXT,      // a C string
    HOST_TYPE_POINTER,   // any other pointer or array
    HOST_TYPE_STREAM,
    HOST_TYPE_DEFAULTED_STREAM, // the call leaves it to the parameter's default
    HOST_TYPE_STREAM_OBJECT,    // a class that stands for a stream, passed by its address
    HOST_TYPE_EVENT,
    HOST_TYPE_TENSOR,
    HOST_TYPE_DEVICE, // PyTorch's name for the CPU or a GPU
    HOST_TYPE_DEVICE_ITERATOR,
    HOST_TYPE_FREE_ITERATOR, // computes its elements, so Thrust can run it anywhere
    HOST_TYPE_HOST_POLICY,
    // Lowering passes the stream in place of these three.
    HOST_TYPE_DEVICE_POLICY,
    HOST_TYPE_NOSYNC_POLICY,
    HOST_TYPE_POOLED_POLICY, // par_nosync with an allocator
} HostType;

// How a function comes by a stream that its caller expects work on, the weakest first.
typedef enum {
    STREAM_FROM_NOWHERE,
    STREAM_FROM_NEIGHBOURS, // it has none, but nearly every other launcher of its file is given one
    STREAM_FROM_UNIT,       // the other functions of the file work on it, or the file includes PyTorch
    STREAM_FROM_USE,        // the function's other work is queued on it
    STREAM_FROM_PYTORCH,    // the current stream, in a function that hands on a tensor's data or asks for it
    STREAM_FROM_MEMBER,     // of `this` or of a parameter
    STREAM_FROM_PARAMETER,
} StreamSource;

// The handles of the default streams. A null stream becomes one of the first two. The third is PyTorch's
// name for the first, which nobody gets by accident.
enum { LEGACY_STREAM = 1, PER_THREAD_STREAM = 2, NAMED_DEFAULT_STREAM = 3 };

// Where a device or a tensor's options put its memory. The first two are as in c10::DeviceType.
enum { PLACE_CPU = 0, PLACE_GPU = 1, PLACE_PINNED = 100, PLACE_UNSPECIFIED = 101 };

#endif
