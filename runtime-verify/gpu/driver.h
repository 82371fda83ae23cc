// The CUDA driver, loaded at run time so that everything starts on a machine without one.
#ifndef TPVERIFY_GPU_DRIVER_H
#define TPVERIFY_GPU_DRIVER_H

#include <cuda.h>

// clang-format off
#define DRIVER_CALLS(CALL) \
    CALL(cuCtxGetCurrent) CALL(cuCtxSetCurrent) CALL(cuCtxSynchronize) CALL(cuDeviceGet) \
    CALL(cuDeviceGetAttribute) CALL(cuDevicePrimaryCtxRetain) CALL(cuEventCreate) CALL(cuEventDestroy) \
    CALL(cuEventQuery) CALL(cuEventRecord) CALL(cuFuncGetAttribute) CALL(cuFuncGetModule) \
    CALL(cuFuncSetAttribute) CALL(cuGetErrorString) CALL(cuInit) CALL(cuKernelGetFunction) \
    CALL(cuLaunchCooperativeKernel) CALL(cuLaunchKernel) CALL(cuMemAlloc) \
    CALL(cuMemGetInfo) \
    CALL(cuMemHostAlloc) CALL(cuMemcpyDtoD) CALL(cuMemcpyDtoH) CALL(cuMemcpyDtoHAsync) CALL(cuMemcpyHtoD) \
    CALL(cuMemcpyHtoDAsync) CALL(cuModuleGetFunction) CALL(cuModuleGetGlobal) CALL(cuModuleLoadData) \
    CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor) CALL(cuPointerGetAttributes) CALL(cuStreamCreate) \
    CALL(cuStreamGetFlags) CALL(cuStreamIsCapturing) CALL(cuStreamQuery) CALL(cuStreamSynchronize) \
    CALL(cuThreadExchangeStreamCaptureMode)
// clang-format on

// cuda.h renames some calls to their current versions, and so renames these members too.
#define DRIVER_MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
typedef struct {
    DRIVER_CALLS(DRIVER_MEMBER)
    // NULL before CUDA 12.4.
    CUresult (*function_parameter)(CUfunction function, size_t index, size_t *offset, size_t *size);
    CUresult (*kernel_parameter)(CUkernel kernel, size_t index, size_t *offset, size_t *size);
} Driver;

// Returns NULL, or why there is no usable driver.
const char *driver_load(Driver *driver);

// 0 past the last parameter, or if the driver cannot tell.
size_t driver_parameter_size(const Driver *driver, void *kernel, size_t index);

const char *driver_error(const Driver *driver, CUresult result);

#endif
