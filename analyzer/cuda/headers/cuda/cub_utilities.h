// CUB's macros, small types, operators and per-thread helpers.
#ifndef __STAND_IN_CUB_UTILITIES_H
#define __STAND_IN_CUB_UTILITIES_H

#include "cuda_bf16.h"
#include "libcu_std.h"
#include "thrust_iterators.h"

#define CUB_VERSION 300001
#define CUB_MAJOR_VERSION 3
#define CUB_MINOR_VERSION 0
#define CUB_NS_QUALIFIER ::cub
#define CUB_NAMESPACE_BEGIN namespace cub {
#define CUB_NAMESPACE_END }
#define CUB_RUNTIME_FUNCTION __host__ __device__
#define CUB_PTX_ARCH __CUDA_ARCH__
#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5
#define CUB_WARP_THREADS(architecture) 32
#define CUB_LOG_WARP_THREADS(architecture) 5
#define CUB_MAX(left, right) ((right) > (left) ? (right) : (left))
#define CUB_MIN(left, right) ((right) < (left) ? (right) : (left))
#define CUB_QUOTIENT_CEILING(value, step) (((value) + (step)-1) / (step))
#define CUB_ROUND_UP_NEAREST(value, step) (CUB_QUOTIENT_CEILING(value, step) * (step))
#define CubDebug(status) (status)
#define CubDebugExit(status)                                                                                 \
    if (status) {                                                                                            \
        exit(1);                                                                                             \
    }

#pragma clang force_cuda_host_device begin
namespace cub {
struct NullType {};
template <int _Value> struct Int2Type {
    enum { VALUE = _Value };
};
template <int _Value> struct Log2 {
    enum { VALUE = _Value <= 1 ? 0 : 32 - __builtin_clz(_Value - 1) };
};
template <int _Value> struct PowerOfTwo {
    enum { VALUE = (_Value & (_Value - 1)) == 0 };
};
template <bool _Test, class _Then, class _Else> struct If {
    typedef ::std::conditional_t<_Test, _Then, _Else> Type;
};
template <class _Tp> struct Uninitialized {
    alignas(_Tp) char storage[sizeof(_Tp)];
    _Tp &Alias();
};
template <class _Tp> struct Traits { static _Tp Max(), Lowest(); };
template <class _Tp> struct FpLimits { static _Tp Max(), Lowest(); };
template <class _Key, class _Value> struct KeyValuePair {
    typedef _Key Key;
    typedef _Value Value;
    _Key key;
    _Value value;
    KeyValuePair() = default;
    constexpr KeyValuePair(const _Key &first, const _Value &second) : key(first), value(second) {}
};
template <class _Tp> struct DoubleBuffer {
    _Tp *d_buffers[2];
    int selector;
    DoubleBuffer(_Tp *current = nullptr, _Tp *alternate = nullptr);
    _Tp *Current(), *Alternate();
};
template <class _Tp, class _Step> constexpr _Tp DivideAndRoundUp(_Tp value, _Step step) {
    return (value + step - 1) / step;
}

#define __CUB_OPERATION(name, result)                                                                        \
    struct name {                                                                                            \
        template <class _Tp, class _Other> result operator()(const _Tp &, const _Other &) const;             \
    }
__CUB_OPERATION(Sum, _Tp);
__CUB_OPERATION(Difference, _Tp);
__CUB_OPERATION(Max, _Tp);
__CUB_OPERATION(Min, _Tp);
__CUB_OPERATION(ArgMax, _Tp);
__CUB_OPERATION(ArgMin, _Tp);
__CUB_OPERATION(Equality, bool);
__CUB_OPERATION(Inequality, bool);

template <class _Tp, class _Offset = ptrdiff_t> using CountingInputIterator = thrust::counting_iterator<_Tp>;
template <class _Tp, class _Offset = ptrdiff_t> using ConstantInputIterator = thrust::constant_iterator<_Tp>;
template <class _Offset = ptrdiff_t> using DiscardOutputIterator = thrust::discard_iterator<>;
template <class _Tp, class _Function, class _Iterator, class _Offset = ptrdiff_t>
using TransformInputIterator = thrust::transform_iterator<_Function, _Iterator>;
} // namespace cub
#pragma clang force_cuda_host_device end

namespace cub {
__device__ unsigned LaneId(), WarpId(), LaneMaskLt(), LaneMaskLe(), LaneMaskGt(), LaneMaskGe();
__device__ int RowMajorTid(int block_x, int block_y, int block_z);
template <int _Lanes, int _Architecture = 0> __host__ __device__ unsigned WarpMask(unsigned warp);
__device__ void CTA_SYNC();
__device__ void WARP_SYNC(unsigned mask);
template <int _Lanes, class _Tp>
__device__ _Tp ShuffleUp(_Tp value, int delta, int first_lane, unsigned mask);
template <int _Lanes, class _Tp>
__device__ _Tp ShuffleDown(_Tp value, int delta, int last_lane, unsigned mask);
template <int _Lanes, class _Tp> __device__ _Tp ShuffleIndex(_Tp value, int lane, unsigned mask);

enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG, LOAD_VOLATILE };
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };
template <CacheLoadModifier _Modifier, class _Iterator>
__device__ ::std::iter_value_t<_Iterator> ThreadLoad(_Iterator from);
template <CacheStoreModifier _Modifier, class _Iterator, class _Tp>
__device__ void ThreadStore(_Iterator to, _Tp value);

template <class _In, class _Tp, int _Items, class... _Bounds>
__device__ void LoadDirectBlocked(int thread, _In from, _Tp (&items)[_Items], _Bounds...);
template <int _Threads, class _In, class _Tp, int _Items, class... _Bounds>
__device__ void LoadDirectStriped(int thread, _In from, _Tp (&items)[_Items], _Bounds...);
template <class _Out, class _Tp, int _Items, class... _Bounds>
__device__ void StoreDirectBlocked(int thread, _Out to, _Tp (&items)[_Items], _Bounds...);
template <int _Threads, class _Out, class _Tp, int _Items, class... _Bounds>
__device__ void StoreDirectStriped(int thread, _Out to, _Tp (&items)[_Items], _Bounds...);

// The grid of partial results that one warp rakes through, for projects that write their own scans.
template <class _Tp, int _Threads, int _Architecture = 0> struct BlockRakingLayout {
    enum {
        SHARED_ELEMENTS = _Threads,
        MAX_RAKING_THREADS = _Threads < 32 ? _Threads : 32,
        SEGMENT_LENGTH = (_Threads + MAX_RAKING_THREADS - 1) / MAX_RAKING_THREADS,
        RAKING_THREADS = (_Threads + SEGMENT_LENGTH - 1) / SEGMENT_LENGTH,
        USE_SEGMENT_PADDING = SEGMENT_LENGTH % 2 == 0 && SEGMENT_LENGTH > 2,
        GRID_ELEMENTS = RAKING_THREADS * (SEGMENT_LENGTH + USE_SEGMENT_PADDING),
        UNGUARDED = _Threads % RAKING_THREADS == 0
    };
    struct TempStorage : Uninitialized<_Tp[GRID_ELEMENTS]> {};
    static __device__ _Tp *PlacementPtr(TempStorage &, unsigned thread);
    static __device__ _Tp *RakingPtr(TempStorage &, unsigned thread);
};
} // namespace cub

#endif
