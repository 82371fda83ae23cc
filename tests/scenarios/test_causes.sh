#!/usr/bin/env bash
# A finding belongs to its cause: an exclusion, a comment or a baseline hides that cause and no other.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/lib.sh"

write_helper() {
    write "$1" <<'END'
#pragma once
inline __device__ void meet() { __syncthreads(); }
inline __device__ void meet_below(int n)
{
    if (threadIdx.x < n)
        __syncthreads();
    __syncthreads();
}
END
}

scenario_each_faulty_caller_has_a_finding() {
    write helper.cuh <<<'inline __device__ void meet() { __syncthreads(); }'
    write a.cu <<'END'
#include "helper.cuh"
__global__ void low() { if (threadIdx.x < 8) meet(); __syncthreads(); }
__global__ void odd() { if (threadIdx.x % 2) meet(); __syncthreads(); }
END
    expect_finding divergent-barrier a.cu:3 a.cu
    expect_count 2 divergent-barrier
}

scenario_an_exclusion_hides_only_what_the_excluded_code_causes() {
    write_helper vendor/helper.cuh
    write theirs.cu <<<'#include "vendor/helper.cuh"
__global__ void theirs(int n) { meet_below(n); }'
    write ours.cu <<<'#include "vendor/helper.cuh"
__global__ void ours() { if (threadIdx.x < 8) meet(); __syncthreads(); }'
    for setting in 'exclude: [vendor]' 'exclude: [vendor\helper.cuh]'; do
        write .tpcheck.yaml <<<"$setting"
        expect_clean theirs.cu
        expect_finding divergent-barrier ours.cu:2 .
        [[ $out == ours.cu:2:47:* ]] || fail "the finding is not at the call"
    done
    rm .tpcheck.yaml
    write vendor/.tpcheck.yaml <<<'rules: {divergent-barrier: off}'
    expect_clean theirs.cu
    expect_finding divergent-barrier ours.cu:2 ours.cu
}

scenario_a_barrier_in_a_system_header_is_shown_at_the_call() {
    write_helper library/helper.cuh
    write ours.cu <<<'#include <helper.cuh>
__global__ void ours() { if (threadIdx.x < 8) meet(); __syncthreads(); }
__global__ void theirs(int n) { meet_below(n); }'
    expect_finding divergent-barrier ours.cu:2 -isystem library ours.cu
    [[ $out == ours.cu:2:47:* ]] || fail "the finding is not at the call"
    expect_count 1 divergent-barrier
}

scenario_a_librarys_kernel_leads_to_the_users_class() {
    write library/wrapper.cuh <<<'template <class Body> __global__ void wrapper(int count) { Body body; body(count); }'
    write ours.cu <<<'#include <wrapper.cuh>
template <class T> struct Ours { __device__ void operator()(int count) { if (threadIdx.x < 64) __syncthreads(); __syncthreads(); } };
template <class T> void run() { wrapper<Ours<T>><<<1, THREADS>>>(1); }'
    expect_clean -isystem library -DTHREADS=64 ours.cu
    expect_finding divergent-barrier ours.cu:2 -isystem library -DTHREADS=128 ours.cu
}

scenario_a_comment_on_one_call_leaves_the_other() {
    write_helper helper.cuh
    write a.cu <<<'#include "helper.cuh"
__global__ void reviewed(int n) { meet_below(n); } // NOLINT(divergent-barrier)'
    expect_clean a.cu
    echo '__global__ void added(int n) { meet_below(n); }' >>a.cu
    expect_finding divergent-barrier a.cu:3 a.cu
}

scenario_a_comment_on_an_outer_condition_leaves_the_inner() {
    write a.cu <<'END'
__global__ void nested(int n)
{
    if (threadIdx.x < n) { // NOLINT(divergent-barrier)
        if (threadIdx.x % 2)
            __syncthreads();
    }
    __syncthreads();
}
END
    expect_finding divergent-barrier a.cu:4 a.cu
}

scenario_a_comment_on_one_read_leaves_the_next() {
    write a.cu <<'END'
float fetch(const float *device, cudaStream_t stream)
{
    float *host;
    cudaMallocHost(&host, 8);
    cudaMemcpyAsync(host, device, 8, cudaMemcpyDeviceToHost, stream);
    float progress = host[0]; // NOLINT(unsynced-async-copy)
    float result = host[1];
    cudaStreamSynchronize(stream);
    return result + progress;
}
END
    expect_finding unsynced-async-copy a.cu:7 a.cu
}

scenario_a_baseline_shows_a_warning_that_became_an_error() {
    write a.cu <<<'__global__ void k(int n) { if (threadIdx.x < n) __syncthreads(); }'
    expect_status 0 --write-baseline known.json a.cu
    expect_clean --baseline known.json a.cu
    write a.cu <<<'__global__ void k(int n) { if (threadIdx.x < n) __syncthreads(); __syncthreads(); }'
    expect_finding divergent-barrier a.cu:1 --baseline known.json a.cu
    expect_said 'only as a warning'
}

