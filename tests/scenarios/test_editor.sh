#!/usr/bin/env bash
# `tpcheck lsp` in a real editor: headless Neovim, which runs editor.lua.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/lib.sh"

PATH=$PATH:${XDG_DATA_HOME:-$HOME/.local/share}/tpcheck/dependencies/bin
if ! nvim --clean --headless -c 'if has("nvim-0.11") | quit | else | cquit | endif' 2>/dev/null; then
    echo 'skipped: it needs Neovim 0.11 or later'
    exit 77
fi
script=$(readlink -f "$(dirname "$0")/editor.lua")

scenario_neovim_shows_and_mends_findings() {
    write meet.cuh <<<'inline __device__ void meet() { __syncthreads(); }'
    write 'a kernel.cu' <<'END'
#include "meet.cuh"
__global__ void k(int n)
{
    if (blockIdx.x < n)
        /* é 😀 */ meet();
    __syncthreads();
    __syncthreads();
}
END
    write host.cu <<'END'
float fetch(float *host, const float *device, cudaStream_t stream)
{
    cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);
    return *host;
}
END
    write known.cu <<<'__global__ void k(int n) { if (threadIdx.x < n) __syncthreads(); }'
    write quiet/off.cu <known.cu
    write quiet/.tpcheck.yaml <<<'rules: {divergent-barrier: off}'
    write built.cu <<<'#ifndef INDEX
#define INDEX threadIdx
#endif
__global__ void k(int n) { if (INDEX.x < n) __syncthreads(); }'
    write build/compile_commands.json <<<"[{\"directory\": \"$PWD\", \"file\": \"built.cu\", \"command\": \"nvcc -DINDEX=blockIdx built.cu\"}]"
    expect_status 0 --write-baseline known.json known.cu
    write .tpcheck.yaml <<<'baseline: known.json'
    TPCHECK=$tpcheck XDG_STATE_HOME=$scratch/state nvim --clean --headless -n -c "luafile ${script// /\\ }" || fail "the session failed"
}

run_scenarios
