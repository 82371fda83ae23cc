#!/usr/bin/env bash
# The hook tpcheck builds itself once and guards commits. It installs nothing.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

CC=no-such-compiler expect_status 2 "$root/scripts/setup" --check
expect_output 'This command installs them'

expect_guarded_commits tpcheck
expect_no_output 'building tpcheck'
