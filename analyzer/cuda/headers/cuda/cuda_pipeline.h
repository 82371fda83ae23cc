// The C primitives for asynchronous copies and their barriers.
#ifndef __STAND_IN_CUDA_PIPELINE_H
#define __STAND_IN_CUDA_PIPELINE_H

#include "cuda_runtime.h"

typedef uint64_t __mbarrier_t, __mbarrier_token_t;
__device__ void __mbarrier_init(__mbarrier_t *, uint32_t expected);
__device__ void __mbarrier_inval(__mbarrier_t *);
__device__ __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *);
__device__ __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *);
__device__ bool __mbarrier_test_wait(__mbarrier_t *, __mbarrier_token_t);
__device__ bool __mbarrier_try_wait(__mbarrier_t *, __mbarrier_token_t, uint32_t nanoseconds);
__device__ bool __mbarrier_test_wait_parity(__mbarrier_t *, bool parity);
__device__ bool __mbarrier_try_wait_parity(__mbarrier_t *, bool parity, uint32_t nanoseconds);

__device__ void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeroes = 0);
__device__ void __pipeline_commit();
__device__ void __pipeline_wait_prior(size_t stages);
__device__ void __pipeline_arrive_on(__mbarrier_t *);

#endif
