// libcu++'s cuda::std, which here is the standard library under another name, and its small utilities.
#ifndef __STAND_IN_LIBCU_STD_H
#define __STAND_IN_LIBCU_STD_H

#include <std_algorithm.h>
#include <std_atomic.h>
#include <std_chrono.h>
#include <std_complex.h>

#include "cuda_runtime.h"

#define CCCL_VERSION 3000001
#define CCCL_MAJOR_VERSION 3
#define CCCL_MINOR_VERSION 0
#define CCCL_PATCH_VERSION 1

#pragma clang force_cuda_host_device begin
namespace cuda {
namespace std {
using namespace ::std;
}

template <class _Tp = void> struct maximum {
    template <class _Left, class _Right>
    constexpr ::std::common_type_t<_Left, _Right> operator()(const _Left &left, const _Right &right) const {
        return left < right ? right : left;
    }
};
template <class _Tp = void> struct minimum {
    template <class _Left, class _Right>
    constexpr ::std::common_type_t<_Left, _Right> operator()(const _Left &left, const _Right &right) const {
        return right < left ? right : left;
    }
};
template <class _Tp, class _Step> constexpr auto ceil_div(_Tp value, _Step step) {
    return (value + step - 1) / step;
}
template <class _Tp, class _Step> constexpr auto round_up(_Tp value, _Step step) {
    return cuda::ceil_div(value, step) * step;
}
template <class _Result, class _Function> _Function proclaim_return_type(_Function);
struct stream_ref {
    stream_ref(cudaStream_t = 0);
    cudaStream_t get() const;
    void wait() const;
    void sync() const;
};
} // namespace cuda
#pragma clang force_cuda_host_device end

#endif
