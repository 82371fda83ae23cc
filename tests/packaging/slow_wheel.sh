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

    cp -r "$root/fixtures/examples" "$1-examples"
    expect_status 1 "$prefix/bin/tpcheck" "$1-examples"
    expect_output 'blur.cu:7:9: error: only some threads of a block reach this barrier'
    if [[ -e $prefix/bin/tpverify ]]; then
        expect_status 0 "$prefix/bin/tpverify" --version
    fi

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

# expect_portable WHEEL: no file in it asks for a newer glibc than its name says, or names a folder of this machine.
expect_portable() {
    local claimed newest file count=0
    claimed=$(sed -E 's/.*manylinux_([0-9]+)_([0-9]+)_.*/\1.\2/' <<<"$1")
    if [[ -f $tools/wheel/installed && $claimed != 2.28 ]]; then
        fail "the wheel is for glibc $claimed, not 2.28"
    fi
    python3 -m zipfile --extract "$1" unpacked
    while IFS= read -rd '' file; do
        readelf --wide --dynamic --version-info "$file" >"$output" 2>/dev/null || continue
        ((++count))
        newest=$(grep -oP 'Name: GLIBC_\K\S+' "$output" | sort -V | tail -n 1 || true)
        printf '%s\n' "$newest" "$claimed" | sort -CV || fail "$file needs glibc $newest"
        ! grep -E 'R(UN)?PATH.*(\[|:)/' "$output" || fail "$file looks in the folders above"
    done < <(find unpacked -type f \( -name '*.so*' -o -path '*/bin/*' \) -print0)
    ((count > 5)) || fail "the wheel holds only $count programs and libraries"
}

expect_status 0 "$root/scripts/package" wheel "$scratch"
expect_portable "$scratch"/tpcheck-*-manylinux_*.whl
expect_self_contained from-wheel "$scratch"/tpcheck-*-manylinux_*.whl

commit_checkout_to "$scratch/tpcheck"
expect_self_contained from-git "git+file://$scratch/tpcheck"
