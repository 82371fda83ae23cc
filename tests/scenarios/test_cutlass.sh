#!/usr/bin/env bash
# Kernels that reach their memory through CUTLASS's templates. The library here is a miniature with its layout.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/lib.sh"

write_library() {
    write include/cutlass/numeric_types.h </dev/null
    write include/cutlass/cutlass.h <<'END'
#pragma once
namespace cute {
template <int N> struct Extent {
    __device__ constexpr operator int() const { return N; }
};
template <class Pointer> struct Cursor {
    Pointer place;
    __device__ constexpr Cursor(Pointer place) : place(place) {}
};
template <class T> struct SharedCursor : Cursor<T *> {
    using Cursor<T *>::Cursor;
};
template <class T, int N> struct Row {
    SharedCursor<T> cursor;
    template <int SHIFT> __device__ constexpr T &at(int i) const { return cursor.place[(i + SHIFT) % N]; }
};
template <int N, class T> __device__ constexpr auto make_row(T *cells) { return Row<T, N>{SharedCursor<T>{cells}}; }
template <class T, int N> __device__ constexpr auto length(const Row<T, N> &) { return Extent<N>{}; }
template <int SHIFT, class Row> __device__ void put(Row row, int i, float value) { row.template at<SHIFT>(i) = value; }
template <int SHIFT, class Row> __device__ void take(Row row, int i, float &value) { value = row.template at<SHIFT>(i); }
}
END
}

# write_kernel BETWEEN: the statement stands between the stores and the loads.
write_kernel() {
    write kernel.cuh <<END
#include <cutlass/cutlass.h>
template <int N, bool A, bool B, bool C, bool D> __global__ void rotate(float *data)
{
    __shared__ float cells[N];
    auto row = cute::make_row<N>(cells);
    cute::put<0>(row, threadIdx.x, data[threadIdx.x]);
    $1
    float value;
    cute::take<33>(row, threadIdx.x, value);
    __syncthreads();
    data[threadIdx.x] = value + cute::length(row) + A + B + C + D;
}
END
}

write_switches() {
    write many.cu <<'END'
#include "kernel.cuh"
#define FLAG(GIVEN, NAME, ...) [&] { \
    if (GIVEN) { constexpr bool NAME = true; return __VA_ARGS__(); } \
    else { constexpr bool NAME = false; return __VA_ARGS__(); } }()
template <int N> void launch(float *data, int flags)
{
    FLAG(flags & 1, A, [&] { FLAG(flags & 2, B, [&] { FLAG(flags & 4, C, [&] { FLAG(flags & 8, D, [&] {
        rotate<N, A, B, C, D><<<1, N>>>(data);
    }); }); }); });
}
void run(float *data, int flags) { launch<128>(data, flags); }
END
}

scenario_a_race_is_followed_through_the_librarys_views() {
    write_library
    write one.cu <<<'#include "kernel.cuh"
void run(float *data) { rotate<128, true, true, true, true><<<1, 128>>>(data); }'
    write_kernel ''
    expect_finding missing-barrier kernel.cuh:9 -Iinclude one.cu
    write_kernel '__syncthreads();'
    expect_clean --strict -Iinclude one.cu
}

scenario_one_instantiation_stands_for_nested_switches() {
    write_library
    write_switches
    write_kernel ''
    expect_finding missing-barrier kernel.cuh:9 -Iinclude many.cu
    expect_count 1 missing-barrier
    write_kernel '__syncthreads();'
    expect_clean --stats -Iinclude many.cu
    expect_said '2 of 2 barriers and 1 of 1 kernel in 1 file'
    expect_said instantiations-alike
}

scenario_the_other_arms_of_the_switches_keep_their_barriers() {
    write_library
    write_switches
    write_kernel '__syncthreads(); if (A && B && threadIdx.x < 8) __syncthreads();'
    expect_finding divergent-barrier kernel.cuh:7 -Iinclude many.cu
}

scenario_a_kernel_whose_accesses_are_out_of_sight_is_not_checked() {
    write_library
    write_kernel '__syncthreads();'
    write none.cu <<<'#include "kernel.cuh"'
    expect_clean -Iinclude none.cu
    expect_said '0 of 1 kernel'
    write_switches
    expect_clean -Iinclude none.cu many.cu
    expect_said '1 of 1 kernel'
}

scenario_the_library_sees_nvccs_version_and_hoppers_features() {
    write_library
    cat >>include/cutlass/cutlass.h <<'END'
#if __CUDACC_VER_MAJOR__ >= 12 && defined(__CUDA_ARCH_FEAT_SM90_ALL)
inline __device__ void meet() { __syncthreads(); }
#else
inline __device__ void meet() { __trap(); }
#endif
END
    write hopper.cu <<<'#include <cutlass/cutlass.h>
__global__ void k() { if (threadIdx.x < 8) meet(); __syncthreads(); }'
    expect_finding divergent-barrier hopper.cu:2 -Iinclude hopper.cu
    expect_clean -arch sm_80 -Iinclude hopper.cu
}

run_scenarios
