// PyTorch's CUDA streams, events, guards and generators.
#ifndef __STAND_IN_ATEN_CUDA_H
#define __STAND_IN_ATEN_CUDA_H

#include <cuda.h>

#include "aten_tensor.h"

// The real header brings cuBLAS with it, but a toolkit may be installed without that library.
#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#endif
struct cublasContext;

namespace c10 {
namespace cuda {
class CUDAStream {
    int64_t __id[2];

  public:
    operator cudaStream_t() const;
    cudaStream_t stream() const;
    void synchronize() const;
    bool query() const;
    Device device() const;
    DeviceIndex device_index() const;
    int64_t id() const;
    bool operator==(const CUDAStream &) const;
    bool operator!=(const CUDAStream &) const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1);
CUDAStream getDefaultCUDAStream(DeviceIndex = -1);
CUDAStream getStreamFromPool(bool high_priority = false, DeviceIndex = -1);
CUDAStream getStreamFromExternal(cudaStream_t, DeviceIndex);
void setCurrentCUDAStream(CUDAStream);
DeviceIndex current_device(), device_count();
void set_device(DeviceIndex);
void device_synchronize();
void stream_synchronize(cudaStream_t);
void memcpy_and_sync(void *to, const void *from, int64_t bytes, cudaMemcpyKind, cudaStream_t);
enum class CaptureStatus { None, Active, Invalidated };
CaptureStatus currentStreamCaptureStatusMayInitCtx();

struct CUDAGuard {
    explicit CUDAGuard(DeviceIndex);
    explicit CUDAGuard(Device);
    void set_device(Device);
    void set_index(DeviceIndex);
};
struct OptionalCUDAGuard {
    OptionalCUDAGuard();
    explicit OptionalCUDAGuard(optional<Device>);
    explicit OptionalCUDAGuard(optional<DeviceIndex>);
    void set_device(Device);
    void set_index(DeviceIndex);
};
class CUDAStreamGuard {
    int64_t __original[2];

  public:
    explicit CUDAStreamGuard(CUDAStream);
    ~CUDAStreamGuard();
    void reset_stream(CUDAStream);
};
struct CUDAStreamCaptureModeGuard {
    CUDAStreamCaptureModeGuard(cudaStreamCaptureMode);
    ~CUDAStreamCaptureModeGuard();
};
namespace CUDACachingAllocator {
void *raw_alloc(size_t);
void raw_delete(void *);
void emptyCache();
} // namespace CUDACachingAllocator
} // namespace cuda
} // namespace c10

namespace at {
struct PhiloxCudaState {
    union Payload {
        uint64_t val;
        int64_t *ptr;
    } seed_, offset_;
    uint32_t offset_intragraph_;
    bool captured_;
};
struct Generator {
    std::mutex &mutex();
    template <class _Tp> _Tp *get() const;
};
struct CUDAGeneratorImpl {
    std::mutex mutex_;
    PhiloxCudaState philox_cuda_state(uint64_t increment);
    std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t increment);
    uint64_t current_seed() const;
};
template <class _Tp> _Tp *get_generator_or_default(const optional<Generator> &, const Generator &);
template <class _Tp> _Tp *check_generator(optional<Generator>);

namespace cuda {
using namespace c10::cuda;
struct CUDAEvent {
    CUDAEvent(unsigned flags = cudaEventDisableTiming);
    operator cudaEvent_t() const;
    cudaEvent_t event() const;
    void record();
    void record(const CUDAStream &);
    void block(const CUDAStream &);
    void synchronize() const;
    bool query() const;
    float elapsed_time(const CUDAEvent &) const;
};
cudaDeviceProp *getCurrentDeviceProperties();
cudaDeviceProp *getDeviceProperties(DeviceIndex);
int warp_size();
int64_t getNumGPUs();
bool is_available();
CaptureStatus currentStreamCaptureStatus();
cublasContext *getCurrentCUDABlasHandle();
namespace detail {
const Generator &getDefaultCUDAGenerator(DeviceIndex = -1);
bool canUse32BitIndexMath(const Tensor &);
} // namespace detail
namespace philox {
__host__ __device__ std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState);
}
} // namespace cuda
} // namespace at

#endif
