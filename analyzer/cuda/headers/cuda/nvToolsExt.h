// NVTX's ranges, marks and names.
#ifndef __STAND_IN_NVTOOLSEXT_H
#define __STAND_IN_NVTOOLSEXT_H

#include "cuda_runtime.h"

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE sizeof(nvtxEventAttributes_t)
#define NVTX3_FUNC_RANGE()

typedef uint64_t nvtxRangeId_t;
enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum nvtxMessageType_t { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };
struct nvtxEventAttributes_t {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t messageType;
    union {
        const char *ascii;
    } message;
};

extern "C" {
int nvtxRangePushA(const char *);
int nvtxRangePushEx(const nvtxEventAttributes_t *);
int nvtxRangePop();
nvtxRangeId_t nvtxRangeStartA(const char *);
void nvtxRangeEnd(nvtxRangeId_t);
void nvtxMarkA(const char *);
void nvtxNameOsThreadA(uint32_t, const char *);
void nvtxNameCudaStreamA(cudaStream_t, const char *);
void nvtxNameCudaEventA(cudaEvent_t, const char *);
void nvtxNameCudaDeviceA(int, const char *);
}
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA

namespace nvtx3 {
struct scoped_range {
    template <class... _Attributes> explicit scoped_range(const _Attributes &...);
};
} // namespace nvtx3

#endif
