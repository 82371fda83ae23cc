// The values and overloads that host code uses. All of it holds for the real toolkit too.
#include <cuda.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <vector>

static_assert(cudaMemcpyHostToDevice == 1 && cudaMemcpyDeviceToHost == 2 && cudaMemcpyDefault == 4);
static_assert(cudaErrorNotReady == 600 && CUDA_ERROR_NOT_READY == 600);
static_assert(cudaStreamNonBlocking == 1 && CU_STREAM_NON_BLOCKING == 1);
static_assert(cudaStreamCaptureModeRelaxed == 2 && cudaLaunchAttributeCooperative == 2);

__constant__ float table[16];
__global__ void scale(float *values, int count)
{
    values[threadIdx.x] *= table[count];
}

struct Add {
    __host__ __device__ float operator()(thrust::tuple<float, int> both) const
    {
        return thrust::get<0>(both) + thrust::get<1>(both);
    }
};

void use_runtime(std::vector<float> &values, cudaStream_t stream)
{
    float *device, *pinned;
    cudaMalloc(&device, 64);
    cudaMallocHost(&pinned, 64);
    cudaMemcpyToSymbolAsync(table, pinned, sizeof table);
    cudaMemcpyAsync(values.data(), device, 64, cudaMemcpyDeviceToHost);
    cuMemcpyDtoHAsync(pinned, CUdeviceptr(device), 64, stream);
    scale<<<1, 32, 0, stream>>>(device, 1);
    cudaLaunchConfig_t launch = {dim3(1), dim3(32)};
    cudaLaunchKernelEx(&launch, scale, device, 1);
    void *arguments[] = {&device};
    cudaLaunchCooperativeKernel((void *)scale, 1, 32, arguments);
}

float use_thrust(const std::vector<float> &values, cudaStream_t stream)
{
    thrust::device_vector<float> device = values;
    thrust::device_vector<int> keys(device.size(), 1);
    thrust::sort_by_key(thrust::cuda::par_nosync.on(stream), keys.begin(), keys.end(), device.begin());
    auto both = thrust::make_zip_iterator(thrust::make_tuple(device.begin(), keys.begin()));
    auto end = thrust::transform(both, both + keys.size(), device.begin(), Add());
    auto total = thrust::reduce(thrust::device, device.begin(), end, 0.0);
    static_assert(sizeof total == sizeof(double) &&
                  sizeof thrust::reduce(keys.begin(), keys.end()) == sizeof(int));
    thrust::host_vector<float> host = device;
    scale<<<1, 32>>>(thrust::raw_pointer_cast(&device[0]), keys.back());
    return total + host[0] + device[1];
}
