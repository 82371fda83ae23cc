// An assertion states what holds, so the analyses want it even where NDEBUG would remove it.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include_next <assert.h>
#pragma pop_macro("NDEBUG")
