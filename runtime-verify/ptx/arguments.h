// What a kernel's PTX shows of its inputs: the scalars that it reads from its parameters and from variables,
// and which of those it uses as pointers.
#ifndef TPVERIFY_PTX_ARGUMENTS_H
#define TPVERIFY_PTX_ARGUMENTS_H

#include "runtime-verify/ptx/parse.h"

typedef struct {
    const char *variable; // a __device__ or __constant__ one, or NULL for a parameter
    size_t parameter, offset, size;
    bool is_float, is_pointer;
} PtxInput;

typedef VECTOR(PtxInput *) PtxInputList;

PtxInputList ptx_find_inputs(Arena *arena, const PtxFunction *kernel);

#endif
