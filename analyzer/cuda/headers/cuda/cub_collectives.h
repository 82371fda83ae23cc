// CUB's block and warp collectives. Whether one holds a barrier depends on its template arguments.
#ifndef __STAND_IN_CUB_COLLECTIVES_H
#define __STAND_IN_CUB_COLLECTIVES_H

#include "cub_utilities.h"

namespace cub {
enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};
enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };
enum WarpLoadAlgorithm { WARP_LOAD_DIRECT, WARP_LOAD_STRIPED, WARP_LOAD_VECTORIZE, WARP_LOAD_TRANSPOSE };
enum WarpStoreAlgorithm { WARP_STORE_DIRECT, WARP_STORE_STRIPED, WARP_STORE_VECTORIZE, WARP_STORE_TRANSPOSE };

// The parameters that end a block collective's list; CUB 3 dropped the last.
#define __BLOCK_SHAPE int _BlockY = 1, int _BlockZ = 1, int _Architecture = 0
#define __COLLECTIVE(self, ...)                                                                              \
    struct TempStorage : Uninitialized<__VA_ARGS__> {};                                                      \
    TempStorage *__storage;                                                                                  \
    unsigned __rank;                                                                                         \
    __device__ self();                                                                                       \
    __device__ self(TempStorage &)
// A method with many overloads, any of whose arguments may be a result.
#define __COLLECTIVE_STEP(name) template <class... _Arguments> __device__ void name(_Arguments &&...)
// Scans read their first argument and write their second.
#define __SCAN(name)                                                                                         \
    template <class... _Rest> __device__ void name(_Tp input, _Tp &output, _Rest &&...);                     \
    template <int _Items, class... _Rest>                                                                    \
    __device__ void name(_Tp(&input)[_Items], _Tp(&output)[_Items], _Rest &&...)
#define __LOADS                                                                                              \
    template <class _In> __device__ void Load(_In from, _Tp(&items)[_Items]);                                \
    template <class _In> __device__ void Load(_In from, _Tp(&items)[_Items], int valid);                     \
    template <class _In, class _Default>                                                                     \
    __device__ void Load(_In from, _Tp(&items)[_Items], int valid, _Default)
#define __STORES                                                                                             \
    template <class _Out> __device__ void Store(_Out to, _Tp(&items)[_Items]);                               \
    template <class _Out> __device__ void Store(_Out to, _Tp(&items)[_Items], int valid)

template <class _Tp, int _BlockX, BlockReduceAlgorithm _Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS,
          __BLOCK_SHAPE>
struct BlockReduce {
    __COLLECTIVE(BlockReduce, _Tp[33]);
    __device__ _Tp Sum(_Tp input);
    __device__ _Tp Sum(_Tp input, int valid);
    template <int _Items> __device__ _Tp Sum(_Tp (&inputs)[_Items]);
    template <class _Operation> __device__ _Tp Reduce(_Tp input, _Operation);
    template <class _Operation> __device__ _Tp Reduce(_Tp input, _Operation, int valid);
    template <int _Items, class _Operation> __device__ _Tp Reduce(_Tp (&inputs)[_Items], _Operation);
};

template <class _Tp, int _BlockX, BlockScanAlgorithm _Algorithm = BLOCK_SCAN_RAKING, __BLOCK_SHAPE>
struct BlockScan {
    __COLLECTIVE(BlockScan, _Tp[_BlockX]);
    __SCAN(InclusiveSum);
    __SCAN(ExclusiveSum);
    __SCAN(InclusiveScan);
    __SCAN(ExclusiveScan);
};

template <class _Tp, int _BlockX, int _Items, BlockLoadAlgorithm _Algorithm = BLOCK_LOAD_DIRECT,
          __BLOCK_SHAPE>
struct BlockLoad {
    __COLLECTIVE(BlockLoad, _Tp[_Algorithm < BLOCK_LOAD_TRANSPOSE ? 1 : _BlockX * _Items]);
    __LOADS;
};

template <class _Tp, int _BlockX, int _Items, BlockStoreAlgorithm _Algorithm = BLOCK_STORE_DIRECT,
          __BLOCK_SHAPE>
struct BlockStore {
    __COLLECTIVE(BlockStore, _Tp[_Algorithm < BLOCK_STORE_TRANSPOSE ? 1 : _BlockX * _Items]);
    __STORES;
};

template <class _Tp, int _BlockX, int _Items, bool _TimeSliced = false, __BLOCK_SHAPE> struct BlockExchange {
    __COLLECTIVE(BlockExchange, _Tp[_BlockX * _Items]);
    __COLLECTIVE_STEP(StripedToBlocked);
    __COLLECTIVE_STEP(BlockedToStriped);
    __COLLECTIVE_STEP(WarpStripedToBlocked);
    __COLLECTIVE_STEP(BlockedToWarpStriped);
    __COLLECTIVE_STEP(ScatterToBlocked);
    __COLLECTIVE_STEP(ScatterToStriped);
    __COLLECTIVE_STEP(ScatterToStripedGuarded);
    __COLLECTIVE_STEP(ScatterToStripedFlagged);
};

template <class _Key, int _BlockX, int _Items, class _Value = NullType, int _RadixBits = 4,
          bool _Memoize = true, BlockScanAlgorithm _Scan = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig _Banks = cudaSharedMemBankSizeFourByte, __BLOCK_SHAPE>
struct BlockRadixSort {
    __COLLECTIVE(BlockRadixSort, _Key[_BlockX * _Items]);
    __COLLECTIVE_STEP(Sort);
    __COLLECTIVE_STEP(SortDescending);
    __COLLECTIVE_STEP(SortBlockedToStriped);
    __COLLECTIVE_STEP(SortDescendingBlockedToStriped);
};

