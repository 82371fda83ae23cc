#!/usr/bin/env bash
# --fix and --diff change only what a new check bears out, and only where they may.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/lib.sh"

write_race() {
    write "$1" <<'END'
__global__ void reverse(float *data) // café
{
	__shared__ float tile[256];
	tile[threadIdx.x] = data[threadIdx.x];
	if (threadIdx.x < 100)
		data[threadIdx.x] = tile[255 - threadIdx.x];
}
END
}

expect_unchanged() {
    git diff --quiet || fail "a file changed: $(git diff)"
}

scenario_a_barrier_goes_where_every_thread_reaches_it() {
    write_race a.cu
    git add --all
    expect_status 1 --format sarif a.cu
    expect_said '"fixes"'
    expect_status 1 --diff --select missing-barrier a.cu
    expect_unchanged
    git apply --cached <<<"$out" || fail "the patch does not apply"
    expect_clean --fix --select missing-barrier a.cu
    expect_said '(1 fixed)'
    expect_unchanged
    [[ $(sed -n 5p a.cu) == $'\t__syncthreads();' ]] || fail "the barrier is elsewhere: $(cat a.cu)"
    expect_clean --fix a.cu
    expect_status 0 --diff a.cu
    expect_unchanged
}

scenario_the_file_keeps_its_encoding_endings_and_mode() {
    write_race plain.cu
    cp plain.cu mended.cu
    expect_clean --fix mended.cu
    for encoding in UTF-16 ISO-8859-1; do
        sed 's/$/\r/' plain.cu | iconv -f UTF-8 -t $encoding >a.cu
        chmod 751 a.cu
        expect_clean --fix a.cu
        sed 's/$/\r/' mended.cu | iconv -f UTF-8 -t $encoding | cmp - a.cu || fail "$encoding was not kept"
        [[ $(stat -c %a a.cu) == 751 ]] || fail "the mode was not kept"
    done
}

scenario_a_loop_gets_both_of_its_barriers() {
    write a.cu <<'END'
__global__ void rotate(float *data, int steps)
{
    __shared__ float tile[256];
    float value = data[threadIdx.x];
    for (int step = 0; step < steps; step++) {
        tile[threadIdx.x] = value;
        value += tile[(threadIdx.x + 64) % 256];
    }
    data[threadIdx.x] = value;
}
END
    expect_clean --fix a.cu
    (($(grep -c __syncthreads a.cu) == 2)) || fail "not two barriers: $(cat a.cu)"
}

scenario_what_is_not_the_users_to_change_stays() {
    write_race project/vendor/race.cuh
    write_race outside/race.cuh
    git -C project init --quiet
    write project/vendored.cu <<<'#include "vendor/race.cuh"'
    write project/outside.cu <<<'#include "../outside/race.cuh"'
    write project/macro.cu <<'END'
#define REVERSE(p) tile[threadIdx.x] = p[threadIdx.x]; p[threadIdx.x] = tile[255 - threadIdx.x]
__global__ void k(float *data) { __shared__ float tile[256]; REVERSE(data); }
END
    write project/divergent.cu <<<'__global__ void k(int n) { if (threadIdx.x < n) __syncthreads(); }'
    cp -r project outside "$scratch"
    cd project || exit
    expect_status 1 --fix --exclude vendor .
    expect_count 3 '[a-z-]+'
    diff -r . "$scratch/project" || fail "a file changed"
    diff -r ../outside "$scratch/outside" || fail "a file outside the repository changed"
}

scenario_a_barrier_that_would_diverge_is_not_inserted() {
    write a.cu <<'END'
__device__ void reverse(float *tile, float *data)
{
    tile[threadIdx.x] = data[threadIdx.x];
    data[threadIdx.x] = tile[127 - threadIdx.x];
}
__global__ void k(float *data) // NOLINTBEGIN(divergent-barrier)
{
    __shared__ float tile[128];
    if (threadIdx.x < 128)
        reverse(tile, data);
    __syncthreads();
} // NOLINTEND(divergent-barrier)
void run(float *data) { k<<<1, 256>>>(data); }
END
    git add --all
    expect_finding missing-barrier a.cu --fix --select missing-barrier a.cu
    expect_unchanged
}

scenario_hidden_findings_are_left_alone() {
    write_race a.cu
    expect_status 0 --write-baseline known.json a.cu
    git add --all
    expect_clean --fix --baseline known.json a.cu
    expect_unchanged
}

scenario_a_launch_gets_its_stream_and_a_read_its_wait() {
    write a.cu <<'END'
__global__ void scale(float *data) { data[threadIdx.x] *= 2; }
float step(float *host, float *device, cudaStream_t stream)
{
    cudaMemcpyAsync(device, host, 256, cudaMemcpyHostToDevice, stream);
    scale<<<1, 64>>>(device);
    scale<<<1, 32, 0, 0>>>(device);
    cudaMemcpyAsync(host, device, 256, cudaMemcpyDeviceToHost, stream);
    return *host;
}
END
    expect_clean --fix --no-cache a.cu
    grep -qF 'scale<<<1, 64, 0, stream>>>' a.cu || fail "no stream: $(cat a.cu)"
    grep -qF 'scale<<<1, 32, 0, stream>>>' a.cu || fail "no second stream: $(cat a.cu)"
    grep -qF 'cudaStreamSynchronize(stream);' a.cu || fail "no wait: $(cat a.cu)"
}

run_scenarios
