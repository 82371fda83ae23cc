#include <cooperative_groups.h>

__global__ void rotate(float *data)
{
    auto grid = cooperative_groups::this_grid();
    float next = data[(grid.thread_rank() + 1) % grid.size()];
    grid.sync();
    data[grid.thread_rank()] = next;
}

void run(float *data, int blocks) { rotate<<<blocks, 256>>>(data); }
