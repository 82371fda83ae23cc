// The assert macro. Like the real header it has no guard: each inclusion looks at NDEBUG again.
#include "libc_stdlib.h"

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...)                                                                                          \
    (static_cast<bool>(__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif
