#!/usr/bin/env bash
# "Checked" means decided, and code that was lost or cut short fails the run.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/lib.sh"

# repeat COUNT FORMAT: prints the format for 1 to COUNT, with each # as the number.
repeat() {
    local i
    for ((i = 1; i <= $1; i++)); do echo "${2//#/$i}"; done
}

scenario_every_kind_of_site_is_counted() {
    write a.cu <<'END'
#include <cooperative_groups.h>
#include <cub/cub.cuh>
#define SUM(v) v += __shfl_down_sync(~0u, v, 1)
__global__ void k(float *p)
{
    __shared__ cub::BlockReduce<float, 64>::TempStorage storage;
    float v = cub::BlockReduce<float, 64>(storage).Sum(p[threadIdx.x]);
    SUM(v);
    SUM(v);
    cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block()).sync();
    asm volatile("cp.async.wait_all;");
    __syncthreads();
}
struct File;
template <class Stream> void flush(Stream &stream) { stream.sync(); }
void send(float *to, float *from) { cudaMemcpyAsync(to, from, 4, cudaMemcpyDeviceToDevice); }
END
    expect_clean --strict a.cu
    expect_said 'checked 2 of 2 barriers, 2 of 2 warp operations, 1 of 1 wait'
    expect_said '1 of 1 copy'
    expect_clean --select implicit-sync a.cu
    expect_unsaid barrier
}

scenario_a_lost_site_is_a_warning_like_any_other() {
    for site in '__syncthreads()' '__shfl_sync(~0u, 1, 0)' 'asm("bar.sync 0;")'; do
        write a.cu <<<"__global__ void k(float *p) NOT KNOWN
{
    $site;
}"
        expect_finding unchecked-code a.cu:3 a.cu
        expect_status 2 --strict a.cu
    done
    expect_clean --ignore unchecked-code a.cu
    expect_status 0 --write-baseline known.json a.cu
    expect_clean --baseline known.json a.cu
    sed -i '3p' a.cu
    expect_finding unchecked-code a.cu:4 --baseline known.json a.cu
    expect_count 1 unchecked-code
    sed -i '3,4s|$| // NOLINT(unchecked-code)|' a.cu
    expect_clean --stale-suppressions a.cu
}

scenario_a_lost_kernel_shows_though_it_has_no_barrier() {
    write a.cu <<<'__global__ void __launch_bounds__(64) k(float *p) NOT KNOWN { __shared__ float s[64]; s[threadIdx.x] = p[0]; }'
    expect_finding unchecked-code a.cu:1 a.cu
    expect_said '0 of 1 kernel'
}

scenario_a_site_that_another_shard_checked_is_not_lost() {
    write k.cuh <<<'__global__ void k(float *p) FIRST SECOND { __syncthreads(); }'
    write a.cu <<<'#include "k.cuh"'
    write b.cu <<<'#define FIRST
#define SECOND
#include "k.cuh"'
    expect_clean a.cu b.cu
    expect_status 1 --shard 1/2 --format sarif -o 1.sarif a.cu b.cu
    expect_status 0 --shard 2/2 --format sarif -o 2.sarif a.cu b.cu
    options=()
    expect_clean merge --strict --format text 1.sarif 2.sarif
}

scenario_a_guess_about_a_missing_header_fails_strict() {
    for condition in 'ROW < n' 'row_of(n) < 4'; do
        write a.cu <<<"#include \"rows.h\"
__global__ void k(int n) { if ($condition) __syncthreads(); __syncthreads(); }"
        expect_clean a.cu
        expect_said 'checked 1 of 2 barriers'
        expect_status 2 --strict a.cu
    done
    write rows.h <<<'__device__ int row_of(int n);'
    expect_status 2 --strict a.cu
    expect_said "a call of 'row_of'"
    write rows.h <<<'inline __device__ int row_of(int n) { return n; }'
    expect_clean --strict a.cu
}

