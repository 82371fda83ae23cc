#!/usr/bin/env bash
# An installation works after it is moved, and its man pages name every option of --help.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

expect_status 0 cmake --install "$1" --prefix "$scratch/first"
mv first 'moved here'
prefix="$scratch/moved here"
expect_working_tpcheck "$prefix/bin/tpcheck"

options_in() {
    grep -oE -- '(^|[ ,[|])--?[A-Za-z][-a-z0-9]*' | tr -d ' ,[|' | sort -u
}

for program in "$prefix"/bin/*; do
    name=${program##*/}
    expect_status 0 "$program" --version
    expect_status 0 ldd "$program"
    expect_no_output "$1/"
    expect_status 0 "$program" --help
    options_in <"$output" >in-help
    sed -E 's/\\f[BIRP]//g; s/\\-/-/g; s/"/ /g' "$prefix/share/man/man1/$name.1" | options_in >in-manual
    grep -qx -- --help in-help || fail "found no options in $name --help"
    absent=$(comm -23 in-help in-manual)
    [[ -z $absent ]] || fail "docs/man/$name.1 does not name: $absent"
done
