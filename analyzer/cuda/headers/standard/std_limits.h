// std::numeric_limits, with the real values.
#ifndef __STAND_IN_STD_LIMITS_H
#define __STAND_IN_STD_LIMITS_H

#include "std_type_traits.h"

namespace std {
enum float_round_style { round_indeterminate = -1, round_toward_zero, round_to_nearest };

template <class _Tp, bool _Integer = __is_integral(_Tp)> struct __limits {
    static constexpr bool is_specialized = false, is_signed = false, is_integer = false, is_exact = false,
                          has_infinity = false, has_quiet_NaN = false, is_iec559 = false;
    static constexpr int digits = 0, digits10 = 0, max_digits10 = 0, radix = 0;
    static constexpr _Tp min() { return _Tp(); }
    static constexpr _Tp max() { return _Tp(); }
    static constexpr _Tp lowest() { return _Tp(); }
    static constexpr _Tp epsilon() { return _Tp(); }
    static constexpr _Tp infinity() { return _Tp(); }
    static constexpr _Tp quiet_NaN() { return _Tp(); }
};

template <class _Tp> struct __limits<_Tp, true> : __limits<_Tp, false> {
    static constexpr bool is_specialized = true, is_signed = __is_signed(_Tp), is_integer = true,
                          is_exact = true;
    static constexpr int digits = __is_same(_Tp, bool) ? 1 : 8 * sizeof(_Tp) - is_signed,
                         digits10 = digits * 3 / 10, radix = 2;
    static constexpr _Tp max() { return (_Tp(1) << (digits - 1)) - 1 + (_Tp(1) << (digits - 1)); }
    static constexpr _Tp min() { return is_signed ? -max() - 1 : 0; }
    static constexpr _Tp lowest() { return min(); }
};

#define __FLOAT_LIMITS(type, prefix)                                                                         \
    template <> struct __limits<type, false> {                                                               \
        static constexpr bool is_specialized = true, is_signed = true, is_integer = false, is_exact = false, \
                              has_infinity = true, has_quiet_NaN = true, is_iec559 = true;                   \
        static constexpr int digits = prefix##_MANT_DIG__, digits10 = prefix##_DIG__,                        \
                             max_digits10 = prefix##_DECIMAL_DIG__, radix = 2,                               \
                             min_exponent = prefix##_MIN_EXP__, max_exponent = prefix##_MAX_EXP__;           \
        static constexpr type min() { return prefix##_MIN__; }                                               \
        static constexpr type max() { return prefix##_MAX__; }                                               \
        static constexpr type lowest() { return -prefix##_MAX__; }                                           \
        static constexpr type epsilon() { return prefix##_EPSILON__; }                                       \
        static constexpr type denorm_min() { return prefix##_DENORM_MIN__; }                                 \
        static constexpr type infinity() { return __builtin_inf(); }                                         \
        static constexpr type quiet_NaN() { return __builtin_nan(""); }                                      \
        static constexpr type signaling_NaN() { return __builtin_nans(""); }                                 \
    }
__FLOAT_LIMITS(float, __FLT);
__FLOAT_LIMITS(double, __DBL);

template <class _Tp> struct numeric_limits : __limits<remove_cv_t<_Tp>> {};
} // namespace std

#endif
