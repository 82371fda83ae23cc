// Iterator traits and adaptors, and the free functions on ranges.
#ifndef __STAND_IN_STD_ITERATOR_H
#define __STAND_IN_STD_ITERATOR_H

#include "std_utility.h"

#pragma clang force_cuda_host_device begin
namespace std {
struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};

template <class _Iterator, class _Void = void> struct iterator_traits {};
template <class _Iterator> struct iterator_traits<_Iterator, void_t<typename _Iterator::value_type>> {
    typedef typename _Iterator::value_type value_type, *pointer;
    typedef decltype(*declval<_Iterator &>()) reference;
    typedef ptrdiff_t difference_type;
    typedef random_access_iterator_tag iterator_category;
};
template <class _Tp> struct iterator_traits<_Tp *> {
    typedef remove_cv_t<_Tp> value_type;
    typedef _Tp *pointer;
    typedef add_lvalue_reference_t<_Tp> reference;
    typedef ptrdiff_t difference_type;
    typedef random_access_iterator_tag iterator_category;
};
template <class _Iterator> using iter_value_t = typename iterator_traits<_Iterator>::value_type;

// Declares an iterator's movement and comparisons inside its class.
#define __ITERATOR_STEPS(self)                                                                               \
    typedef ptrdiff_t difference_type;                                                                       \
    typedef ::std::random_access_iterator_tag iterator_category;                                             \
    self &operator++();                                                                                      \
    self &operator--();                                                                                      \
    self operator++(int);                                                                                    \
    self operator--(int);                                                                                    \
    self &operator+=(ptrdiff_t);                                                                             \
    self &operator-=(ptrdiff_t);                                                                             \
    self operator+(ptrdiff_t) const;                                                                         \
    self operator-(ptrdiff_t) const;                                                                         \
    ptrdiff_t operator-(const self &) const;                                                                 \
    __COMPARISONS_WITH(const self &)

template <class _Iterator> struct reverse_iterator {
    typedef iter_value_t<_Iterator> value_type;
    reverse_iterator();
    explicit reverse_iterator(_Iterator);
    template <class _Other> reverse_iterator(const reverse_iterator<_Other> &);
    _Iterator base() const;
    typename iterator_traits<_Iterator>::reference operator*() const;
    _Iterator operator->() const;
    __ITERATOR_STEPS(reverse_iterator);
};

template <class _Container> struct back_insert_iterator {
    typedef typename _Container::value_type value_type;
    value_type &operator*();
    __ITERATOR_STEPS(back_insert_iterator);
};
template <class _Container> back_insert_iterator<_Container> back_inserter(_Container &);
template <class _Container, class _Iterator>
back_insert_iterator<_Container> inserter(_Container &, _Iterator);
template <class _Iterator> _Iterator make_move_iterator(_Iterator);

template <class _Iterator> ptrdiff_t distance(_Iterator first, _Iterator last);
template <class _Iterator> void advance(_Iterator &, ptrdiff_t);
template <class _Iterator> _Iterator next(_Iterator, ptrdiff_t = 1);
template <class _Iterator> _Iterator prev(_Iterator, ptrdiff_t = 1);
template <class _Range> constexpr auto begin(_Range &range) -> decltype(range.begin()) {
    return range.begin();
}
template <class _Range> constexpr auto end(_Range &range) -> decltype(range.end()) { return range.end(); }
template <class _Range> constexpr auto data(_Range &range) -> decltype(range.data()) { return range.data(); }
template <class _Range> constexpr auto size(const _Range &range) -> decltype(range.size()) {
    return range.size();
}
template <class _Tp, size_t _Size> constexpr _Tp *begin(_Tp (&values)[_Size]) { return values; }
template <class _Tp, size_t _Size> constexpr _Tp *end(_Tp (&values)[_Size]) { return values + _Size; }
template <class _Tp, size_t _Size> constexpr _Tp *data(_Tp (&values)[_Size]) { return values; }
template <class _Tp, size_t _Size> constexpr size_t size(const _Tp (&)[_Size]) { return _Size; }
} // namespace std
#pragma clang force_cuda_host_device end

#endif
