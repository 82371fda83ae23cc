// PyTorch's element types, their tags, and the types that sums of them are kept in.
#ifndef __STAND_IN_C10_SCALARS_H
#define __STAND_IN_C10_SCALARS_H

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <type_traits>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "c10_macros.h"

#define __C10_FLOAT_OPERATOR(type, operation)                                                                \
    type operator operation(const type &, const type &);                                                     \
    type &operator operation##=(type &, const type &);                                                       \
    template <class _Number, std::enable_if_t<std::is_arithmetic<_Number>::value, int> = 0>                  \
    std::conditional_t<std::is_integral<_Number>::value, type, _Number> operator operation(type, _Number);   \
    template <class _Number, std::enable_if_t<std::is_arithmetic<_Number>::value, int> = 0>                  \
    std::conditional_t<std::is_integral<_Number>::value, type, _Number> operator operation(_Number, type)
#define __C10_FLOAT_COMPARISON(type, operation)                                                              \
    bool operator operation(const type &, const type &);                                                     \
    template <class _Number, std::enable_if_t<std::is_arithmetic<_Number>::value, int> = 0>                  \
    bool operator operation(type, _Number);                                                                  \
    template <class _Number, std::enable_if_t<std::is_arithmetic<_Number>::value, int> = 0>                  \
    bool operator operation(_Number, type)
#define __C10_FLOAT(type, storage, ...)                                                                      \
    struct type {                                                                                            \
        storage x;                                                                                           \
        struct from_bits_t {};                                                                               \
        static constexpr from_bits_t from_bits() { return {}; }                                              \
        type() = default;                                                                                    \
        constexpr type(storage bits, from_bits_t) : x(bits) {}                                               \
        type(float);                                                                                         \
        operator float() const;                                                                              \
        __VA_ARGS__                                                                                          \
    };                                                                                                       \
    type operator-(const type &);                                                                            \
    __C10_FLOAT_OPERATOR(type, +);                                                                           \
    __C10_FLOAT_OPERATOR(type, -);                                                                           \
    __C10_FLOAT_OPERATOR(type, *);                                                                           \
    __C10_FLOAT_OPERATOR(type, /);                                                                           \
    __C10_FLOAT_COMPARISON(type, ==);                                                                        \
    __C10_FLOAT_COMPARISON(type, !=);                                                                        \
    __C10_FLOAT_COMPARISON(type, <);                                                                         \
    __C10_FLOAT_COMPARISON(type, <=);                                                                        \
    __C10_FLOAT_COMPARISON(type, >);                                                                         \
    __C10_FLOAT_COMPARISON(type, >=)
#define __C10_COMPLEX_OPERATOR(operation)                                                                    \
    friend complex operator operation(const complex &left, const complex &) { return left; }                 \
    complex &operator operation##=(const complex &)

#pragma clang force_cuda_host_device begin
namespace c10 {
__C10_FLOAT(Half, unsigned short, Half(const __half &); operator __half() const;);
__C10_FLOAT(BFloat16, unsigned short, BFloat16(const __nv_bfloat16 &);
            explicit operator __nv_bfloat16() const;);
__C10_FLOAT(Float8_e4m3fn, unsigned char);
__C10_FLOAT(Float8_e4m3fnuz, unsigned char);
__C10_FLOAT(Float8_e5m2, unsigned char);

template <class _Tp> struct alignas(2 * sizeof(_Tp)) complex {
    typedef _Tp value_type;
    _Tp real_ = _Tp(), imag_ = _Tp();
    constexpr complex() = default;
    constexpr complex(const _Tp &re, const _Tp &im = _Tp()) : real_(re), imag_(im) {}
    template <class _Other> explicit complex(const complex<_Other> &);
    constexpr _Tp real() const { return real_; }
    constexpr _Tp imag() const { return imag_; }
    void real(_Tp), imag(_Tp);
    complex operator-() const;
    bool operator==(const complex &) const;
    bool operator!=(const complex &) const;
    __C10_COMPLEX_OPERATOR(+);
    __C10_COMPLEX_OPERATOR(-);
    __C10_COMPLEX_OPERATOR(*);
    __C10_COMPLEX_OPERATOR(/);
};
} // namespace c10

