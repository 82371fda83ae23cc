// What nvcc gives every file without an include: the runtime, the device functions and part of libc.
#ifndef __STAND_IN_CUDA_RUNTIME_H
#define __STAND_IN_CUDA_RUNTIME_H

// Projects test this macro to learn whether the runtime is in scope.
#define __CUDA_RUNTIME_H__

#include <libc_math.h>
#include <libc_stdio.h>
#include <libc_stdlib.h>
#include <std_limits.h>
#include <std_utility.h>
#include <assert.h>

#include "cuda_runtime_api.h"
#include "cuda_runtime_graphs.h"
#include "cuda_runtime_interop.h"
#include "cuda_runtime_textures.h"
#include "device_functions.h"
#include "math_functions.h"

// The runtime's C++ overloads, which take typed pointers, symbols and kernels.
#pragma clang force_cuda_host_device begin
template <class _Tp> cudaError_t cudaMalloc(_Tp **pointer, size_t size);
template <class _Tp> cudaError_t cudaMallocPitch(_Tp **pointer, size_t *pitch, size_t width, size_t height);
template <class _Tp>
cudaError_t cudaMallocManaged(_Tp **pointer, size_t size, unsigned flags = cudaMemAttachGlobal);
cudaError_t cudaMallocHost(void **pointer, size_t size, unsigned flags);
template <class _Tp> cudaError_t cudaMallocHost(_Tp **pointer, size_t size, unsigned flags = 0);
template <class _Tp> cudaError_t cudaHostAlloc(_Tp **pointer, size_t size, unsigned flags);
template <class _Tp> cudaError_t cudaHostGetDevicePointer(_Tp **device, void *host, unsigned flags);
template <class _Tp> cudaError_t cudaMallocAsync(_Tp **pointer, size_t size, cudaStream_t stream);
template <class _Tp>
cudaError_t cudaMallocAsync(_Tp **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream);
template <class _Tp>
cudaError_t cudaMallocFromPoolAsync(_Tp **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream);
cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags);

template <class _Tp> cudaError_t cudaMemcpyToSymbol(const _Tp &symbol, const void *from, size_t size,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice);
template <class _Tp>
cudaError_t cudaMemcpyToSymbolAsync(const _Tp &symbol, const void *from, size_t size, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0);
template <class _Tp> cudaError_t cudaMemcpyFromSymbol(void *to, const _Tp &symbol, size_t size,
                                                      size_t offset = 0,
                                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost);
template <class _Tp>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const _Tp &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0);
template <class _Tp> cudaError_t cudaGetSymbolAddress(void **address, const _Tp &symbol);
template <class _Tp> cudaError_t cudaGetSymbolSize(size_t *size, const _Tp &symbol);
template <class _To, class _From>
cudaError_t cudaMemcpyBatchAsync(_To *const *to, _From *const *from, const size_t *sizes, size_t count,
                                 cudaMemcpyAttributes *attributes, size_t *indices, size_t attribute_count,
                                 cudaStream_t stream);
template <class _To, class _From>
cudaError_t cudaMemcpyBatchAsync(_To *const *to, _From *const *from, const size_t *sizes, size_t count,
                                 cudaMemcpyAttributes attributes, cudaStream_t stream);

// CUDA 13 changed these signatures; both forms are accepted.
cudaError_t cudaMemcpyBatchAsync(void **to, void **from, size_t *sizes, size_t count,
                                 cudaMemcpyAttributes *attributes, size_t *indices, size_t attribute_count,
                                 size_t *failed, cudaStream_t stream);
cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device, cudaStream_t stream = 0);
cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice, int device);

template <class _Kernel> cudaError_t cudaLaunchKernel(_Kernel *kernel, dim3 grid, dim3 block,
                                                      void **arguments, size_t shared = 0,
                                                      cudaStream_t stream = 0);
template <class _Kernel> cudaError_t cudaLaunchCooperativeKernel(_Kernel *kernel, dim3 grid, dim3 block,
                                                                 void **arguments, size_t shared = 0,
                                                                 cudaStream_t stream = 0);
template <class... _Parameters, class... _Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(_Parameters...),
                               _Arguments &&...arguments);
template <class _Kernel>
cudaError_t cudaFuncSetAttribute(_Kernel *kernel, cudaFuncAttribute attribute, int value);
template <class _Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, _Kernel *kernel);
template <class _Kernel> cudaError_t cudaFuncSetCacheConfig(_Kernel *kernel, cudaFuncCache config);
template <class _Kernel> cudaError_t cudaFuncSetSharedMemConfig(_Kernel *kernel, cudaSharedMemConfig config);
template <class _Kernel> cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, _Kernel kernel, int block_size, size_t shared);
template <class _Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, _Kernel kernel,
                                                                   int block_size, size_t shared,
                                                                   unsigned flags);
template <class _Kernel> cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size,
                                                                        _Kernel kernel, size_t shared = 0,
                                                                        int block_limit = 0);
template <class _Function, class _Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid_size, int *block_size, _Kernel kernel,
                                                           _Function shared, int block_limit = 0);
template <class _Kernel> cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, _Kernel kernel,
                                                                               int blocks, int block_size);
template <class _Kernel>
cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, _Kernel *kernel, const cudaLaunchConfig_t *config);
template <class _Kernel> cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, _Kernel *kernel,
                                                                          const cudaLaunchConfig_t *config);
#pragma clang force_cuda_host_device end

#endif
