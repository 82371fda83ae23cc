// Times two barrier-heavy kernels, and prints each one's name and its best milliseconds.
#include <cstdio>
#include <cstdlib>

const int threads = 256;

// Two barriers for each load, store and multiply-add.
__global__ void rotate(float *out, int trips)
{
    __shared__ float ring[threads];
    float value = threadIdx.x;
    for (int trip = 0; trip < trips; trip++) {
        ring[threadIdx.x] = value;
        __syncthreads();
        value = value * 0.5f + ring[(threadIdx.x + 1) % threads];
        __syncthreads();
    }
    out[blockIdx.x * threads + threadIdx.x] = value;
}

// The inner loop is not unrolled, so the probes' guess of the next barrier is wrong once on each trip.
__global__ void reduce(float *out, int trips)
{
    __shared__ float part[threads];
    float value = threadIdx.x;
    for (int trip = 0; trip < trips; trip += 5) {
        part[threadIdx.x] = value;
        __syncthreads();
        for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
            if (threadIdx.x < half)
                part[threadIdx.x] += part[threadIdx.x + half];
            __syncthreads();
        }
        value += part[0] * 1e-9f;
        __syncthreads();
    }
    out[blockIdx.x * threads + threadIdx.x] = value;
}

static void time_kernel(const char *name, void (*kernel)(float *, int), float *out, int blocks)
{
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float best = 1e30f, milliseconds = 0;
    for (int round = 0; round < 5; round++) {
        cudaEventRecord(start);
        kernel<<<blocks, threads>>>(out, 2000);
        cudaEventRecord(end);
        if (cudaEventSynchronize(end) != cudaSuccess || cudaGetLastError() != cudaSuccess) {
            std::fprintf(stderr, "%s did not run\n", name);
            std::exit(1);
        }
        cudaEventElapsedTime(&milliseconds, start, end);
        best = milliseconds < best ? milliseconds : best;
    }
    std::printf("%s %f\n", name, best);
}

int main()
{
    int multiprocessors = 0;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    int blocks = multiprocessors * 8;
    float *out;
    cudaMalloc(&out, blocks * threads * sizeof *out);
    time_kernel("rotate", rotate, out, blocks);
    time_kernel("reduce", reduce, out, blocks);
}
