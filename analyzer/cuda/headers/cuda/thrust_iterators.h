// Thrust's device pointers, iterators and function objects.
#ifndef __STAND_IN_THRUST_ITERATORS_H
#define __STAND_IN_THRUST_ITERATORS_H

#include "libcu_std.h"

#define THRUST_VERSION 300001
#define THRUST_MAJOR_VERSION 3
#define THRUST_MINOR_VERSION 0

#pragma clang force_cuda_host_device begin
namespace thrust {
using ::std::pair, ::std::make_pair, ::std::tuple, ::std::make_tuple, ::std::tie, ::std::get,
    ::std::tuple_element, ::std::tuple_size, ::std::swap, ::std::min, ::std::max, ::std::distance,
    ::std::advance, ::std::next, ::std::prev, ::std::iterator_traits, ::std::reverse_iterator;
using ::std::complex, ::std::abs, ::std::arg, ::std::norm, ::std::conj, ::std::polar, ::std::exp, ::std::log,
    ::std::sqrt;
using ::std::plus, ::std::minus, ::std::multiplies, ::std::divides, ::std::modulus, ::std::negate,
    ::std::equal_to, ::std::not_equal_to, ::std::less, ::std::less_equal, ::std::greater,
    ::std::greater_equal, ::std::logical_and, ::std::logical_or, ::std::logical_not, ::std::bit_and,
    ::std::bit_or, ::std::bit_xor;
using ::cuda::maximum, ::cuda::minimum;
template <class _Tp = void> struct identity : ::std::identity {};
template <class _Tp = void> struct square {
    template <class _Value> _Value operator()(const _Value &) const;
};
template <class _Argument, class _Result> struct unary_function {
    typedef _Argument argument_type;
    typedef _Result result_type;
};
template <class _First, class _Second, class _Result> struct binary_function { typedef _Result result_type; };
struct use_default;

namespace placeholders {
// Any arithmetic on a placeholder gives another function object.
struct __expression {
    __expression();
    template <class _Tp> __expression(const _Tp &);
    template <class _Tp, class... _Rest> _Tp operator()(const _Tp &, const _Rest &...) const;
};
__expression operator+(__expression, __expression);
__expression operator-(__expression, __expression);
__expression operator*(__expression, __expression);
__expression operator/(__expression, __expression);
__expression operator%(__expression, __expression);
__expression operator&(__expression, __expression);
__expression operator<(__expression, __expression);
__expression operator<=(__expression, __expression);
__expression operator>(__expression, __expression);
__expression operator>=(__expression, __expression);
__expression operator==(__expression, __expression);
__expression operator!=(__expression, __expression);
__expression operator&&(__expression, __expression);
__expression operator||(__expression, __expression);
__expression operator+=(__expression, __expression);
__expression operator*=(__expression, __expression);
extern const __device__ __expression _1, _2, _3;
} // namespace placeholders

template <class _Tp> class device_ptr;
template <class _Tp> class device_reference {
    _Tp *__address;

  public:
    typedef ::std::remove_const_t<_Tp> value_type;
    operator value_type() const;
    device_ptr<_Tp> operator&() const;
    device_reference &operator=(const device_reference &);
    device_reference &operator=(const value_type &);
    device_reference &operator++();
    device_reference &operator--();
    device_reference &operator+=(const _Tp &);
    device_reference &operator-=(const _Tp &);
    device_reference &operator*=(const _Tp &);
    device_reference &operator/=(const _Tp &);
    value_type operator++(int);
    value_type operator--(int);
};

template <class _Tp> class device_ptr {
    _Tp *__address;

  public:
    typedef ::std::remove_const_t<_Tp> value_type;
    device_ptr();
    device_ptr(::std::nullptr_t);
    template <class _Other> explicit device_ptr(_Other *);
    template <class _Other> device_ptr(const device_ptr<_Other> &);
    _Tp *get() const;
    _Tp *operator->() const;
    device_reference<_Tp> operator*() const;
    device_reference<_Tp> operator[](ptrdiff_t) const;
    explicit operator bool() const;
    __ITERATOR_STEPS(device_ptr);
};
template <class _Tp> device_ptr<_Tp> device_pointer_cast(_Tp *);
template <class _Tp> device_ptr<_Tp> device_pointer_cast(const device_ptr<_Tp> &);
template <class _Tp> _Tp *raw_pointer_cast(const device_ptr<_Tp> &);
template <class _Tp> _Tp *raw_pointer_cast(_Tp *);
template <class _Tp = void> device_ptr<_Tp> device_malloc(size_t count);
void device_free(device_ptr<void>);

#define __THRUST_ITERATOR(self, ...)                                                                         \
    typedef __VA_ARGS__ reference;                                                                           \
    reference operator*() const;                                                                             \
    reference operator[](ptrdiff_t) const;                                                                   \
    __ITERATOR_STEPS(self)
template <class _Iterator> using iterator_reference_t = typename iterator_traits<_Iterator>::reference;
template <class _Iterator> struct iterator_value { typedef ::std::iter_value_t<_Iterator> type; };

namespace detail {
template <class _Pointer> struct normal_iterator {
    typedef ::std::iter_value_t<_Pointer> value_type;
    _Pointer __position;
    normal_iterator();
    template <class _Other> normal_iterator(const normal_iterator<_Other> &);
    _Pointer base() const;
    _Pointer operator->() const;
    __THRUST_ITERATOR(normal_iterator, iterator_reference_t<_Pointer>);
};
} // namespace detail

template <class _Tp, class... _Options> struct counting_iterator {
    typedef _Tp value_type;
    explicit counting_iterator(_Tp first = _Tp());
    __THRUST_ITERATOR(counting_iterator, _Tp);
};
template <class _Tp, class... _Options> struct constant_iterator {
    typedef _Tp value_type;
    explicit constant_iterator(_Tp value = _Tp());
    __THRUST_ITERATOR(constant_iterator, _Tp);
};
template <class _System = use_default> struct discard_iterator {
    typedef ::std::__ignored value_type;
    discard_iterator(ptrdiff_t = 0);
    __THRUST_ITERATOR(discard_iterator, value_type);
};
template <class _Function, class _Iterator, class... _Options> struct transform_iterator {
    typedef ::std::decay_t<::std::invoke_result_t<_Function &, ::std::iter_value_t<_Iterator> &>> value_type;
    transform_iterator(_Iterator, _Function);
    __THRUST_ITERATOR(transform_iterator, value_type);
};
template <class _Function, class _Iterator> struct transform_output_iterator {
    typedef ::std::__ignored value_type;
    transform_output_iterator(_Iterator, _Function);
    __THRUST_ITERATOR(transform_output_iterator, value_type);
};
template <class _Elements, class _Indices> struct permutation_iterator {
    typedef ::std::iter_value_t<_Elements> value_type;
    permutation_iterator(_Elements, _Indices);
    __THRUST_ITERATOR(permutation_iterator, iterator_reference_t<_Elements>);
};
template <class _Tuple> struct zip_iterator;
template <class... _Iterators> struct zip_iterator<tuple<_Iterators...>> {
    typedef tuple<::std::iter_value_t<_Iterators>...> value_type;
    zip_iterator();
    zip_iterator(tuple<_Iterators...>);
    tuple<_Iterators...> get_iterator_tuple() const;
    __THRUST_ITERATOR(zip_iterator, tuple<iterator_reference_t<_Iterators>...>);
};

template <class _Tp> counting_iterator<_Tp> make_counting_iterator(_Tp first);
template <class _Tp> constant_iterator<_Tp> make_constant_iterator(_Tp value);
discard_iterator<> make_discard_iterator(ptrdiff_t = 0);
template <class _Function, class _Iterator>
transform_iterator<_Function, _Iterator> make_transform_iterator(_Iterator, _Function);
template <class _Function, class _Iterator>
transform_output_iterator<_Function, _Iterator> make_transform_output_iterator(_Iterator, _Function);
template <class _Elements, class _Indices>
permutation_iterator<_Elements, _Indices> make_permutation_iterator(_Elements, _Indices);
template <class _Iterator> reverse_iterator<_Iterator> make_reverse_iterator(_Iterator);
template <class... _Iterators> zip_iterator<tuple<_Iterators...>> make_zip_iterator(tuple<_Iterators...>);
template <class... _Iterators> zip_iterator<tuple<_Iterators...>> make_zip_iterator(_Iterators...);
template <class _Function> _Function make_zip_function(_Function);
} // namespace thrust
#pragma clang force_cuda_host_device end

#endif
