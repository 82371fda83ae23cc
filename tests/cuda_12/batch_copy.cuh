// CUDA 13's batch copy, as far as the fixtures use it, for toolkits that lack it. Name this folder with -isystem.
enum cudaMemcpySrcAccessOrder { cudaMemcpySrcAccessOrderStream = 1, cudaMemcpySrcAccessOrderDuringApiCall };
struct cudaMemcpyAttributes {
    cudaMemcpySrcAccessOrder srcAccessOrder;
};
extern "C" cudaError_t cudaMemcpyBatchAsync(void *const *, const void *const *, const size_t *, size_t,
                                            cudaMemcpyAttributes *, size_t *, size_t, cudaStream_t);
