// Warp matrix operations.
#ifndef __STAND_IN_MMA_H
#define __STAND_IN_MMA_H

#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
} // namespace experimental

template <class _Use, int _Rows, int _Columns, int _Depth, class _Tp, class _Layout = void> struct fragment {
    typedef std::conditional_t<__is_same(_Tp, precision::tf32), float,
                               std::conditional_t<__is_same(_Tp, experimental::precision::u4) ||
                                                      __is_same(_Tp, experimental::precision::s4) ||
                                                      __is_same(_Tp, experimental::precision::b1),
                                                  int, _Tp>>
        element_type;
    typedef element_type storage_element_type;
    // Each lane holds its share of the matrix, but always 16 halves of an operand.
    enum {
        num_elements = __is_same(_Use, accumulator) ? _Rows * _Columns / 32
                       : __is_same(_Tp, __half)
                           ? 16
                           : (__is_same(_Use, matrix_a) ? _Rows : _Columns) * _Depth / 32,
        num_storage_elements = num_elements
    };
    element_type x[num_elements];
};

template <class _Fragment>
__device__ void fill_fragment(_Fragment &, const typename _Fragment::element_type &value);
template <class _Fragment, class _Tp>
__device__ void load_matrix_sync(_Fragment &, const _Tp *from, unsigned stride, layout_t = mem_row_major);
template <class _Fragment, class _Tp>
__device__ void store_matrix_sync(_Tp *to, const _Fragment &, unsigned stride, layout_t);
template <class _Result, class _Left, class _Right, class _Sum>
__device__ void mma_sync(_Result &, const _Left &, const _Right &, const _Sum &, bool saturate = false);
__device__ float __float_to_tf32(float);
} // namespace wmma
} // namespace nvcuda

#endif
