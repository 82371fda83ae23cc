// The mathematics that CUDA adds to C's: min and max, fast and rounded forms, and conversions.
#ifndef __STAND_IN_MATH_FUNCTIONS_H
#define __STAND_IN_MATH_FUNCTIONS_H

#include <libc_math.h>

#include "host_defines.h"

#define __MIN_AND_MAX(result, left, right)                                                                   \
    __ON_BOTH_SIDES(result min(left, right));                                                                \
    __ON_BOTH_SIDES(result max(left, right))
#define __MIXED_MIN_AND_MAX(narrow, wide)                                                                    \
    __MIN_AND_MAX(narrow, narrow, narrow);                                                                   \
    __MIN_AND_MAX(wide, wide, wide);                                                                         \
    __MIN_AND_MAX(wide, narrow, wide);                                                                       \
    __MIN_AND_MAX(wide, wide, narrow)
__MIXED_MIN_AND_MAX(int, unsigned);
__MIXED_MIN_AND_MAX(long, unsigned long);
__MIXED_MIN_AND_MAX(long long, unsigned long long);
__MIXED_MIN_AND_MAX(float, double);
__ON_BOTH_SIDES(unsigned umin(unsigned, unsigned));
__ON_BOTH_SIDES(unsigned umax(unsigned, unsigned));
__device__ long long llmin(long long, long long), llmax(long long, long long);
__device__ unsigned long long ullmin(unsigned long long, unsigned long long),
    ullmax(unsigned long long, unsigned long long);

__MATH_UNARY(rsqrt);
__MATH_UNARY(rcbrt);
__MATH_UNARY(sinpi);
__MATH_UNARY(cospi);
__MATH_UNARY(erfinv);
__MATH_UNARY(erfcinv);
__MATH_UNARY(erfcx);
__MATH_UNARY(normcdf);
__MATH_UNARY(normcdfinv);
__MATH_UNARY(cyl_bessel_i0);
__MATH_UNARY(cyl_bessel_i1);
__MATH_BINARY(rhypot);
__MATH_FUNCTION(sincospi, void, void, (double, double *, double *), (float, float *, float *));
__MATH_FUNCTION(norm3d, double, float, (double, double, double), (float, float, float));
__MATH_FUNCTION(rnorm3d, double, float, (double, double, double), (float, float, float));
__device__ float j0f(float), j1f(float), y0f(float), y1f(float), fdividef(float, float);

__device__ float __expf(float), __exp10f(float), __logf(float), __log2f(float), __log10f(float),
    __sinf(float), __cosf(float), __tanf(float), __tanhf(float), __saturatef(float), __frsqrt_rn(float),
    __powf(float, float), __fdividef(float, float);
__device__ void __sincosf(float, float *sine, float *cosine);
__device__ int __isnanf(float), __isinff(float), __finitef(float), __isnan(double), __isinf(double);

// Declares a function in each of the four rounding modes.
#define __ROUNDED(result, name, ...)                                                                         \
    __device__ result name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__),                \
        name##_rd(__VA_ARGS__)
__ROUNDED(float, __fadd, float, float);
__ROUNDED(float, __fsub, float, float);
__ROUNDED(float, __fmul, float, float);
__ROUNDED(float, __fdiv, float, float);
__ROUNDED(float, __fmaf, float, float, float);
__ROUNDED(float, __fmaf_ieee, float, float, float);
__ROUNDED(float, __frcp, float);
__ROUNDED(float, __fsqrt, float);
__ROUNDED(double, __dadd, double, double);
__ROUNDED(double, __dsub, double, double);
__ROUNDED(double, __dmul, double, double);
__ROUNDED(double, __ddiv, double, double);
__ROUNDED(double, __fma, double, double, double);
__ROUNDED(double, __drcp, double);
__ROUNDED(double, __dsqrt, double);
#define __INTEGER_CONVERSIONS(real, name, integer)                                                           \
    __ROUNDED(integer, __##real##2##name, real);                                                             \
    __ROUNDED(real, __##name##2##real, integer)
__INTEGER_CONVERSIONS(float, int, int);
__INTEGER_CONVERSIONS(float, uint, unsigned);
__INTEGER_CONVERSIONS(float, ll, long long);
__INTEGER_CONVERSIONS(float, ull, unsigned long long);
__INTEGER_CONVERSIONS(double, int, int);
__INTEGER_CONVERSIONS(double, uint, unsigned);
__INTEGER_CONVERSIONS(double, ll, long long);
__INTEGER_CONVERSIONS(double, ull, unsigned long long);
__ROUNDED(float, __double2float, double);

__device__ int __float_as_int(float), __double2hiint(double), __double2loint(double);
__device__ unsigned __float_as_uint(float);
__device__ float __int_as_float(int), __uint_as_float(unsigned);
__device__ long long __double_as_longlong(double);
__device__ double __longlong_as_double(long long), __hiloint2double(int, int);

#endif
