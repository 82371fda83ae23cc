// PyTorch's tensors, their accessors and the common operations.
#ifndef __STAND_IN_ATEN_TENSOR_H
#define __STAND_IN_ATEN_TENSOR_H

#include "aten_dispatch.h"
#include "c10_core.h"

namespace at {
template <class _Tp> struct DefaultPtrTraits { typedef _Tp *PtrType; };
template <class _Tp> struct RestrictPtrTraits { typedef _Tp *__restrict__ PtrType; };

#define __ACCESSOR_PARAMETERS class _Tp, size_t _Rank, template <class> class _Traits = DefaultPtrTraits
// Indexing drops one dimension, until an element is left.
#define __ACCESSOR_MEMBERS                                                                                   \
    _Tp *data_;                                                                                              \
    _Index sizes_[_Rank], strides_[_Rank];                                                                   \
    __host__ __device__ _Index size(_Index dimension) const;                                                 \
    __host__ __device__ _Index stride(_Index dimension) const;                                               \
    __host__ __device__ _Tp *data() const;                                                                   \
    __host__ __device__                                                                                      \
        std::conditional_t<_Rank == 1, _Tp &, TensorAccessor<_Tp, _Rank - 1, _Traits, _Index>>               \
        operator[](_Index) const
template <__ACCESSOR_PARAMETERS, class _Index = int64_t> struct TensorAccessor { __ACCESSOR_MEMBERS; };
template <__ACCESSOR_PARAMETERS, class _Index = int64_t> struct GenericPackedTensorAccessor {
    __ACCESSOR_MEMBERS;
};
template <__ACCESSOR_PARAMETERS, class _Index = int64_t> using PackedTensorAccessor =
    GenericPackedTensorAccessor<_Tp, _Rank, _Traits, _Index>;
template <__ACCESSOR_PARAMETERS> using PackedTensorAccessor32 =
    GenericPackedTensorAccessor<_Tp, _Rank, _Traits, int32_t>;
template <__ACCESSOR_PARAMETERS> using PackedTensorAccessor64 =
    GenericPackedTensorAccessor<_Tp, _Rank, _Traits, int64_t>;

class Tensor;
typedef ArrayRef<Tensor> TensorList;
struct DeprecatedTypeProperties {
    bool is_cuda() const;
    ScalarType scalarType() const;
    operator TensorOptions() const;
    bool operator==(const DeprecatedTypeProperties &) const;
    bool operator!=(const DeprecatedTypeProperties &) const;
};

// Any argument of an operation, braced lists of sizes and of tensors included.
struct __operand {
    __operand();
    template <class _Tp> __operand(const _Tp &);
    __operand(std::initializer_list<__operand>);
};
#define __OPERANDS __operand = {}, __operand = {}, __operand = {}, __operand = {}, __operand = {}

namespace indexing {
constexpr nullopt_t None = nullopt;
constexpr struct EllipsisIndexType {
} Ellipsis;
struct Slice {
    Slice(__OPERANDS);
};
} // namespace indexing

// The operations that are both a method and a function, by what they give.
#define __TENSOR_OPERATIONS(each)                                                                            \
    each(abs) each(add) each(addmm) each(all) each(amax) each(amin) each(any) each(argmax) each(argmin)      \
        each(argsort) each(argwhere) each(as_strided) each(bincount) each(bmm) each(ceil) each(clamp)        \
            each(clamp_max) each(clamp_min) each(clone) each(cos) each(count_nonzero) each(cumprod)          \
                each(cumsum) each(detach) each(div) each(dot) each(eq) each(exp) each(flatten) each(flip)    \
                    each(floor) each(gather) each(ge) each(gt) each(index) each(index_select) each(isfinite) \
                        each(isinf) each(isnan) each(le) each(log) each(log_softmax) each(logical_not)       \
                            each(lt) each(masked_fill) each(masked_select) each(matmul) each(maximum)        \
                                each(mean) each(minimum) each(mm) each(mul) each(multinomial) each(narrow)   \
                                    each(ne) each(neg) each(nonzero) each(norm) each(permute) each(pow)      \
                                        each(prod) each(reciprocal) each(relu) each(repeat_interleave)       \
                                            each(reshape) each(roll) each(round) each(rsqrt) each(scatter)   \
                                                each(select) each(sigmoid) each(sin) each(slice)             \
                                                    each(softmax) each(sqrt) each(square) each(squeeze)      \
                                                        each(sub) each(sum) each(t) each(tanh)               \
                                                            each(transpose) each(tril) each(triu)            \
                                                                each(unsqueeze) each(var) each(where)
#define __TENSOR_METHOD(name) Tensor name(__OPERANDS) const;
#define __TENSOR_FUNCTION(name) Tensor name(const Tensor &, __OPERANDS);

class Tensor {
    void *__implementation;

