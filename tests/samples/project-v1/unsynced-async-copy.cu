#include <cuda_runtime.h>

__global__ void total(float *sum);

float run(float *device_sum, cudaStream_t stream, cudaEvent_t done)
{
    float *sum;
    cudaMallocHost(&sum, sizeof(float));
    total<<<1, 256, 0, stream>>>(device_sum);
    cudaEventRecord(done, stream);
    cudaMemcpyAsync(sum, device_sum, sizeof(float), cudaMemcpyDeviceToHost, stream);
    cudaEventSynchronize(done);
    float result = *sum;
    cudaFreeHost(sum);
    return result;
}
