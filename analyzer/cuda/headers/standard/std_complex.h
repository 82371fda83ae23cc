// std::complex.
#ifndef __STAND_IN_STD_COMPLEX_H
#define __STAND_IN_STD_COMPLEX_H

#include "libc_math.h"

// Declares a complex class template and its functions in the current namespace.
#define __COMPLEX_OPERATOR(operation)                                                                        \
    template <class _Tp> complex<_Tp> operator operation(const complex<_Tp> &, const complex<_Tp> &);        \
    template <class _Tp>                                                                                     \
    complex<_Tp> operator operation(const complex<_Tp> &, const typename complex<_Tp>::value_type &);        \
    template <class _Tp>                                                                                     \
    complex<_Tp> operator operation(const typename complex<_Tp>::value_type &, const complex<_Tp> &);        \
    template <class _Tp, class _Other> complex<_Tp> &operator operation##=(complex<_Tp> &, const _Other &)

#pragma clang force_cuda_host_device begin
namespace std {
template <class _Tp> class complex {
    _Tp __re, __im;

  public:
    typedef _Tp value_type;
    constexpr complex(_Tp re = _Tp(), _Tp im = _Tp()) : __re(re), __im(im) {}
    template <class _Other> complex(const complex<_Other> &);
    constexpr _Tp real() const { return __re; }
    constexpr _Tp imag() const { return __im; }
    void real(_Tp), imag(_Tp);
    complex operator-() const;
    bool operator==(const complex &) const;
    bool operator!=(const complex &) const;
};
__COMPLEX_OPERATOR(+);
__COMPLEX_OPERATOR(-);
__COMPLEX_OPERATOR(*);
__COMPLEX_OPERATOR(/);
template <class _Tp> _Tp real(const complex<_Tp> &);
template <class _Tp> _Tp imag(const complex<_Tp> &);
template <class _Tp> _Tp abs(const complex<_Tp> &);
template <class _Tp> _Tp arg(const complex<_Tp> &);
template <class _Tp> _Tp norm(const complex<_Tp> &);
template <class _Tp> complex<_Tp> conj(const complex<_Tp> &);
template <class _Tp> complex<_Tp> exp(const complex<_Tp> &);
template <class _Tp> complex<_Tp> log(const complex<_Tp> &);
template <class _Tp> complex<_Tp> sqrt(const complex<_Tp> &);
template <class _Tp> complex<_Tp> polar(const _Tp &, const _Tp &);
} // namespace std
#pragma clang force_cuda_host_device end

#endif
