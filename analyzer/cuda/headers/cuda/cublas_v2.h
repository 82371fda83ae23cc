// cuBLAS. Calls keep their plain names, without the _v2 that the real header adds by macro.
#ifndef __STAND_IN_CUBLAS_V2_H
#define __STAND_IN_CUBLAS_V2_H

#include "cuComplex.h"
#include "cuda_bf16.h"

#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VERSION 130000

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;
typedef enum {
    CUBLAS_STATUS_SUCCESS,
    CUBLAS_STATUS_NOT_INITIALIZED,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR,
    CUBLAS_STATUS_NOT_SUPPORTED,
    CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_ALGO0,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP,
    CUBLAS_GEMM_ALGO15_TENSOR_OP = 115
} cublasGemmAlgo_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

#define __BLAS(name, ...) cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__)
// A strided vector or a matrix with its leading dimension.
#define __READ(type) const type *, int
#define __WRITTEN(type) type *, int
#define __PRODUCT_SHAPE cublasOperation_t, cublasOperation_t, int rows, int columns, int depth
#define __TRIANGLE                                                                                           \
    cublasSideMode_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, int rows, int columns

#define __BLAS_PRODUCTS(letter, type)                                                                        \
    __BLAS(letter##gemm, __PRODUCT_SHAPE, const type *alpha, __READ(type), __READ(type), const type *beta,   \
           __WRITTEN(type));                                                                                 \
    __BLAS(letter##gemmBatched, __PRODUCT_SHAPE, const type *alpha, __READ(type *const),                     \
           __READ(type *const), const type *beta, __WRITTEN(type *const), int count);                        \
    __BLAS(letter##gemmStridedBatched, __PRODUCT_SHAPE, const type *alpha, __READ(type), long long,          \
           __READ(type), long long, const type *beta, __WRITTEN(type), long long, int count)
