#!/usr/bin/env bash
# Code in other files: wrappers, launches, callers and includers. One file must give what the tree gives.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/lib.sh"

fixtures=$(readlink -f "$(dirname "$0")/../../fixtures")

# Diverges unless n is a multiple of 256.
tiles='(float *data, int n)
{
    for (int i = threadIdx.x; i < n; i += 256) {
        data[i] = 1;
        __syncthreads();
    }
    __syncthreads();
}'
download='cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);'

# Writes a function that runs the statements and then reads the pinned buffer.
write_fetch() {
    write "$1" <<END
$2
float fetch(const float *device, cudaStream_t stream)
{
    float *host;
    cudaMallocHost(&host, 4);
    $3
    return *host;
}
END
}

scenario_a_barrier_in_another_file_is_followed() {
    write publish.cu <<<'__device__ void publish(float *data) { data[threadIdx.x] = 1; __syncthreads(); }'
    write kernel.cu <<'END'
__device__ void publish(float *data);
__global__ void mark(float *data, int n)
{
    if (threadIdx.x < n)
        publish(data);
    __syncthreads();
}
END
    for path in . kernel.cu publish.cu; do
        expect_finding divergent-barrier "$(line_with kernel.cu '< n')" "$path"
    done
}

scenario_a_copy_is_followed_through_two_files() {
    write low/queue.cu <<<"void enqueue(float *host, const float *device, cudaStream_t stream) { $download }"
    write low/download.cpp <<'END'
#include <cuda_runtime.h>
void enqueue(float *, const float *, cudaStream_t);
namespace io { void download(float *to, const float *from, cudaStream_t on) { enqueue(to, from, on); } }
END
    write_fetch main.cu 'namespace io { void download(float *, const float *, cudaStream_t); }' \
        'io::download(host, device, stream);'
    expect_finding unsynced-async-copy "$(line_with main.cu return)" main.cu
    expect_finding unsynced-async-copy "$(line_with main.cu return)" .
    sed -i 's/stream); }/stream); cudaStreamSynchronize(stream); }/' low/queue.cu
    expect_clean main.cu
}

scenario_a_method_and_a_global_are_linked() {
    write queue.h <<<'extern cudaStream_t copies, work; struct Queue { void drain(); };'
    write queue.cu <<<'#include "queue.h"
cudaStream_t copies, work;
void Queue::drain() { cudaStreamSynchronize(copies); }'
    write_fetch main.cu '#include "queue.h"' "${download/stream/copies} Queue().drain();"
    expect_clean main.cu
    sed -i 's/Synchronize(copies)/Synchronize(work)/' queue.cu
    expect_finding unsynced-async-copy "$(line_with main.cu return)" main.cu
}

scenario_a_body_decides_whether_a_call_waits() {
    write_fetch main.cu 'void step(cudaStream_t);' "$download step(stream);"
    write step.cu <<<'__global__ void k() {} void step(cudaStream_t stream) { k<<<1, 32, 0, stream>>>(); }'
    expect_finding unsynced-async-copy "$(line_with main.cu return)" main.cu
    write_fetch main.cu 'void finish();' "$download finish();"
    write finish.cu <<<'void finish() { cudaDeviceSynchronize(); }'
    expect_clean main.cu
    expect_clean . --no-cache
}

scenario_a_definition_that_comes_or_goes_counts_with_a_warm_cache() {
    write_fetch app/main.cu 'void get(float *, const float *, cudaStream_t);' 'get(host, device, stream);'
    expect_clean app/main.cu
    write far/get.cu <<<"void get(float *host, const float *device, cudaStream_t stream) { $download }"
    expect_finding unsynced-async-copy app/main.cu app/main.cu
    write app/get.cpp <<<'void get(float *host, const float *, struct CUstream_st *) { *host = 0; }'
    expect_clean app/main.cu
    rm app/get.cpp
    expect_finding unsynced-async-copy app/main.cu app/main.cu
}

scenario_a_cpp_file_that_only_calls_wrappers_is_checked() {
    write gpu.h <<END
#include <cuda_runtime.h>
struct Gpu {
    cudaStream_t stream;
    float *device;
    float *pinned() { float *host; cudaMallocHost(&host, 4); return host; }
    void download(float *host) { $download }
};
END
    write main.cpp <<'END'
#include "gpu.h"
float fetch(Gpu &gpu)
{
    float *value = gpu.pinned();
    gpu.download(value);
    return *value;
}
END
    expect_finding unsynced-async-copy "$(line_with main.cpp return)" .
    expect_finding unsynced-async-copy "$(line_with main.cpp return)" main.cpp
}

scenario_a_named_file_with_no_cuda_is_not_parsed() {
    write plain.cpp <<<'int twice(int n) { return 2 * n; }'
    LD_DEBUG=files expect_status 0 plain.cpp
    expect_said file=libc.so
    expect_unsaid file=libclang
}

