#!/usr/bin/env bash
# The wheel, and pip from a git URL, give installations that need nothing from the system but glibc.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

# expect_self_contained NAME REQUIREMENT
expect_self_contained() {
    local prefix=$scratch/$1 program headers
    python3 -m venv "$prefix"
    expect_status 0 "$prefix/bin/pip" install "$2"
    expect_working_tpcheck "$prefix/bin/tpcheck"

    while IFS= read -rd '' program; do
        ldd "$program" 2>/dev/null | grep -F '=>' | grep -vF "=> $prefix/" |
            grep -vE '^\s(/.*/ld-linux|lib(c|dl|m|pthread|rt)\.so)' && fail "$program loads the libraries above"
    done < <(find "$prefix"/bin/tp* "$prefix/lib" -maxdepth 2 -type f -not -path '*/python*/*' -print0)

    # The bug shows only if clang's headers are the bundled ones.
    headers=("$prefix"/lib/tpcheck/lib/clang/*/include)
    echo "#define CONDITION $buggy" >"${headers[0]}/marker.h"
    write_kernel marked.cu CONDITION
    sed -i '1i #include <marker.h>' marked.cu
    expect_status 1 "$prefix/bin/tpcheck" marked.cu
    expect_output '[divergent-barrier]'

    expect_status 0 "$prefix/bin/pip" uninstall --yes tpcheck
    [[ ! -e $prefix/bin/tpcheck ]] || fail "pip uninstall left tpcheck behind"
}

expect_status 0 "$root/scripts/package" wheel "$scratch"
expect_self_contained from-wheel "$scratch"/tpcheck-*-manylinux_*.whl

commit_checkout_to "$scratch/tpcheck"
expect_self_contained from-git "git+file://$scratch/tpcheck"
