// Takes the place of clang's __clang_cuda_builtin_vars.h, in which threadIdx.x is a property whose name the
// C API does not show. toolkit.h declares the variables; clang's wrapper defines members of these structs.
#pragma clang system_header
#define __CUDA_BUILTIN_VARS_H

struct uint3;
struct dim3;

#define __TPCHECK_PLACEHOLDER(name)                                                                          \
    struct __cuda_builtin_##name##_t {                                                                       \
        unsigned x, y, z;                                                                                    \
        __attribute__((device)) operator dim3() const;                                                       \
        __attribute__((device)) operator uint3() const;                                                      \
    }
__TPCHECK_PLACEHOLDER(threadIdx);
__TPCHECK_PLACEHOLDER(blockIdx);
__TPCHECK_PLACEHOLDER(blockDim);
__TPCHECK_PLACEHOLDER(gridDim);
#undef __TPCHECK_PLACEHOLDER

extern const __attribute__((device)) uint3 threadIdx, blockIdx;
extern const __attribute__((device)) dim3 blockDim, gridDim;
__attribute__((device)) const int warpSize = 32;
