// Calls for the sync debug mode, with static cudart. It must report the lines marked "waits" and no others.
// With SCOPED, the program sets the mode itself; with RIVAL, it first takes CUPTI as a profiler would.
#include <cstdio>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <vector>
#ifdef SCOPED
#include <tpverify.h>
#endif
#ifdef RIVAL
#include <cupti.h>

static void CUPTIAPI ignore_call(void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *)
{
}
#endif

int main()
{
#ifdef RIVAL
    CUpti_SubscriberHandle rival;
    cuptiSubscribe(&rival, ignore_call, nullptr);
#endif
    const size_t large = 16 << 20;
    std::vector<char> pageable(large);
    char *device, *pinned, *pooled;
    cudaStream_t stream;
    cudaEvent_t event;
    cudaStreamCreate(&stream);
#ifdef SCOPED
    cudaDeviceSynchronize();
    if (const char *problem = tpv_set_sync_debug_mode(TPV_SYNC_DEBUG_WARN))
        return std::puts(problem), 3;
#endif
    cudaEventCreate(&event);
    cudaMalloc(&device, large);
    cudaMallocHost(&pinned, large);
    cudaArray_t array;
    cudaMipmappedArray_t levels;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&array, &format, 64, 64);
    cudaMallocMipmappedArray(&levels, &format, make_cudaExtent(64, 64, 0), 2);
    cudaMemset(device, 0, large);
    cudaMemcpy(device + 64, device, 64, cudaMemcpyDeviceToDevice);
    cudaMemcpyAsync(pinned, device, 64, cudaMemcpyDeviceToHost, stream);
    cudaMemcpyAsync(device, pageable.data(), 64, cudaMemcpyHostToDevice, stream);
    cudaMallocAsync(&pooled, 64, stream);
    cudaFreeAsync(pooled, stream);
    cudaFree(nullptr);
    cudaEventRecord(event, stream);
    cudaEventQuery(event);
    for (int i = 0; i < 5; i++)
        cudaMemcpy(pinned, device, 64, cudaMemcpyDeviceToHost);                           // waits
    cudaMemcpyAsync(pageable.data(), device, 64, cudaMemcpyDefault, stream);              // waits
    cudaMemcpyAsync(device, pageable.data(), large, cudaMemcpyHostToDevice, stream);      // waits
    cudaMemcpy2DAsync(pageable.data(), 64, device, 64, 8, 8, cudaMemcpyDefault, stream);  // waits
    cudaMemset(pinned, 0, 64);                                                            // waits
    thrust::reduce(thrust::cuda::par.on(stream), (int *)device, (int *)device + 1024, 0); // waits
    cudaEventSynchronize(event);                                                          // waits
    cudaStreamSynchronize(stream);                                                        // waits
    cudaDeviceSynchronize();                                                              // waits
    cudaFreeArray(array); // waits
    cudaFreeMipmappedArray(levels); // waits
    cudaDeviceSetLimit(cudaLimitStackSize, 4096); // waits
    cudaFreeHost(pinned);                                                                 // waits
    cudaFree(device);                                                                     // waits
#ifdef SCOPED
    tpv_set_sync_debug_mode(TPV_SYNC_DEBUG_DEFAULT);
    cudaDeviceSynchronize();
#endif
    std::puts("ended");
}
