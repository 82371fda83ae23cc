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

scenario_a_cache_that_cannot_be_written_only_costs_time() {
    write_bug a.cu
    export TPCHECK_CACHE_DIR=$PWD/cache
    trap '' XFSZ
    ulimit -f 100
    expect_finding divergent-barrier a.cu:4 a.cu
}

scenario_the_order_of_paths_does_not_matter() {
    write_bug src/a.cu
    write_bug legacy/a.cu
    write legacy/.tpcheck.yaml <<<'fail-on: never'
    expect_status 0 legacy/a.cu
    expect_status 1 src/a.cu legacy/a.cu
    expect_status 1 legacy/a.cu src/a.cu
}

scenario_the_configuration_may_end_in_yml() {
    write_bug a.cu
    write .tpcheck.yml <<<'rules: {divergent-barrier: off}'
    expect_clean a.cu
    touch .tpcheck.yaml
    expect_status 2 a.cu
    expect_said .tpcheck.yml
}

scenario_a_pattern_may_have_backslashes() {
    write_bug 'src/old[1].cu'
    write src/new.cu <<<'__global__ void k() {}'
    for pattern in 'src\old*' 'src\*1*.cu' 'src/old\[1\].cu'; do
        expect_clean --exclude "$pattern" .
    done
}

scenario_the_assertion_that_the_help_offers_works() {
    write a.cu <<'END'
__global__ void split(float *sums, float *out)
{
    if (threadIdx.x == 0)
        sums[blockIdx.z] = 1;
    __syncthreads();
    out[blockIdx.z * blockDim.x + threadIdx.x] = sums[0];
}
END
    expect_finding grid-sync-assumption a.cu a.cu
    [[ $out =~ assert\([^\)]*\) ]] || fail "the help offers no assertion"
    sed -i "2a ${BASH_REMATCH[0]//&/\\&};" a.cu
    expect_clean -include cassert a.cu
}

run_scenarios
