// std::tuple and std::array, which work in constant expressions, and optional, variant and span.
#ifndef __STAND_IN_STD_TUPLE_H
#define __STAND_IN_STD_TUPLE_H

#include "std_iterator.h"

#pragma clang force_cuda_host_device begin
namespace std {
template <size_t _Index, class _Tp> struct __tuple_field { _Tp __value; };
template <class _Indices, class... _Types> struct __tuple_fields;
template <size_t... _Indices, class... _Types> struct __tuple_fields<index_sequence<_Indices...>, _Types...>
    : __tuple_field<_Indices, _Types>... {};

template <class... _Types> struct tuple : __tuple_fields<index_sequence_for<_Types...>, _Types...> {
    typedef __tuple_fields<index_sequence_for<_Types...>, _Types...> __fields;
    constexpr tuple() : __fields() {}
    template <class... _Values, enable_if_t<sizeof...(_Values) == sizeof...(_Types) &&
                                                (__is_constructible(_Types, _Values) && ...),
                                            int> = 0>
    constexpr tuple(_Values &&...values)
        : __fields{{static_cast<_Types>(std::forward<_Values>(values))}...} {}
    template <class... _Others> tuple(const tuple<_Others...> &);
    template <class _First, class _Second> tuple(const pair<_First, _Second> &);
    template <class... _Others> tuple &operator=(const tuple<_Others...> &);
    template <class _First, class _Second> tuple &operator=(const pair<_First, _Second> &);
    __COMPARISONS_WITH(const tuple &);
};
template <class... _Types> tuple(_Types...) -> tuple<_Types...>;
template <class... _Types> struct tuple_size<tuple<_Types...>>
    : integral_constant<size_t, sizeof...(_Types)> {};
template <size_t _Index, class... _Types> struct tuple_element<_Index, tuple<_Types...>> {
    typedef __type_pack_element<_Index, _Types...> type;
};

template <size_t _Index, class _Tp> constexpr _Tp &get(__tuple_field<_Index, _Tp> &field) {
    return field.__value;
}
template <size_t _Index, class _Tp> constexpr const _Tp &get(const __tuple_field<_Index, _Tp> &field) {
    return field.__value;
}
template <size_t _Index, class _Tp> constexpr _Tp &&get(__tuple_field<_Index, _Tp> &&field) {
    return static_cast<_Tp &&>(field.__value);
}
template <class _Tp, size_t _Index> constexpr const _Tp &get(const __tuple_field<_Index, _Tp> &field) {
    return field.__value;
}

template <class... _Types> constexpr tuple<decay_t<_Types>...> make_tuple(_Types &&...values) {
    return {std::forward<_Types>(values)...};
}
template <class... _Types> constexpr tuple<_Types &...> tie(_Types &...values) { return {values...}; }
template <class... _Types> constexpr tuple<_Types &&...> forward_as_tuple(_Types &&...values) {
    return {std::forward<_Types>(values)...};
}
template <class... _Left, class... _Right>
tuple<_Left..., _Right...> tuple_cat(const tuple<_Left...> &, const tuple<_Right...> &);
template <class _Function, class _Tuple, size_t... _Indices>
constexpr decltype(auto) __apply(_Function &function, _Tuple &values, index_sequence<_Indices...>) {
    return function(std::get<_Indices>(values)...);
}
template <class _Function, class _Tuple>
constexpr decltype(auto) apply(_Function &&function, _Tuple &&values) {
    return std::__apply(function, values, make_index_sequence<tuple_size_v<decay_t<_Tuple>>>());
}
struct __ignored {
    template <class _Tp> const __ignored &operator=(const _Tp &) const;
};
inline constexpr __ignored ignore{};

template <class _Tp, size_t _Size> struct array {
    typedef _Tp value_type, *iterator, &reference;
    typedef const _Tp *const_iterator, &const_reference;
    typedef size_t size_type;
    _Tp __elements[_Size ? _Size : 1];
    constexpr size_t size() const { return _Size; }
    constexpr bool empty() const { return _Size == 0; }
    constexpr _Tp &operator[](size_t index) { return __elements[index]; }
    constexpr const _Tp &operator[](size_t index) const { return __elements[index]; }
    constexpr _Tp &at(size_t index) { return __elements[index]; }
    constexpr const _Tp &at(size_t index) const { return __elements[index]; }
    constexpr _Tp &front() { return __elements[0]; }
    constexpr const _Tp &front() const { return __elements[0]; }
    constexpr _Tp &back() { return __elements[_Size - 1]; }
    constexpr const _Tp &back() const { return __elements[_Size - 1]; }
    constexpr _Tp *data() { return __elements; }
    constexpr const _Tp *data() const { return __elements; }
    constexpr _Tp *begin() { return __elements; }
    constexpr const _Tp *begin() const { return __elements; }
    constexpr const _Tp *cbegin() const { return __elements; }
    constexpr _Tp *end() { return __elements + _Size; }
    constexpr const _Tp *end() const { return __elements + _Size; }
    constexpr const _Tp *cend() const { return __elements + _Size; }
    reverse_iterator<_Tp *> rbegin(), rend();
    void fill(const _Tp &);
    void swap(array &);
    __COMPARISONS_WITH(const array &);
};
template <class _Tp, class... _Rest> array(_Tp, _Rest...) -> array<_Tp, 1 + sizeof...(_Rest)>;
template <class _Tp, size_t _Size> struct tuple_size<array<_Tp, _Size>> : integral_constant<size_t, _Size> {};
template <size_t _Index, class _Tp, size_t _Size> struct tuple_element<_Index, array<_Tp, _Size>> {
    typedef _Tp type;
};
template <size_t _Index, class _Tp, size_t _Size> constexpr _Tp &get(array<_Tp, _Size> &values) {
    return values[_Index];
}
template <size_t _Index, class _Tp, size_t _Size> constexpr _Tp &&get(array<_Tp, _Size> &&values) {
    return std::move(values[_Index]);
}
template <size_t _Index, class _Tp, size_t _Size> constexpr const _Tp &get(const array<_Tp, _Size> &values) {
    return values[_Index];
}

struct nullopt_t {
    explicit constexpr nullopt_t(int) {}
};
inline constexpr nullopt_t nullopt{0};
template <class _Tp> class optional {
    alignas(_Tp) char __storage[sizeof(_Tp)];
    bool __present;

  public:
    typedef _Tp value_type;
    optional();
    optional(nullopt_t);
    template <
        class _Other = _Tp,
        enable_if_t<conjunction_v<negation<is_same<decay_t<_Other>, optional>>, is_convertible<_Other, _Tp>>,
                    int> = 0>
    optional(_Other &&);
    template <class _Other> optional(const optional<_Other> &);
    explicit operator bool() const;
    bool has_value() const;
    _Tp &value();
    const _Tp &value() const;
    _Tp &operator*();
    const _Tp &operator*() const;
    _Tp *operator->();
    const _Tp *operator->() const;
    template <class _Other> _Tp value_or(_Other &&) const;
    template <class... _Arguments> _Tp &emplace(_Arguments &&...);
    void reset();
    template <class _Other> bool operator==(const _Other &) const;
    template <class _Other> bool operator!=(const _Other &) const;
};
template <class _Tp> optional<decay_t<_Tp>> make_optional(_Tp &&);

struct monostate {};
template <class... _Types> struct variant {
    variant();
    template <class _Tp> variant(_Tp &&);
    size_t index() const;
};
template <class _Tp, class... _Types> _Tp &get(const variant<_Types...> &);
template <size_t _Index, class... _Types>
__type_pack_element<_Index, _Types...> &get(const variant<_Types...> &);
template <class _Tp, class... _Types> _Tp *get_if(const variant<_Types...> *);
template <class _Tp, class... _Types> bool holds_alternative(const variant<_Types...> &);
// Calls the visitor, so that a generic one is instantiated, with each variant's first type.
template <class _Visitor, class... _Variants>
decltype(auto) visit(_Visitor &&visitor, _Variants &&...variants) {
    return visitor(std::get<0>(variants)...);
}

inline constexpr size_t dynamic_extent = size_t(-1);
template <class _Tp, size_t _Extent = dynamic_extent> class span {
    _Tp *__first;
    size_t __count;

  public:
    typedef _Tp element_type, *iterator;
    typedef remove_cv_t<_Tp> value_type;
    span();
    span(_Tp *, size_t);
    template <class _Range> span(_Range &&);
    _Tp *data() const;
    _Tp *begin() const;
    _Tp *end() const;
    _Tp &operator[](size_t) const;
    _Tp &front() const;
    _Tp &back() const;
    size_t size() const;
    size_t size_bytes() const;
    bool empty() const;
    span<_Tp> first(size_t) const;
    span<_Tp> last(size_t) const;
    span<_Tp> subspan(size_t offset, size_t count = dynamic_extent) const;
};
} // namespace std
#pragma clang force_cuda_host_device end

#endif
