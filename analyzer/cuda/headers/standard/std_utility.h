// Moves, pairs, index sequences, initializer lists, min and max, and operator new.
#ifndef __STAND_IN_STD_UTILITY_H
#define __STAND_IN_STD_UTILITY_H

#include "std_type_traits.h"

namespace std {
struct nothrow_t {};
extern const nothrow_t nothrow;
enum class align_val_t : size_t {};
} // namespace std
__ON_BOTH_SIDES(void *operator new(size_t, void *place) noexcept);
__ON_BOTH_SIDES(void *operator new[](size_t, void *place) noexcept);
__attribute__((device)) void *operator new(size_t);
__attribute__((device)) void *operator new[](size_t);
__attribute__((device)) void operator delete(void *) noexcept;
__attribute__((device)) void operator delete[](void *) noexcept;
void *operator new(size_t, const std::nothrow_t &) noexcept;
void *operator new[](size_t, const std::nothrow_t &) noexcept;

#pragma clang force_cuda_host_device begin
namespace std {
template <class _Tp> class initializer_list {
    const _Tp *__first;
    size_t __count;

  public:
    typedef _Tp value_type;
    typedef const _Tp *iterator, *const_iterator;
    constexpr initializer_list() : __first(nullptr), __count(0) {}
    constexpr size_t size() const { return __count; }
    constexpr const _Tp *begin() const { return __first; }
    constexpr const _Tp *end() const { return __first + __count; }
};

template <class _Tp> constexpr remove_reference_t<_Tp> &&move(_Tp &&value) noexcept {
    return static_cast<remove_reference_t<_Tp> &&>(value);
}
template <class _Tp> constexpr _Tp &&forward(remove_reference_t<_Tp> &value) noexcept {
    return static_cast<_Tp &&>(value);
}
template <class _Tp> constexpr _Tp &&forward(remove_reference_t<_Tp> &&value) noexcept {
    return static_cast<_Tp &&>(value);
}
template <class _Tp> constexpr const _Tp &as_const(_Tp &value) noexcept { return value; }
template <class _Tp> constexpr _Tp *addressof(_Tp &value) noexcept { return __builtin_addressof(value); }
template <class _Tp> constexpr _Tp *launder(_Tp *pointer) noexcept { return pointer; }
template <class _To, class _From> constexpr _To bit_cast(const _From &from) noexcept {
    return __builtin_bit_cast(_To, from);
}
template <class _Tp> constexpr void swap(_Tp &left, _Tp &right) {
    _Tp kept = std::move(left);
    left = std::move(right);
    right = std::move(kept);
}
template <class _Tp, class _Other = _Tp> _Tp exchange(_Tp &object, _Other &&value);
[[noreturn]] void unreachable();

template <class _Tp, _Tp... _Values> struct integer_sequence {
    typedef _Tp value_type;
    static constexpr size_t size() { return sizeof...(_Values); }
};
template <size_t... _Values> using index_sequence = integer_sequence<size_t, _Values...>;
template <class _Tp, _Tp _Size> using make_integer_sequence =
    __make_integer_seq<integer_sequence, _Tp, _Size>;
template <size_t _Size> using make_index_sequence = make_integer_sequence<size_t, _Size>;
template <class... _Types> using index_sequence_for = make_index_sequence<sizeof...(_Types)>;

template <class _Tp> struct tuple_size;
// Structured bindings ask this of every type, so it must have no value, and no error, for the others.
template <class _Tp, class _Void = void> struct __const_tuple_size {};
template <class _Tp> struct __const_tuple_size<_Tp, void_t<decltype(tuple_size<_Tp>::value)>>
    : tuple_size<_Tp> {};
template <class _Tp> struct tuple_size<const _Tp> : __const_tuple_size<_Tp> {};
template <class _Tp> inline constexpr size_t tuple_size_v = tuple_size<_Tp>::value;
template <size_t _Index, class _Tp> struct tuple_element;
template <size_t _Index, class _Tp> using tuple_element_t = typename tuple_element<_Index, _Tp>::type;
template <size_t _Index, class _Tp> struct tuple_element<_Index, const _Tp> {
    typedef const tuple_element_t<_Index, _Tp> type;
};

// Declares the six comparisons inside a class.
#define __COMPARISONS_WITH(type)                                                                             \
    bool operator==(type) const;                                                                             \
    bool operator!=(type) const;                                                                             \
    bool operator<(type) const;                                                                              \
    bool operator<=(type) const;                                                                             \
    bool operator>(type) const;                                                                              \
    bool operator>=(type) const

template <class _First, class _Second> struct pair {
    typedef _First first_type;
    typedef _Second second_type;
    _First first;
    _Second second;
    constexpr pair() : first(), second() {}
    constexpr pair(const _First &left, const _Second &right) : first(left), second(right) {}
    template <class _Left, class _Right,
              enable_if_t<__is_constructible(_First, _Left) && __is_constructible(_Second, _Right), int> = 0>
    constexpr pair(_Left &&left, _Right &&right)
        : first(std::forward<_Left>(left)), second(std::forward<_Right>(right)) {}
    template <class _Left, class _Right> constexpr pair(const pair<_Left, _Right> &other)
        : first(other.first), second(other.second) {}
    __COMPARISONS_WITH(const pair &);
};
template <class _First, class _Second> pair(_First, _Second) -> pair<_First, _Second>;
template <class _First, class _Second>
constexpr pair<decay_t<_First>, decay_t<_Second>> make_pair(_First &&first, _Second &&second) {
    return {std::forward<_First>(first), std::forward<_Second>(second)};
}

template <class _First, class _Second> struct tuple_size<pair<_First, _Second>>
    : integral_constant<size_t, 2> {};
template <size_t _Index, class _First, class _Second> struct tuple_element<_Index, pair<_First, _Second>> {
    typedef __type_pack_element<_Index, _First, _Second> type;
};
template <size_t _Index, class _First, class _Second> constexpr auto &get(pair<_First, _Second> &both) {
    if constexpr (_Index == 0)
        return both.first;
    else
        return both.second;
}
template <size_t _Index, class _First, class _Second>
constexpr const auto &get(const pair<_First, _Second> &both) {
    return std::get<_Index>(const_cast<pair<_First, _Second> &>(both));
}
template <size_t _Index, class _First, class _Second> constexpr auto &&get(pair<_First, _Second> &&both) {
    return static_cast<__type_pack_element<_Index, _First, _Second> &&>(std::get<_Index>(both));
}

template <class _Tp> constexpr const _Tp &min(const _Tp &left, const _Tp &right) {
    return right < left ? right : left;
}
template <class _Tp> constexpr const _Tp &max(const _Tp &left, const _Tp &right) {
    return left < right ? right : left;
}
template <class _Tp, class _Less> constexpr const _Tp &min(const _Tp &left, const _Tp &right, _Less less) {
    return less(right, left) ? right : left;
}
template <class _Tp, class _Less> constexpr const _Tp &max(const _Tp &left, const _Tp &right, _Less less) {
    return less(left, right) ? right : left;
}
template <class _Tp> constexpr _Tp min(initializer_list<_Tp> values) {
    _Tp least = *values.begin();
    for (const _Tp &value : values)
        least = std::min(least, value);
    return least;
}
template <class _Tp> constexpr _Tp max(initializer_list<_Tp> values) {
    _Tp most = *values.begin();
    for (const _Tp &value : values)
        most = std::max(most, value);
    return most;
}
template <class _Tp> constexpr const _Tp &clamp(const _Tp &value, const _Tp &low, const _Tp &high) {
    return std::min(std::max(value, low), high);
}
} // namespace std
#pragma clang force_cuda_host_device end

#endif
