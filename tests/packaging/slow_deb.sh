#!/usr/bin/env bash
# The Debian package declares what it loads, and its files work with the build folder gone.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

have dpkg-deb || skip "there is no dpkg"
expect_status 0 "$root/scripts/package" deb "$scratch"
expect_status 0 dpkg-deb --field tpcheck_*.deb Depends
for dependency in libclang1- libclang-common- libz3- libjansson libyaml; do
    expect_output $dependency
done
dpkg-deb --extract tpcheck_*.deb unpacked
expect_working_tpcheck unpacked/usr/bin/tpcheck