namespace std {
template <class _Tp> _Tp real(const c10::complex<_Tp> &);
template <class _Tp> _Tp imag(const c10::complex<_Tp> &);
template <class _Tp> _Tp abs(const c10::complex<_Tp> &);
template <class _Tp> c10::complex<_Tp> conj(const c10::complex<_Tp> &);
template <class _Tp> c10::complex<_Tp> exp(const c10::complex<_Tp> &);
} // namespace std
#pragma clang force_cuda_host_device end

namespace c10 {
// Each element type: its C++ type, its tag, the tag's value, and the constant's name in the torch namespace.
#define __C10_SCALAR_TYPES(each)                                                                             \
    each(uint8_t, Byte, 0, UInt8) each(int8_t, Char, 1, Int8) each(int16_t, Short, 2, Int16)                 \
        each(int, Int, 3, Int32) each(int64_t, Long, 4, Int64) each(c10::Half, Half, 5, Float16)             \
            each(float, Float, 6, Float32) each(double, Double, 7, Float64)                                  \
                each(c10::complex<float>, ComplexFloat, 9, Complex64)                                        \
                    each(c10::complex<double>, ComplexDouble, 10, Complex128)
#define __C10_ALL_SCALAR_TYPES(each)                                                                         \
    __C10_SCALAR_TYPES(each)                                                                                 \
    each(c10::complex<c10::Half>, ComplexHalf, 8, ) each(bool, Bool, 11, )                                   \
        each(c10::BFloat16, BFloat16, 15, ) each(c10::Float8_e5m2, Float8_e5m2, 23, )                        \
            each(c10::Float8_e4m3fn, Float8_e4m3fn, 24, ) each(c10::Float8_e4m3fnuz, Float8_e4m3fnuz, 26, )  \
                each(uint16_t, UInt16, 27, ) each(uint32_t, UInt32, 28, ) each(uint64_t, UInt64, 29, )

#define __C10_ENUMERATOR(cpp_type, tag, number, alias) tag = number,
enum class ScalarType : int8_t { __C10_ALL_SCALAR_TYPES(__C10_ENUMERATOR) Undefined };

template <class _Tp> struct CppTypeToScalarType;
namespace impl {
template <ScalarType _Tag> struct ScalarTypeToCPPType;
template <ScalarType _Tag> using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<_Tag>::type;
} // namespace impl
#define __C10_TAG(cpp_type, tag, number, alias)                                                              \
    constexpr ScalarType k##tag = ScalarType::tag;                                                           \
    template <> struct CppTypeToScalarType<cpp_type> : std::integral_constant<ScalarType, k##tag> {};        \
    template <> struct impl::ScalarTypeToCPPType<k##tag> { typedef cpp_type type; };
__C10_ALL_SCALAR_TYPES(__C10_TAG)

const char *toString(ScalarType);
size_t elementSize(ScalarType);
bool isFloatingType(ScalarType);
bool isComplexType(ScalarType);
bool isIntegralType(ScalarType, bool with_bool);
ScalarType promoteTypes(ScalarType, ScalarType);
} // namespace c10

namespace at {
using namespace c10;
template <class _Tp> using opmath_type =
    std::conditional_t<std::is_class<_Tp>::value && sizeof(_Tp) <= 2, float, _Tp>;
template <class _Tp, bool _OnDevice> using acc_type =
    std::conditional_t<std::is_integral<_Tp>::value, int64_t, opmath_type<_Tp>>;
template <class _Tp> struct numeric_limits {
    static __host__ __device__ _Tp lowest(), max(), lower_bound(), upper_bound();
};
ScalarType toOpMathType(ScalarType), toAccumulateType(ScalarType, bool on_device);
} // namespace at

#endif
