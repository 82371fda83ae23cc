// Half-precision numbers, and the declarations that they share with bfloat16.
#ifndef __STAND_IN_CUDA_FP16_H
#define __STAND_IN_CUDA_FP16_H

#include "cuda_runtime.h"

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define __SHORT_FLOAT_TYPES(one, two)                                                                        \
    struct __align__(2) one##_raw {                                                                          \
        unsigned short x;                                                                                    \
    };                                                                                                       \
    struct __align__(4) two##_raw {                                                                          \
        unsigned short x, y;                                                                                 \
    };                                                                                                       \
    struct __align__(2) one {                                                                                \
        unsigned short __x;                                                                                  \
        one() = default;                                                                                     \
        constexpr one(const one##_raw &raw) : __x(raw.x) {}                                                  \
        template <class _Number, std::enable_if_t<__is_arithmetic(_Number) || __is_enum(_Number), int> = 0>  \
        one(_Number);                                                                                        \
        template <class _Other, class = typename _Other::__short_float> explicit one(_Other);                \
        typedef void __short_float;                                                                          \
        template <class _Void = void> void operator=(const one &) volatile;                                  \
        operator float() const volatile;                                                                     \
        operator one##_raw() const;                                                                          \
    };                                                                                                       \
    struct __align__(4) two {                                                                                \
        one x, y;                                                                                            \
        two() = default;                                                                                     \
        constexpr two(const one &low, const one &high) : x(low), y(high) {}                                  \
        two(const two##_raw &);                                                                              \
        operator two##_raw() const;                                                                          \
    }

#define __SHORT_FLOAT_OPERATORS(type)                                                                        \
    type operator+(const type &, const type &);                                                              \
    type operator-(const type &, const type &);                                                              \
    type operator*(const type &, const type &);                                                              \
    type operator/(const type &, const type &);                                                              \
    type operator+(const type &);                                                                            \
    type operator-(const type &);                                                                            \
    type &operator+=(type &, const type &);                                                                  \
    type &operator-=(type &, const type &);                                                                  \
    type &operator*=(type &, const type &);                                                                  \
    type &operator/=(type &, const type &);                                                                  \
    type &operator++(type &);                                                                                \
    type &operator--(type &);                                                                                \
    bool operator==(const type &, const type &);                                                             \
    bool operator!=(const type &, const type &);                                                             \
    bool operator<(const type &, const type &);                                                              \
    bool operator<=(const type &, const type &);                                                             \
    bool operator>(const type &, const type &);                                                              \
    bool operator>=(const type &, const type &)

// `two` is empty for one number and 2 for a pair: __hadd and hexp, or __hadd2 and h2exp.
#define __SHORT_FLOAT_MATH(type, truth, two)                                                                 \
    type __hadd##two(type, type), __hsub##two(type, type), __hmul##two(type, type),                          \
        __h##two##div(type, type), __hadd##two##_rn(type, type), __hsub##two##_rn(type, type),               \
        __hmul##two##_rn(type, type), __hadd##two##_sat(type, type), __hsub##two##_sat(type, type),          \
        __hmul##two##_sat(type, type), __hmax##two(type, type), __hmin##two(type, type),                     \
        __hmax##two##_nan(type, type), __hmin##two##_nan(type, type), __hfma##two(type, type, type),         \
        __hfma##two##_sat(type, type, type), __hfma##two##_relu(type, type, type), __hneg##two(type),        \
        __habs##two(type);                                                                                   \
    truth __heq##two(type, type), __hne##two(type, type), __hlt##two(type, type), __hle##two(type, type),    \
        __hgt##two(type, type), __hge##two(type, type), __hequ##two(type, type), __hneu##two(type, type),    \
        __hisnan##two(type);                                                                                 \
    type h##two##ceil(type), h##two##floor(type), h##two##rint(type), h##two##trunc(type),                   \
        h##two##sqrt(type), h##two##rsqrt(type), h##two##rcp(type), h##two##exp(type), h##two##exp2(type),   \
        h##two##exp10(type), h##two##log(type), h##two##log2(type), h##two##log10(type), h##two##sin(type),  \
        h##two##cos(type), h##two##tanh(type)

#define __SHORT_FLOAT_ROUNDED(result, name, from)                                                            \
    result name##_rn(from), name##_rz(from), name##_ru(from), name##_rd(from)
#define __SHORT_FLOAT_INTEGER(one, word, name, integer)                                                      \
    __SHORT_FLOAT_ROUNDED(one, __##name##2##word, integer);                                                  \
    __SHORT_FLOAT_ROUNDED(integer, __##word##2##name, one)

// `word` is the type's part in the names of conversions: half or bfloat16.
#define __SHORT_FLOAT_FUNCTIONS(one, two, word)                                                              \
    __SHORT_FLOAT_MATH(one, bool, );                                                                         \
    __SHORT_FLOAT_MATH(two, two, 2);                                                                         \
    one __float2##word(float), __double2##word(double), __short_as_##word(short),                            \
        __ushort_as_##word(unsigned short), __low2##word(two), __high2##word(two);                           \
    two make_##word##2(one, one), __float2##word##2_rn(float), __floats2##word##2_rn(float, float),          \
        __float22##word##2_rn(float2), __##word##2##word##2(one), __halves2##word##2(one, one),              \
        __low2##word##2(two), __high2##word##2(two), __lows2##word##2(two, two),                             \
        __highs2##word##2(two, two), __lowhigh2highlow(two), __hcmadd(two, two, two);                        \
    float __##word##2float(one), __low2float(two), __high2float(two);                                        \
    float2 __##word##22float2(two);                                                                          \
    short __##word##_as_short(one);                                                                          \
    unsigned short __##word##_as_ushort(one);                                                                \
    int __hisinf(one);                                                                                       \
    bool __hbeq2(two, two), __hbne2(two, two), __hblt2(two, two), __hble2(two, two), __hbgt2(two, two),      \
        __hbge2(two, two);                                                                                   \
    unsigned __heq2_mask(two, two), __hne2_mask(two, two), __hlt2_mask(two, two), __hle2_mask(two, two),     \
        __hgt2_mask(two, two), __hge2_mask(two, two);                                                        \
    __SHORT_FLOAT_ROUNDED(one, __float2##word, float);                                                       \
    __SHORT_FLOAT_INTEGER(one, word, short, short);                                                          \
    __SHORT_FLOAT_INTEGER(one, word, ushort, unsigned short);                                                \
    __SHORT_FLOAT_INTEGER(one, word, int, int);                                                              \
    __SHORT_FLOAT_INTEGER(one, word, uint, unsigned);                                                        \
    __SHORT_FLOAT_INTEGER(one, word, ll, long long);                                                         \
    __SHORT_FLOAT_INTEGER(one, word, ull, unsigned long long)

#pragma clang force_cuda_host_device begin
__SHORT_FLOAT_TYPES(__half, __half2);
__SHORT_FLOAT_FUNCTIONS(__half, __half2, half);
#ifndef __CUDA_NO_HALF_OPERATORS__
__SHORT_FLOAT_OPERATORS(__half);
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
__SHORT_FLOAT_OPERATORS(__half2);
#endif
#pragma clang force_cuda_host_device end

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
__SHUFFLES(__half);
__SHUFFLES(__half2);
__device__ __half atomicAdd(__half *address, __half value);
__device__ __half2 atomicAdd(__half2 *address, __half2 value);

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)

#endif
