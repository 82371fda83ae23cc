// What PyTorch offers inside kernels: atomics, rounding and wide loads.
#ifndef __STAND_IN_ATEN_KERNELS_H
#define __STAND_IN_ATEN_KERNELS_H

#include "c10_scalars.h"

template <class _Tp> __device__ _Tp gpuAtomicAdd(_Tp *address, std::common_type_t<_Tp> value);
template <class _Tp> __device__ _Tp gpuAtomicMul(_Tp *address, std::common_type_t<_Tp> value);
template <class _Tp> __device__ _Tp gpuAtomicMin(_Tp *address, std::common_type_t<_Tp> value);
template <class _Tp> __device__ _Tp gpuAtomicMax(_Tp *address, std::common_type_t<_Tp> value);
template <class _Tp> __device__ void gpuAtomicAddNoReturn(_Tp *address, std::common_type_t<_Tp> value);
__device__ c10::Half atomicAdd(c10::Half *address, c10::Half value);
__device__ c10::BFloat16 atomicAdd(c10::BFloat16 *address, c10::BFloat16 value);
__device__ void atomicAdd(int64_t *address, int64_t value);

namespace at {
template <class _Tp> __host__ __device__ constexpr _Tp ceil_div(_Tp value, _Tp step) {
    return (value + step - 1) / step;
}
template <class _Tp> __host__ __device__ constexpr _Tp round_up(_Tp value, _Tp step) {
    return ceil_div(value, step) * step;
}
namespace cuda {
template <class _Tp> __host__ __device__ constexpr _Tp ATenCeilDiv(_Tp value, _Tp step) {
    return ceil_div(value, step);
}
} // namespace cuda
namespace native {
template <class _Tp, class _Index>
__device__ void fastAtomicAdd(_Tp *base, _Index index, _Index count, _Tp value, bool fast);
template <class _Tp, int _Size> struct alignas(sizeof(_Tp) * _Size) aligned_vector { _Tp val[_Size]; };
namespace memory {
using native::aligned_vector;
}
} // namespace native
} // namespace at

#endif
