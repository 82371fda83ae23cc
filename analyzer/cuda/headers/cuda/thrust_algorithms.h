// Thrust's execution policies and algorithms. A policy's type says whether an algorithm waits.
#ifndef __STAND_IN_THRUST_ALGORITHMS_H
#define __STAND_IN_THRUST_ALGORITHMS_H

#include "thrust_iterators.h"

#pragma clang force_cuda_host_device begin
namespace thrust {
namespace detail {
struct execution_policy_marker {};
template <class _Derived> struct execution_policy_base : execution_policy_marker {};
template <class _Allocator, template <class> class _Base> struct execute_with_allocator
    : _Base<execute_with_allocator<_Allocator, _Base>> {};
struct seq_t : execution_policy_base<seq_t> {};
} // namespace detail
template <class _Derived> struct execution_policy : detail::execution_policy_base<_Derived> {};

namespace cuda_cub {
template <class _Derived> struct execute_on_stream_base : execution_policy<_Derived> {
    cudaStream_t stream;
    _Derived on(const cudaStream_t &) const;
};
template <class _Derived> struct execute_on_stream_nosync_base : execution_policy<_Derived> {
    cudaStream_t stream;
    _Derived on(const cudaStream_t &) const;
};
struct execute_on_stream : execute_on_stream_base<execute_on_stream> {};
struct execute_on_stream_nosync : execute_on_stream_nosync_base<execute_on_stream_nosync> {};
struct par_t : execution_policy<par_t> {
    execute_on_stream on(const cudaStream_t &) const;
    template <class _Allocator>
    detail::execute_with_allocator<_Allocator, execute_on_stream_base> operator()(_Allocator &&) const;
};
struct par_nosync_t : execution_policy<par_nosync_t> {
    execute_on_stream_nosync on(const cudaStream_t &) const;
    template <class _Allocator>
    detail::execute_with_allocator<_Allocator, execute_on_stream_nosync_base> operator()(_Allocator &&) const;
};
inline constexpr par_t par{};
inline constexpr par_nosync_t par_nosync{};
} // namespace cuda_cub
namespace cuda {
using cuda_cub::par, cuda_cub::par_nosync;
}
namespace system {
namespace cuda {
using cuda_cub::par, cuda_cub::par_nosync;
}
namespace cpp {
namespace detail {
struct par_t : execution_policy<par_t> {};
} // namespace detail
} // namespace cpp
} // namespace system
inline constexpr cuda_cub::par_t device{};
inline constexpr system::cpp::detail::par_t host{};
inline constexpr detail::seq_t seq{};

// Declares an algorithm with and without a policy. Its result is written in terms of the other arguments.
#define __ALGORITHM(name, ...)                                                                               \
    template <class... _Arguments,                                                                           \
              ::std::enable_if_t<!__is_base_of(detail::execution_policy_marker, __ARGUMENT(0)), int> = 0>    \
    __VA_ARGS__ name(_Arguments...);                                                                         \
    template <class _Derived, class... _Arguments>                                                           \
    __VA_ARGS__ name(const detail::execution_policy_base<_Derived> &, _Arguments...)
#define __ARGUMENT(index) __type_pack_element<index, _Arguments...>
// Counts from the end, for algorithms whose overloads differ in the middle.
#define __ARGUMENT_BACK(index) __ARGUMENT(sizeof...(_Arguments) - index)
#define __ARGUMENT_PAIR(index) pair<__ARGUMENT(index), __ARGUMENT(index + 1)>

__ALGORITHM(fill, void);
__ALGORITHM(uninitialized_fill, void);
__ALGORITHM(generate, void);
__ALGORITHM(sequence, void);
__ALGORITHM(tabulate, void);
__ALGORITHM(replace, void);
__ALGORITHM(replace_if, void);
__ALGORITHM(reverse, void);
__ALGORITHM(scatter, void);
__ALGORITHM(scatter_if, void);
__ALGORITHM(shuffle, void);
__ALGORITHM(sort, void);
__ALGORITHM(stable_sort, void);
__ALGORITHM(sort_by_key, void);
__ALGORITHM(stable_sort_by_key, void);
__ALGORITHM(all_of, bool);
__ALGORITHM(any_of, bool);
__ALGORITHM(none_of, bool);
__ALGORITHM(equal, bool);
__ALGORITHM(is_sorted, bool);
__ALGORITHM(is_partitioned, bool);
__ALGORITHM(count, ptrdiff_t);
__ALGORITHM(count_if, ptrdiff_t);
__ALGORITHM(unique_count, ptrdiff_t);
__ALGORITHM(fill_n, __ARGUMENT(0));
__ALGORITHM(uninitialized_fill_n, __ARGUMENT(0));
__ALGORITHM(generate_n, __ARGUMENT(0));
__ALGORITHM(for_each, __ARGUMENT(0));
__ALGORITHM(for_each_n, __ARGUMENT(0));
__ALGORITHM(find, __ARGUMENT(0));
__ALGORITHM(find_if, __ARGUMENT(0));
__ALGORITHM(find_if_not, __ARGUMENT(0));
__ALGORITHM(min_element, __ARGUMENT(0));
__ALGORITHM(max_element, __ARGUMENT(0));
__ALGORITHM(is_sorted_until, __ARGUMENT(0));
__ALGORITHM(remove, __ARGUMENT(0));
__ALGORITHM(remove_if, __ARGUMENT(0));
__ALGORITHM(unique, __ARGUMENT(0));
__ALGORITHM(partition, __ARGUMENT(0));
__ALGORITHM(stable_partition, __ARGUMENT(0));
__ALGORITHM(partition_point, __ARGUMENT(0));
__ALGORITHM(copy, __ARGUMENT(2));
__ALGORITHM(copy_n, __ARGUMENT(2));
__ALGORITHM(uninitialized_copy, __ARGUMENT(2));
__ALGORITHM(uninitialized_copy_n, __ARGUMENT(2));
__ALGORITHM(reverse_copy, __ARGUMENT(2));
__ALGORITHM(replace_copy, __ARGUMENT(2));
__ALGORITHM(remove_copy, __ARGUMENT(2));
__ALGORITHM(unique_copy, __ARGUMENT(2));
__ALGORITHM(swap_ranges, __ARGUMENT(2));
__ALGORITHM(adjacent_difference, __ARGUMENT(2));
__ALGORITHM(inclusive_scan, __ARGUMENT(2));
__ALGORITHM(exclusive_scan, __ARGUMENT(2));
__ALGORITHM(transform_inclusive_scan, __ARGUMENT(2));
__ALGORITHM(transform_exclusive_scan, __ARGUMENT(2));
__ALGORITHM(gather, __ARGUMENT(3));
__ALGORITHM(inclusive_scan_by_key, __ARGUMENT(3));
__ALGORITHM(exclusive_scan_by_key, __ARGUMENT(3));
__ALGORITHM(inner_product, __ARGUMENT(3));
__ALGORITHM(transform_reduce, __ARGUMENT(3));
__ALGORITHM(gather_if, __ARGUMENT(4));
__ALGORITHM(merge, __ARGUMENT(4));
__ALGORITHM(set_union, __ARGUMENT(4));
__ALGORITHM(set_intersection, __ARGUMENT(4));
__ALGORITHM(set_difference, __ARGUMENT(4));
__ALGORITHM(set_symmetric_difference, __ARGUMENT(4));
__ALGORITHM(transform, __ARGUMENT_BACK(2));
__ALGORITHM(copy_if, __ARGUMENT_BACK(2));
__ALGORITHM(remove_copy_if, __ARGUMENT_BACK(2));
__ALGORITHM(transform_if, __ARGUMENT_BACK(3));
__ALGORITHM(replace_copy_if, __ARGUMENT_BACK(3));
__ALGORITHM(minmax_element, __ARGUMENT_PAIR(0));
__ALGORITHM(equal_range, __ARGUMENT_PAIR(0));
__ALGORITHM(mismatch, __ARGUMENT_PAIR(1));
__ALGORITHM(unique_by_key, __ARGUMENT_PAIR(1));
__ALGORITHM(reduce_by_key, __ARGUMENT_PAIR(3));
__ALGORITHM(unique_by_key_copy, __ARGUMENT_PAIR(3));
__ALGORITHM(merge_by_key, __ARGUMENT_PAIR(6));
__ALGORITHM(partition_copy, pair<__ARGUMENT_BACK(3), __ARGUMENT_BACK(2)>);
__ALGORITHM(stable_partition_copy, pair<__ARGUMENT_BACK(3), __ARGUMENT_BACK(2)>);

// A search for one value gives a position; a search for a range of values gives the end of its output.
#define __SEARCH_RESULT __ARGUMENT((sizeof...(_Arguments) < 5 ? 0 : 4))
__ALGORITHM(lower_bound, __SEARCH_RESULT);
__ALGORITHM(upper_bound, __SEARCH_RESULT);
__ALGORITHM(binary_search, ::std::conditional_t<(sizeof...(_Arguments) < 5), bool, __SEARCH_RESULT>);
// A reduction has the type of its initial value, or else of the elements.
__ALGORITHM(reduce, __type_pack_element<2, _Arguments..., ::std::iter_value_t<__ARGUMENT(0)>>);
} // namespace thrust
#pragma clang force_cuda_host_device end

#endif
