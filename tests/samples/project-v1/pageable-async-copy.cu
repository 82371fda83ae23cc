#include <cuda_runtime.h>
#include <vector>

void upload_ramp(float *device, int n, cudaStream_t stream)
{
    std::vector<float> ramp(n);
    for (int i = 0; i < n; i++)
        ramp[i] = i;
    cudaMemcpyAsync(device, ramp.data(), n * sizeof(float), cudaMemcpyHostToDevice, stream);
}
