// The complex numbers of CUDA's C libraries.
#ifndef __STAND_IN_CUCOMPLEX_H
#define __STAND_IN_CUCOMPLEX_H

#include "vector_types.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define __COMPLEX_FUNCTIONS(type, real, suffix)                                                              \
    type make_##type(real, real), cuConj##suffix(type), cuCadd##suffix(type, type),                          \
        cuCsub##suffix(type, type), cuCmul##suffix(type, type), cuCdiv##suffix(type, type),                  \
        cuCfma##suffix(type, type, type);                                                                    \
    real cuCreal##suffix(type), cuCimag##suffix(type), cuCabs##suffix(type)

#pragma clang force_cuda_host_device begin
__COMPLEX_FUNCTIONS(cuFloatComplex, float, f);
__COMPLEX_FUNCTIONS(cuDoubleComplex, double, );
cuComplex make_cuComplex(float, float);
cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex);
cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex);
#pragma clang force_cuda_host_device end

#endif
