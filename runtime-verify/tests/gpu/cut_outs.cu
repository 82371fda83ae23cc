// Findings that do not run as their file stands: it needs a header that is absent. Each marked line says what
// the evidence must hold.
#include "absent.h"

#define FIRST_LANES 16
#define PASTE(left, right) left##right

namespace outer
{

enum Mode { SLOW, FAST };

struct Row {
    int length;
    float *values;
    void save(AbsentFile &file) { file.write(values, length); }
    __device__ float first() const { return values[0]; }
};

__device__ float *scale;

__device__ inline int lane_limit()
{
    return FIRST_LANES;
}

template <typename T, Mode mode> __global__ void through_pointers(const Row *rows, T *out)
{
    out[threadIdx.x] = rows[threadIdx.x].first() * scale[1];
#if FIRST_LANES == 16
    if (mode == FAST && threadIdx.x < PASTE(lane, _limit)())
        __syncthreads(); // verdict: ('through_pointers<float, outer::FAST>' was cut out of its file)
#endif
    __syncthreads();
}

template <typename T, int WIDTH> __global__ void never_instantiated(T *out, T value)
{
    if (WIDTH == 48 && threadIdx.x < WIDTH)
        __syncthreads(); // verdict: ('never_instantiated<float, 48>' was cut out of its file and instantiated so)
    __syncthreads();
    out[threadIdx.x] = value;
}

template <typename T, bool is_scaled> __global__ void instantiated_by_lost_code(T *out, const T *scales)
{
    out[threadIdx.x] = is_scaled ? scales[threadIdx.x] : 1;
    if (threadIdx.x < FIRST_LANES)
        __syncthreads(); // verdict: ('instantiated_by_lost_code<float, false>' was cut out of its file
    __syncthreads();
}

template <typename T> void launch_unscaled(T *out)
{
    instantiated_by_lost_code<T, false><<<1, 64>>>(out, nullptr);
}

__global__ void skips_masked_tiles(const float *mask, float *out, int tiles)
{
    __shared__ float tile[64];
    for (int i = 0; i < tiles; i++) {
        tile[threadIdx.x] = mask[i * 64 + threadIdx.x]; // verdict: 'skips_masked_tiles' was cut out of its file
        __syncthreads();
        if (isinf(tile[0]))
            continue;
        out[i * 64 + threadIdx.x] = tile[63 - threadIdx.x];
        __syncthreads();
    }
}

__device__ void never_called(float &sum)
{
    __shared__ float parts[1024];
    parts[threadIdx.x] = sum;
    sum += parts[threadIdx.x ^ 32]; // verdict: and called from a made-up kernel
}

__global__ void needs_the_header(int *out)
{
    if (threadIdx.x < ABSENT_LIMIT)
        __syncthreads(); // verdict: depends on 'ABSENT_LIMIT', which no header in sight declares
    __syncthreads();
    *out = 1;
}

} // namespace outer

void launch(AbsentFile &file, outer::Row *rows, float *out)
{
    outer::through_pointers<float, outer::FAST><<<1, 64>>>(rows, out);
    file.close();
}

struct Job {
    const float *results;
    cudaStream_t stream;
};

float first_result(const Job &job)
{
    float *pinned;
    cudaMallocHost(&pinned, sizeof *pinned);
    cudaMemcpyAsync(pinned, job.results, sizeof *pinned, cudaMemcpyDeviceToHost, job.stream);
    return *pinned; // verdict: ('first_result' was cut out of its file and called with made-up arguments)
}
