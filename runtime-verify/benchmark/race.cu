// The rotation of barriers.cu without its second barrier, launched once. Prints the launch's milliseconds.
#include <cstdio>

const int threads = 256;

__global__ void rotate(float *out, int trips)
{
    __shared__ float ring[threads];
    float value = threadIdx.x;
    for (int trip = 0; trip < trips; trip++) {
        ring[threadIdx.x] = value;
        __syncthreads();
        value = value * 0.5f + ring[(threadIdx.x + 1) % threads];
    }
    out[blockIdx.x * threads + threadIdx.x] = value;
}

int main()
{
    int multiprocessors = 0;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = multiprocessors * 8;
    float *out, milliseconds = 0;
    cudaMalloc(&out, blocks * threads * sizeof *out);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    // The first launch loads the kernel.
    for (int trips : {0, 2000}) {
        cudaEventRecord(start);
        rotate<<<blocks, threads>>>(out, trips);
        cudaEventRecord(end);
    }
    if (cudaEventSynchronize(end) != cudaSuccess)
        return 1;
    cudaEventElapsedTime(&milliseconds, start, end);
    std::printf("%f\n", milliseconds);
}
