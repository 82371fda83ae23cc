// The kernels that findings-v1.sarif speaks of: one for each way in which a replay can go.
#include <cooperative_groups.h>

namespace image
{
struct Rows {
    const int *keys;
    int count;
    float *out;
};

template <typename T, int Step> static __global__ void smooth(Rows rows)
{
    extern __shared__ float tile[];
    for (int i = threadIdx.x; i < rows.count; i += Step) {
        tile[threadIdx.x] = T(rows.keys[i]);
        __syncthreads();
        rows.out[i] = tile[0];
    }
    tile[threadIdx.x] = 0;
    __syncthreads();
}
} // namespace image

void launch(image::Rows rows)
{
    image::smooth<double, 64><<<1, 64, 256>>>(rows);
    image::smooth<float, 256><<<1, 256, 1024>>>(rows);
}

__global__ void on_magic_key(const int *keys, int *out)
{
    if (keys[threadIdx.x] != 987654)
        out[threadIdx.x] = __syncthreads_count(keys[0]);
}

__global__ void faults(int *nowhere)
{
    if (nowhere[1LL << 40] + threadIdx.x > 3)
        __syncthreads();
}

__global__ void never_ends(volatile int *flag)
{
    while (*flag == 0) {
    }
    if (threadIdx.x)
        __syncthreads();
}

__global__ void is_correct(int *out, int count)
{
    if (blockIdx.x < count)
        __syncthreads();
    out[threadIdx.x] = 1;
}

__global__ void skips_grid_sync(int *out, int count)
{
    if (blockIdx.x * blockDim.x + threadIdx.x < count)
        cooperative_groups::this_grid().sync();
    out[threadIdx.x] = 1;
}

__global__ void takes_ticket(int *partial, unsigned *ticket)
{
    partial[blockIdx.x] = 1;
    if (atomicInc(ticket, gridDim.x) == gridDim.x - 1)
        partial[8] = partial[0] + partial[1];
}

template <int Size> __global__ void uninstantiated()
{
    if (threadIdx.x < Size)
        __syncthreads();
}

void download(int *host, int *device)
{
    cudaMemcpyAsync(host, device, sizeof *host, cudaMemcpyDeviceToHost);
    ++*host;
}
