// The C library's mathematics, on the host and on the device, with C++'s overloads.
#ifndef __STAND_IN_LIBC_MATH_H
#define __STAND_IN_LIBC_MATH_H

#include "libc_types.h"
#include "std_type_traits.h"

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define MAXFLOAT __FLT_MAX__
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

typedef float float_t;
typedef double double_t;

// Each declares name(double), namef(float), name(float) and std::name, and the forms for integers.
#define __MATH_FUNCTION(name, double_result, float_result, double_parameters, float_parameters)              \
    extern "C" {                                                                                             \
    __ON_BOTH_SIDES(double_result name double_parameters);                                                   \
    __ON_BOTH_SIDES(float_result name##f float_parameters);                                                  \
    }                                                                                                        \
    __ON_BOTH_SIDES(float_result name float_parameters);                                                     \
    namespace std {                                                                                          \
    using ::name, ::name##f;                                                                                 \
    }
#define __MATH_UNARY_AS(name, double_result, float_result)                                                   \
    template <class _Tp, std::enable_if_t<__is_integral(_Tp), int> = 0> __attribute__((host, device))        \
    double_result name(_Tp);                                                                                 \
    __MATH_FUNCTION(name, double_result, float_result, (double), (float))
#define __MATH_UNARY(name) __MATH_UNARY_AS(name, double, float)
#define __MATH_BINARY(name)                                                                                  \
    template <class _Left, class _Right,                                                                     \
              std::enable_if_t<__is_arithmetic(_Left) && __is_arithmetic(_Right), int> = 0>                  \
    __attribute__((host, device)) double name(_Left, _Right);                                                \
    __MATH_FUNCTION(name, double, float, (double, double), (float, float))
#define __MATH_TEST(name)                                                                                    \
    __ON_BOTH_SIDES(bool name(float));                                                                       \
    __ON_BOTH_SIDES(bool name(double));                                                                      \
    template <class _Tp, std::enable_if_t<__is_integral(_Tp), int> = 0>                                      \
    __attribute__((host, device)) bool name(_Tp);                                                            \
    namespace std {                                                                                          \
    using ::name;                                                                                            \
    }

extern "C" {
__ON_BOTH_SIDES(int abs(int));
__ON_BOTH_SIDES(long labs(long));
__ON_BOTH_SIDES(long long llabs(long long));
__ON_BOTH_SIDES(double nan(const char *));
__ON_BOTH_SIDES(float nanf(const char *));
}
__ON_BOTH_SIDES(long abs(long));
__ON_BOTH_SIDES(long long abs(long long));
__ON_BOTH_SIDES(float abs(float));
__ON_BOTH_SIDES(double abs(double));
__ON_BOTH_SIDES(float pow(float, int));
int fpclassify(double);
namespace std {
using ::abs, ::labs, ::llabs, ::nan, ::nanf, ::fpclassify, ::float_t, ::double_t;
}

__MATH_UNARY(acos);
__MATH_UNARY(acosh);
__MATH_UNARY(asin);
__MATH_UNARY(asinh);
__MATH_UNARY(atan);
__MATH_UNARY(atanh);
__MATH_UNARY(cbrt);
__MATH_UNARY(ceil);
__MATH_UNARY(cos);
__MATH_UNARY(cosh);
__MATH_UNARY(erf);
__MATH_UNARY(erfc);
__MATH_UNARY(exp);
__MATH_UNARY(exp2);
__MATH_UNARY(exp10);
__MATH_UNARY(expm1);
__MATH_UNARY(fabs);
__MATH_UNARY(floor);
__MATH_UNARY(lgamma);
__MATH_UNARY(log);
__MATH_UNARY(log10);
__MATH_UNARY(log1p);
__MATH_UNARY(log2);
__MATH_UNARY(logb);
__MATH_UNARY(nearbyint);
__MATH_UNARY(rint);
__MATH_UNARY(round);
__MATH_UNARY(sin);
__MATH_UNARY(sinh);
__MATH_UNARY(sqrt);
__MATH_UNARY(tan);
__MATH_UNARY(tanh);
__MATH_UNARY(tgamma);
__MATH_UNARY(trunc);
__MATH_UNARY_AS(ilogb, int, int);
__MATH_UNARY_AS(lrint, long, long);
__MATH_UNARY_AS(lround, long, long);
__MATH_UNARY_AS(llrint, long long, long long);
__MATH_UNARY_AS(llround, long long, long long);
__MATH_BINARY(atan2);
__MATH_BINARY(copysign);
__MATH_BINARY(fdim);
__MATH_BINARY(fmax);
__MATH_BINARY(fmin);
__MATH_BINARY(fmod);
__MATH_BINARY(hypot);
__MATH_BINARY(nextafter);
__MATH_BINARY(pow);
__MATH_BINARY(remainder);
__MATH_FUNCTION(fma, double, float, (double, double, double), (float, float, float));
__MATH_FUNCTION(frexp, double, float, (double, int *), (float, int *));
__MATH_FUNCTION(ldexp, double, float, (double, int), (float, int));
__MATH_FUNCTION(scalbn, double, float, (double, int), (float, int));
__MATH_FUNCTION(modf, double, float, (double, double *), (float, float *));
__MATH_FUNCTION(remquo, double, float, (double, double, int *), (float, float, int *));
__MATH_FUNCTION(sincos, void, void, (double, double *, double *), (float, float *, float *));
__MATH_TEST(isfinite);
__MATH_TEST(isinf);
__MATH_TEST(isnan);
__MATH_TEST(isnormal);
__MATH_TEST(signbit);

#endif
