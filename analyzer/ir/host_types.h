// What the type of a host call's argument means to the host analysis. Lowering decides it, once.
#ifndef TPCHECK_IR_HOST_TYPES_H
#define TPCHECK_IR_HOST_TYPES_H

typedef enum {
    HOST_TYPE_OTHER,
    HOST_TYPE_UNKNOWN, // left open by a template or a missing header
    HOST_TYPE_FLAG,    // bool
    HOST_TYPE_TEXT,    // a C string
    HOST_TYPE_POINTER, // any other pointer or array
    HOST_TYPE_STREAM,
    HOST_TYPE_STREAM_OBJECT, // a class that stands for a stream, passed by its address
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

#endif
