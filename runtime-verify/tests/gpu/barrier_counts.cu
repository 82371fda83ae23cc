// Named barriers and mbarriers with right and wrong counts. Each kernel has one marked line, which says what
// tpverify must make of a finding there. None may hang.
#include <cuda/barrier>

#pragma nv_diag_suppress static_var_with_dynamic_init
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void named_too_high(int *out)
{
    if (threadIdx.x < 64)
        asm volatile("bar.sync 1, 96;" ::: "memory"); // verdict: expects 96 threads, and after 1000 ms only 64
    __syncthreads();
    out[threadIdx.x] = 1;
}

__global__ void named_too_low(int *out)
{
    asm volatile("bar.sync 1, 64;" ::: "memory"); // verdict: expects 64 arrivals, and 128 came
    out[threadIdx.x] = 1;
}

__global__ void named_counts_differ(int *out)
{
    asm volatile("bar.sync 2, %0;" ::"r"(threadIdx.x < 32 ? 96 : 128) : "memory"); // verdict: and others with
    out[threadIdx.x] = 1;
}

__global__ void named_roles(int *out)
{
    for (int trip = 0; trip < 300; trip++) {
        if (threadIdx.x < 64) {
            asm volatile("bar.arrive 1, 128;" ::: "memory");
            asm volatile("bar.sync 2, 128;" ::: "memory"); // verdict: no count was wrong
        } else {
            asm volatile("bar.sync 1, 128;" ::: "memory");
            asm volatile("bar.arrive 2, 128;" ::: "memory");
        }
    }
    out[threadIdx.x] = 1;
}

__global__ void mbarrier_too_high(int *out)
{
    __shared__ Barrier ready;
    if (threadIdx.x == 0)
        init(&ready, 160);
    __syncthreads();
    ready.arrive_and_wait(); // verdict: expects 160 arrivals and had 128
    out[threadIdx.x] = 1;
}

__global__ void mbarrier_not_ready(int *out)
{
    __shared__ Barrier ready;
    if (threadIdx.x == 0)
        init(&ready, 128);
    ready.arrive_and_wait(); // verdict: initialized it
    out[threadIdx.x] = 1;
}

__global__ void mbarrier_right(int *out)
{
    __shared__ Barrier ready;
    if (threadIdx.x == 0)
        init(&ready, 128);
    __syncthreads();
    for (int trip = 0; trip < 3; trip++)
        ready.arrive_and_wait(); // verdict: no count was wrong
    out[threadIdx.x] = 1;
}

void launch(int *out)
{
    named_too_high<<<2, 128>>>(out);
    named_too_low<<<2, 128>>>(out);
    named_counts_differ<<<2, 128>>>(out);
    named_roles<<<2, 128>>>(out);
    mbarrier_too_high<<<2, 128>>>(out);
    mbarrier_not_ready<<<2, 128>>>(out);
    mbarrier_right<<<2, 128>>>(out);
}
