// Thrust's vectors, allocators, errors and random numbers, and with them the whole of Thrust.
#ifndef __STAND_IN_THRUST_VECTORS_H
#define __STAND_IN_THRUST_VECTORS_H

#include <std_random.h>
#include <std_streams.h>

#include "thrust_algorithms.h"

namespace thrust {
template <class _Tp> struct device_allocator {
    typedef _Tp value_type;
    typedef device_ptr<_Tp> pointer;
    typedef size_t size_type;
    pointer allocate(size_t count);
    void deallocate(pointer, size_t count);
};
template <class _Tp> using device_malloc_allocator = device_allocator<_Tp>;
template <class _Tp> struct universal_allocator {
    typedef _Tp value_type;
    _Tp *allocate(size_t count);
    void deallocate(_Tp *, size_t count);
};
template <class _Tp> struct universal_host_pinned_allocator {
    typedef _Tp value_type;
    _Tp *allocate(size_t count);
    void deallocate(_Tp *, size_t count);
};

#define __THRUST_VECTOR(self, address, const_address)                                                        \
    void *__state[3];                                                                                        \
                                                                                                             \
  public:                                                                                                    \
    typedef _Tp value_type;                                                                                  \
    typedef size_t size_type;                                                                                \
    typedef address pointer;                                                                                 \
    typedef const_address const_pointer;                                                                     \
    typedef detail::normal_iterator<pointer> iterator;                                                       \
    typedef detail::normal_iterator<const_pointer> const_iterator;                                           \
    typedef iterator_reference_t<pointer> reference;                                                         \
    typedef iterator_reference_t<const_pointer> const_reference;                                             \
    self();                                                                                                  \
    explicit self(size_t count);                                                                             \
    self(size_t count, const _Tp &value);                                                                    \
    self(const self &);                                                                                      \
    self(self &&);                                                                                           \
    self(::std::initializer_list<_Tp>);                                                                      \
    template <class _Vector, class = typename _Vector::const_iterator> self(const _Vector &);                \
    template <class _Iterator, class = ::std::iter_value_t<_Iterator>>                                       \
    self(_Iterator first, _Iterator last);                                                                   \
    ~self();                                                                                                 \
    self &operator=(const self &);                                                                           \
    self &operator=(self &&);                                                                                \
    template <class _Vector, class = typename _Vector::const_iterator> self &operator=(const _Vector &);     \
    reference operator[](size_t);                                                                            \
    reference front();                                                                                       \
    reference back();                                                                                        \
    const_reference operator[](size_t) const;                                                                \
    const_reference front() const;                                                                           \
    const_reference back() const;                                                                            \
    pointer data();                                                                                          \
    const_pointer data() const;                                                                              \
    iterator begin(), end();                                                                                 \
    const_iterator begin() const, end() const, cbegin() const, cend() const;                                 \
    reverse_iterator<iterator> rbegin(), rend();                                                             \
    size_t size() const, capacity() const;                                                                   \
    bool empty() const;                                                                                      \
    void resize(size_t count);                                                                               \
    void resize(size_t count, const _Tp &value);                                                             \
    void reserve(size_t), clear(), shrink_to_fit(), push_back(const _Tp &), pop_back(), swap(self &);        \
    template <class _First, class _Second> void assign(_First, _Second);                                     \
    template <class... _Values> iterator insert(const_iterator, _Values...);                                 \
    iterator erase(iterator);                                                                                \
    iterator erase(iterator first, iterator last);                                                           \
    template <class _Vector> bool operator==(const _Vector &) const;                                         \
    template <class _Vector> bool operator!=(const _Vector &) const

template <class _Tp, class _Allocator = device_allocator<_Tp>> class device_vector {
    __THRUST_VECTOR(device_vector, device_ptr<_Tp>, device_ptr<const _Tp>);
};
template <class _Tp, class _Allocator = ::std::allocator<_Tp>> class host_vector {
    __THRUST_VECTOR(host_vector, _Tp *, const _Tp *);
};
template <class _Tp> using universal_vector = host_vector<_Tp, universal_allocator<_Tp>>;
template <class _Tp> using universal_host_pinned_vector =
    host_vector<_Tp, universal_host_pinned_allocator<_Tp>>;

namespace system {
struct system_error : ::std::runtime_error {
    template <class... _Cause> system_error(_Cause...);
};
int cuda_category();
} // namespace system
using system::system_error, system::cuda_category;

#pragma clang force_cuda_host_device begin
namespace random {
__RANDOM_ENGINE(minstd_rand, unsigned);
__RANDOM_ENGINE(default_random_engine, unsigned);
__RANDOM_ENGINE(taus88, unsigned);
__RANDOM_ENGINE(ranlux24, unsigned);
__DISTRIBUTION(uniform_int_distribution, int);
__DISTRIBUTION(uniform_real_distribution, double);
__DISTRIBUTION(normal_distribution, double);
} // namespace random
#pragma clang force_cuda_host_device end
using namespace random;
} // namespace thrust

#endif