#define __BLAS_ROUTINES(letter, type)                                                                        \
    __BLAS_PRODUCTS(letter, type);                                                                           \
    __BLAS(letter##axpy, int count, const type *alpha, __READ(type), __WRITTEN(type));                       \
    __BLAS(letter##scal, int count, const type *alpha, __WRITTEN(type));                                     \
    __BLAS(letter##copy, int count, __READ(type), __WRITTEN(type));                                          \
    __BLAS(letter##swap, int count, __WRITTEN(type), __WRITTEN(type));                                       \
    __BLAS(letter##gemv, cublasOperation_t, int rows, int columns, const type *alpha, __READ(type),          \
           __READ(type), const type *beta, __WRITTEN(type));                                                 \
    __BLAS(letter##geam, cublasOperation_t, cublasOperation_t, int rows, int columns, const type *alpha,     \
           __READ(type), const type *beta, __READ(type), __WRITTEN(type));                                   \
    __BLAS(letter##syrk, cublasFillMode_t, cublasOperation_t, int rows, int depth, const type *alpha,        \
           __READ(type), const type *beta, __WRITTEN(type));                                                 \
    __BLAS(letter##trsm, __TRIANGLE, const type *alpha, __READ(type), __WRITTEN(type));                      \
    __BLAS(letter##trsmBatched, __TRIANGLE, const type *alpha, __READ(type *const), __WRITTEN(type *const),  \
           int count);                                                                                       \
    __BLAS(letter##getrfBatched, int rows, __WRITTEN(type *const), int *pivots, int *status, int count);     \
    __BLAS(letter##getriBatched, int rows, __READ(type *const), const int *pivots, __WRITTEN(type *const),   \
           int *status, int count)
#define __BLAS_NORMS(letters, letter, type, real)                                                            \
    __BLAS(letters##nrm2, int count, __READ(type), real *result);                                            \
    __BLAS(letters##asum, int count, __READ(type), real *result);                                            \
    __BLAS(I##letter##amax, int count, __READ(type), int *result);                                           \
    __BLAS(I##letter##amin, int count, __READ(type), int *result)
#define __BLAS_DOT(name, type) __BLAS(name, int count, __READ(type), __READ(type), type *result)
#define __BLAS_REAL(letter, type)                                                                            \
    __BLAS_DOT(letter##dot, type);                                                                           \
    __BLAS(letter##ger, int rows, int columns, const type *alpha, __READ(type), __READ(type),                \
           __WRITTEN(type));                                                                                 \
    __BLAS(letter##rotg, type *, type *, type *cosine, type *sine);                                          \
    __BLAS(letter##rotmg, type *, type *, type *, const type *, type *result)

extern "C" {
cublasStatus_t cublasCreate(cublasHandle_t *);
cublasStatus_t cublasDestroy(cublasHandle_t);
const char *cublasGetStatusString(cublasStatus_t);
const char *cublasGetStatusName(cublasStatus_t);
__BLAS(GetVersion, int *);
__BLAS(SetStream, cudaStream_t);
__BLAS(GetStream, cudaStream_t *);
__BLAS(SetPointerMode, cublasPointerMode_t);
__BLAS(GetPointerMode, cublasPointerMode_t *);
__BLAS(SetMathMode, cublasMath_t);
__BLAS(GetMathMode, cublasMath_t *);
__BLAS(SetWorkspace, void *, size_t);

#define __BLAS_TRANSFER(name, ...)                                                                           \
    cublasStatus_t cublas##name(__VA_ARGS__, int element_size, __READ(void), __WRITTEN(void));               \
    cublasStatus_t cublas##name##Async(__VA_ARGS__, int element_size, __READ(void), __WRITTEN(void),         \
                                       cudaStream_t)
__BLAS_TRANSFER(SetVector, int count);
__BLAS_TRANSFER(GetVector, int count);
__BLAS_TRANSFER(SetMatrix, int rows, int columns);
__BLAS_TRANSFER(GetMatrix, int rows, int columns);

__BLAS_ROUTINES(S, float);
__BLAS_ROUTINES(D, double);
__BLAS_ROUTINES(C, cuComplex);
__BLAS_ROUTINES(Z, cuDoubleComplex);
__BLAS_PRODUCTS(H, __half);
__BLAS_REAL(S, float);
__BLAS_REAL(D, double);
__BLAS_NORMS(S, s, float, float);
__BLAS_NORMS(D, d, double, double);
__BLAS_NORMS(Sc, c, cuComplex, float);
__BLAS_NORMS(Dz, z, cuDoubleComplex, double);
__BLAS_DOT(Cdotu, cuComplex);
__BLAS_DOT(Cdotc, cuComplex);
__BLAS_DOT(Zdotu, cuDoubleComplex);
__BLAS_DOT(Zdotc, cuDoubleComplex);

// The Ex routines name each operand's type. The compute type is an int, as it comes from either of two
// enumerations.
#define __READ_ANY const void *, cudaDataType, int
__BLAS(DotEx, int count, __READ_ANY, __READ_ANY, void *result, cudaDataType, cudaDataType);
__BLAS(Nrm2Ex, int count, __READ_ANY, void *result, cudaDataType, cudaDataType);
__BLAS(SgemmEx, __PRODUCT_SHAPE, const float *alpha, __READ_ANY, __READ_ANY, const float *beta, void *,
       cudaDataType, int);
__BLAS(GemmEx, __PRODUCT_SHAPE, const void *alpha, __READ_ANY, __READ_ANY, const void *beta, void *,
       cudaDataType, int, int compute_type, cublasGemmAlgo_t);
__BLAS(GemmBatchedEx, __PRODUCT_SHAPE, const void *alpha, const void *const *, cudaDataType, int,
       const void *const *, cudaDataType, int, const void *beta, void *const *, cudaDataType, int, int count,
       int compute_type, cublasGemmAlgo_t);
__BLAS(GemmStridedBatchedEx, __PRODUCT_SHAPE, const void *alpha, __READ_ANY, long long, __READ_ANY, long long,
       const void *beta, void *, cudaDataType, int, long long, int count, int compute_type, cublasGemmAlgo_t);
}

#endif
