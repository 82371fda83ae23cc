__global__ void block_sums(const float *in, float *sums, int n)
{
    __shared__ float slots[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i >= n)
        return;
    slots[threadIdx.x] = in[i];
    __syncthreads();
    if (threadIdx.x == 0)
        for (int k = 0; k < 256; k++)
            sums[blockIdx.x] += slots[k];
}
