// PyTorch's checks, attributes, kernel loops and binding macros.
#ifndef __STAND_IN_C10_MACROS_H
#define __STAND_IN_C10_MACROS_H

#include <assert.h>
#include <stdint.h>
#include <string>
#include <cuda_runtime.h>

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 8
#define TORCH_VERSION_PATCH 0
#define TORCH_API
#define TORCH_CUDA_CPP_API
#define TORCH_CUDA_CU_API
#define C10_API
#define C10_EXPORT
#define C10_HOST __host__
#define C10_DEVICE __device__
#define C10_HOST_DEVICE __host__ __device__
#define C10_ALWAYS_INLINE inline
#define C10_UNUSED __attribute__((unused))
#define C10_RESTRICT __restrict__
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_0
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define C10_CONCATENATE_IMPL(left, right) left##right
#define C10_CONCATENATE(left, right) C10_CONCATENATE_IMPL(left, right)

namespace c10 {
namespace detail {
[[noreturn]] __host__ __device__ void torchCheckFail();
}
} // namespace c10

// A message is built only on the way to an exception, so it is left out.
#define TORCH_CHECK(condition, ...)                                                                          \
    if (!(condition)) {                                                                                      \
        ::c10::detail::torchCheckFail();                                                                     \
    }
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_CHECK TORCH_CHECK
#define CUDA_KERNEL_ASSERT TORCH_CHECK
#define CUDA_KERNEL_ASSERT_MSG TORCH_CHECK
#define TORCH_CHECK_EQ(left, right) TORCH_CHECK((left) == (right))
#define TORCH_CHECK_NE(left, right) TORCH_CHECK((left) != (right))
#define TORCH_CHECK_LT(left, right) TORCH_CHECK((left) < (right))
#define TORCH_CHECK_LE(left, right) TORCH_CHECK((left) <= (right))
#define TORCH_CHECK_GT(left, right) TORCH_CHECK((left) > (right))
#define TORCH_CHECK_GE(left, right) TORCH_CHECK((left) >= (right))
#define AT_ERROR(...) ::c10::detail::torchCheckFail()
#define C10_THROW_ERROR AT_ERROR
#define TORCH_WARN(...) ((void)0)
#define TORCH_WARN_ONCE TORCH_WARN

#define C10_CUDA_CHECK(...)                                                                                  \
    do {                                                                                                     \
        TORCH_CHECK((__VA_ARGS__) == 0)                                                                      \
    } while (0)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define AT_CUDA_DRIVER_CHECK C10_CUDA_CHECK
#define TORCH_CUDABLAS_CHECK C10_CUDA_CHECK
#define THCudaCheck C10_CUDA_CHECK
#define C10_CUDA_CHECK_WARN(...) ((void)(__VA_ARGS__))
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

// Binding code becomes the body of a function that nothing calls.
#define PYBIND11_MODULE(name, module) static void __bind_python(::pybind11::module_ &module)
#define TORCH_LIBRARY(name, library)                                                                         \
    static void C10_CONCATENATE(__bind_library_, __COUNTER__)(::torch::Library & library)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(name, key, library) TORCH_LIBRARY(name, library)
#define TORCH_FN(function) function
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema

#endif
