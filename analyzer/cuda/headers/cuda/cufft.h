// cuFFT's plans and transforms.
#ifndef __STAND_IN_CUFFT_H
#define __STAND_IN_CUFFT_H

#include "cuComplex.h"
#include "cuda_runtime.h"

#define _CUFFT_H_
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef enum cufftResult_t {
    CUFFT_SUCCESS,
    CUFFT_INVALID_PLAN,
    CUFFT_ALLOC_FAILED,
    CUFFT_INVALID_TYPE,
    CUFFT_INVALID_VALUE,
    CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED,
    CUFFT_SETUP_FAILED,
    CUFFT_INVALID_SIZE,
    CUFFT_UNALIGNED_DATA,
    CUFFT_INCOMPLETE_PARAMETER_LIST,
    CUFFT_INVALID_DEVICE,
    CUFFT_PARSE_ERROR,
    CUFFT_NO_WORKSPACE,
    CUFFT_NOT_IMPLEMENTED,
    CUFFT_LICENSE_ERROR,
    CUFFT_NOT_SUPPORTED,
    CUFFT_MISSING_DEPENDENCY,
    CUFFT_NVRTC_FAILURE,
    CUFFT_NVJITLINK_FAILURE,
    CUFFT_NVSHMEM_FAILURE
} cufftResult;
typedef enum cufftType_t {
    CUFFT_C2C = 0x29,
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_Z2Z = 0x69,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c
} cufftType;

extern "C" {
cufftResult cufftCreate(cufftHandle *);
cufftResult cufftDestroy(cufftHandle);
cufftResult cufftSetStream(cufftHandle, cudaStream_t);
cufftResult cufftPlan1d(cufftHandle *, int x, cufftType, int batch);
cufftResult cufftPlan2d(cufftHandle *, int x, int y, cufftType);
cufftResult cufftPlan3d(cufftHandle *, int x, int y, int z, cufftType);
cufftResult cufftPlanMany(cufftHandle *, int rank, int *sizes, int *in_sizes, int in_stride, int in_distance,
                          int *out_sizes, int out_stride, int out_distance, cufftType, int batch);
cufftResult cufftMakePlan1d(cufftHandle, int x, cufftType, int batch, size_t *workspace);
cufftResult cufftMakePlan2d(cufftHandle, int x, int y, cufftType, size_t *workspace);
cufftResult cufftXtMakePlanMany(cufftHandle, int rank, long long *sizes, long long *in_sizes,
                                long long in_stride, long long in_distance, cudaDataType,
                                long long *out_sizes, long long out_stride, long long out_distance,
                                cudaDataType, long long batch, size_t *workspace, cudaDataType);
cufftResult cufftExecC2C(cufftHandle, cufftComplex *from, cufftComplex *to, int direction);
cufftResult cufftExecR2C(cufftHandle, cufftReal *from, cufftComplex *to);
cufftResult cufftExecC2R(cufftHandle, cufftComplex *from, cufftReal *to);
cufftResult cufftExecZ2Z(cufftHandle, cufftDoubleComplex *from, cufftDoubleComplex *to, int direction);
cufftResult cufftExecD2Z(cufftHandle, cufftDoubleReal *from, cufftDoubleComplex *to);
cufftResult cufftExecZ2D(cufftHandle, cufftDoubleComplex *from, cufftDoubleReal *to);
}

#endif