  public:
    Tensor();
    Tensor(const Tensor &);
    ~Tensor();
    Tensor &operator=(const Tensor &) &;
    Tensor &operator=(const Tensor &) &&;
    Tensor &operator=(const Scalar &) &&;
    int64_t dim() const, ndimension() const, numel() const, size(int64_t dimension) const,
        stride(int64_t dimension) const, element_size() const, storage_offset() const;
    size_t nbytes() const, itemsize() const;
    IntArrayRef sizes() const, strides() const;
    ScalarType scalar_type() const;
    caffe2::TypeMeta dtype() const;
    DeprecatedTypeProperties &type() const;
    Device device() const;
    DeviceIndex get_device() const;
    Layout layout() const;
    TensorOptions options() const;
    MemoryFormat suggest_memory_format() const;
    std::string toString() const;
    bool defined() const, is_cuda() const, is_cpu() const, is_sparse() const, is_meta() const,
        is_non_overlapping_and_dense() const, is_pinned() const, is_complex() const,
        is_floating_point() const, requires_grad() const,
        is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const, is_same(const Tensor &) const,
        is_same_size(const Tensor &) const;

    void *data_ptr() const, *mutable_data_ptr() const;
    const void *const_data_ptr() const;
    template <class _Tp> _Tp *data_ptr() const;
    template <class _Tp> _Tp *mutable_data_ptr() const;
    template <class _Tp> const _Tp *const_data_ptr() const;
    template <class _Tp> _Tp *data() const;
    Tensor data() const;
    template <class _Tp, size_t _Rank> TensorAccessor<_Tp, _Rank> accessor() const;
    template <__ACCESSOR_PARAMETERS, class _Index = int64_t>
    GenericPackedTensorAccessor<_Tp, _Rank, _Traits, _Index> packed_accessor() const;
    template <__ACCESSOR_PARAMETERS, class _Index = int64_t>
    GenericPackedTensorAccessor<_Tp, _Rank, _Traits, _Index> generic_packed_accessor() const;
    template <__ACCESSOR_PARAMETERS> PackedTensorAccessor32<_Tp, _Rank, _Traits> packed_accessor32() const;
    template <__ACCESSOR_PARAMETERS> PackedTensorAccessor64<_Tp, _Rank, _Traits> packed_accessor64() const;

    // These may wait for the device, so their parameters are the real ones.
    Scalar item() const;
    template <class _Tp> _Tp item() const;
    Tensor cpu() const;
    Tensor cuda() const;
    Tensor to(TensorOptions = {}, bool non_blocking = false, bool copy = false,
              optional<MemoryFormat> = nullopt) const;
    Tensor to(ScalarType, bool non_blocking = false, bool copy = false,
              optional<MemoryFormat> = nullopt) const;
    Tensor to(Device, ScalarType, bool non_blocking = false, bool copy = false,
              optional<MemoryFormat> = nullopt) const;
    Tensor to(Device, caffe2::TypeMeta, bool non_blocking = false, bool copy = false) const;
    Tensor to(const Tensor &like, bool non_blocking = false, bool copy = false,
              optional<MemoryFormat> = nullopt) const;
    Tensor &copy_(const Tensor &from, bool non_blocking = false) const;
    bool equal(const Tensor &) const;
    bool allclose(const Tensor &, double relative = 1e-5, double absolute = 1e-8,
                  bool equal_nan = false) const;
    bool is_nonzero() const;

    __TENSOR_OPERATIONS(__TENSOR_METHOD)

