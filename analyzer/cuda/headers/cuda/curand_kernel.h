// cuRAND's generators for device code.
#ifndef __STAND_IN_CURAND_KERNEL_H
#define __STAND_IN_CURAND_KERNEL_H

#include "curand.h"

#define __RANDOM_STATE(name, words)                                                                          \
    typedef struct name {                                                                                    \
        unsigned __words[words];                                                                             \
    } name##_t
__RANDOM_STATE(curandStateXORWOW, 12);
__RANDOM_STATE(curandStatePhilox4_32_10, 16);
__RANDOM_STATE(curandStateMRG32k3a, 12);
__RANDOM_STATE(curandStateSobol32, 35);
__RANDOM_STATE(curandStateSobol64, 134);
typedef curandStateXORWOW curandState, curandState_t;

template <class _State> __device__ void curand_init(unsigned long long seed, unsigned long long sequence,
                                                    unsigned long long offset, _State *);
template <class _Direction, class _State>
__device__ void curand_init(_Direction *directions, unsigned long long offset, _State *);
template <class _State> __device__ void skipahead(unsigned long long count, _State *);
template <class _State> __device__ unsigned curand_poisson(_State *, double mean);
template <class _State> __device__ float curand_log_normal(_State *, float mean, float deviation);

#define __RANDOM_DRAW(result, name) template <class _State> __device__ result name(_State *)
__RANDOM_DRAW(unsigned, curand);
__RANDOM_DRAW(uint4, curand4);
__RANDOM_DRAW(float, curand_uniform);
__RANDOM_DRAW(float4, curand_uniform4);
__RANDOM_DRAW(double, curand_uniform_double);
__RANDOM_DRAW(double2, curand_uniform2_double);
__RANDOM_DRAW(float, curand_normal);
__RANDOM_DRAW(float2, curand_normal2);
__RANDOM_DRAW(float4, curand_normal4);
__RANDOM_DRAW(double, curand_normal_double);
__RANDOM_DRAW(double2, curand_normal2_double);

#endif
