// Function objects, std::function and reference wrappers.
#ifndef __STAND_IN_STD_FUNCTIONAL_H
#define __STAND_IN_STD_FUNCTIONAL_H

#include "std_tuple.h"

#pragma clang force_cuda_host_device begin
namespace std {
#define __BINARY_FUNCTOR(name, result, operation)                                                            \
    template <class _Tp = void> struct name {                                                                \
        constexpr result operator()(const _Tp &left, const _Tp &right) const {                               \
            return left operation right;                                                                     \
        }                                                                                                    \
    };                                                                                                       \
    template <> struct name<void> {                                                                          \
        template <class _Left, class _Right> constexpr auto operator()(_Left &&left, _Right &&right) const { \
            return left operation right;                                                                     \
        }                                                                                                    \
    }
__BINARY_FUNCTOR(plus, _Tp, +);
__BINARY_FUNCTOR(minus, _Tp, -);
__BINARY_FUNCTOR(multiplies, _Tp, *);
__BINARY_FUNCTOR(divides, _Tp, /);
__BINARY_FUNCTOR(modulus, _Tp, %);
__BINARY_FUNCTOR(bit_and, _Tp, &);
__BINARY_FUNCTOR(bit_or, _Tp, |);
__BINARY_FUNCTOR(bit_xor, _Tp, ^);
__BINARY_FUNCTOR(equal_to, bool, ==);
__BINARY_FUNCTOR(not_equal_to, bool, !=);
__BINARY_FUNCTOR(less, bool, <);
__BINARY_FUNCTOR(less_equal, bool, <=);
__BINARY_FUNCTOR(greater, bool, >);
__BINARY_FUNCTOR(greater_equal, bool, >=);
__BINARY_FUNCTOR(logical_and, bool, &&);
__BINARY_FUNCTOR(logical_or, bool, ||);
template <class _Tp = void> struct negate {
    template <class _Value> _Value operator()(const _Value &) const;
};
template <class _Tp = void> struct logical_not {
    template <class _Value> bool operator()(const _Value &) const;
};
struct identity {
    template <class _Tp> _Tp &&operator()(_Tp &&) const;
};
template <class _Tp> struct hash { size_t operator()(const _Tp &) const; };

template <class> class function;
template <class _Result, class... _Arguments> class function<_Result(_Arguments...)> {
    void *__state[4];

  public:
    function();
    function(nullptr_t);
    template <class _Function, enable_if_t<is_invocable_v<_Function &, _Arguments...>, int> = 0>
    function(_Function);
    _Result operator()(_Arguments...) const;
    explicit operator bool() const;
    bool operator==(nullptr_t) const;
    bool operator!=(nullptr_t) const;
};

template <class _Tp> struct reference_wrapper {
    reference_wrapper(_Tp &);
    operator _Tp &() const;
    _Tp &get() const;
};
template <class _Tp> reference_wrapper<_Tp> ref(_Tp &);
template <class _Tp> reference_wrapper<const _Tp> cref(const _Tp &);
template <class _Function, class... _Arguments>
constexpr invoke_result_t<_Function, _Arguments...> invoke(_Function &&function, _Arguments &&...arguments) {
    return function(std::forward<_Arguments>(arguments)...);
}

struct __bound_result {
    template <class _Tp> operator _Tp() const;
};
struct __bound_call {
    template <class... _Arguments> __bound_result operator()(_Arguments &&...) const;
};
template <class _Function, class... _Arguments> __bound_call bind(_Function &&, _Arguments &&...);
namespace placeholders {
struct __placeholder {};
extern const __placeholder _1, _2, _3, _4;
} // namespace placeholders
} // namespace std
#pragma clang force_cuda_host_device end

#endif
