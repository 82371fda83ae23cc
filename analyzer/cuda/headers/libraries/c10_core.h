// PyTorch's array views, devices, tensor options and scalars.
#ifndef __STAND_IN_C10_CORE_H
#define __STAND_IN_C10_CORE_H

#include <algorithm>
#include <array>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "c10_scalars.h"

namespace caffe2 {
struct TypeMeta {
    c10::ScalarType toScalarType() const;
    size_t itemsize() const;
    const char *name() const;
    template <class _Tp> static TypeMeta Make();
};
bool operator==(TypeMeta, TypeMeta);
bool operator==(TypeMeta, c10::ScalarType);
bool operator==(c10::ScalarType, TypeMeta);
bool operator!=(TypeMeta, TypeMeta);
bool operator!=(TypeMeta, c10::ScalarType);
bool operator!=(c10::ScalarType, TypeMeta);
} // namespace caffe2

namespace c10 {
using std::optional, std::nullopt, std::nullopt_t, std::make_optional;
typedef const std::string string_view;
typedef int64_t SymInt;
struct Error : std::exception {};
template <class... _Parts> std::string str(const _Parts &...);

template <class _Tp> class ArrayRef {
    const _Tp *__first;
    size_t __count;

  public:
    typedef _Tp value_type;
    typedef const _Tp *iterator, *const_iterator;
    ArrayRef();
    ArrayRef(const _Tp &only);
    ArrayRef(const _Tp *first, size_t count);
    ArrayRef(const std::vector<_Tp> &);
    ArrayRef(const std::initializer_list<_Tp> &);
    template <size_t _Size> ArrayRef(const std::array<_Tp, _Size> &);
    template <size_t _Size> ArrayRef(const _Tp (&)[_Size]);
    const _Tp *data() const, *begin() const, *end() const;
    const _Tp &operator[](size_t) const;
    const _Tp &at(size_t) const;
    const _Tp &front() const;
    const _Tp &back() const;
    size_t size() const;
    bool empty() const;
    bool equals(ArrayRef) const;
    ArrayRef slice(size_t start, size_t count = 0) const;
    std::vector<_Tp> vec() const;
    friend bool operator==(ArrayRef left, ArrayRef right) { return left.equals(right); }
    friend bool operator!=(ArrayRef left, ArrayRef right) { return !left.equals(right); }
};
typedef ArrayRef<int64_t> IntArrayRef, IntList, SymIntArrayRef;
template <class _Tp, unsigned _Inline = 0> using SmallVector = std::vector<_Tp>;
template <class _Tp> ArrayRef<_Tp> irange(_Tp end);
template <class _First, class _Tp> ArrayRef<_Tp> irange(_First first, _Tp end);
template <class _Range> int64_t multiply_integers(const _Range &);

typedef int8_t DeviceIndex;
enum class DeviceType : int8_t { CPU, CUDA, HIP = 6, Meta = 14, COMPILE_TIME_MAX_DEVICE_TYPES = 21 };
std::string DeviceTypeName(DeviceType, bool lower_case = false);
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kHIP = DeviceType::HIP,
                     kMeta = DeviceType::Meta;
struct Device {
    typedef DeviceType Type;
    Device(DeviceType, DeviceIndex = -1);
    Device(const std::string &);
    DeviceType type() const;
    DeviceIndex index() const;
    bool has_index() const, is_cuda() const, is_cpu() const, is_meta() const;
    std::string str() const;
    bool operator==(const Device &) const;
    bool operator!=(const Device &) const;
};
struct DeviceGuard {
    explicit DeviceGuard(Device);
};
struct OptionalDeviceGuard {
    explicit OptionalDeviceGuard(optional<Device> = nullopt);
};

enum class Layout : int8_t { Strided, Sparse };
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

struct TensorOptions {
    TensorOptions();
    TensorOptions(ScalarType);
    TensorOptions(caffe2::TypeMeta);
    TensorOptions(Device);
    TensorOptions(DeviceType);
    TensorOptions(Layout);
    TensorOptions(MemoryFormat);
    TensorOptions dtype(ScalarType) const, dtype(caffe2::TypeMeta) const, device(Device) const,
        device(DeviceType, DeviceIndex) const, device_index(DeviceIndex) const, layout(Layout) const,
        requires_grad(bool) const, pinned_memory(bool) const, memory_format(MemoryFormat) const;
    template <class _Tp> TensorOptions dtype() const;
    caffe2::TypeMeta dtype() const;
    Device device() const;
};
TensorOptions dtype(ScalarType), dtype(caffe2::TypeMeta), device(Device), requires_grad(bool = true);
template <class _Tp> TensorOptions dtype();
ScalarType typeMetaToScalarType(caffe2::TypeMeta);

struct Scalar {
    Scalar();
    template <class _Number, std::enable_if_t<std::is_convertible<_Number, double>::value, int> = 0>
    Scalar(_Number);
    template <class _Tp> _Tp to() const;
    int toInt() const;
    int64_t toLong() const;
    float toFloat() const;
    double toDouble() const;
    bool toBool() const;
};
} // namespace c10

#endif