scenario_a_statement_that_did_not_parse_fails_strict() {
    write a.cu <<'END'
__device__ int row() { return threadIdx.x + ; }
__global__ void k(int n) { if (row() < n) __syncthreads(); __syncthreads(); }
END
    expect_status 2 --strict a.cu
    expect_said 'did not parse, at a.cu:1'
}

scenario_a_dropped_arm_fails_strict() {
    write a.cu <<'END'
__device__ void step(bool is_careful) { if (is_careful) __syncwarp(); }
__global__ void k() { step(false); __syncthreads(); }
END
    expect_clean a.cu
    expect_said '0 of 1 warp operation'
    expect_status 2 --strict a.cu
    sed -i '1s|$| // NOLINT(unchecked-code)|' a.cu
    expect_clean --strict a.cu
}

scenario_an_undecided_barrier_fails_strict() {
    write a.cu <<<"__global__ void k() { unsigned x = threadIdx.x;
$(repeat 10 'x = (x ^ (x >> (2 + #))) * (2654435763u - 2 * #) + x % (6 + #);')
if (x & 1) __syncthreads(); __syncthreads(); }
void run() { k<<<1, 256>>>(); }"
    check --strict a.cu
    ((status)) || fail "it passes for checked"
}

scenario_a_bug_behind_a_limit_is_not_silent() {
    write deep.cu <<<"template <int N> __device__ void level() { level<N - 1>(); }
template <> __device__ void level<0>() { __syncthreads(); }
__global__ void k(int n) { if (threadIdx.x < n) level<100>(); __syncthreads(); }"
    expect_finding 'divergent-barrier|unchecked-code' deep.cu deep.cu
    write many.cu <<<"__global__ void k(int n) { if (threadIdx.x < n) {
$(repeat 25 'if (blockDim.x == #) __syncthreads();')
__syncthreads(); } __syncthreads(); }
void run(int n) { k<<<1, 256>>>(n); }"
    expect_finding 'divergent-barrier|unchecked-code' many.cu many.cu
    write pairs.cu <<<"__global__ void k(float *d) { __shared__ float s[256]; int t = threadIdx.x, i = blockIdx.x * 256 + t;
$(repeat 48 'd[i * 64 + #] = s[t]; __syncthreads(); s[t] = d[(i ^ 1) * 64 + #];')
d[i * 64] = 1; __syncthreads(); s[t] = d[(i + 256) * 64]; d[i * 64 + 1] = s[t]; }
void run(float *d, int blocks) { k<<<blocks, 256>>>(d); }"
    expect_finding 'grid-sync-assumption|unchecked-code' pairs.cu --select grid-sync-assumption,unchecked-code pairs.cu
}

scenario_a_bug_behind_many_unknown_names_is_not_silent() {
    write a.cu <<<"#include \"absent.h\"
$(repeat 700 '__global__ void k#(T# p) { if (blockIdx.x < C#) { f#(p.x#); __syncthreads(); } }')
__global__ void last(T p) { if (threadIdx.x < C) { f(p.x); __syncthreads(); } }"
    expect_finding 'divergent-barrier|unchecked-code' a.cu a.cu
}

scenario_missing_headers_take_one_line() {
    for name in a b c d e; do
        write $name.cu <<<"#include \"$name.h\"
int $name() { return 1 +; }
__global__ void k() { __syncthreads(); }"
    done
    expect_clean .
    expect_said "5 headers not found ('a.h', 'b.h', 'c.h' and 2 more)"
    (($(wc -l <<<"$errors") == 2)) || fail "more than the summary and one line"
}

scenario_nothing_to_check_is_an_error_unless_it_was_asked_for() {
    write src/a.cu <<<'__global__ void k() {}'
    write tools/plain.cpp <<<'int main() {}'
    expect_status 2 tools
    expect_status 0 tools/plain.cpp
    expect_status 0 --exclude src src/a.cu
    expect_status 0 --shard 2/2 src
    write build/compile_commands.json <<<'[]'
    expect_status 2 -p build
}

run_scenarios
