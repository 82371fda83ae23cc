// Floating-point numbers of eight and four bits.
#ifndef __STAND_IN_CUDA_FP8_H
#define __STAND_IN_CUDA_FP8_H

#include "cuda_bf16.h"

#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t, __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp8x2_storage_t, __nv_fp4x4_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum __nv_fp4_interpretation_t { __NV_E2M1 };
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

#define __TINY_FLOAT(width, format)                                                                          \
    struct __nv_##width##_##format {                                                                         \
        __nv_##width##_storage_t __x;                                                                        \
        __nv_##width##_##format() = default;                                                                 \
        template <class _From, class... _More,                                                               \
                  std::enable_if_t<!__is_same(_From, __nv_##width##_##format), int> = 0>                     \
        explicit __nv_##width##_##format(_From, _More...);                                                   \
        template <class _To> explicit operator _To() const;                                                  \
    }

#pragma clang force_cuda_host_device begin
__TINY_FLOAT(fp8, e4m3);
__TINY_FLOAT(fp8x2, e4m3);
__TINY_FLOAT(fp8x4, e4m3);
__TINY_FLOAT(fp8, e5m2);
__TINY_FLOAT(fp8x2, e5m2);
__TINY_FLOAT(fp8x4, e5m2);
__TINY_FLOAT(fp8, e8m0);
__TINY_FLOAT(fp4, e2m1);
__TINY_FLOAT(fp4x2, e2m1);
__TINY_FLOAT(fp4x4, e2m1);

#define __TO_FP8(one, two, one_type, two_type)                                                               \
    __nv_fp8_storage_t __nv_cvt_##one##_to_fp8(one_type, __nv_saturation_t, __nv_fp8_interpretation_t);      \
    __nv_fp8x2_storage_t __nv_cvt_##two##_to_fp8x2(two_type, __nv_saturation_t, __nv_fp8_interpretation_t)
__TO_FP8(float, float2, float, float2);
__TO_FP8(double, double2, double, double2);
__TO_FP8(halfraw, halfraw2, __half_raw, __half2_raw);
__TO_FP8(bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw);
__half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t, __nv_fp8_interpretation_t);
__half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t, __nv_fp8_interpretation_t);
__nv_fp8_storage_t __nv_cvt_float_to_e8m0(float, __nv_saturation_t, cudaRoundMode);
__nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t);
__nv_fp4_storage_t __nv_cvt_float_to_fp4(float, __nv_fp4_interpretation_t, cudaRoundMode);
__nv_fp4x2_storage_t __nv_cvt_float2_to_fp4x2(float2, __nv_fp4_interpretation_t, cudaRoundMode);
__half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t, __nv_fp4_interpretation_t);
#pragma clang force_cuda_host_device end

#endif
