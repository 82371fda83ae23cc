# shellcheck shell=bash
# What the packaging tests share. Each starts in an empty folder outside the checkout, with its own caches.

# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../scripts/common.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

export XDG_CACHE_HOME=$scratch/cache PRE_COMMIT_HOME=$scratch/pre-commit
export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=$GIT_AUTHOR_NAME GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE

# What the last command that expect_status ran has printed, on either stream.
output=$scratch/output

# ctest reports this status as "Skipped".
skip() {
    say "skipped: $*"
    exit 77
}

# expect_status STATUS|failure COMMAND...
expect_status() {
    local status=0
    "${@:2}" >"$output" 2>&1 || status=$?
    if [[ $status != "$1" && ($1 != failure || $status == 0) ]]; then
        cat "$output" >&2
        fail "line ${BASH_LINENO[0]}: '${*:2}' ended with status $status, not $1"
    fi
}

expect_output() {
    grep -qF -- "$1" "$output" || { cat "$output" >&2 && fail "line ${BASH_LINENO[0]}: the output lacks '$1'"; }
}

expect_no_output() {
    ! grep -F -- "$1" "$output" >&2 || fail "line ${BASH_LINENO[0]}: the output has '$1'"
}

# write_kernel FILE CONDITION: a kernel whose first barrier, on line 5, is under the condition.
write_kernel() {
    cat >"$1" <<END
__global__ void reverse(float *values) {
    __shared__ float tile[256];
    tile[threadIdx.x] = values[threadIdx.x];
    if ($2)
        __syncthreads();
    __syncthreads();
    values[threadIdx.x] = tile[255 - threadIdx.x];
}
void launch(float *values) { reverse<<<1, 256>>>(values); }
END
}
buggy='threadIdx.x < 16'
correct='blockIdx.x < 16'

# expect_working_tpcheck PROGRAM: it tells a bug from its fix, with a toolkit if there is one and without.
expect_working_tpcheck() {
    write_kernel buggy.cu "$buggy"
    write_kernel correct.cu "$correct"
    expect_status 1 "$1" buggy.cu
    expect_output 'buggy.cu:5:9: error:'
    expect_status 1 "$1" --no-toolkit buggy.cu
    expect_output '[divergent-barrier]'
    expect_status 0 "$1" correct.cu
}

# Makes a repository of the checkout as it is now, uncommitted changes included.
commit_checkout_to() {
    git init --quiet "$1"
    (cd "$root" && project_files . | tar --create --null --files-from -) | tar --extract --directory "$1"
    git -C "$1" add --all
    git -C "$1" commit --quiet --message 'The checkout'
}

# expect_guarded_commits HOOK: with real pre-commit, a bug is refused and its fix goes through.
expect_guarded_commits() {
    commit_checkout_to "$scratch/tpcheck"
    git init --quiet project
    cd project
    cat >.pre-commit-config.yaml <<END
repos:
  - repo: file://$scratch/tpcheck
    rev: $(git -C "$scratch/tpcheck" rev-parse HEAD)
    hooks:
      - id: $1
END
    expect_status 0 pre-commit install
    write_kernel 'a kernel.cu' "$buggy"
    git add --all
    expect_status 1 git commit --message 'A bug'
    expect_output 'a kernel.cu:5:9: error:'
    write_kernel 'a kernel.cu' "$correct"
    expect_status 0 git commit --all --message 'Its fix'
    expect_output Passed
    write_kernel header.cuh "$buggy"
    git add --all
    expect_status 1 git commit --message 'A bug in a header'
    expect_output 'header.cuh:5:9: error:'
}
