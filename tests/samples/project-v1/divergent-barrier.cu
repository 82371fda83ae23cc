__global__ void reverse_tiles(float *data, int n)
{
    __shared__ float tile[256];
    for (int i = threadIdx.x; i < n; i += 256) {
        tile[threadIdx.x] = data[i];
        __syncthreads();
        data[i] = tile[255 - threadIdx.x];
        __syncthreads();
    }
}
