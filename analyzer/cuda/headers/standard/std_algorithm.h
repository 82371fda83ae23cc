// The algorithms on ranges, numeric ones included.
#ifndef __STAND_IN_STD_ALGORITHM_H
#define __STAND_IN_STD_ALGORITHM_H

#include "libc_stdlib.h"
#include "std_functional.h"

#pragma clang force_cuda_host_device begin
namespace std {
// A trailing pack stands for an optional comparison or operation.
template <class _In, class _Out> _Out copy(_In first, _In last, _Out to);
template <class _In, class _Size, class _Out> _Out copy_n(_In first, _Size count, _Out to);
template <class _In, class _Out, class _Test> _Out copy_if(_In first, _In last, _Out to, _Test);
template <class _In, class _Out> _Out copy_backward(_In first, _In last, _Out to);
template <class _In, class _Out> _Out move(_In first, _In last, _Out to);
template <class _In, class _Out> _Out uninitialized_copy(_In first, _In last, _Out to);
template <class _In, class _Out> _Out swap_ranges(_In first, _In last, _Out other);
template <class _Out, class _Tp> void fill(_Out first, _Out last, const _Tp &);
template <class _Out, class _Size, class _Tp> _Out fill_n(_Out first, _Size count, const _Tp &);
template <class _Out, class _Tp> void iota(_Out first, _Out last, _Tp);
template <class _Out, class _Function> void generate(_Out first, _Out last, _Function);
template <class _Out, class _Size, class _Function> _Out generate_n(_Out first, _Size count, _Function);
template <class _In, class _Function> _Function for_each(_In first, _In last, _Function);
template <class _In, class _Out, class _Function> _Out transform(_In first, _In last, _Out to, _Function);
template <class _In, class _Other, class _Out, class _Function>
_Out transform(_In first, _In last, _Other, _Out to, _Function);
template <class _Out, class _Tp> void replace(_Out first, _Out last, const _Tp &, const _Tp &);
template <class _Out, class _Tp> _Out remove(_Out first, _Out last, const _Tp &);
template <class _Out, class _Test> _Out remove_if(_Out first, _Out last, _Test);
template <class _Out, class _Test> _Out partition(_Out first, _Out last, _Test);
template <class _Out, class... _Equal> _Out unique(_Out first, _Out last, _Equal...);
template <class _Out> void reverse(_Out first, _Out last);
template <class _Out> _Out rotate(_Out first, _Out middle, _Out last);
template <class _Out, class _Engine> void shuffle(_Out first, _Out last, _Engine &&);
template <class _Out, class... _Engine> void random_shuffle(_Out first, _Out last, _Engine &&...);
template <class _Out, class... _Less> void sort(_Out first, _Out last, _Less...);
template <class _Out, class... _Less> void stable_sort(_Out first, _Out last, _Less...);
template <class _Out, class... _Less> void partial_sort(_Out first, _Out middle, _Out last, _Less...);
template <class _Out, class... _Less> void nth_element(_Out first, _Out nth, _Out last, _Less...);
template <class _In, class _Other, class _Out, class... _Less>
_Out merge(_In first, _In last, _Other, _Other, _Out to, _Less...);

template <class _In, class _Test> bool all_of(_In first, _In last, _Test);
template <class _In, class _Test> bool any_of(_In first, _In last, _Test);
template <class _In, class _Test> bool none_of(_In first, _In last, _Test);
template <class _In, class _Tp> _In find(_In first, _In last, const _Tp &);
template <class _In, class _Test> _In find_if(_In first, _In last, _Test);
template <class _In, class _Test> _In find_if_not(_In first, _In last, _Test);
template <class _In, class _Tp> ptrdiff_t count(_In first, _In last, const _Tp &);
template <class _In, class _Test> ptrdiff_t count_if(_In first, _In last, _Test);
template <class _In, class _Other, class... _Rest> bool equal(_In first, _In last, _Other, _Rest...);
template <class _In, class _Other, class... _Rest>
pair<_In, _Other> mismatch(_In first, _In last, _Other, _Rest...);
template <class _In, class... _Less> bool is_sorted(_In first, _In last, _Less...);
template <class _In, class... _Less> _In min_element(_In first, _In last, _Less...);
template <class _In, class... _Less> _In max_element(_In first, _In last, _Less...);
template <class _In, class... _Less> pair<_In, _In> minmax_element(_In first, _In last, _Less...);
template <class _Tp> pair<const _Tp &, const _Tp &> minmax(const _Tp &, const _Tp &);
template <class _In, class _Tp, class... _Less> _In lower_bound(_In first, _In last, const _Tp &, _Less...);
template <class _In, class _Tp, class... _Less> _In upper_bound(_In first, _In last, const _Tp &, _Less...);
template <class _In, class _Tp, class... _Less>
bool binary_search(_In first, _In last, const _Tp &, _Less...);

template <class _In, class _Tp, class... _Operation>
_Tp accumulate(_In first, _In last, _Tp initial, _Operation...);
template <class _In> iter_value_t<_In> reduce(_In first, _In last);
template <class _In, class _Tp, class... _Operation>
_Tp reduce(_In first, _In last, _Tp initial, _Operation...);
template <class _In, class _Other, class _Tp, class... _Operations>
_Tp inner_product(_In first, _In last, _Other, _Tp initial, _Operations...);
template <class _In, class _Out, class... _Operation>
_Out partial_sum(_In first, _In last, _Out to, _Operation...);
template <class _In, class _Out, class... _Operation>
_Out adjacent_difference(_In first, _In last, _Out to, _Operation...);
template <class _In, class _Out, class... _Rest> _Out inclusive_scan(_In first, _In last, _Out to, _Rest...);
template <class _In, class _Out, class _Tp, class... _Operation>
_Out exclusive_scan(_In first, _In last, _Out to, _Tp initial, _Operation...);
template <class _Left, class _Right> constexpr common_type_t<_Left, _Right> gcd(_Left left, _Right right) {
    return right == 0 ? (left < 0 ? -left : left) : std::gcd(right, left % right);
}
template <class _Left, class _Right> constexpr common_type_t<_Left, _Right> lcm(_Left left, _Right right) {
    return left == 0 ? 0 : left / std::gcd(left, right) * right;
}
} // namespace std
#pragma clang force_cuda_host_device end

#endif
