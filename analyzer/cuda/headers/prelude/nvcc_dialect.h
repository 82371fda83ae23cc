// What nvcc declares and clang's CUDA wrapper does not.
#pragma clang system_header

// These give way to any better match, whether clang's, the standard library's or the user's.
#define __TPCHECK_NUMBERS(result)                                                                            \
    template <class A, class B, class = std::enable_if_t<!std::is_class<A>::value && !std::is_class<B>::value>> \
    __host__ result
__TPCHECK_NUMBERS(decltype(A() + B())) min(A, B);
__TPCHECK_NUMBERS(decltype(A() + B())) max(A, B);
#undef __TPCHECK_NUMBERS
__host__ unsigned umin(unsigned, unsigned);
__host__ unsigned umax(unsigned, unsigned);
__host__ long long llmin(long long, long long);
__host__ long long llmax(long long, long long);
__host__ unsigned long long ullmin(unsigned long long, unsigned long long);
__host__ unsigned long long ullmax(unsigned long long, unsigned long long);

template <class T> struct __tpcheck_same {
    typedef T type;
};

// Loads and stores with cache hints, for every type.
#define __TPCHECK_LOAD(name) template <class T> __device__ T name(const T *)
#define __TPCHECK_STORE(name) template <class T> __device__ void name(T *, typename __tpcheck_same<T>::type)
__TPCHECK_LOAD(__ldca);
__TPCHECK_LOAD(__ldcg);
__TPCHECK_LOAD(__ldcs);
__TPCHECK_LOAD(__ldcv);
__TPCHECK_LOAD(__ldlu);
__TPCHECK_STORE(__stcg);
__TPCHECK_STORE(__stcs);
__TPCHECK_STORE(__stwb);
__TPCHECK_STORE(__stwt);
#undef __TPCHECK_LOAD
#undef __TPCHECK_STORE

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM };
#define __TPCHECK_ATOMIC(operation)                                                                          \
    template <class T> __device__ T __nv_atomic_fetch_##operation(T *, typename __tpcheck_same<T>::type, int, int = 0); \
    template <class T> __device__ void __nv_atomic_##operation(T *, typename __tpcheck_same<T>::type, int, int = 0)
__TPCHECK_ATOMIC(add);
__TPCHECK_ATOMIC(sub);
__TPCHECK_ATOMIC(and);
__TPCHECK_ATOMIC(or);
__TPCHECK_ATOMIC(xor);
__TPCHECK_ATOMIC(min);
__TPCHECK_ATOMIC(max);
#undef __TPCHECK_ATOMIC
template <class T> __device__ T __nv_atomic_load_n(const T *, int, int = 0);
template <class T> __device__ void __nv_atomic_store_n(T *, typename __tpcheck_same<T>::type, int, int = 0);
template <class T> __device__ T __nv_atomic_exchange_n(T *, typename __tpcheck_same<T>::type, int, int = 0);
template <class T>
__device__ bool __nv_atomic_compare_exchange_n(T *, T *, typename __tpcheck_same<T>::type, bool, int, int, int = 0);
__device__ void __nv_atomic_thread_fence(int, int = 0);

// cooperative_groups offers clusters only to compilers that it knows to have these intrinsics.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

__device__ float __tanhf(float);

// The runtime's calls that a kernel may make too.
extern "C" {
__device__ cudaError_t cudaDeviceSynchronize(void);
__device__ cudaError_t cudaMemcpyAsync(void *, const void *, size_t, enum cudaMemcpyKind, cudaStream_t = 0);
__device__ cudaError_t cudaMemsetAsync(void *, int, size_t, cudaStream_t = 0);
}
