// Memory and semaphores that the runtime shares with other processes and with graphics APIs.
#ifndef __STAND_IN_CUDA_RUNTIME_INTEROP_H
#define __STAND_IN_CUDA_RUNTIME_INTEROP_H

#include "driver_types.h"

typedef struct CUexternalMemory_st *cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st *cudaExternalSemaphore_t;
#define cudaExternalMemoryDedicated 0x1

enum cudaExternalMemoryHandleType {
    cudaExternalMemoryHandleTypeOpaqueFd = 1,
    cudaExternalMemoryHandleTypeOpaqueWin32,
    cudaExternalMemoryHandleTypeOpaqueWin32Kmt,
    cudaExternalMemoryHandleTypeD3D12Heap,
    cudaExternalMemoryHandleTypeD3D12Resource,
    cudaExternalMemoryHandleTypeD3D11Resource,
    cudaExternalMemoryHandleTypeD3D11ResourceKmt,
    cudaExternalMemoryHandleTypeNvSciBuf
};
enum cudaExternalSemaphoreHandleType {
    cudaExternalSemaphoreHandleTypeOpaqueFd = 1,
    cudaExternalSemaphoreHandleTypeOpaqueWin32,
    cudaExternalSemaphoreHandleTypeOpaqueWin32Kmt,
    cudaExternalSemaphoreHandleTypeD3D12Fence,
    cudaExternalSemaphoreHandleTypeD3D11Fence,
    cudaExternalSemaphoreHandleTypeNvSciSync,
    cudaExternalSemaphoreHandleTypeKeyedMutex,
    cudaExternalSemaphoreHandleTypeKeyedMutexKmt,
    cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd
};

union __external_handle {
    int fd;
    struct {
        void *handle;
        const void *name;
    } win32;
    const void *nvSciBufObject, *nvSciSyncObj;
};
struct __semaphore_values {
    struct {
        unsigned long long value;
    } fence;
    struct {
        void *fence;
    } nvSciSync;
    struct {
        unsigned long long key;
        unsigned timeoutMs;
    } keyedMutex;
};
struct cudaExternalMemoryHandleDesc {
    cudaExternalMemoryHandleType type;
    __external_handle handle;
    unsigned long long size;
    unsigned flags;
};
struct cudaExternalMemoryBufferDesc {
    unsigned long long offset, size;
    unsigned flags;
};
struct cudaExternalSemaphoreHandleDesc {
    cudaExternalSemaphoreHandleType type;
    __external_handle handle;
    unsigned flags;
};
struct cudaExternalSemaphoreSignalParams {
    __semaphore_values params;
    unsigned flags;
};
struct cudaExternalSemaphoreWaitParams {
    __semaphore_values params;
    unsigned flags;
};
struct cudaMemPoolPtrExportData {
    unsigned char reserved[64];
};

extern "C" {
cudaError_t cudaImportExternalMemory(cudaExternalMemory_t *, const cudaExternalMemoryHandleDesc *);
cudaError_t cudaExternalMemoryGetMappedBuffer(void **pointer, cudaExternalMemory_t,
                                              const cudaExternalMemoryBufferDesc *);
cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t);
cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t *, const cudaExternalSemaphoreHandleDesc *);
cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t *,
                                              const cudaExternalSemaphoreSignalParams *, unsigned count,
                                              cudaStream_t stream = 0);
cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t *,
                                            const cudaExternalSemaphoreWaitParams *, unsigned count,
                                            cudaStream_t stream = 0);
cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t);
cudaError_t cudaMemPoolExportToShareableHandle(void *handle, cudaMemPool_t, cudaMemAllocationHandleType,
                                               unsigned flags);
cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *, void *handle, cudaMemAllocationHandleType,
                                                 unsigned flags);
cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *, void *pointer);
cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t, cudaMemPoolPtrExportData *);
cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *, cudaMemPool_t, cudaMemLocation *);
}

#endif
