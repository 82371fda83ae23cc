// CUB's device-wide algorithms, and with them the whole of CUB.
#ifndef __STAND_IN_CUB_DEVICE_H
#define __STAND_IN_CUB_DEVICE_H

#include "cub_collectives.h"

#pragma clang force_cuda_host_device begin
namespace cub {
// After its scratch space each takes ranges, counts and operations, and last an optional stream.
#define __DEVICE_ALGORITHM(name)                                                                             \
    template <class... _Arguments> static cudaError_t name(void *scratch, size_t &scratch_size, _Arguments...)
#define __DEVICE_REDUCTIONS                                                                                  \
    __DEVICE_ALGORITHM(Reduce);                                                                              \
    __DEVICE_ALGORITHM(Sum);                                                                                 \
    __DEVICE_ALGORITHM(Min);                                                                                 \
    __DEVICE_ALGORITHM(Max);                                                                                 \
    __DEVICE_ALGORITHM(ArgMin);                                                                              \
    __DEVICE_ALGORITHM(ArgMax)
#define __DEVICE_SORTS(kind)                                                                                 \
    __DEVICE_ALGORITHM(kind##Keys);                                                                          \
    __DEVICE_ALGORITHM(kind##KeysDescending);                                                                \
    __DEVICE_ALGORITHM(kind##Pairs);                                                                         \
    __DEVICE_ALGORITHM(kind##PairsDescending)

struct DeviceReduce {
    __DEVICE_REDUCTIONS;
    __DEVICE_ALGORITHM(ReduceByKey);
    __DEVICE_ALGORITHM(TransformReduce);
};
struct DeviceSegmentedReduce {
    __DEVICE_REDUCTIONS;
};
struct DeviceScan {
    __DEVICE_ALGORITHM(InclusiveSum);
    __DEVICE_ALGORITHM(ExclusiveSum);
    __DEVICE_ALGORITHM(InclusiveScan);
    __DEVICE_ALGORITHM(ExclusiveScan);
    __DEVICE_ALGORITHM(InclusiveSumByKey);
    __DEVICE_ALGORITHM(ExclusiveSumByKey);
    __DEVICE_ALGORITHM(InclusiveScanByKey);
    __DEVICE_ALGORITHM(ExclusiveScanByKey);
};
struct DeviceRadixSort {
    __DEVICE_SORTS(Sort);
};
struct DeviceSegmentedRadixSort {
    __DEVICE_SORTS(Sort);
};
struct DeviceSegmentedSort {
    __DEVICE_SORTS(Sort);
    __DEVICE_SORTS(StableSort);
};
struct DeviceMergeSort {
    __DEVICE_ALGORITHM(SortKeys);
    __DEVICE_ALGORITHM(SortPairs);
    __DEVICE_ALGORITHM(SortKeysCopy);
    __DEVICE_ALGORITHM(SortPairsCopy);
    __DEVICE_ALGORITHM(StableSortKeys);
    __DEVICE_ALGORITHM(StableSortPairs);
};
struct DeviceSelect {
    __DEVICE_ALGORITHM(Flagged);
    __DEVICE_ALGORITHM(If);
    __DEVICE_ALGORITHM(Unique);
    __DEVICE_ALGORITHM(UniqueByKey);
};
struct DevicePartition {
    __DEVICE_ALGORITHM(Flagged);
    __DEVICE_ALGORITHM(If);
};
struct DeviceRunLengthEncode {
    __DEVICE_ALGORITHM(Encode);
    __DEVICE_ALGORITHM(NonTrivialRuns);
};
struct DeviceHistogram {
    __DEVICE_ALGORITHM(HistogramEven);
    __DEVICE_ALGORITHM(HistogramRange);
};
struct DeviceAdjacentDifference {
    __DEVICE_ALGORITHM(SubtractLeft);
    __DEVICE_ALGORITHM(SubtractRight);
    __DEVICE_ALGORITHM(SubtractLeftCopy);
    __DEVICE_ALGORITHM(SubtractRightCopy);
};
struct DeviceMemcpy {
    __DEVICE_ALGORITHM(Batched);
};

struct CachingDeviceAllocator {
    template <class... _Settings> CachingDeviceAllocator(_Settings...);
    cudaError_t DeviceAllocate(void **pointer, size_t size, cudaStream_t stream = 0);
    cudaError_t DeviceFree(void *pointer);
    cudaError_t FreeAllCached();
};
} // namespace cub
#pragma clang force_cuda_host_device end

#endif
