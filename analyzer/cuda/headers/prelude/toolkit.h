// Comes before every file that is parsed with a real toolkit: clang's CUDA wrapper, adjusted so that
// libclang's C API shows what the analyses need.
#pragma clang system_header

#include "/tpcheck-built-in/prelude/built_in_variables.h"

// CUDA 13 dropped these members of cudaDeviceProp. Another member's name is the only way into the struct.
#if __TPCHECK_TOOLKIT >= 13000
#define luidDeviceNodeMask                                                                                   \
    luidDeviceNodeMask;                                                                                      \
    int clockRate, computeMode, cooperativeMultiDeviceLaunch, deviceOverlap, kernelExecTimeoutEnabled,       \
        maxTexture1DLinear, memoryClockRate, singleToDoublePrecisionPerfRatio
#endif
#include <__clang_cuda_runtime_wrapper.h>
#undef luidDeviceNodeMask

// The C API shows neither the arguments of launch_bounds and cluster_dims nor the managed attribute.
#undef __launch_bounds__
#define __launch_bounds__(...) __attribute__((annotate("launch_bounds", __VA_ARGS__)))
#undef __cluster_dims__
#define __cluster_dims__(...) __attribute__((annotate("cluster_dims", ##__VA_ARGS__)))
#undef __managed__
#define __managed__ __device__ __attribute__((annotate("managed")))

// nvcc includes these for every file, and much code counts on it.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <type_traits>
#include <utility>

// CUB, Thrust and libcu++ must learn which compiler this is before __NVCC__ is defined for the user's code.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif

#include "/tpcheck-built-in/prelude/nvcc_dialect.h"
#include "/tpcheck-built-in/prelude/removed_calls.h"
