# shellcheck shell=bash
# What the scripts share: where things are, and how to build. Source it; it does not change folder.

set -euo pipefail

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

# What does not come from apt lives outside the checkout, so that installed programs outlive the build
# folder. cmake/dependencies.cmake looks in the same place.
tools=${XDG_DATA_HOME:-$HOME/.local/share}/tpcheck
dependencies=$tools/dependencies
PATH=$dependencies/bin:$PATH

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# Status 2, as in tpcheck, keeps a failure apart from a finding.
fail() {
    say "$@"
    exit 2
}

have() {
    command -v "$1" >/dev/null
}

# build FOLDER [CMAKE_OPTION...]: configures if there are options or no build yet, then builds.
# Says nothing when the build is up to date, and leaves standard output to the caller.
build() {
    local folder=$1
    shift
    if (($#)) || ! is_configured "$folder"; then
        CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$folder" "$@" >&2 ||
            fail "could not configure $folder"
    fi
    cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" |
        sed -u '/^ninja: no work to do/d; /Re-checking globbed directories/d' >&2 || fail "could not build $folder"
}

is_configured() {
    [[ -f $1/build.ninja || -f $1/Makefile ]]
}

# build_programs FOLDER: the same, where a new folder is to hold the programs without their tests.
build_programs() {
    if is_configured "$1"; then
        build "$1"
    else
        build "$1" -DTPCHECK_TESTS=OFF
    fi
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$1" --parallel "${CTEST_PARALLEL_LEVEL:-$(nproc)}" --output-on-failure --no-tests=error "${@:2}"
}

# The checkout's files that match the patterns, committed or not, each ended by a NUL. Run it at the root.
project_files() {
    local file
    git ls-files -z --cached --others --exclude-standard -- "$@" | while IFS= read -rd '' file; do
        if [[ -e $file ]]; then
            printf '%s\0' "$file"
        fi
    done
}
