#!/usr/bin/env bash
# No program or library, built or installed, looks for libraries in the working directory.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

command -v readelf >/dev/null || skip "readelf is not installed"
expect_status 0 cmake --install "$1" --prefix "$scratch/installed"

seen=0
while IFS= read -r -d '' file; do
    dynamic=$(readelf --dynamic "$file" 2>/dev/null) || continue
    seen=$((seen + 1))
    path=$(sed -nE 's/.*\((RPATH|RUNPATH)\).*\[(.*)\]$/\2:/p' <<<"$dynamic")
    [[ $path =~ ^((/|\$ORIGIN)[^:]*:)*$ ]] || fail "$file looks for libraries in '${path%:}'"
done < <(find "$1" installed -name CMakeFiles -prune -o -type f \( -perm -u+x -o -name '*.so*' \) -print0)
((seen >= 4)) || fail "found only $seen programs and libraries"
