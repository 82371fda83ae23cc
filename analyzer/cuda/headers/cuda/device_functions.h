// Barriers, fences, warp operations, atomics, cached loads and integer intrinsics.
#ifndef __STAND_IN_DEVICE_FUNCTIONS_H
#define __STAND_IN_DEVICE_FUNCTIONS_H

#include <libc_types.h>

#include "vector_types.h"

// Clang has __syncthreads built in.
__device__ int __syncthreads_count(int predicate);
__device__ int __syncthreads_and(int predicate);
__device__ int __syncthreads_or(int predicate);
__device__ void __barrier_sync(unsigned id);
__device__ void __barrier_sync_count(unsigned id, unsigned count);
__device__ void __syncwarp(unsigned mask = 0xffffffff);
__device__ void __threadfence();
__device__ void __threadfence_block();
__device__ void __threadfence_system();
__device__ void __threadfence_cluster();
__device__ void __cluster_barrier_arrive();
__device__ void __cluster_barrier_arrive_relaxed();
__device__ void __cluster_barrier_wait();
__device__ void cudaGridDependencySynchronize();
__device__ void cudaTriggerProgrammaticLaunchCompletion();
__device__ __attribute__((noreturn)) void __trap();
__device__ void __brkpt();
__device__ void __nanosleep(unsigned);
__device__ void __prof_trigger(int);
__device__ long long clock64();

__device__ unsigned __activemask();
__device__ unsigned __ballot_sync(unsigned mask, int predicate);
__device__ int __all_sync(unsigned mask, int predicate);
__device__ int __any_sync(unsigned mask, int predicate);
__device__ int __uni_sync(unsigned mask, int predicate);
__device__ unsigned __ballot(int predicate);
__device__ int __all(int predicate);
__device__ int __any(int predicate);

// The shuffles with a mask, and those of CUDA 8 without.
#define __SHUFFLES(type)                                                                                     \
    __device__ type __shfl_sync(unsigned mask, type value, int lane, int width = 32);                        \
    __device__ type __shfl_up_sync(unsigned mask, type value, unsigned delta, int width = 32);               \
    __device__ type __shfl_down_sync(unsigned mask, type value, unsigned delta, int width = 32);             \
    __device__ type __shfl_xor_sync(unsigned mask, type value, int lane_mask, int width = 32);               \
    __device__ type __shfl(type value, int lane, int width = 32);                                            \
    __device__ type __shfl_up(type value, unsigned delta, int width = 32);                                   \
    __device__ type __shfl_down(type value, unsigned delta, int width = 32);                                 \
    __device__ type __shfl_xor(type value, int lane_mask, int width = 32)
__SHUFFLES(int);
__SHUFFLES(unsigned);
__SHUFFLES(long);
__SHUFFLES(unsigned long);
__SHUFFLES(long long);
__SHUFFLES(unsigned long long);
__SHUFFLES(float);
__SHUFFLES(double);
template <class _Tp> __device__ unsigned __match_any_sync(unsigned mask, _Tp value);
template <class _Tp> __device__ unsigned __match_all_sync(unsigned mask, _Tp value, int *all);
__device__ int __reduce_add_sync(unsigned mask, int value), __reduce_min_sync(unsigned mask, int value),
    __reduce_max_sync(unsigned mask, int value);
__device__ unsigned __reduce_add_sync(unsigned mask, unsigned value),
    __reduce_min_sync(unsigned mask, unsigned value), __reduce_max_sync(unsigned mask, unsigned value),
    __reduce_and_sync(unsigned mask, unsigned value), __reduce_or_sync(unsigned mask, unsigned value),
    __reduce_xor_sync(unsigned mask, unsigned value);

// Only the real overloads are declared, because projects define the missing ones themselves.
#define __ATOMIC(name, type)                                                                                 \
    __device__ type name(type *address, type value), name##_block(type *address, type value),                \
        name##_system(type *address, type value)
#define __ATOMIC_SWAP(type)                                                                                  \
    __device__ type atomicCAS(type *address, type expected, type value),                                     \
        atomicCAS_block(type *address, type expected, type value),                                           \
        atomicCAS_system(type *address, type expected, type value)
#define __INTEGER_ATOMIC(name)                                                                               \
    __ATOMIC(name, int);                                                                                     \
    __ATOMIC(name, unsigned);                                                                                \
    __ATOMIC(name, unsigned long long)
