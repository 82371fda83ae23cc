__global__ void normalize(float *data, float *total)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(total, data[i]);
    __syncthreads();
    data[i] /= *total;
}

void run(float *data, float *total, int blocks) { normalize<<<blocks, 256>>>(data, total); }
