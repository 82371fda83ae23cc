// A program to build with `tpverify nvcc`. Its correct kernels must give the same answers with probes in
// them, and its three faulty ones must be confirmed.
#include <cooperative_groups.h>
#include <cstdio>

namespace
{

const int threads = 96, blocks = 4;

__device__ __noinline__ int sum_of_block(int value)
{
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    atomicAdd(&total, value);
    __syncthreads();
    int result = total;
    __syncthreads();
    return result;
}

__global__ void check_barriers(int *wrong, int trips)
{
    for (int trip = 0; trip < trips; trip++) {
        int errors = __syncthreads_count(threadIdx.x < trip) != trip;
        errors += (__syncthreads_or(threadIdx.x == threads + 1 - trip) != 0) != (trip > 1);
        errors += (__syncthreads_and(threadIdx.x >= trip) != 0) != (trip == 0);
        if (trip % 3 == 0)
            errors += sum_of_block(trip) != trip * threads;
        cooperative_groups::this_thread_block().sync();
        atomicAdd(wrong, errors);
    }
}

__global__ void check_warps(int *wrong)
{
    unsigned lane = threadIdx.x % 32;
    int errors = 0;
    if (lane % 2)
        __nanosleep(1000 * lane);
    errors += __shfl_xor_sync(~0u, lane, 1) != (lane ^ 1);
    if (lane < 16)
        errors += __shfl_sync(0xffff, lane, 3) != 3;
    else
        errors += __ballot_sync(0xffff0000, lane % 2) != 0xaaaa0000;
    if (lane < 8)
        errors += __match_any_sync(0xff, lane / 4) != 0xfu << (lane / 4 * 4);
    __syncthreads();
    errors += __shfl_down_sync(~0u, lane, 1, 8) != lane + (lane % 8 != 7);
    atomicAdd(wrong, errors);
}

template <int Size> __global__ void reverse_tiles(float *data, int count)
{
    __shared__ float tile[Size];
    for (int i = threadIdx.x; i < count; i += Size) {
        tile[threadIdx.x] = data[i];
        __syncthreads(); // expect: divergent-barrier
        data[i] = tile[Size - 1 - threadIdx.x];
    }
    data[count + threadIdx.x] = __syncthreads_or(data[0] > 0);
}

__global__ void sum_of_warp(float *data, int count)
{
    float value = data[threadIdx.x];
    if (threadIdx.x < count)
        value += __shfl_down_sync(~0u, value, 1); // expect: divergent-warp-sync
    __syncthreads();
    data[threadIdx.x] = value;
}

__global__ void spread_first(float *data)
{
    if (blockIdx.x == 0 && threadIdx.x == 0)
        data[0] = 2;
    __syncthreads();
    data[1 + blockIdx.x * threads + threadIdx.x] = data[0]; // expect: grid-sync-assumption
}

} // namespace

int main()
{
    int *wrong, errors = -1;
    float *data;
    cudaMalloc(&wrong, sizeof *wrong);
    cudaMalloc(&data, 4096 * sizeof *data);
    cudaMemset(wrong, 0, sizeof *wrong);
    check_barriers<<<blocks, threads>>>(wrong, 20);
    check_warps<<<blocks, threads>>>(wrong);
    reverse_tiles<threads><<<1, threads>>>(data, 2 * threads + 10);
    sum_of_warp<<<1, threads>>>(data, 40);
    spread_first<<<blocks, threads>>>(data);
    cudaMemcpy(&errors, wrong, sizeof errors, cudaMemcpyDeviceToHost);
    std::printf("wrong answers: %d\n", errors);
}
