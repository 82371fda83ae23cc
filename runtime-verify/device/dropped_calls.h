// Force-included when tpverify compiles: restores calls that the installed toolkit has dropped, so that older
// code builds unchanged.
#if defined(__CUDACC__) && CUDART_VERSION >= 13000

#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig

static inline cudaMemLocation tpv_location_of(int device)
{
    cudaMemLocation location = {};
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}

static inline cudaError_t cudaMemAdvise(const void *memory, size_t size, cudaMemoryAdvise advice, int device)
{
    return cudaMemAdvise(memory, size, advice, tpv_location_of(device));
}

static inline cudaError_t cudaMemPrefetchAsync(const void *memory, size_t size, int device,
                                               cudaStream_t stream = 0)
{
    return cudaMemPrefetchAsync(memory, size, tpv_location_of(device), 0, stream);
}

#endif
