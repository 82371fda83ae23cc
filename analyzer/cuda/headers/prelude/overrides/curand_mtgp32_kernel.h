// clang's wrapper includes this header only to defuse it, with dim3 defined as a macro. That is not needed
// here, costs time, and fails where cuRAND is not installed.
#if !defined(dim3) && __has_include_next(<curand_mtgp32_kernel.h>)
#include_next <curand_mtgp32_kernel.h>
#endif
