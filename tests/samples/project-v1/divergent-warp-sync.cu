__global__ void total(const float *in, float *sum, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float value = in[i];
        for (int reach = 16; reach > 0; reach /= 2)
            value += __shfl_down_sync(0xffffffff, value, reach);
        if (threadIdx.x % 32 == 0)
            atomicAdd(sum, value);
    }
}