    Tensor contiguous(MemoryFormat = MemoryFormat::Contiguous) const, pin_memory() const,
        toType(ScalarType) const, type_as(const Tensor &) const, view(__operand) const,
        view_as(const Tensor &) const, reshape_as(const Tensor &) const, expand(__operand) const,
        expand_as(const Tensor &) const, repeat(__operand) const, grad() const, new_empty(__OPERANDS) const,
        new_zeros(__OPERANDS) const, new_ones(__OPERANDS) const, new_full(__OPERANDS) const, min() const,
        max() const, min(const Tensor &) const, max(const Tensor &) const;
    std::tuple<Tensor, Tensor> min(int64_t dimension, bool keep = false) const,
        max(int64_t dimension, bool keep = false) const, sort(__OPERANDS) const, topk(__OPERANDS) const;
    std::vector<Tensor> split(__OPERANDS) const, chunk(__OPERANDS) const, unbind(__OPERANDS) const;
    Tensor &zero_() const, &fill_(__operand) const, &add_(__OPERANDS) const, &sub_(__OPERANDS) const,
        &mul_(__operand) const, &div_(__operand) const, &addmm_(__OPERANDS) const, &clamp_(__OPERANDS) const,
        &resize_(__OPERANDS) const, &resize_as_(const Tensor &) const, &squeeze_(__OPERANDS) const,
        &unsqueeze_(int64_t) const, &transpose_(int64_t, int64_t) const, &masked_fill_(__OPERANDS) const,
        &index_put_(__OPERANDS) const, &index_add_(__OPERANDS) const, &scatter_(__OPERANDS) const,
        &scatter_add_(__OPERANDS) const, &uniform_(__OPERANDS) const, &normal_(__OPERANDS) const,
        &requires_grad_(bool = true) const, &set_requires_grad(bool) const;
    Tensor operator[](int64_t) const;
    Tensor operator[](const Tensor &) const;
    Tensor operator-() const;
    Tensor operator~() const;
    Tensor &operator+=(__operand);
    Tensor &operator-=(__operand);
    Tensor &operator*=(__operand);
    Tensor &operator/=(__operand);
    void reset();
    template <class _Stream> void record_stream(_Stream) const;
};
typedef Tensor TensorBase;

#define __TENSOR_OPERATOR(operation)                                                                         \
    Tensor operator operation(const Tensor &, const Tensor &);                                               \
    Tensor operator operation(const Tensor &, const Scalar &);                                               \
    Tensor operator operation(const Scalar &, const Tensor &)
__TENSOR_OPERATOR(+);
__TENSOR_OPERATOR(-);
__TENSOR_OPERATOR(*);
__TENSOR_OPERATOR(/);
__TENSOR_OPERATOR(%);
__TENSOR_OPERATOR(&);
__TENSOR_OPERATOR(|);
__TENSOR_OPERATOR(<);
__TENSOR_OPERATOR(<=);
__TENSOR_OPERATOR(>);
__TENSOR_OPERATOR(>=);
__TENSOR_OPERATOR(==);
__TENSOR_OPERATOR(!=);
std::ostream &operator<<(std::ostream &, const Tensor &);

__TENSOR_OPERATIONS(__TENSOR_FUNCTION)

Tensor empty(__OPERANDS), empty_strided(__OPERANDS), zeros(__OPERANDS), ones(__OPERANDS), full(__OPERANDS),
    eye(__OPERANDS), arange(__OPERANDS), linspace(__OPERANDS), rand(IntArrayRef, __OPERANDS),
    randn(__OPERANDS), randint(__OPERANDS), randperm(__OPERANDS), tensor(__OPERANDS),
    scalar_tensor(__OPERANDS), from_blob(void *, __OPERANDS), cat(TensorList, int64_t dimension = 0),
    stack(TensorList, int64_t dimension = 0);
Tensor empty_like(const Tensor &, __OPERANDS), zeros_like(const Tensor &, __OPERANDS),
    ones_like(const Tensor &, __OPERANDS), full_like(const Tensor &, __OPERANDS),
    rand_like(const Tensor &, __OPERANDS), randn_like(const Tensor &, __OPERANDS),
    one_hot(const Tensor &, int64_t classes = -1), linear(const Tensor &, __OPERANDS), min(const Tensor &),
    max(const Tensor &), min(const Tensor &, const Tensor &), max(const Tensor &, const Tensor &);
Tensor &sum_out(Tensor &, __OPERANDS), &cumsum_out(Tensor &, __OPERANDS), &mm_out(Tensor &, __OPERANDS),
    &bmm_out(Tensor &, __OPERANDS), &matmul_out(Tensor &, __OPERANDS), &addmm_out(Tensor &, __OPERANDS);
std::tuple<Tensor, Tensor> min(const Tensor &, int64_t dimension, bool keep = false),
    max(const Tensor &, int64_t dimension, bool keep = false), sort(const Tensor &, __OPERANDS),
    topk(const Tensor &, __OPERANDS), _unique(const Tensor &, __OPERANDS);
std::tuple<Tensor, Tensor, Tensor> _unique2(const Tensor &, __OPERANDS),
    unique_dim(const Tensor &, __OPERANDS), unique_consecutive(const Tensor &, __OPERANDS);
bool equal(const Tensor &, const Tensor &);
bool allclose(const Tensor &, const Tensor &, double relative = 1e-5, double absolute = 1e-8,
              bool equal_nan = false);
bool is_nonzero(const Tensor &);
optional<Device> device_of(const Tensor &);
int64_t numel(const Tensor &), size(const Tensor &, int64_t dimension);

typedef const char *CheckedFrom;
struct TensorArg {
    TensorArg(const Tensor &, const char *name, int position);
    const Tensor *operator->() const;
};
void checkAllSameGPU(CheckedFrom, ArrayRef<TensorArg>), checkAllSameType(CheckedFrom, ArrayRef<TensorArg>),
    checkAllContiguous(CheckedFrom, ArrayRef<TensorArg>);
struct NoGradGuard {
    NoGradGuard();
};
struct Context {
    void alertNotDeterministic(const char *);
    bool deterministicAlgorithms() const;
};
Context &globalContext();
} // namespace at

#endif
