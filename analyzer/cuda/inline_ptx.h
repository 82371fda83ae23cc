// What a piece of inline PTX does, as far as synchronization goes.
#ifndef TPCHECK_CUDA_INLINE_PTX_H
#define TPCHECK_CUDA_INLINE_PTX_H

#include "ir/types.h"

typedef enum {
    PTX_COMPUTE, // the outputs are a function of the inputs
    PTX_SYNC,
    PTX_TRAP,
    PTX_FENCE,
    PTX_POLL,   // a volatile or acquiring load through the first input
    PTX_ATOMIC, // through the first input
    PTX_LANE,
    PTX_WARP,
    PTX_REGISTER, // reads threadIdx or one of its kin
    PTX_VARYING,
} PtxKind;

typedef struct {
    PtxKind kind;
    SyncKind sync;
    int group;
    Operator builtin;
    int axis;
    bool is_ordered; // an atomic with release or acquire semantics
} PtxMeaning;

PtxMeaning inline_ptx_meaning(const char *text);

#endif
