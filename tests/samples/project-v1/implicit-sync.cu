#include <cuda_runtime.h>

__global__ void scale(float *chunk);

void scale_all(float *device, float *pinned, int chunks, cudaStream_t streams[2])
{
    for (int i = 0; i < chunks; i++) {
        scale<<<1, 256, 0, streams[i % 2]>>>(device + i * 256);
        cudaMemcpy(pinned + i * 256, device + i * 256, 1024, cudaMemcpyDeviceToHost);
    }
}