__INTEGER_ATOMIC(atomicAdd);
__INTEGER_ATOMIC(atomicExch);
__INTEGER_ATOMIC(atomicMin);
__INTEGER_ATOMIC(atomicMax);
__INTEGER_ATOMIC(atomicAnd);
__INTEGER_ATOMIC(atomicOr);
__INTEGER_ATOMIC(atomicXor);
__ATOMIC(atomicAdd, float);
__ATOMIC(atomicAdd, double);
__ATOMIC(atomicAdd, float2);
__ATOMIC(atomicAdd, float4);
__ATOMIC(atomicSub, int);
__ATOMIC(atomicSub, unsigned);
__ATOMIC(atomicExch, float);
__ATOMIC(atomicMin, long long);
__ATOMIC(atomicMax, long long);
__ATOMIC(atomicAnd, long long);
__ATOMIC(atomicOr, long long);
__ATOMIC(atomicXor, long long);
__ATOMIC(atomicInc, unsigned);
__ATOMIC(atomicDec, unsigned);
__ATOMIC_SWAP(int);
__ATOMIC_SWAP(unsigned);
__ATOMIC_SWAP(unsigned short);
__ATOMIC_SWAP(unsigned long long);

#define __CACHED_LOAD(name) template <class _Tp> __device__ _Tp name(const _Tp *address)
#define __CACHED_STORE(name) template <class _Tp> __device__ void name(_Tp *address, __remove_cv(_Tp) value)
__CACHED_LOAD(__ldg);
__CACHED_LOAD(__ldca);
__CACHED_LOAD(__ldcg);
__CACHED_LOAD(__ldcs);
__CACHED_LOAD(__ldcv);
__CACHED_LOAD(__ldlu);
__CACHED_STORE(__stcg);
__CACHED_STORE(__stcs);
__CACHED_STORE(__stwb);
__CACHED_STORE(__stwt);
__device__ unsigned __isGlobal(const void *), __isShared(const void *), __isConstant(const void *),
    __isLocal(const void *);
__device__ size_t __cvta_generic_to_global(const void *), __cvta_generic_to_shared(const void *),
    __cvta_generic_to_constant(const void *), __cvta_generic_to_local(const void *);
__device__ void *__cvta_global_to_generic(size_t), *__cvta_shared_to_generic(size_t);

__device__ int __popc(unsigned), __popcll(unsigned long long), __clz(int), __clzll(long long), __ffs(int),
    __ffsll(long long);
__device__ int __mul24(int, int), __mulhi(int, int), __hadd(int, int), __rhadd(int, int);
__device__ unsigned __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned), __uhadd(unsigned, unsigned),
    __urhadd(unsigned, unsigned), __brev(unsigned), __fns(unsigned mask, unsigned base, int offset),
    __sad(int, int, unsigned), __usad(unsigned, unsigned, unsigned),
    __byte_perm(unsigned, unsigned, unsigned);
__device__ unsigned __funnelshift_l(unsigned, unsigned, unsigned),
    __funnelshift_lc(unsigned, unsigned, unsigned), __funnelshift_r(unsigned, unsigned, unsigned),
    __funnelshift_rc(unsigned, unsigned, unsigned);
__device__ long long __mul64hi(long long, long long);
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long),
    __brevll(unsigned long long);
__device__ int __dp4a(int, int, int), __dp4a(char4, char4, int), __dp2a_lo(int, int, int),
    __dp2a_hi(int, int, int);
__device__ unsigned __dp4a(unsigned, unsigned, unsigned), __dp4a(uchar4, uchar4, unsigned);
__device__ int __vimax3_s32(int, int, int), __vimin3_s32(int, int, int), __viaddmax_s32(int, int, int),
    __viaddmin_s32(int, int, int);

// Operations on two or four integers packed in a word.
#define __PACKED(name) __device__ unsigned name##2(unsigned, unsigned), name##4(unsigned, unsigned)
__PACKED(__vadd);
__PACKED(__vaddss);
__PACKED(__vaddus);
__PACKED(__vsub);
__PACKED(__vsubss);
__PACKED(__vsubus);
__PACKED(__vavgs);
__PACKED(__vavgu);
__PACKED(__vmaxs);
__PACKED(__vmaxu);
__PACKED(__vmins);
__PACKED(__vminu);
__PACKED(__vabsdiffs);
__PACKED(__vabsdiffu);
__PACKED(__vsads);
__PACKED(__vsadu);
__PACKED(__vcmpeq);
__PACKED(__vcmpne);
__PACKED(__vcmpges);
__PACKED(__vcmpgeu);
__PACKED(__vcmpgts);
__PACKED(__vcmpgtu);
__PACKED(__vcmples);
__PACKED(__vcmpleu);
__PACKED(__vcmplts);
__PACKED(__vcmpltu);
__PACKED(__vseteq);
__PACKED(__vsetne);
__device__ unsigned __vabs2(unsigned), __vabs4(unsigned), __vneg2(unsigned), __vneg4(unsigned);

#endif
