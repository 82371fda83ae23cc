#!/usr/bin/env bash
# The GitHub Action's last step annotates findings, writes SARIF, and takes its inputs as text.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

export RUNNER_TEMP=$scratch/runner
expect_status 0 cmake --install "$1" --prefix "$RUNNER_TEMP/tpcheck"
action=("$root/scripts/github-action" check)

# shellcheck disable=SC2016 # a name that a shell would run
folder='some $(touch ran) folder'
mkdir "$folder" -- -other
write_kernel "$folder/kernel.cu" CONDITION
write_kernel -other/kernel.cu "$correct"
export INPUT_PATHS=$folder$'\n-other\n'

INPUT_OPTIONS="--no-toolkit '-DCONDITION=$buggy'" INPUT_SARIF_FILE=found.sarif expect_status 1 "${action[@]}"
expect_output "::error file=$folder/kernel.cu,line=5,"
grep -q divergent-barrier found.sarif || fail "the SARIF lacks the finding"
[[ ! -e ran ]] || fail "an input was run as a command"

INPUT_OPTIONS=$'--no-toolkit\n'"\"-DCONDITION=$correct\"" expect_status 0 "${action[@]}"
expect_no_output ::error

INPUT_OPTIONS="'-DCONDITION" expect_status 2 "${action[@]}"
expect_output 'unmatched quote'