template <int _BlockX, int _RadixBits, bool _Descending, bool _Memoize = true,
          BlockScanAlgorithm _Scan = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig _Banks = cudaSharedMemBankSizeFourByte, __BLOCK_SHAPE>
struct BlockRadixRank {
    __COLLECTIVE(BlockRadixRank, int[_BlockX]);
    __COLLECTIVE_STEP(RankKeys);
};

template <class _Key, int _BlockX, int _Items, class _Value = NullType, __BLOCK_SHAPE> struct BlockMergeSort {
    __COLLECTIVE(BlockMergeSort, _Key[_BlockX * _Items]);
    __COLLECTIVE_STEP(Sort);
    __COLLECTIVE_STEP(StableSort);
};

template <class _Tp, int _BlockX, __BLOCK_SHAPE> struct BlockDiscontinuity {
    __COLLECTIVE(BlockDiscontinuity, _Tp[2 * _BlockX]);
    __COLLECTIVE_STEP(FlagHeads);
    __COLLECTIVE_STEP(FlagTails);
    __COLLECTIVE_STEP(FlagHeadsAndTails);
};

template <class _Tp, int _BlockX, __BLOCK_SHAPE> struct BlockAdjacentDifference {
    __COLLECTIVE(BlockAdjacentDifference, _Tp[2 * _BlockX]);
    __COLLECTIVE_STEP(SubtractLeft);
    __COLLECTIVE_STEP(SubtractRight);
    __COLLECTIVE_STEP(SubtractLeftPartialTile);
    __COLLECTIVE_STEP(SubtractRightPartialTile);
    __COLLECTIVE_STEP(FlagHeads);
};

template <class _Tp, int _BlockX, __BLOCK_SHAPE> struct BlockShuffle {
    __COLLECTIVE(BlockShuffle, _Tp[_BlockX]);
    __SCAN(Offset);
    __SCAN(Rotate);
    __SCAN(Up);
    __SCAN(Down);
};

template <class _Tp, int _BlockX, int _Items, int _Bins,
          BlockHistogramAlgorithm _Algorithm = BLOCK_HISTO_SORT, __BLOCK_SHAPE>
struct BlockHistogram {
    __COLLECTIVE(BlockHistogram, _Tp[_BlockX * _Items]);
    template <class _Count> __device__ void InitHistogram(_Count *bins);
    template <class _Count> __device__ void Histogram(_Tp (&items)[_Items], _Count *bins);
    template <class _Count> __device__ void Composite(_Tp (&items)[_Items], _Count *bins);
};

template <class _Tp, int _BlockX, int _Runs, int _Items, class _Offset = uint32_t, __BLOCK_SHAPE>
struct BlockRunLengthDecode {
    __COLLECTIVE(BlockRunLengthDecode, _Tp[_BlockX * _Runs]);
    template <class... _Arguments> __device__ BlockRunLengthDecode(TempStorage &, _Arguments &&...);
    __COLLECTIVE_STEP(RunLengthDecode);
};

template <class _Tp, int _Lanes = 32, int _Architecture = 0> struct WarpReduce {
    __COLLECTIVE(WarpReduce, char);
    __device__ _Tp Sum(_Tp input);
    __device__ _Tp Sum(_Tp input, int valid);
    __device__ _Tp Max(_Tp input);
    __device__ _Tp Min(_Tp input);
    template <class _Operation> __device__ _Tp Reduce(_Tp input, _Operation);
    template <class _Operation> __device__ _Tp Reduce(_Tp input, _Operation, int valid);
    template <class _Flag> __device__ _Tp HeadSegmentedSum(_Tp input, _Flag);
    template <class _Flag> __device__ _Tp TailSegmentedSum(_Tp input, _Flag);
    template <class _Flag, class _Operation> __device__ _Tp HeadSegmentedReduce(_Tp input, _Flag, _Operation);
    template <class _Flag, class _Operation> __device__ _Tp TailSegmentedReduce(_Tp input, _Flag, _Operation);
};

template <class _Tp, int _Lanes = 32, int _Architecture = 0> struct WarpScan {
    __COLLECTIVE(WarpScan, char);
    __SCAN(InclusiveSum);
    __SCAN(ExclusiveSum);
    __SCAN(InclusiveScan);
    __SCAN(ExclusiveScan);
    __SCAN(Scan);
    __device__ _Tp Broadcast(_Tp input, unsigned lane);
};

template <class _Tp, int _Items, WarpLoadAlgorithm _Algorithm = WARP_LOAD_DIRECT, int _Lanes = 32,
          int _Architecture = 0>
struct WarpLoad {
    __COLLECTIVE(WarpLoad, _Tp[_Lanes * _Items]);
    __LOADS;
};

template <class _Tp, int _Items, WarpStoreAlgorithm _Algorithm = WARP_STORE_DIRECT, int _Lanes = 32,
          int _Architecture = 0>
struct WarpStore {
    __COLLECTIVE(WarpStore, _Tp[_Lanes * _Items]);
    __STORES;
};

template <class _Tp, int _Items, int _Lanes = 32, int _Architecture = 0> struct WarpExchange {
    __COLLECTIVE(WarpExchange, _Tp[_Lanes * _Items]);
    __COLLECTIVE_STEP(BlockedToStriped);
    __COLLECTIVE_STEP(StripedToBlocked);
    __COLLECTIVE_STEP(ScatterToStriped);
};

template <class _Key, int _Items, int _Lanes = 32, class _Value = NullType, int _Architecture = 0>
struct WarpMergeSort {
    __COLLECTIVE(WarpMergeSort, _Key[_Lanes * _Items]);
    __COLLECTIVE_STEP(Sort);
    __COLLECTIVE_STEP(StableSort);
};
} // namespace cub

#endif
