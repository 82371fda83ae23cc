#!/usr/bin/env bash
# Code that the default flags do not show: disabled branches, further architectures, and the host's pass.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/lib.sh"

bug='if (threadIdx.x < n) __syncthreads(); __syncthreads();'
download='cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream)'

# Writes a kernel whose bug stands between these directives.
write_between() {
    printf '__global__ void k(int n)\n{\n%b\n%s\n%b\n}\n' "$1" "$bug" "${2-#endif}" | write k.cu
}

# The directives, and the configuration that the finding must name.
expect_enabled() {
    write_between "$1" "${3-#endif}"
    expect_finding divergent-barrier k.cu k.cu
    expect_said "$2"
}

scenario_each_kind_of_condition_is_enabled() {
    expect_enabled '#ifdef FAST' -DFAST
    expect_enabled '#if defined(A) && B > 16' '-DA -DB=32'
    expect_enabled '#define SLOW 3\n#if MODE == 1\n#elif MODE == SLOW' -DMODE=3
    expect_enabled '#ifndef TILED\n#define TILED 1\n#endif\n#if TILED\n#else' -DTILED=0
    expect_enabled '#ifdef OUTER\n#if __CUDA_ARCH__ < 800' '-DOUTER -arch=sm_75' '#endif\n#endif'
    expect_enabled '#if __CUDA_ARCH__ >= 800\n#define ASYNC\n#endif\n#ifndef ASYNC' -arch=sm_75
    expect_enabled '#ifdef __CUDA_ARCH_FEAT_SM90_ALL' -arch=sm_90a
}

scenario_code_that_no_flag_of_the_users_enables_stays_disabled() {
    for condition in '#if 0' '#define OFF 0\n#if OFF' '#ifdef _WIN32' '#ifdef USE_ROCM' '#if CUDART_VERSION < 9000' \
        '#ifdef OLD\n#error gone' '#ifdef BROKEN\nint x = = 1;'; do
        write_between "$condition"
        expect_clean k.cu
    done
    write_between '#ifdef FAST'
    expect_clean k.cu -UFAST
    write_between '#if __CUDA_ARCH__ < 800'
    expect_clean k.cu -arch=sm_90
}

scenario_branches_that_exclude_each_other_get_a_configuration_each() {
    printf '#if MODE == %s\n__global__ void k%s(int n) { %s }\n#endif\n' 1 1 "$bug" 2 2 "$bug" | write k.cu
    expect_status 1 k.cu
    expect_count 2 divergent-barrier
}

scenario_an_error_in_one_disabled_function_spares_the_others() {
    printf '#if HAVE_CUDA == 1\nint broken()\n{\n    return = 1;\n}\n__global__ void k(int n)\n{\n%s\n}\n#endif\n' "$bug" |
        write k.cu
    expect_finding divergent-barrier k.cu k.cu
}

scenario_a_headers_disabled_code_is_enabled_in_its_includer() {
    write backend.h <<<'#ifdef USE_CUDA
#define KERNEL __global__
#endif'
    write kernel.cuh <<END
#ifdef USE_CUDA
template <int N> KERNEL void k(int n) { $bug }
#endif
END
    write main.cu <<<'#include "backend.h"
#include "kernel.cuh"
#ifdef USE_CUDA
void run() { k<1><<<1, 64>>>(40); }
#endif'
    for path in kernel.cuh .; do
        expect_finding divergent-barrier kernel.cuh "$path"
        expect_said 'threads 0-39 arrive'
    done
    sed -i s/40/64/ main.cu
    expect_clean kernel.cuh
}

scenario_a_header_is_checked_with_the_launch_beside_its_disabled_include() {
    write kernel.cuh <<<"__global__ void k(int n) { $bug }"
    write main.cu <<'END'
#ifdef USE_CUDA
#include "kernel.cuh"
void run() { k<<<1, 64>>>(64); }
#endif
END
    expect_clean kernel.cuh
    expect_clean .
    sed -i 's/(64)/(40)/' main.cu
    expect_finding divergent-barrier kernel.cuh kernel.cuh
    expect_said 'threads 0-39 arrive'
}

scenario_disabled_host_code_is_checked() {
    write fetch.cu <<END
float fetch(float *host, const float *device, cudaStream_t stream)
{
    cudaHostRegister(host, 4, 0);
#if TRANSFER == 2
    $download;
#endif
    return *host;
}
END
    expect_finding unsynced-async-copy fetch.cu .
}

scenario_each_architecture_of_the_build_is_checked() {
    write k.cu <<'END'
__global__ void k(int n)
{
#if __CUDA_ARCH__ >= 800
    int i = blockIdx.x;
#else
    int i = 0 + threadIdx.x;
#endif
    if (i < n) __syncthreads();
    __syncthreads();
}
END
    expect_clean k.cu -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90
    expect_unsaid configuration
    expect_finding divergent-barrier k.cu k.cu -gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90
    expect_said -arch=sm_75
}

scenario_host_code_is_checked_without_an_architecture() {
    write check.h <<'END'
#ifdef __CUDA_ARCH__
#define CHECK(call) ((void)0)
#else
#define CHECK(call) (void)(call)
#endif
END
    write fetch.cu <<END
#include "check.h"
float fetch(const float *device, cudaStream_t stream)
{
    float *host;
    cudaMallocHost(&host, 4);
    $download;
    CHECK(cudaStreamSynchronize(stream));
    return *host;
}
END
    expect_clean fetch.cu --strict
    sed -i "/Synchronize/d; s/$download/CHECK(&)/" fetch.cu
    expect_finding unsynced-async-copy "$(line_with fetch.cu return)" fetch.cu
}

run_scenarios
