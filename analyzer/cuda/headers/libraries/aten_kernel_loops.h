// PyTorch's grid-stride loops. They stand apart because many projects define the same names.
#ifndef __STAND_IN_ATEN_KERNEL_LOOPS_H
#define __STAND_IN_ATEN_KERNEL_LOOPS_H

#include "aten_kernels.h"

#define CUDA_KERNEL_LOOP_TYPE(index, count, type)                                                            \
    for (type index = blockIdx.x * blockDim.x + threadIdx.x; index < (count); index += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(index, count) CUDA_KERNEL_LOOP_TYPE(index, count, int)

namespace at {
namespace cuda {
namespace detail {
constexpr int CUDA_NUM_THREADS = 1024;
constexpr int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS) {
    return (count + threads - 1) / threads;
}
} // namespace detail
} // namespace cuda
} // namespace at

#endif
