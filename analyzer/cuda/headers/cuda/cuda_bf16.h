// Bfloat16 numbers.
#ifndef __STAND_IN_CUDA_BF16_H
#define __STAND_IN_CUDA_BF16_H

#include "cuda_fp16.h"

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#pragma clang force_cuda_host_device begin
__SHORT_FLOAT_TYPES(__nv_bfloat16, __nv_bfloat162);
__SHORT_FLOAT_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, bfloat16);
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
__SHORT_FLOAT_OPERATORS(__nv_bfloat16);
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
__SHORT_FLOAT_OPERATORS(__nv_bfloat162);
#endif
#pragma clang force_cuda_host_device end

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
__SHUFFLES(__nv_bfloat16);
__SHUFFLES(__nv_bfloat162);
__device__ __nv_bfloat16 atomicAdd(__nv_bfloat16 *address, __nv_bfloat16 value);
__device__ __nv_bfloat162 atomicAdd(__nv_bfloat162 *address, __nv_bfloat162 value);

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)

#endif
