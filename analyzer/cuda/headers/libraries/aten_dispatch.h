// The AT_DISPATCH macros. Each runs its lambda for one element type, which is enough to reach the kernels.
#ifndef __STAND_IN_ATEN_DISPATCH_H
#define __STAND_IN_ATEN_DISPATCH_H

#include "c10_core.h"

namespace at {
struct DeprecatedTypeProperties;
namespace detail {
ScalarType scalar_type(ScalarType), scalar_type(const DeprecatedTypeProperties &);
}
} // namespace at

#define __DISPATCH_AS(alias, cpp_type, tag, ...)                                                             \
    [&] {                                                                                                    \
        (void)(tag);                                                                                         \
        using alias = cpp_type;                                                                              \
        return __VA_ARGS__();                                                                                \
    }()
#define __DISPATCH_FLOAT(tag, name, ...) __DISPATCH_AS(scalar_t, float, tag, __VA_ARGS__)
#define __DISPATCH_FLOAT_AND(extra, ...) __DISPATCH_FLOAT(__VA_ARGS__)
#define __DISPATCH_FLOAT_AND2(extra, ...) __DISPATCH_FLOAT_AND(__VA_ARGS__)
#define __DISPATCH_FLOAT_AND3(extra, ...) __DISPATCH_FLOAT_AND2(__VA_ARGS__)
#define __DISPATCH_FLOAT_AND4(extra, ...) __DISPATCH_FLOAT_AND3(__VA_ARGS__)

#define AT_DISPATCH_FLOATING_TYPES __DISPATCH_FLOAT
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF __DISPATCH_FLOAT
#define AT_DISPATCH_FLOATING_TYPES_AND __DISPATCH_FLOAT_AND
#define AT_DISPATCH_FLOATING_TYPES_AND2 __DISPATCH_FLOAT_AND2
#define AT_DISPATCH_FLOATING_TYPES_AND3 __DISPATCH_FLOAT_AND3
#define AT_DISPATCH_FLOATING_TYPES_AND4 __DISPATCH_FLOAT_AND4
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES __DISPATCH_FLOAT
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1 __DISPATCH_FLOAT_AND
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2 __DISPATCH_FLOAT_AND2
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3 __DISPATCH_FLOAT_AND3
#define AT_DISPATCH_ALL_TYPES __DISPATCH_FLOAT
#define AT_DISPATCH_ALL_TYPES_AND_HALF __DISPATCH_FLOAT
#define AT_DISPATCH_ALL_TYPES_AND __DISPATCH_FLOAT_AND
#define AT_DISPATCH_ALL_TYPES_AND2 __DISPATCH_FLOAT_AND2
#define AT_DISPATCH_ALL_TYPES_AND3 __DISPATCH_FLOAT_AND3
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX __DISPATCH_FLOAT
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND __DISPATCH_FLOAT_AND
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 __DISPATCH_FLOAT_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3 __DISPATCH_FLOAT_AND3
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4 __DISPATCH_FLOAT_AND4
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(tag, name, ...)                                                   \
    __DISPATCH_AS(scalar_t, ::at::Half, tag, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(tag, name, ...)                                                            \
    __DISPATCH_AS(scalar_t, ::c10::complex<float>, tag, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(tag, name, ...) __DISPATCH_AS(scalar_t, int, tag, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(extra, ...) AT_DISPATCH_INTEGRAL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(tag, name, ...) __DISPATCH_AS(index_t, int64_t, tag, __VA_ARGS__)
#define AT_WRAP(...) __VA_ARGS__
#define AT_DISPATCH_V2(tag, name, body, ...) __DISPATCH_AS(scalar_t, float, tag, body)

// Projects build their own dispatchers from a switch and cases; these run every type that is listed.
#define AT_DISPATCH_SWITCH(tag, name, ...)                                                                   \
    [&] {                                                                                                    \
        switch (::at::detail::scalar_type(tag)) { __VA_ARGS__ default : ::c10::detail::torchCheckFail(); }   \
    }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(tag, alias, ...)                                                     \
    case tag: {                                                                                              \
        using alias = ::c10::impl::ScalarTypeToCPPTypeT<tag>;                                                \
        return __VA_ARGS__();                                                                                \
    }
#define AT_DISPATCH_CASE(tag, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(tag, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) AT_DISPATCH_CASE(::at::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF AT_DISPATCH_CASE_FLOATING_TYPES
#define AT_DISPATCH_CASE_ALL_TYPES AT_DISPATCH_CASE_FLOATING_TYPES
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) AT_DISPATCH_CASE(::at::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...) AT_DISPATCH_CASE(::at::kInt, __VA_ARGS__)

#endif
