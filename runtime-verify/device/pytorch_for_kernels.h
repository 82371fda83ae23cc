// The part of PyTorch that kernels use. A cut-out includes this in place of its host headers, which take nvcc
// a minute and need Python's.
#pragma once

#if __has_include(<c10/macros/Macros.h>)
#include <ATen/AccumulateType.h>
#include <ATen/OpMathType.h>
#include <ATen/core/TensorAccessor.h>
#include <c10/macros/Macros.h>
#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>
#include <c10/util/complex.h>

namespace torch
{
using namespace at;
}
#endif
