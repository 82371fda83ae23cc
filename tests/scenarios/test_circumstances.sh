#!/usr/bin/env bash
# Results do not depend on the working directory, the cache, the order of paths or how a setting is spelt.

# shellcheck source=tests/scenarios/lib.sh
source "$(dirname "$0")/lib.sh"

write_bug() {
    write "$1" <<'END'
__global__ void half(int n)
{
    if (threadIdx.x < n)
        __syncthreads();
}
END
}

scenario_no_library_comes_from_the_working_directory() {
    write_bug a.cu
    touch libz3.so.4 libjansson.so.4 libc.so.6
    expect_finding divergent-barrier a.cu:4 --no-cache a.cu
}

run_scenarios
