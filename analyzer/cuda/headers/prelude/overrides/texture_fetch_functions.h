// The wrapper of clang 21 includes this header, which CUDA 13 no longer has.
#if __has_include_next(<texture_fetch_functions.h>)
#include_next <texture_fetch_functions.h>
#endif
