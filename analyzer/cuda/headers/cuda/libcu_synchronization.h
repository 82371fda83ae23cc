// libcu++'s scoped atomics, barriers, semaphores, pipelines and asynchronous copies.
#ifndef __STAND_IN_LIBCU_SYNCHRONIZATION_H
#define __STAND_IN_LIBCU_SYNCHRONIZATION_H

#include "libcu_ptx.h"

#pragma clang force_cuda_host_device begin
namespace cuda {
enum thread_scope {
    thread_scope_system = 0,
    thread_scope_device = 1,
    thread_scope_block = 2,
    thread_scope_thread = 10
};
using ::std::memory_order, ::std::memory_order_relaxed, ::std::memory_order_consume,
    ::std::memory_order_acquire, ::std::memory_order_release, ::std::memory_order_acq_rel,
    ::std::memory_order_seq_cst;

template <class _Tp, thread_scope _Scope = thread_scope_system> struct atomic {
    _Tp __value;
    atomic() = default;
    constexpr atomic(_Tp value) : __value(value) {}
    __ATOMIC_OPERATIONS();
};
template <class _Tp, thread_scope _Scope = thread_scope_system> struct atomic_ref {
    _Tp *__object;
    explicit atomic_ref(_Tp &);
    __ATOMIC_OPERATIONS(const);
};
void atomic_thread_fence(memory_order, thread_scope = thread_scope_system);

namespace std {
template <class _Tp> using atomic = cuda::atomic<_Tp>;
template <class _Tp> using atomic_ref = cuda::atomic_ref<_Tp>;
using cuda::atomic_thread_fence;
} // namespace std

struct __no_completion {};
template <thread_scope _Scope, class _Completion = __no_completion> class barrier {
    uint64_t __state;

  public:
    typedef uint64_t arrival_token;
    barrier() = default;
    explicit barrier(ptrdiff_t expected, _Completion = _Completion());
    arrival_token arrive(ptrdiff_t count = 1);
    void wait(arrival_token &&) const;
    void wait_parity(bool) const;
    void arrive_and_wait();
    void arrive_and_drop();
    bool try_wait(arrival_token &&) const;
    bool try_wait_parity(bool) const;
};
template <thread_scope _Scope, class _Completion, class... _Function>
void init(barrier<_Scope, _Completion> *, ptrdiff_t expected, _Function...);
namespace std {
template <class _Completion = __no_completion> using barrier =
    cuda::barrier<thread_scope_system, _Completion>;
}
namespace device {
template <class _Barrier> uint64_t *barrier_native_handle(_Barrier &);
template <class _Barrier> uint64_t barrier_arrive_tx(_Barrier &, ptrdiff_t count, ptrdiff_t bytes);
template <class _Barrier> void barrier_expect_tx(_Barrier &, ptrdiff_t bytes);
template <class _Tp, class _Size, class _Barrier>
void memcpy_async_tx(_Tp *to, const _Tp *from, _Size size, _Barrier &);
namespace experimental {
void fence_proxy_async_shared_cta();
void cp_async_bulk_commit_group();
template <int _Pending> void cp_async_bulk_wait_group_read();
template <class _Barrier>
void cp_async_bulk_global_to_shared(void *to, const void *from, uint32_t size, _Barrier &);
void cp_async_bulk_shared_to_global(void *to, const void *from, uint32_t size);
template <class _Barrier>
void cp_async_bulk_tensor_2d_global_to_shared(void *to, const void *map, int x, int y, _Barrier &);
void cp_async_bulk_tensor_2d_shared_to_global(const void *map, int x, int y, const void *from);
} // namespace experimental
} // namespace device

template <thread_scope _Scope> class latch {
    ptrdiff_t __count;

  public:
    constexpr latch(ptrdiff_t expected) : __count(expected) {}
    void count_down(ptrdiff_t = 1);
    bool try_wait() const;
    void wait() const;
    void arrive_and_wait(ptrdiff_t = 1);
};
template <thread_scope _Scope, ptrdiff_t _Most = INT_MAX> class counting_semaphore {
    ptrdiff_t __count;

  public:
    constexpr counting_semaphore(ptrdiff_t count = 0) : __count(count) {}
    void acquire();
    bool try_acquire();
    void release(ptrdiff_t = 1);
};
template <thread_scope _Scope> using binary_semaphore = counting_semaphore<_Scope, 1>;

enum class pipeline_role { producer, consumer };
template <thread_scope _Scope, uint8_t _Stages> class pipeline_shared_state {
    uint64_t __barriers[2 * _Stages + 1];
};
template <thread_scope _Scope> class pipeline {
    void *__state[2];

  public:
    void producer_acquire();
    void producer_commit();
    void consumer_wait();
    void consumer_release();
    bool quit();
};
pipeline<thread_scope_thread> make_pipeline();
template <class _Group, thread_scope _Scope, uint8_t _Stages, class... _Role>
pipeline<_Scope> make_pipeline(const _Group &group, pipeline_shared_state<_Scope, _Stages> *state, _Role...);
template <uint8_t _Stages> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &);
template <class _Barrier> void pipeline_producer_commit(pipeline<thread_scope_thread> &, _Barrier &);

template <size_t _Alignment> struct aligned_size_t {
    size_t value;
    explicit constexpr aligned_size_t(size_t size) : value(size) {}
    constexpr operator size_t() const { return value; }
};
template <class _Size, class _Tracker> void memcpy_async(void *to, const void *from, _Size size, _Tracker &);
template <class _Group, class _Size, class _Tracker>
void memcpy_async(const _Group &group, void *to, const void *from, _Size size, _Tracker &);
} // namespace cuda
#pragma clang force_cuda_host_device end

#endif