scenario_a_kernel_is_checked_with_the_launches_of_other_files() {
    write kernel.cu <<<"__global__ void mark$tiles"
    write main.cu <<<'__global__ void mark(float *, int); void run(float *data) { mark<<<4, 256>>>(data, 1024); }'
    expect_clean .
    expect_clean kernel.cu
    echo 'void warm_up(float *data) { mark<<<1, 256>>>(data, 256); }' >>kernel.cu
    sed -i s/1024/1000/ main.cu
    for path in . kernel.cu main.cu; do
        expect_finding divergent-barrier "$(line_with kernel.cu '< n')" "$path"
    done
}

scenario_an_explicit_instantiation_is_linked() {
    write kernel.cu <<<"template <int N> __global__ void mark$tiles
template __global__ void mark<1>(float *, int);"
    write main.cu <<<'template <int N> __global__ void mark(float *, int);
void run(float *data) { mark<1><<<4, 256>>>(data, 1024); }'
    expect_clean kernel.cu
    sed -i s/1024/1000/ main.cu
    expect_finding divergent-barrier kernel.cu kernel.cu
}

scenario_a_public_launcher_is_not_narrowed_to_the_callers_in_sight() {
    write count.cu <<END
static __global__ void mark$tiles
void count(float *data, int n) { mark<<<1, 256>>>(data, n); }
void warm_up(float *data) { count(data, 256); }
END
    expect_clean count.cu
    write main.cpp <<<'void count(float *, int); void run(float *data) { count(data, 1000); }'
    expect_finding divergent-barrier "$(line_with count.cu '< n')" count.cu
    rm main.cpp
    write count.h <<<'void count(float *, int);'
    sed -i '1i #include "count.h"' count.cu
    expect_finding divergent-barrier "$(line_with count.cu '< n')" .
}

scenario_a_header_gives_what_its_includers_make_of_it() {
    write include/first.cuh <<<'__device__ inline void meet() { __syncthreads(); }'
    write include/tiles.cuh <<<"__device__ inline void mark_tiles$tiles"
    write src/kernels.cu <<'END'
#include <first.cuh>
#include <tiles.cuh>
__global__ void level(int n) { for (int i = threadIdx.x; i < n; i += 256) meet(); __syncthreads(); }
__global__ void mark(float *data, int n) { mark_tiles(data, n); }
__global__ void other(int n) { if (threadIdx.x < n) __syncthreads(); __syncthreads(); }
void run(float *data) { mark<<<1, 256>>>(data, 512); }
END
    expect_finding divergent-barrier include/first.cuh include/first.cuh
    expect_count 1 '.*'
    expect_said 'through 1'
    expect_clean include/tiles.cuh
    # A file that includes the header and uses none of it says no more than the tree does.
    write src/idle.cu <<<'#include <tiles.cuh>
__global__ void idle() {}'
    expect_clean src/idle.cu
}

scenario_a_helper_with_no_sign_of_cuda_is_checked_through_its_kernel() {
    write shift.cuh <<'END'
__device__ inline float shift(float *tile, int lane, float value)
{
    tile[lane] = value;
    return tile[(lane + 64) % 128];
}
END
    write kernel.cu <<'END'
#include "shift.cuh"
__global__ void k(float *data) { __shared__ float tile[128]; data[threadIdx.x] = shift(tile, threadIdx.x, data[threadIdx.x]); }
void run(float *data) { k<<<1, 128>>>(data); }
END
    expect_finding missing-barrier shift.cuh shift.cuh
}

# The first line of each finding of the last run that lies in a file with this start.
findings_in() {
    grep -E "^$1[^ ]*: (warning|error): .*\]\$" <<<"$out" | sort -u
}

# Over the folders of fixtures whose files depend on each other.
scenario_each_fixture_alone_gives_what_the_tree_gives() {
    local tree path count=0
    (cd "$fixtures" && find . \( -name '*.h' -o -name '*.cuh' \) -printf '%h\0' | sort -zu |
        xargs -0 cp -r --parents -t "$OLDPWD")
    expect_status 1 .
    tree=$out
    while read -r path; do
        check "$path"
        [[ $(findings_in "$path") == "$(out=$tree findings_in "$path")" ]] || fail "$path differs from: $tree"
        count=$((count + 1))
    done < <(find . -path ./.git -prune -o -type f -regex '.*\.\(cuh?\|h\|cpp\)' -printf '%P\n')
    ((count >= 6)) || fail "only $count files"
}

scenario_a_huge_working_directory_still_links_the_named_folder() {
    rm -rf .git
    mkdir clutter
    (cd clutter && seq 20001 | xargs touch)
    write_fetch src/main.cu 'void finish();' "$download finish();"
    write src/finish.cu <<<'void finish() { cudaDeviceSynchronize(); }'
    expect_clean src/main.cu
}

scenario_shards_agree_with_one_run() {
    write a.cuh <<<"__global__ void mark$tiles"
    write b.cu <<<'#include "a.cuh"
void run(float *data) { mark<<<1, 256>>>(data, 512); }'
    write c.cu <<<"__global__ void late$tiles"
    write d.cu <<<'__global__ void late(float *, int); void go(float *data) { late<<<1, 256>>>(data, 512); }'
    for shard in 1 2 3 4; do
        expect_clean . --shard "$shard/4"
    done
}

run_scenarios
