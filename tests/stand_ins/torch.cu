// A PyTorch extension. Its stand-ins are used with and without a toolkit.
#include <ATen/AccumulateType.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/detail/KernelUtils.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

template <class Element> using Matrix = torch::PackedTensorAccessor32<Element, 2, torch::RestrictPtrTraits>;

template <class Element> __global__ void add_rows(Matrix<Element> rows, Element *sums)
{
    static_assert(std::is_same_v<at::acc_type<Element, true>, float>);
    CUDA_KERNEL_LOOP(row, rows.size(0))
    {
        if (rows[row][0] > rows[row][1] && rows[row][0] != 0)
            gpuAtomicAdd(sums, rows[row][0] * 2 + rows[row][1]);
    }
}

std::vector<torch::Tensor> forward(const torch::Tensor &input, c10::optional<at::Tensor> bias)
{
    TORCH_CHECK(input.is_cuda() && input.dtype() == torch::kFloat16, "wanted halves, not ", input.dtype());
    TORCH_CHECK(input.sizes() == torch::IntArrayRef({input.size(0), 2}));
    const at::cuda::OptionalCUDAGuard guard(device_of(input));
    auto sums = torch::zeros({input.size(0), 1}, input.options().dtype(at::kFloat).device(torch::kCUDA));
    auto launch = [&](auto element) {
        using Element = decltype(element);
        add_rows<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(
            input.packed_accessor32<Element, 2, torch::RestrictPtrTraits>(), sums.data_ptr<Element>());
    };
    AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, input.scalar_type(), "forward",
                                    [&] { launch(scalar_t()); });
    AT_DISPATCH_SWITCH(input.scalar_type(), "forward",
                       AT_DISPATCH_CASE(at::kHalf, [&] { launch(scalar_t()); }));
    C10_CUDA_KERNEL_LAUNCH_CHECK();
    if (bias.has_value() && sums.max().item<float>() > 0)
        sums += bias->view({-1, 1}) * 2;
    return {sums.to(torch::kCPU, true), torch::cat({sums, sums}, 1).sum({0, 1})};
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module)
{
    module.def("forward", &forward, py::arg("input"), py::arg("bias") = c10::nullopt);
}
