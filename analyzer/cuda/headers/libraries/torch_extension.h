// The torch namespace, and the objects that bind functions to Python.
#ifndef __STAND_IN_TORCH_EXTENSION_H
#define __STAND_IN_TORCH_EXTENSION_H

#include "aten_tensor.h"

namespace pybind11 {
struct arg {
    arg(const char *);
    template <class _Tp> arg &operator=(const _Tp &);
};
struct gil_scoped_release {
    gil_scoped_release();
};
template <class... _Guards> struct call_guard {};
template <class... _Arguments> struct init {};
// Whatever is bound, in any way, gives something that more can be bound to.
struct module_ {
    template <class... _Arguments> module_ &def(const _Arguments &...);
    module_ &def_submodule(const char *, const char * = nullptr);
    module_ &attr(const char *);
    module_ &doc();
    template <class _Tp> module_ &operator=(const _Tp &);
};
typedef module_ module;
template <class... _Types> struct class_ {
    template <class... _Arguments> class_(const _Arguments &...);
    template <class... _Arguments> class_ &def(const _Arguments &...);
    template <class... _Arguments> class_ &def_readwrite(const _Arguments &...);
    template <class... _Arguments> class_ &def_readonly(const _Arguments &...);
};
} // namespace pybind11
namespace py = pybind11;

namespace torch {
using namespace at;
typedef ScalarType Dtype;
#define __TORCH_TAG(cpp_type, tag, number, alias) constexpr ScalarType k##alias = ScalarType::tag;
__C10_SCALAR_TYPES(__TORCH_TAG)
constexpr ScalarType kU8 = kByte, kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf,
                     kF32 = kFloat, kF64 = kDouble;

struct Library {
    template <class... _Arguments> Library &def(const _Arguments &...);
    template <class... _Arguments> Library &impl(const _Arguments &...);
};
namespace cuda {
bool is_available();
size_t device_count();
void synchronize(int64_t device = -1);
} // namespace cuda
namespace autograd {
typedef Tensor Variable;
typedef std::vector<Tensor> variable_list, tensor_list;
struct AutogradContext {
    void save_for_backward(variable_list);
    variable_list get_saved_variables() const;
};
template <class _Tp> struct Function {
    template <class... _Arguments> static auto apply(_Arguments &&...arguments) {
        return _Tp::forward(nullptr, arguments...);
    }
};
} // namespace autograd
} // namespace torch

#endif