scenario_a_baseline_shows_a_note_that_became_a_warning() {
    write a.cu <<'END'
__global__ void k(const float *in, float *out, int n)
{
    __shared__ float tile[128];
    if (threadIdx.x >= n)
        return;
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x];
}
END
    expect_status 0 --notes --write-baseline known.json a.cu
    grep -q '"level": "note"' known.json || fail "the note is not in the baseline"
    sed -i 's/= tile\[/&127 - /' a.cu
    expect_finding barrier-after-exit a.cu --baseline known.json a.cu
}

scenario_a_baseline_shows_a_new_use() {
    write_helper helper.cuh
    write a.cu <<<'#include "helper.cuh"
__global__ void old(int n) { meet_below(n); }'
    expect_status 0 --write-baseline known.json .
    expect_clean --baseline known.json helper.cuh
    write b.cu <<<'#include "helper.cuh"
__global__ void added(int n) { meet_below(n); }'
    expect_finding divergent-barrier b.cu:2 --baseline known.json .
    expect_said 'not for added'
    expect_status 0 --write-baseline known.json b.cu
    expect_clean --baseline known.json .
}

scenario_a_baseline_shows_a_second_spin_through_one_helper() {
    write a.cu <<'END'
__device__ int peek(const volatile int *word) { return *word; }
__global__ void first(int *count) { if (!threadIdx.x) { atomicAdd(count, 1); while (peek(count) < gridDim.x) {} } __syncthreads(); }
void run(int *count) { first<<<4, 128>>>(count); }
END
    expect_status 0 --write-baseline known.json a.cu
    expect_said 'wrote 1 finding'
    cat >>a.cu <<'END'
__global__ void second(int *came) { if (!threadIdx.x) { atomicAdd(came, 1); while (peek(came) < gridDim.x) {} } __syncthreads(); }
void run_more(int *came) { second<<<9000, 128>>>(came); }
END
    expect_finding unsafe-grid-barrier a.cu:4 --baseline known.json a.cu
}

scenario_writing_a_baseline_from_one_includer_keeps_the_others_entry() {
    write mark.cuh <<<'template <int N> __global__ void mark() { if (threadIdx.x < N) __syncthreads(); __syncthreads(); }'
    write part.cu <<<'#include "mark.cuh"
void part() { mark<64><<<1, 256>>>(); }'
    sed 's/64/256/; s/part/whole/' part.cu >whole.cu
    expect_status 0 --write-baseline known.json .
    cp known.json first.json
    for file in whole.cu mark.cuh part.cu; do
        expect_status 0 --write-baseline known.json $file
        cmp -s known.json first.json || fail "writing from $file changed the baseline"
    done
    sed -i 's/64/256/' part.cu
    expect_status 0 --write-baseline known.json .
    ! grep -q mark known.json || fail "the fixed finding stayed"
}

scenario_writing_a_baseline_keeps_the_entries_of_other_flags() {
    write a.cu <<<'__global__ void k() { if (threadIdx.x < LIMIT) __syncthreads(); __syncthreads(); }
void run() { k<<<1, 64>>>(); }
#ifdef EXTRA
__global__ void extra() { if (threadIdx.x % 2) __syncthreads(); }
#endif'
    expect_status 0 -DLIMIT=32 -DEXTRA --write-baseline known.json .
    expect_status 0 -DLIMIT=64 --write-baseline known.json .
    expect_clean -DLIMIT=32 -DEXTRA --baseline known.json .
}

scenario_no_output_replaces_an_input() {
    write a.cu <<<'#include "table.def"'
    write table.def <<<'__global__ void k() { __syncthreads(); }'
    write settings.yaml <<<'baseline: known.json'
    expect_status 0 --write-baseline known.json a.cu
    expect_status 0 --format sarif -o 1.sarif a.cu
    ln known.json link.json
    git add --all
    for arguments in '-o a.cu' '-o table.def' '-o known.json --baseline known.json' '-o .tpcheck.yaml' \
        '-o link.json --config settings.yaml' '-o settings.yaml --config settings.yaml' \
        '-o new.json --write-baseline new.json' '--write-baseline table.def'; do
        # shellcheck disable=SC2086 # several words
        expect_status 2 $arguments a.cu
    done
    options=()
    expect_status 2 merge 1.sarif -o 1.sarif
    [[ -z $(git ls-files --modified --others) ]] || fail "a file was written"
}

scenario_what_version_0_1_stored_still_serves() {
    cp -r "$samples/project-v1/." .
    check --select "$(printf '%s,' *.cu | sed 's/\.cu//g')" .
    [[ $status == 0 ]] || fail "the baseline no longer hides its findings"
    expect_said '(8 in the baseline)'
    options=()
    expect_status 1 merge 1.sarif 2.sarif --format text
    expect_count 8 '[a-z-]+'
    expect_said 'barrier-after-exit.cu:'
}

run_scenarios
