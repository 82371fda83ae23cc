// Comes before every file that is parsed with a real toolkit: clang's CUDA wrapper, adjusted so that
// libclang's C API shows what the analyses need.
#pragma clang system_header

#include "/tpcheck-built-in/prelude/built_in_variables.h"

#include <__clang_cuda_runtime_wrapper.h>


// The C API shows neither the arguments of launch_bounds nor the managed attribute.
#undef __launch_bounds__
#define __launch_bounds__(...) __attribute__((annotate("launch_bounds", __VA_ARGS__)))
#undef __managed__
#define __managed__ __device__ __attribute__((annotate("managed")))

#include <assert.h>
