// The short vector types, dim3, and the variables that place a thread in its grid.
#ifndef __STAND_IN_VECTOR_TYPES_H
#define __STAND_IN_VECTOR_TYPES_H

#include "host_defines.h"

#define __VECTOR_OF_FOUR(name, type, alignment)                                                              \
    struct __align__(alignment) name {                                                                       \
        type x, y, z, w;                                                                                     \
    };                                                                                                       \
    __host__ __device__ name make_##name(type x, type y, type z, type w)
#define __VECTOR_TYPES(name, type)                                                                           \
    struct name##1 {                                                                                         \
        type x;                                                                                              \
    };                                                                                                       \
    struct __align__(2 * sizeof(type)) name##2 {                                                             \
        type x, y;                                                                                           \
    };                                                                                                       \
    struct name##3 {                                                                                         \
        type x, y, z;                                                                                        \
    };                                                                                                       \
    __host__ __device__ name##1 make_##name##1(type x);                                                      \
    __host__ __device__ name##2 make_##name##2(type x, type y);                                              \
    __host__ __device__ name##3 make_##name##3(type x, type y, type z);                                      \
    __VECTOR_OF_FOUR(name##4, type, sizeof(type) < 4 ? 4 * sizeof(type) : 16)

__VECTOR_TYPES(char, signed char);
__VECTOR_TYPES(uchar, unsigned char);
__VECTOR_TYPES(short, short);
__VECTOR_TYPES(ushort, unsigned short);
__VECTOR_TYPES(int, int);
__VECTOR_TYPES(uint, unsigned);
__VECTOR_TYPES(long, long);
__VECTOR_TYPES(ulong, unsigned long);
__VECTOR_TYPES(longlong, long long);
__VECTOR_TYPES(ulonglong, unsigned long long);
__VECTOR_TYPES(float, float);
__VECTOR_TYPES(double, double);
__VECTOR_OF_FOUR(double4_16a, double, 16);
__VECTOR_OF_FOUR(double4_32a, double, 32);
__VECTOR_OF_FOUR(longlong4_16a, long long, 16);
__VECTOR_OF_FOUR(longlong4_32a, long long, 32);
__VECTOR_OF_FOUR(ulonglong4_16a, unsigned long long, 16);
__VECTOR_OF_FOUR(ulonglong4_32a, unsigned long long, 32);

struct dim3 {
    unsigned x, y, z;
    __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1)
        : x(vx), y(vy), z(vz) {}
    __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
};

extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;
__device__ const int warpSize = 32;

#endif
