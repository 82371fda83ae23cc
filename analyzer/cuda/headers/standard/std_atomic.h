// std::atomic, and the list of its operations for libcu++'s scoped kinds.
#ifndef __STAND_IN_STD_ATOMIC_H
#define __STAND_IN_STD_ATOMIC_H

#include "std_utility.h"

#pragma clang force_cuda_host_device begin
namespace std {
enum memory_order {
    memory_order_relaxed,
    memory_order_consume,
    memory_order_acquire,
    memory_order_release,
    memory_order_acq_rel,
    memory_order_seq_cst
};

#define __ORDER ::std::memory_order = ::std::memory_order_seq_cst
#define __ATOMIC_OPERATIONS(qualifier)                                                                       \
    typedef _Tp value_type;                                                                                  \
    _Tp load(__ORDER) const;                                                                                 \
    operator _Tp() const;                                                                                    \
    void store(_Tp, __ORDER) qualifier;                                                                      \
    _Tp operator=(_Tp) qualifier;                                                                            \
    _Tp exchange(_Tp, __ORDER) qualifier;                                                                    \
    bool compare_exchange_weak(_Tp &expected, _Tp, __ORDER, __ORDER) qualifier;                              \
    bool compare_exchange_strong(_Tp &expected, _Tp, __ORDER, __ORDER) qualifier;                            \
    _Tp fetch_add(_Tp, __ORDER) qualifier;                                                                   \
    _Tp fetch_sub(_Tp, __ORDER) qualifier;                                                                   \
    _Tp fetch_and(_Tp, __ORDER) qualifier;                                                                   \
    _Tp fetch_or(_Tp, __ORDER) qualifier;                                                                    \
    _Tp fetch_xor(_Tp, __ORDER) qualifier;                                                                   \
    _Tp fetch_min(_Tp, __ORDER) qualifier;                                                                   \
    _Tp fetch_max(_Tp, __ORDER) qualifier;                                                                   \
    _Tp operator++() qualifier;                                                                              \
    _Tp operator++(int) qualifier;                                                                           \
    _Tp operator--() qualifier;                                                                              \
    _Tp operator--(int) qualifier;                                                                           \
    _Tp operator+=(_Tp) qualifier;                                                                           \
    _Tp operator-=(_Tp) qualifier;                                                                           \
    _Tp operator&=(_Tp) qualifier;                                                                           \
    _Tp operator|=(_Tp) qualifier;                                                                           \
    _Tp operator^=(_Tp) qualifier;                                                                           \
    void wait(_Tp old, __ORDER) const;                                                                       \
    void notify_one() qualifier, notify_all() qualifier;                                                     \
    bool is_lock_free() const

template <class _Tp> struct atomic {
    _Tp __value;
    atomic() = default;
    constexpr atomic(_Tp value) : __value(value) {}
    __ATOMIC_OPERATIONS();
};
template <class _Tp> struct atomic_ref {
    _Tp *__object;
    explicit atomic_ref(_Tp &);
    __ATOMIC_OPERATIONS(const);
};
typedef atomic<bool> atomic_bool;
typedef atomic<int> atomic_int;
typedef atomic<unsigned> atomic_uint;
typedef atomic<size_t> atomic_size_t;
struct atomic_flag {
    bool __value;
    bool test_and_set(__ORDER);
    void clear(__ORDER);
};
#define ATOMIC_FLAG_INIT                                                                                     \
    {}
void atomic_thread_fence(memory_order);
} // namespace std
#pragma clang force_cuda_host_device end

#endif
