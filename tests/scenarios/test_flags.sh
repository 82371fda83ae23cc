#!/usr/bin/env bash
# A build's flags never make the result worse than no flags do.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/lib.sh"

# The barrier is on line 3, and is divergent exactly where the condition holds.
write_bug_under() {
    write a.cu <<<"__global__ void k() {
    if (threadIdx.x < LIMIT)
        __syncthreads();
    __syncthreads();
}
void run() { k<<<1, 64>>>(); }"
    sed -i "s/LIMIT/(($1) ? 16 : 64)/" a.cu
}

scenario_each_architecture_defines_what_nvcc_does() {
    write_bug_under '__CUDA_ARCH__ == 1200'
    expect_clean -arch sm_90 a.cu
    expect_finding divergent-barrier a.cu:3 -arch sm_120f a.cu
    expect_finding divergent-barrier a.cu:3 a.cu -- clang++ --offload-arch=sm_80,sm_120
    expect_finding divergent-barrier a.cu:3 -gencode arch=compute_90,code=sm_90 -gencode arch=compute_120f,code=sm_120 a.cu
    write_bug_under '__CUDA_ARCH__ == 800'
    expect_finding divergent-barrier a.cu:3 a.cu -- nvcc -arch=sm_90 -arch=sm_80
    write_bug_under '__CUDA_ARCH_SPECIFIC__ == 900 \&\& __CUDA_ARCH_FAMILY_SPECIFIC__ == 900'
    expect_finding divergent-barrier a.cu:3 -arch sm_90a a.cu
    expect_said 'checked 2 of 2 barriers'
    expect_finding divergent-barrier a.cu:3 -gencode arch=compute_90a,code=sm_90a -gencode arch=compute_90,code=compute_90 a.cu
    expect_said 'checked 2 of 2 barriers'
}

scenario_a_system_folder_is_read_like_any_other() {
    write library/library.h <<'END'
inline __device__ void meet() { __syncthreads(); }
inline __device__ int rank() { return threadIdx.x; }
struct Queue { cudaStream_t stream; void wait() { cudaStreamSynchronize(stream); } };
END
    write a.cu <<'END'
#include <library.h>
__global__ void first() { if (threadIdx.x < 8) meet(); __syncthreads(); }
__global__ void second() { if (rank() < 8) __syncthreads(); __syncthreads(); }
float fetch(Queue queue, float *host, const float *device)
{
    cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, queue.stream);
    queue.wait();
    return *host;
}
END
    write build/compile_commands.json <<<"[{\"directory\": \"$PWD\", \"file\": \"a.cu\", \"command\": \"nvcc -isystem library -c a.cu\"}]"
    expect_finding divergent-barrier a.cu:2 a.cu
    shows divergent-barrier a.cu:3 || fail "the thread's index is not followed through the library"
    expect_count 2 '[a-z-]+'
}

scenario_mpi_uses_its_buffers_as_a_system_header_too() {
    write mpi/mpi.h <<<'extern "C" int MPI_Bcast(void *, int, int, int, int);
extern "C" int MPI_Sendrecv(const void *, int, int, int, int, void *, int, int, int, int, int, void *);'
    write a.cu <<'END'
#include <mpi.h>
void spread(float *host, float *device) { cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost); MPI_Bcast(host, 1, 0, 0, 0); }
void swap(float *host, float *other, float *device)
{
    cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost);
    MPI_Sendrecv(host, 1, 0, 0, 0, other, 1, 0, 0, 0, 0, nullptr);
}
END
    expect_finding unsynced-async-copy a.cu:2 -isystem mpi a.cu
    shows unsynced-async-copy a.cu:6 || fail "MPI_Sendrecv does not use its buffer"
}

scenario_the_projects_header_is_found_whatever_its_name() {
    for names in 'error.h error.h' 'math.h math.h' 'Meet.h meet.h'; do
        rm -rf include
        write "include/${names% *}" <<<'inline __device__ void meet() { __syncthreads(); }'
        write a.cu <<<"#include \"${names#* }\"
__global__ void k() { if (threadIdx.x < 8) meet(); __syncthreads(); }"
        expect_finding divergent-barrier a.cu:2 a.cu
    done
}

scenario_cub_is_known_in_a_wrapped_namespace() {
    write a.cu <<'END'
#include <cub/cub.cuh>
__global__ void k(float *p)
{
    __shared__ mine::cub::BlockReduce<float, 64>::TempStorage storage;
    if (threadIdx.x < 8)
        p[0] = mine::cub::BlockReduce<float, 64>(storage).Sum(1.0f);
    __syncthreads();
}
END
    expect_finding divergent-barrier a.cu:6 -DCUB_WRAPPED_NAMESPACE=mine a.cu
}

scenario_a_wait_in_an_assertion_goes_with_ndebug() {
    write a.cu <<'END'
#include <cassert>
float fetch(float *host, const float *device, cudaStream_t stream)
{
    cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);
    assert(cudaStreamSynchronize(stream) == cudaSuccess);
    return *host;
}
END
    expect_clean a.cu
    expect_finding unsynced-async-copy a.cu:6 -DNDEBUG a.cu
}

run_scenarios
