# shellcheck shell=bash
# Scenarios: checks that take several files or runs. A script here sources this file, defines functions whose names
# start with "scenario_", and ends with `run_scenarios`. Its arguments are the build folder and, optionally, a part
# of the names to run. Each scenario starts in an empty git repository, and stops at the first assertion that fails.
#
#   write FILE               writes standard input there, with its folders
#   line_with FILE TEXT      prints FILE:LINE for the one line that holds the text
#   check ARGUMENT...        runs tpcheck, and sets $status, $out and $errors
#   expect_status N ARGUMENT...
#   expect_clean ARGUMENT...                status 0, and no warning or error
#   expect_finding RULE PLACE ARGUMENT...   status 1, and a warning or error that shows the place
#   expect_nothing_at PLACE ARGUMENT...     status 0 or 1, and none that shows it
#   expect_count N RULE                     of the last run's warnings and errors
#   expect_said TEXT, expect_unsaid TEXT    by the last run, on either stream
#
# RULE is an extended regular expression, and PLACE is FILE:LINE or FILE. Every run gets the options in $options.

build=$(readlink -f "${1:?give the build folder}")
wanted=${2-}
tpcheck=$build/tpcheck
samples=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../samples")
export samples
options=(--no-toolkit -j1)
export TPCHECK_CACHE_DIR=${TPCHECK_CACHE_DIR:-$build/tests/cache} GIT_CONFIG_GLOBAL=/dev/null
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE

fail() {
    local frame=0
    while [[ ${FUNCNAME[frame + 1]:-scenario_} != scenario_* ]]; do frame=$((frame + 1)); done
    printf 'line %s: %s\n%s\n%s\n' "${BASH_LINENO[frame]}" "$*" "${out-}" "${errors-}"
    exit 1
}

write() {
    mkdir -p "$(dirname "$1")" && cat >"$1"
}

line_with() {
    local lines
    lines=$(grep -nF -- "$2" "$1" | cut -d: -f1)
    [[ $lines =~ ^[0-9]+$ ]] && echo "$1:$lines" || echo "(no one line of $1 holds '$2')"
}

check() {
    out=$("$tpcheck" "${options[@]}" "$@" 2>"$scratch/errors")
    status=$?
    errors=$(<"$scratch/errors")
}

# A line "RULE FILE:LINE" for each place that a warning or error of the last run shows.
places() {
    awk -F: '/^$/ { rule = "" }
             /^[^ ].*:[0-9]+: (warning|error): .*\]$/ { rule = $0; sub(/.*\[/, "", rule); sub(/\]$/, "", rule) }
             rule && /^[^ ].*:[0-9]+: (note|warning|error): / { print rule, $1 ":" $2 }' <<<"$out"
}

shows() {
    [[ $2 != '('* ]] || fail "$2"
    grep -qE "^($1) ${2//./\\.}(:[0-9]+)?\$" <<<"$(places)"
}

expect_status() {
    check "${@:2}"
    ((status == $1)) || fail "'tpcheck ${*:2}' gave status $status, not $1"
}

expect_clean() {
    expect_status 0 "$@"
    [[ -z $(places) ]] || fail "'tpcheck $*' has findings"
}

expect_finding() {
    expect_status 1 "${@:3}"
    shows "$1" "$2" || fail "'tpcheck ${*:3}' shows no $1 at $2"
}

expect_nothing_at() {
    check "${@:2}"
    ((status < 2)) || fail "'tpcheck ${*:2}' gave status $status"
    ! shows '.*' "$1" || fail "'tpcheck ${*:2}' has a finding at $1"
}

expect_count() {
    local count
    count=$(grep -cE "^[^ ].*: (warning|error): .* \[($2)\]\$" <<<"$out")
    ((count == $1)) || fail "$count findings of $2, not $1"
}

expect_said() {
    [[ $out$errors == *"$1"* ]] || fail "nothing says '$1'"
}

expect_unsaid() {
    [[ $out$errors != *"$1"* ]] || fail "it says '$1'"
}

run_scenarios() {
    local name failures=0 count=0
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    for name in $(compgen -A function scenario_); do
        [[ $name == *"$wanted"* ]] || continue
        count=$((count + 1))
        git init --quiet "$scratch/$name"
        if ! (cd "$scratch/$name" && "$name" </dev/null); then
            echo "FAILED: $name"
            failures=$((failures + 1))
        fi
    done
    echo "$((count - failures)) of $count scenarios hold"
    ((count && !failures))
}
