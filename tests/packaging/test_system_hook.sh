#!/usr/bin/env bash
# The hook tpcheck-system guards commits with an installed tpcheck.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

have pre-commit || skip "there is no pre-commit"
git -C "$root" rev-parse || skip "the sources are not in a git repository"
expect_status 0 cmake --install "$1" --prefix "$scratch/prefix"
PATH=$scratch/prefix/bin:$PATH
expect_guarded_commits tpcheck-system
