// RMM's streams, stream-ordered buffers and Thrust policies. Its memory resources are left to repair.
#ifndef __STAND_IN_RMM_H
#define __STAND_IN_RMM_H

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>

namespace rmm {
class cuda_stream_view {
    cudaStream_t __handle = nullptr;

  public:
    cuda_stream_view() = default;
    cuda_stream_view(cudaStream_t);
    cuda_stream_view(int); // what repair makes of a stream from a missing header
    operator cudaStream_t() const;
    cudaStream_t value() const, get() const;
    bool is_default() const, is_per_thread_default() const;
    void synchronize() const, synchronize_no_throw() const, sync() const;
};
extern const cuda_stream_view cuda_stream_default, cuda_stream_legacy, cuda_stream_per_thread;

class cuda_stream {
    cudaStream_t __handle;

  public:
    enum class flags : unsigned { sync_default, non_blocking };
    cuda_stream(flags = flags::sync_default);
    ~cuda_stream();
    explicit operator cudaStream_t() const;
    operator cuda_stream_view() const;
    cudaStream_t value() const;
    cuda_stream_view view() const;
    bool is_valid() const;
    void synchronize() const, synchronize_no_throw() const;
};

struct cuda_stream_pool {
    template <class... _Settings> explicit cuda_stream_pool(_Settings...);
    cuda_stream_view get_stream() const, get_stream(size_t index) const;
    size_t get_pool_size() const;
};

// Any memory resource.
struct __resource {
    __resource();
    template <class _Resource> __resource(const _Resource &);
    template <class _Resource> operator _Resource() const;
};

// What the three buffers share. Lowering keeps the size and the stream after the pointer.
#define __RMM_BUFFER(self, element)                                                                          \
    element *__elements;                                                                                     \
    size_t __count;                                                                                          \
    cudaStream_t __owner;                                                                                    \
                                                                                                             \
  public:                                                                                                    \
    typedef element value_type, *pointer, *iterator;                                                         \
    typedef const element *const_pointer, *const_iterator;                                                   \
    typedef size_t size_type;                                                                                \
    self(self &&);                                                                                           \
    self(const self &, cuda_stream_view, __resource = {});                                                   \
    self &operator=(self &&);                                                                                \
    ~self();                                                                                                 \
    element *data();                                                                                         \
    const element *data() const;                                                                             \
    size_t size() const, capacity() const;                                                                   \
    int64_t ssize() const;                                                                                   \
    bool is_empty() const;                                                                                   \
    void resize(size_t, cuda_stream_view), reserve(size_t, cuda_stream_view), shrink_to_fit(cuda_stream_view), \
        set_stream(cuda_stream_view);                                                                        \
    cuda_stream_view stream() const;                                                                         \
    __resource memory_resource() const

class device_buffer {
    __RMM_BUFFER(device_buffer, void);
    device_buffer();
    device_buffer(size_t bytes, cuda_stream_view = {}, __resource = {});
    device_buffer(const void *source, size_t bytes, cuda_stream_view = {}, __resource = {});
};

template <class _Tp> class device_uvector {
    __RMM_BUFFER(device_uvector, _Tp);
    explicit device_uvector(size_t count, cuda_stream_view, __resource = {});
    _Tp *begin(), *end(), *element_ptr(size_t);
    const _Tp *begin() const, *end() const, *cbegin() const, *cend() const, *element_ptr(size_t) const;
    thrust::reverse_iterator<_Tp *> rbegin() const, rend() const, crbegin() const, crend() const;
    _Tp element(size_t, cuda_stream_view) const, front_element(cuda_stream_view) const,
        back_element(cuda_stream_view) const;
    void set_element(size_t, const _Tp &, cuda_stream_view), set_element_async(size_t, const _Tp &, cuda_stream_view),
        set_element_to_zero_async(size_t, cuda_stream_view);
    device_buffer release();
};

template <class _Tp> class device_scalar {
    __RMM_BUFFER(device_scalar, _Tp);
    explicit device_scalar(cuda_stream_view = {}, __resource = {});
    explicit device_scalar(const _Tp &, cuda_stream_view, __resource = {});
    _Tp value(cuda_stream_view = {}) const;
    void set_value(const _Tp &, cuda_stream_view = {}), set_value_async(const _Tp &, cuda_stream_view),
        set_value_to_zero_async(cuda_stream_view);
};

template <class _Tp> using device_vector = thrust::device_vector<_Tp>;

// Older versions of exec_policy() gave a pointer to a policy.
#define __RMM_POLICY(self, base)                                                                             \
    struct self : thrust::detail::execute_with_allocator<__resource, thrust::cuda_cub::base> {               \
        explicit self(cuda_stream_view = {}, __resource = {});                                               \
        const thrust::cuda_cub::par_t *operator->() const;                                                   \
    }
__RMM_POLICY(exec_policy, execute_on_stream_base);
__RMM_POLICY(exec_policy_nosync, execute_on_stream_nosync_base);
} // namespace rmm

#endif
