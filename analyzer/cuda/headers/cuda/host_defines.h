// CUDA's keywords and version macros.
#ifndef __STAND_IN_HOST_DEFINES_H
#define __STAND_IN_HOST_DEFINES_H

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#endif
#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, annotate("managed")))
#define __launch_bounds__(...) __attribute__((annotate("launch_bounds", __VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((annotate("cluster_dims" __VA_OPT__(, ) __VA_ARGS__)))
#define __maxnreg__(count)
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB

#endif
