// The types and overloads that kernels use. All of it holds for the real toolkit too.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/limits>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>

static_assert(dim3(4).x == 4 && dim3(4).y == 1 && dim3(4).z == 1);
static_assert(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(uchar4) == 4 &&
              alignof(double2) == 16);
static_assert(sizeof(half) == 2 && sizeof(nv_bfloat162) == 4 && sizeof(__nv_fp8x4_e4m3) == 4);
static_assert(cub::Log2<1>::VALUE == 0 && cub::Log2<32>::VALUE == 5 && cub::Log2<33>::VALUE == 6);
static_assert(cub::BLOCK_LOAD_TRANSPOSE == 3 && cub::BLOCK_LOAD_WARP_TRANSPOSE == 4);
static_assert(cuda::std::numeric_limits<short>::max() == 32767);
static_assert(nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float>::num_elements == 8);

namespace groups = cooperative_groups;

// Projects supply the overloads that CUDA lacks.
__device__ float atomicMax(float *address, float value)
{
    return __int_as_float(atomicMax(reinterpret_cast<int *>(address), __float_as_int(value)));
}

__global__ void __launch_bounds__(128) use_halves(half *values, const half2 *pairs, nv_bfloat16 *others)
{
    union {
        half2 pair;
        unsigned bits;
    } word;
    __shared__ half tile[128];
    volatile half *view = tile;
    word.pair = __hfma2(__ldg(pairs), pairs[1], __float2half2_rn(1)) * pairs[2];
    view[0] = values[1];
    half sum = __shfl_xor_sync(~0u, word.pair.x, 1) + half(1.0f);
    sum += __hgt(sum, values[0]) ? hexp(sum) : -sum;
    values[0] = float(sum) * 2;
    others[0] = __float2bfloat16(float(__nv_fp8_e4m3(sum)) + fmaxf(sum, others[1]));
    atomicAdd(values, sum);
}

__global__ void use_collectives(const float *from, float *to, int *counter, int count)
{
    using Load = cub::BlockLoad<float, 128, 4, cub::BLOCK_LOAD_TRANSPOSE>;
    using Scan = cub::BlockScan<float, 128>;
    using Reduce = cub::BlockReduce<float, 128>;
    __shared__ union {
        Load::TempStorage load;
        Scan::TempStorage scan;
        Reduce::TempStorage reduce;
    } scratch;
    float items[4], total;
    Load(scratch.load).Load(from, items, count, 0.0f);
    Scan(scratch.scan).ExclusiveSum(items, items, total);
    total = Reduce(scratch.reduce).Reduce(total, [](float left, float right) { return max(left, right); });

    groups::thread_block block = groups::this_thread_block();
    groups::thread_block_tile<32> warp = groups::tiled_partition<32>(block);
    static_assert(warp.size() == 32);
    to[block.thread_rank()] = groups::reduce(warp, warp.shfl_down(total, 1), groups::plus<float>());

    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    init(&barrier, block.size());
    barrier.wait(barrier.arrive());
    cuda::atomic_ref<int, cuda::thread_scope_device>(*counter).fetch_add(1, cuda::std::memory_order_release);
}
