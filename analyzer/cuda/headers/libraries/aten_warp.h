// PyTorch's warp operations. They stand apart because many projects define the same names.
#ifndef __STAND_IN_ATEN_WARP_H
#define __STAND_IN_ATEN_WARP_H

#include "aten_kernels.h"

__device__ unsigned ACTIVE_MASK();
__device__ void WARP_SYNC(unsigned mask = 0xffffffff);
__device__ unsigned WARP_BALLOT(int predicate, unsigned mask = 0xffffffff);
template <class _Tp>
__device__ _Tp WARP_SHFL(_Tp value, int lane, int width = 32, unsigned mask = 0xffffffff);
template <class _Tp>
__device__ _Tp WARP_SHFL_UP(_Tp value, unsigned delta, int width = 32, unsigned mask = 0xffffffff);
template <class _Tp>
__device__ _Tp WARP_SHFL_DOWN(_Tp value, unsigned delta, int width = 32, unsigned mask = 0xffffffff);
template <class _Tp>
__device__ _Tp WARP_SHFL_XOR(_Tp value, int lane_mask, int width = 32, unsigned mask = 0xffffffff);
template <class _Tp> __device__ _Tp doLdg(const _Tp *address);

#endif
