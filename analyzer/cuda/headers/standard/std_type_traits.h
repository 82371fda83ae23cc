// C++'s type traits. Templates are chosen by these, so they all compute the real answer.
#ifndef __STAND_IN_STD_TYPE_TRAITS_H
#define __STAND_IN_STD_TYPE_TRAITS_H

#include "libc_types.h"

namespace std {
template <class _Tp, _Tp _Value> struct integral_constant {
    static constexpr _Tp value = _Value;
    typedef _Tp value_type;
    typedef integral_constant type;
    constexpr operator _Tp() const { return _Value; }
    constexpr _Tp operator()() const { return _Value; }
};
template <bool _Value> using bool_constant = integral_constant<bool, _Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;

template <bool _Test, class _Tp = void> struct enable_if {};
template <class _Tp> struct enable_if<true, _Tp> { typedef _Tp type; };
template <bool _Test, class _Tp = void> using enable_if_t = typename enable_if<_Test, _Tp>::type;
template <bool _Test, class _Then, class _Else> struct conditional { typedef _Then type; };
template <class _Then, class _Else> struct conditional<false, _Then, _Else> { typedef _Else type; };
template <bool _Test, class _Then, class _Else> using conditional_t =
    typename conditional<_Test, _Then, _Else>::type;
template <class...> using void_t = void;
template <class _Tp> __attribute__((host, device)) __add_rvalue_reference(_Tp) declval() noexcept;

#define __TYPE_TEST(name, ...)                                                                               \
    template <class _Tp> struct name : bool_constant<__VA_ARGS__> {};                                        \
    template <class _Tp> inline constexpr bool name##_v = name<_Tp>::value
#define __TYPES_TEST(name, ...)                                                                              \
    template <class _Tp, class... _Others> struct name : bool_constant<__VA_ARGS__> {};                      \
    template <class _Tp, class... _Others> inline constexpr bool name##_v = name<_Tp, _Others...>::value
#define __TYPE_PAIR_TEST(name)                                                                               \
    template <class _Tp, class _Other> struct name : bool_constant<__##name(_Tp, _Other)> {};                \
    template <class _Tp, class _Other> inline constexpr bool name##_v = __##name(_Tp, _Other)
#define __TYPE_CHANGE(name, ...)                                                                             \
    template <class _Tp> struct name { using type = __VA_ARGS__; };                                          \
    template <class _Tp> using name##_t = typename name<_Tp>::type

__TYPE_TEST(is_void, __is_void(_Tp));
__TYPE_TEST(is_null_pointer, __is_same(__remove_cv(_Tp), nullptr_t));
__TYPE_TEST(is_integral, __is_integral(_Tp));
__TYPE_TEST(is_floating_point, __is_floating_point(_Tp));
__TYPE_TEST(is_arithmetic, __is_arithmetic(_Tp));
__TYPE_TEST(is_fundamental, __is_fundamental(_Tp));
__TYPE_TEST(is_scalar, __is_scalar(_Tp));
__TYPE_TEST(is_object, __is_object(_Tp));
__TYPE_TEST(is_signed, __is_signed(_Tp));
__TYPE_TEST(is_unsigned, __is_unsigned(_Tp));
__TYPE_TEST(is_array, __is_array(_Tp));
__TYPE_TEST(is_enum, __is_enum(_Tp));
__TYPE_TEST(is_union, __is_union(_Tp));
__TYPE_TEST(is_class, __is_class(_Tp));
__TYPE_TEST(is_function, __is_function(_Tp));
__TYPE_TEST(is_pointer, __is_pointer(_Tp));
__TYPE_TEST(is_member_pointer, __is_member_pointer(_Tp));
__TYPE_TEST(is_reference, __is_reference(_Tp));
__TYPE_TEST(is_lvalue_reference, __is_lvalue_reference(_Tp));
__TYPE_TEST(is_rvalue_reference, __is_rvalue_reference(_Tp));
__TYPE_TEST(is_const, __is_const(_Tp));
__TYPE_TEST(is_volatile, __is_volatile(_Tp));
__TYPE_TEST(is_trivial, __is_trivial(_Tp));
__TYPE_TEST(is_trivially_copyable, __is_trivially_copyable(_Tp));
__TYPE_TEST(is_standard_layout, __is_standard_layout(_Tp));
__TYPE_TEST(is_pod, __is_pod(_Tp));
__TYPE_TEST(is_empty, __is_empty(_Tp));
__TYPE_TEST(is_aggregate, __is_aggregate(_Tp));
__TYPE_TEST(is_polymorphic, __is_polymorphic(_Tp));
__TYPE_TEST(is_abstract, __is_abstract(_Tp));
__TYPE_TEST(is_destructible, __is_destructible(_Tp));
__TYPE_TEST(is_trivially_destructible, __is_trivially_destructible(_Tp));
__TYPE_TEST(is_default_constructible, __is_constructible(_Tp));
__TYPE_TEST(is_trivially_default_constructible, __is_trivially_constructible(_Tp));
__TYPE_TEST(is_copy_constructible, __is_constructible(_Tp, __add_lvalue_reference(const _Tp)));
__TYPE_TEST(is_move_constructible, __is_constructible(_Tp, __add_rvalue_reference(_Tp)));
__TYPE_TEST(is_nothrow_move_constructible, __is_nothrow_constructible(_Tp, __add_rvalue_reference(_Tp)));
__TYPE_TEST(is_copy_assignable, __is_assignable(_Tp &, const _Tp &));
__TYPE_TEST(is_move_assignable, __is_assignable(_Tp &, _Tp &&));
__TYPES_TEST(is_constructible, __is_constructible(_Tp, _Others...));
__TYPES_TEST(is_trivially_constructible, __is_trivially_constructible(_Tp, _Others...));
__TYPES_TEST(is_nothrow_constructible, __is_nothrow_constructible(_Tp, _Others...));
__TYPE_PAIR_TEST(is_same);
__TYPE_PAIR_TEST(is_base_of);
__TYPE_PAIR_TEST(is_convertible);
__TYPE_PAIR_TEST(is_assignable);

__TYPE_CHANGE(type_identity, _Tp);
__TYPE_CHANGE(remove_const, __remove_const(_Tp));
__TYPE_CHANGE(remove_volatile, __remove_volatile(_Tp));
__TYPE_CHANGE(remove_cv, __remove_cv(_Tp));
__TYPE_CHANGE(remove_reference, __remove_reference_t(_Tp));
__TYPE_CHANGE(remove_cvref, __remove_cvref(_Tp));
__TYPE_CHANGE(remove_pointer, __remove_pointer(_Tp));
__TYPE_CHANGE(remove_extent, __remove_extent(_Tp));
__TYPE_CHANGE(remove_all_extents, __remove_all_extents(_Tp));
__TYPE_CHANGE(add_const, const _Tp);
__TYPE_CHANGE(add_volatile, volatile _Tp);
__TYPE_CHANGE(add_cv, const volatile _Tp);
__TYPE_CHANGE(add_pointer, __add_pointer(_Tp));
__TYPE_CHANGE(add_lvalue_reference, __add_lvalue_reference(_Tp));
__TYPE_CHANGE(add_rvalue_reference, __add_rvalue_reference(_Tp));
__TYPE_CHANGE(decay, __decay(_Tp));
__TYPE_CHANGE(make_signed, __make_signed(_Tp));
__TYPE_CHANGE(make_unsigned, __make_unsigned(_Tp));
__TYPE_CHANGE(underlying_type, __underlying_type(_Tp));

template <class _Tp> struct alignment_of : integral_constant<size_t, alignof(_Tp)> {};
template <class _Tp> inline constexpr size_t alignment_of_v = alignof(_Tp);
template <class _Tp> struct rank : integral_constant<size_t, __array_rank(_Tp)> {};
template <class _Tp, unsigned _Axis = 0> struct extent
    : integral_constant<size_t, __array_extent(_Tp, _Axis)> {};
template <class _Tp, unsigned _Axis = 0> inline constexpr size_t extent_v = extent<_Tp, _Axis>::value;
template <size_t _Size, size_t _Alignment = 16> struct aligned_storage {
    struct type {
        alignas(_Alignment) unsigned char __bytes[_Size];
    };
};
template <size_t _Size, size_t _Alignment = 16> using aligned_storage_t =
    typename aligned_storage<_Size, _Alignment>::type;

template <class...> struct conjunction : true_type {};
template <class _First, class... _Rest> struct conjunction<_First, _Rest...>
    : conditional_t<bool(_First::value), conjunction<_Rest...>, false_type> {};
template <class...> struct disjunction : false_type {};
template <class _First, class... _Rest> struct disjunction<_First, _Rest...>
    : conditional_t<bool(_First::value), true_type, disjunction<_Rest...>> {};
template <class... _Tests> inline constexpr bool conjunction_v = conjunction<_Tests...>::value;
template <class... _Tests> inline constexpr bool disjunction_v = disjunction<_Tests...>::value;
__TYPE_TEST(negation, !_Tp::value);

template <class... _Types> struct common_type {};
template <class _Tp> struct common_type<_Tp> : decay<_Tp> {};
template <class _First, class _Second, class... _Rest> struct common_type<_First, _Second, _Rest...>
    : common_type<decltype(true ? declval<_First>() : declval<_Second>()), _Rest...> {};
template <class... _Types> using common_type_t = typename common_type<_Types...>::type;

template <class _Void, class _Function, class... _Arguments> struct __call_result {
    static constexpr bool __valid = false;
};
template <class _Function, class... _Arguments>
struct __call_result<void_t<decltype(declval<_Function>()(declval<_Arguments>()...))>, _Function,
                     _Arguments...> {
    static constexpr bool __valid = true;
    typedef decltype(declval<_Function>()(declval<_Arguments>()...)) type;
};
template <class _Function, class... _Arguments> struct invoke_result
    : __call_result<void, _Function, _Arguments...> {};
template <class _Function, class... _Arguments> using invoke_result_t =
    typename invoke_result<_Function, _Arguments...>::type;
template <class> struct result_of;
template <class _Function, class... _Arguments> struct result_of<_Function(_Arguments...)>
    : invoke_result<_Function, _Arguments...> {};
template <class _Call> using result_of_t = typename result_of<_Call>::type;
__TYPES_TEST(is_invocable, invoke_result<_Tp, _Others...>::__valid);
constexpr bool is_constant_evaluated() noexcept { return __builtin_is_constant_evaluated(); }
} // namespace std

#endif
